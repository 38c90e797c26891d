"""Every figure of a report, and what each of its comparisons lets us say."""

import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from chronosim.metrics.changes import changes_at, unused
from chronosim.metrics.digest import Digest, Pair, anchor_of
from chronosim.metrics.games import Games
from chronosim.metrics.luck import EXPLAINED
from chronosim.metrics.metric import Metric
from chronosim.metrics.pools import Pool, treats_seats_alike
from chronosim.metrics.sampling import deals_of
from chronosim.runs import Run
from chronosim.stats import ALPHA, Answer, Estimate, Question, Verdict, beside, judge, together
from chronosim.studies import Arm, Study

NOTICEABLE_SPREAD = 0.125  # of a metric's standard deviation from game to game, where nothing else says what matters
_ZERO = Estimate(0.0, 0.0, 0.0, 0.0, sys.maxsize)
_SAME = Answer(Question.difference(_ZERO, 0.0), Verdict.WITHIN, (0.0, 0.0))


class Key(NamedTuple):
    """Names a comparison.

    Its kind is "effect" (an arm minus its baseline), "step" (an arm minus the one named by `against`), "fair" (a value
    minus the fair one), "lead" (a strategy's win rate minus the one named by `against`), "worth" (what a barred
    seat loses), or a grid's "interaction", under the baseline's label.
    """

    kind: str
    label: str
    players: int
    metric: str
    against: str = ""


@dataclass(slots=True)
class Comparison:
    estimate: Estimate
    primary: bool
    same: bool = False  # both sides play the same games, so the difference is exactly 0 and nothing is tested
    answer: Answer = _SAME
    pooled: "Comparison | None" = None  # its average over the other variants too, if they agree; see `pools`
    over: int = 1  # how many variants, or pairs of them, it is the average of
    levels: Sequence[Estimate] = ()  # of a pooled one: the value after and the value before, or a seat's win rate

    @property
    def clear(self) -> bool:
        return self.answer.clear

    @property
    def best(self) -> "Comparison":
        """The pooled one if that decides what this one leaves open, and otherwise this one."""
        helps = self.pooled and self.answer.verdict is Verdict.OPEN and self.pooled.answer.verdict is not Verdict.OPEN
        return self.pooled if self.pooled and helps else self

    def reversed(self) -> "Comparison":
        estimate, (low, high) = self.estimate.scaled(-1), self.answer.ends
        answer = replace(self.answer, question=replace(self.answer.question, estimate=estimate), ends=(-high, -low))
        pooled = self.pooled and self.pooled.reversed()
        return replace(self, estimate=estimate, answer=answer, pooled=pooled, levels=self.levels[::-1])


class Leader(NamedTuple):
    """The strategy that won most, against the nearest one that it is not clearly ahead of, or else the second."""

    name: str
    runner_up: str
    gap: Estimate
    clear: bool  # it is clearly ahead of every other
    key: Key


