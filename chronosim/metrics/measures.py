"""Every figure of a report, and what each of its comparisons lets us say."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from statistics import fmean
from typing import Literal

import polars as pl

from chronosim.inputs import InputError
from chronosim.metrics.changes import changes_at, unused
from chronosim.metrics.digest import Digest
from chronosim.metrics.games import Games
from chronosim.metrics.grid import Pair
from chronosim.metrics.lineup import barred_from
from chronosim.metrics.luck import EXPLAINED
from chronosim.metrics.metric import Metric
from chronosim.metrics.pools import Pool, treats_seats_alike
from chronosim.metrics.sampling import deals_of
from chronosim.runs import Run, resume_command
from chronosim.stats import ALPHA, Answer, Estimate, Question, Verdict, beside, judge
from chronosim.studies import Arm, Study

NOTICEABLE_SPREAD = 0.125  # of a metric's standard deviation from game to game, where nothing else says what matters
_ZERO = Estimate(0.0, 0.0, 0.0, 0.0, sys.maxsize)
_SAME = Answer(Question.difference(_ZERO, 0.0), Verdict.WITHIN, (0.0, 0.0))
_STRENGTHS = (Verdict.OPEN, Verdict.WITHIN, Verdict.BEYOND)


@dataclass(slots=True, eq=False)
class Comparison:
    """A difference in one metric, from `old` to `new`.

    A "change" goes from one arm to another, and an "interaction" is how far it depends on the other varied rules. The
    other kinds lie within one arm: "fair" goes from the fair share to a value, "lead" from one strategy's win rate to
    a better one's, and "worth" from nothing to what a barred seat loses.
    """

    kind: Literal["change", "interaction", "fair", "lead", "worth"]
    metric: Metric
    players: int
    arms: Pair
    old: Estimate
    new: Estimate
    estimate: Estimate
    primary: bool
    same: bool = False  # both sides play the same games, so the difference is exactly 0 and nothing is tested
    rivals: Sequence[str] = ()  # of a lead: the strategy ahead, and the one behind
    answer: Answer = _SAME
    pooled: "Comparison | None" = None  # its average over the other variants too, if they agree; see `pools`
    over: int = 1  # how many variants, or pairs of them, it is the average of

    @property
    def clear(self) -> bool:
        return self.answer.clear

    @property
    def rises(self) -> bool:
        return self.estimate.value > 0

    @property
    def best(self) -> "Comparison":
        """The pooled one, unless this one says more."""
        return max(self.pooled or self, self, key=lambda each: _STRENGTHS.index(each.answer.verdict))

    def reversed(self) -> "Comparison":
        estimate, (low, high) = self.estimate.scaled(-1), self.answer.ends
        answer = replace(self.answer, question=replace(self.answer.question, estimate=estimate), ends=(-high, -low))
        turned = replace(self, arms=self.arms[::-1], old=self.new, new=self.old, estimate=estimate)
        turned.answer, turned.pooled = answer, self.pooled and self.pooled.reversed()
        return turned


class Measures:
    """`same_program` is whether arms with equal rules and strategies were played by the same code.

    `looks` are the games for each variant and player count at which the run could be read before.
    """

    def __init__(self, digest: Digest, same_program: bool = True, looks: Sequence[int] = ()) -> None:
        self.digest, self.study, self.arms, self.looks = digest, digest.study, digest.arms, tuple(looks)
        self.players = tuple(n for n in digest.players if any(digest.games[label, n] for label in self.arms))
        self.changes = [change for change in digest.changes if change.players in self.players]
        self.values = {place: tally.estimates() for place, tally in digest.levels.items()}
        self.metrics = {metric.name: metric for metrics in reversed(digest.metrics.values()) for metric in metrics}
        self._settle_zeros()
        self._settle_thresholds()
        self._add_fits()
        counted = {name for values in self.values.values() for name in values}
        self.counted = [metric for metric in self.metrics.values() if metric.name in counted]
        self.headline = [name for name in digest.catalogue.headline if name in counted]

        own = [*self._differences(same_program), *self._against_fair_shares()]
        self._found = {(each.arms[0].label, each.arms[1].label, each.players, each.metric.name): each for each in own}
        self.comparisons = [*own, *self._gaps()]
        pooled = [each for n, pools in digest.pools.items() for pool in pools for each in self._pooled(n, pool)]
        # All are judged, so that the error rate holds whichever of them turn out to be of use.
        self._judge([*self.comparisons, *(average for _, average, _ in pooled)])
        for single, average, agrees in pooled:
            if agrees and not (single.kind == "fair" and self._moves_a_seat(single.arms[0], single.players)):
                single.pooled = average

    def value(self, arm: Arm, players: int, metric: str) -> Estimate | None:
        return self.values[arm.label, players].get(metric)

    def values_for_targets(self, arm: Arm, players: int) -> dict[str, Estimate]:
        """An arm's values, with the seats' win rates pooled over the variants where none of those moves them."""
        baseline = self.arms[arm.baseline]
        seats = self.seats(baseline, players) if treats_seats_alike(baseline, arm, players) else ()
        return self.values[arm.label, players] | {each.metric.name: each.pooled.new for each in seats if each.pooled}

    def games(self, arm: Arm, players: int) -> int:
        return self.digest.games[arm.label, players]

    def between(self, before: Arm, after: Arm, players: int, metric: str) -> Comparison | None:
        """From one arm to another, if that was counted. For an arm and itself, from the fair share to its value."""
        if found := self._found.get((before.label, after.label, players, metric)):
            return found
        found = self._found.get((after.label, before.label, players, metric))
        return found and found.reversed()

    def effect(self, arm: Arm, players: int, metric: str) -> Comparison | None:
        """From an arm's baseline to that arm."""
        return self._found.get((arm.baseline, arm.label, players, metric))

    def seats(self, arm: Arm, players: int) -> list[Comparison]:
        """Each seat's wins: against the fair share for a baseline, and otherwise against the baseline."""
        return [each for seat in range(players) if (each := self.effect(arm, players, f"win_seat_{seat}"))]

    def of_kind(self, kind: str) -> list[Comparison]:
        return [each for each in self.comparisons if each.kind == kind]

    def look(self, arm: Arm, players: int) -> int:
        """How often an arm's games could be read before they were as many as now."""
        deals = deals_of(arm, players, self.games(arm, players)) if self.looks else 0
        return sum(deals_of(arm, players, games) < deals for games in self.looks)

    def leader(self, arm: Arm, players: int) -> Comparison | None:
        """The lead of the strategy that won most: over the nearest that it is not clearly ahead of, or else the second.

        None unless the arm is a tournament that is described in full.
        """
        leads = [each for each in self.of_kind("lead") if (each.arms[0].label, each.players) == (arm.label, players)]
        return min((each for each in leads if each.metric == leads[0].metric), key=lambda x: x.clear, default=None)

    def never_in_play(self, pair: Pair, players: int) -> bool:
        """Whether two arms' games came out alike, or what their differing rules govern never happened in either."""
        (before, after), contrasts = pair, self.digest.contrasts[players]
        tally = contrasts.get((before.label, after.label)) or contrasts[after.label, before.label]
        sides = [{name: each.value for name, each in self.values[arm.label, players].items()} for arm in pair]
        keys = changes_at(before.rules, after.rules, players)
        return bool(keys) and (tally.identical or all(unused(key, self.counted, sides) for key in keys))

    def tables(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Every value and every difference from a baseline, as a report's two CSV files hold them."""
        values, effects = [], []
        for place, own in self.values.items():
            for name, value in own.items():
                values.append((*place, name, value.value, value.low, value.high, self.digest.games[place]))
                if (effect := self.effect(self.arms[place[0]], place[1], name)) and effect.kind == "change":
                    gap = effect.estimate
                    effects.append((*place, name, gap.value, gap.low, gap.high, effect.clear))
        names, bounds = {"variant": str, "players": int, "metric": str}, {"low": float, "high": float}
        return (
            pl.DataFrame(values, {**names, "value": float, **bounds, "games": int}, orient="row"),
            pl.DataFrame(effects, {**names, "difference": float, **bounds, "significant": bool}, orient="row"),
        )

    def _settle_zeros(self) -> None:
        """Where the rules have no surcharge, none is paid, and that is no estimate."""
        for (label, players), values in self.values.items():
            for name in ("surcharge_cards", "surcharge_burden", "spent_terrain"):
                if name in values and not (values[name].value or self.arms[label].rules.at(players).surcharged):
                    values[name] = replace(_ZERO, deals=values[name].deals)

    def _settle_thresholds(self) -> None:
        for name, metric in self.metrics.items():
            spreads = [
                values[name].error * math.sqrt(self.digest.games[place])
                for place, values in self.values.items()
                if metric.noticeable_by_spread and name in values and 0 < values[name].error < math.inf
            ]
            if spreads:
                self.metrics[name] = replace(metric, noticeable=float(f"{NOTICEABLE_SPREAD * fmean(spreads):.1g}"))

    def _add_fits(self) -> None:
        self.metrics |= {metric.name: metric for metric in EXPLAINED}
        for (label, players), fits in self.digest.fits.items():
            values = self.values[label, players]
            values |= fits.luck.estimates()
            for name, rating in fits.ratings.estimates().items():
                anchor = fits.ratings.anchor
                what = f"The Plackett-Luce rating of {name} from finishing orders, in Elo points above {anchor}."
                metric = Metric(f"rating[{name}]", f"the rating of {name}", "", what, signed=True, plus=True)
                self.metrics[metric.name], values[metric.name] = metric, rating

    def _differences(self, same_program: bool) -> Iterator[Comparison]:
        """On the primary metrics, each variant's difference from its baseline is primary, and so is each step."""
        steps = {(a.label, b.label, change.players) for change in self.changes for a, b in pairwise(change.arms)}
        for players, contrasts in self.digest.contrasts.items():
            for labels, tally in contrasts.items():
                before, after = arms = self.arms[labels[0]], self.arms[labels[1]]
                alike = (before.rules.at(players), before.strategies) == (after.rules.at(players), after.strategies)
                same = same_program and alike and tally.identical
                asked = before.label == after.baseline or (*labels, players) in steps
                for name, estimate in tally.estimates().items():
                    metric, (old, new) = self.metrics[name], (self.values[label, players][name] for label in labels)
                    estimate = replace(_ZERO, deals=estimate.deals) if same else estimate
                    yield Comparison(
                        "change", metric, players, arms, old, new, estimate, metric.primary and asked, same
                    )

    def _against_fair_shares(self) -> Iterator[Comparison]:
        for label, players in self.digest.fits:
            arm = self.arms[label]
            shares = {"win_seat_": 1 / players, "ahead[": 1 / 2, "edge_seat_": 0.0}
            if len(set(arm.strategies)) > 1:
                shares["win["] = 1 / players
            for name, value in self.values[label, players].items():
                for share in (shares[start] for start in shares if name.startswith(start)):
                    figures = Estimate(share, share, share, 0.0, value.deals), value, beside(value, share)
                    yield Comparison("fair", self.metrics[name], players, (arm, arm), *figures, name.startswith("win"))

    def _gaps(self) -> Iterator[Comparison]:
        """What a barred seat loses; or else each strategy's lead over each that won less, the best ones first."""
        for (label, players), gaps in self.digest.gaps.items():
            arm, values, found = self.arms[label], self.values[label, players], gaps.estimates()
            if not barred_from(arm.strategies):
                rates = {name: values[f"win[{name}]"] for name in arm.strategies if f"win[{name}]" in values}
                for one, other in combinations(sorted(rates, key=lambda name: -rates[name].value), 2):
                    metric, figures = self.metrics[f"win[{one}]"], (rates[other], rates[one], found["win", one, other])
                    yield Comparison("lead", metric, players, (arm, arm), *figures, True, rivals=(one, other))
            elif found:
                barred, free = arm.strategies[:2]
                # The rivals share the wins that it loses, so its gap to them is larger than its gap to the fair share.
                wins = found["win", free, barred].scaled((players - 1) / players)
                for name, loss in (("ecus", found["ecus", free, barred]), ("win_seat_0", wins)):
                    yield Comparison("worth", self.metrics[name], players, (arm, arm), _ZERO, loss, loss, True)

    def _pooled(self, players: int, pool: Pool) -> Iterator[tuple[Comparison, Comparison, bool]]:
        """Each comparison that a pool may stand in for, its pooled form, and whether the members agree on it."""
        first, over = pool.members[0], len(pool.members)
        whole, levels = pool.whole.estimates(), [tally.estimates() for tally in pool.levels]
        apart = pool.disagreement.estimates()
        if len(first) == 1:
            seats = [each for each in self.seats(first[0], players) if each.metric.name in apart]
            agree = all(apart[each.metric.name].holds_zero(ALPHA / players) for each in seats)
            for each in seats:
                new = whole[each.metric.name]
                yield each, replace(each, new=new, estimate=beside(new, 1 / players), over=over), agree
            return
        for name, disagreement in apart.items():
            single, (old, new) = self._found[first[0].label, first[1].label, players, name], (x[name] for x in levels)
            yield single, replace(single, old=old, new=new, estimate=whole[name], over=over), disagreement.holds_zero()
            if single.primary:
                self.comparisons.append(
                    replace(single, kind="interaction", estimate=disagreement, primary=False, over=over)
                )

    def _judge(self, comparisons: Sequence[Comparison]) -> None:
        for primary in (True, False):
            family = [each for each in comparisons if each.primary == primary and not each.same]
            for each, answer in zip(family, judge(list(map(self._question, family))), strict=True):
                each.answer = answer

    def _question(self, comparison: Comparison) -> Question:
        arms, players = comparison.arms, comparison.players
        # A pair stopped with the side that has fewer games, but any arm that played on may have added to a pool.
        look = len(self.looks) if comparison.over > 1 else min(self.look(arm, players) for arm in arms)
        games = min(self.games(arm, players) for arm in arms)
        return Question.difference(comparison.estimate, comparison.metric.noticeable, games, look)

    def _moves_a_seat(self, baseline: Arm, players: int) -> bool:
        """Whether any variant that is pooled with this baseline clearly changes a seat's wins."""
        arms = (arm for arm in self.arms.values() if arm is not baseline and treats_seats_alike(baseline, arm, players))
        return any(each.clear for arm in arms for each in self.seats(arm, players))


def measure(run: Run, study: Study | None = None, pairs: Sequence[Pair] = ()) -> Measures:
    """Read a run, a batch at a time. `study` is the run's own, with other questions."""
    if not run.whole_games:
        command = resume_command(run.folder)
        raise InputError(f"{run.folder} has no deal yet that every variant has played. Go on with:\n  {command}")
    digest = Digest(study or run.study, pairs=pairs)
    for batch in run.batches(digest.columns):
        games = Games(*batch)
        digest.pair(games.players, digest.add(games))
    return Measures(digest, looks=run.manifest.looks)