class Measures:
    """`same_program` is whether arms with equal rules and strategies were played by the same code.

    `looks` are the games for each variant and player count at which the run could be read before.
    """

    def __init__(self, digest: Digest, same_program: bool = True, looks: Sequence[int] = ()) -> None:
        self.digest = digest
        self.arms = digest.arms
        self.looks = tuple(looks)
        self.players = tuple(
            count for count in digest.players if any(digest.games[label, count] for label in self.arms)
        )
        self.metrics = {metric.name: metric for metrics in reversed(digest.metrics.values()) for metric in metrics}
        self.values = {place: tally.estimates() for place, tally in digest.levels.items()}
        counted = {name for values in self.values.values() for name in values}
        self.headline = digest.catalogue.headline([each for each in self.metrics.values() if each.name in counted])
        self._settle_zeros()
        self._settle_thresholds()
        self._add_profiles()
        self.comparisons = dict(self._contrasts(same_program))
        for arm in digest.described:
            self.comparisons |= dict(self._within(arm))
        self.comparisons |= dict(self._losses())
        pooled = [each for n, pools in digest.pools.items() for pool in pools for each in self._pooled(n, pool)]
        every = [*self.comparisons.items(), *((key, comparison) for key, comparison, _ in pooled)]
        for primary in (True, False):
            family = [(key, each) for key, each in every if each.primary == primary and not each.same]
            for (_, each), answer in zip(family, judge([self._question(*each) for each in family]), strict=True):
                each.answer = answer
        # All were judged, so that the error rate holds whichever of them turn out to be of use.
        for key, comparison, agrees in pooled:
            if agrees and not (key.kind == "fair" and self._moves_a_seat(key)):
                self.comparisons[key].pooled = comparison

    def value(self, arm: Arm, players: int, metric: str) -> Estimate | None:
        return self.values[arm.label, players].get(metric)

    def values_for_targets(self, arm: Arm, players: int) -> dict[str, Estimate]:
        """An arm's values, with the seats' win rates pooled over the variants where none of those moves them."""
        values, seats = self.values[arm.label, players], {}
        if treats_seats_alike(self.arms[arm.baseline], arm, players):
            for name in values:
                if (fair := self.comparisons.get(Key("fair", arm.baseline, players, name))) and fair.pooled:
                    seats[name] = fair.pooled.levels[0]
        return values | seats

    def effect(self, arm: Arm, players: int, metric: str) -> Comparison | None:
        return self.comparisons.get(Key("effect", arm.label, players, metric))

    def games(self, arm: Arm, players: int) -> int:
        return self.digest.games[arm.label, players]

    def key_between(self, label: str, other: str, players: int, metric: str) -> Key:
        """The comparison of two arms, which may run the other way."""
        return self._between(Pair(label, other, players), metric)[0]

    def between(self, label: str, other: str, players: int, metric: str) -> Comparison | None:
        """One arm minus another, if the digest has counted that pair."""
        key, forwards = self._between(Pair(label, other, players), metric)
        found = self.comparisons.get(key)
        return found if forwards or not found else found.reversed()

    def verdict(self, keys: Iterable[Key]) -> Verdict:
        return together(self.comparisons[key].best.answer.verdict for key in keys)

    def sides(self, key: Key) -> list[tuple[str, int]]:
        """The arms whose games a comparison needs, each with its player count."""
        other = {"effect": self.arms[key.label].baseline, "step": key.against}.get(key.kind, key.label)
        return list(dict.fromkeys([(key.label, key.players), (other, key.players)]))

    def look(self, label: str, players: int) -> int:
        """How often an arm's games could be read before they were as many as now."""
        arm = self.arms[label]
        deals = deals_of(arm, players, self.digest.games[label, players]) if self.looks else 0
        return sum(deals_of(arm, players, games) < deals for games in self.looks)

    def leader(self, arm: Arm, players: int) -> Leader | None:
        """None unless the arm is a tournament that is described in full."""
        values = self.values[arm.label, players]
        rates = {name: f"win[{name}]" for name in arm.strategies if f"win[{name}]" in values}
        order = sorted(rates, key=lambda name: -values[rates[name]].value)
        gaps = []
        for rival in order[1:]:
            key = Key("lead", arm.label, players, rates[order[0]], against=rates[rival])
            turned = key._replace(metric=key.against, against=key.metric)
            if key in self.comparisons:
                gaps.append((rival, key, self.comparisons[key]))
            elif turned in self.comparisons:
                gaps.append((rival, turned, self.comparisons[turned].reversed()))
        if not gaps:
            return None
        rival, key, found = next((gap for gap in gaps if not gap[2].clear), gaps[0])
        return Leader(order[0], rival, found.estimate, found.clear, key)

    def idle_keys(self, arm: Arm, players: int) -> list[str]:
        """The rules in which an arm differs from its baseline at this player count, and which never came into play.

        Either games with and without the change came out alike, or what the rule governs never happened in either.
        """
        baseline, levels = self.arms[arm.baseline], self.digest.levels
        if not self.games(arm, players):
            return []
        changes, alike = changes_at(baseline.rules, arm.rules, players), set[str]()
        for other in self.arms.values():
            if other.strategies == arm.strategies and levels[other.label, players].equals(levels[arm.label, players]):
                # Only a rule that is put back counts: two other values of it may well play alike.
                apart_in = changes_at(other.rules, arm.rules, players).keys()
                if not apart_in & changes_at(baseline.rules, other.rules, players).keys():
                    alike |= apart_in
        if (effect := self.digest.contrasts[players].get(("effect", arm.label, arm.baseline))) and effect.identical:
            alike |= changes.keys()
        sides = [
            {name: each.value for name, each in self.values[side.label, players].items()} for side in (arm, baseline)
        ]
        # That nobody builds on a terrain proves nothing if the baseline's map lacks it: its price may keep them off.
        counted = (key for key in changes if "map" not in changes or not key.startswith(("terrain.", "surcharge.")))
        alike |= {key for key in counted if unused(key, self.metrics.values(), sides)}
        return [key for key in changes if key in alike]

    def _between(self, pair: Pair, metric: str) -> tuple[Key, bool]:
        (kind, label, other), forwards = self.digest.filed(pair)
        return Key(kind, label, pair.players, metric, against=other if kind == "step" else ""), forwards

    def _question(self, key: Key, comparison: Comparison) -> Question:
        look = min(self.look(*side) for side in self.sides(key))  # a pair stopped with the side that has fewer games
        if comparison.over > 1:  # any arm that played on may have added to it
            look = len(self.looks)
        games = min(self.digest.games[side] for side in self.sides(key))
        return Question.difference(comparison.estimate, self.metrics[key.metric].noticeable, games, look)

    def _settle_zeros(self) -> None:
        """Where the rules have no surcharge, none is paid, and that is no estimate."""
        for (label, players), values in self.values.items():
            for name in ("surcharge_cards", "surcharge_burden", "spent_terrain"):
                if name in values and not (values[name].value or self.arms[label].rules.at(players).surcharged):
                    values[name] = replace(_ZERO, deals=values[name].deals)

    def _settle_thresholds(self) -> None:
        for name, metric in self.metrics.items():
            if metric.noticeable_by_spread:
                spreads = [
                    values[name].error * math.sqrt(self.digest.games[place])
                    for place, values in self.values.items()
                    if name in values and 0 < values[name].error < math.inf
                ]
                if spreads:
                    noticeable = float(f"{NOTICEABLE_SPREAD * fmean(spreads):.1g}")
                    self.metrics[name] = replace(metric, noticeable=noticeable)

    def _add_profiles(self) -> None:
        self.metrics |= {metric.name: metric for metric in EXPLAINED}
        for (label, players), profile in self.digest.profiles.items():
            values = self.values[label, players]
            values |= profile.luck.estimates()
            for name, rating in profile.ratings.estimates().items() if profile.ratings else ():
                anchor = anchor_of(profile.strategies)
                what = f"The Plackett-Luce rating of {name} from finishing orders, in Elo points above {anchor}."
                metric = Metric(f"rating[{name}]", f"the rating of {name}", "", what, signed=True, plus=True)
                self.metrics[metric.name], values[metric.name] = metric, rating

    def _contrasts(self, same_program: bool) -> Iterator[tuple[Key, Comparison]]:
        for players, contrasts in self.digest.contrasts.items():
            for (kind, *labels), tally in contrasts.items():
                arms = [self.arms[label] for label in labels]
                alike = len({(arm.rules.at(players), arm.strategies) for arm in arms}) == 1
                same = same_program and alike and tally.identical
                paired = kind in ("effect", "step")
                against = labels[1] if kind == "step" else ""
                key = Key(kind, labels[0] if paired else arms[0].baseline, players, "", against=against)
                asked = kind == "effect" or Pair(labels[0], labels[1], players) in self.digest.steps
                for name, estimate in tally.estimates().items():
                    primary = self.metrics[name].primary
                    if paired or primary:
                        estimate = replace(_ZERO, deals=estimate.deals) if same else estimate
                        yield key._replace(metric=name), Comparison(estimate, primary and paired and asked, same)

    def _losses(self) -> Iterator[tuple[Key, Comparison]]:
        for place, loss in self.digest.losses.items():
            for name, estimate in loss.estimates().items():
                yield Key("worth", *place, name), Comparison(estimate, primary=True)

    def _pooled(self, players: int, pool: Pool) -> Iterator[tuple[Key, Comparison, bool]]:
        """Each pooled comparison, with the key of the one that it may stand in for, and whether its members agree."""
        (label, *before), found = pool.members[0], pool.estimates()
        seats = {name: each for name, each in found.items() if name.startswith("win_seat_")}
        for name, each in (found if before else seats).items():
            if before:
                key = self.key_between(label, before[0], players, name)
                estimate, agrees = each.estimate, each.agrees()
            else:
                key, estimate = Key("fair", label, players, name), beside(each.estimate, 1 / players)
                agrees = all(seat.agrees(ALPHA / players) for seat in seats.values())
            if own := self.comparisons.get(key):
                yield key, Comparison(estimate, own.primary, over=len(pool.members), levels=each.levels), agrees

    def _moves_a_seat(self, key: Key) -> bool:
        """Whether any variant that is pooled with this baseline clearly changes a seat's wins."""
        baseline, players = self.arms[key.label], key.players
        arms = (arm for arm in self.arms.values() if arm.baseline == key.label)
        pooled = (arm for arm in arms if treats_seats_alike(baseline, arm, players))
        effects = (self.effect(arm, players, f"win_seat_{seat}") for arm in pooled for seat in range(players))
        return any(effect.clear for effect in effects if effect)

    def _within(self, arm: Arm) -> Iterator[tuple[Key, Comparison]]:
        """One arm's seats and strategies against the fair share and each other."""
        for players in self.players:
            for name, value in self.values[arm.label, players].items():
                key = Key("fair", arm.label, players, name)
                if name.startswith("win_seat_") or (name.startswith("win[") and len(set(arm.strategies)) > 1):
                    yield key, Comparison(beside(value, 1 / players), primary=True)
                elif name.startswith("ahead["):
                    yield key, Comparison(beside(value, 1 / 2), primary=False)
                elif name.startswith("edge_seat_"):
                    yield key, Comparison(value, primary=False)
            for (name, against), gap in self.digest.profiles[arm.label, players].gaps().items():
                yield Key("lead", arm.label, players, name, against=against), Comparison(gap, primary=True)


def measure(run: Run, pairs: Iterable[tuple[str, str, int]] = (), study: Study | None = None) -> Measures:
    """Read a run, a batch at a time. `study` is the run's own, with other questions."""
    study = study or run.study
    digest = Digest(study.arms, study.players, study.varied, study=study, pairs=pairs)
    for batch in run.batches(digest.columns):
        games = Games(*batch)
        digest.pair(games.players, digest.add(games))
    return Measures(digest, looks=run.manifest.looks)
