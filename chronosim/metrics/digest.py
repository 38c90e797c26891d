"""Streams a run's games into the bounded sums that a report needs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from chronosim.metrics.examples import Examples
from chronosim.metrics.games import Games
from chronosim.metrics.grid import PARTS, Grid
from chronosim.metrics.luck import Luck, card_features
from chronosim.metrics.registry import deal_sums, metrics_for, rows_by_arm
from chronosim.metrics.sites import Places
from chronosim.rules import with_overrides
from chronosim.stats import Array, DealSums, Ratings, Tally
from chronosim.studies import Arm

_READ = {
    "results": "variant deal seat strategy ecus winners",
    "turns": """round seat hand ecus income_might income_faith income_reason bonus spent cards_played surcharge_cards
        cards_wasted due taken cubes empty_stocks covered_might covered_faith covered_reason domains contested""",
    "actions": """seat verb era kind column row forest mountain river
        joins echoes stopped paradoxes downsizings renovated""",
}
COLUMNS = {table: names.split() for table, names in _READ.items()}
MOST_PROFILED = 24


class Contrast(NamedTuple):
    """A weighted sum of arms on the same deals: the "effect" of one against its baseline, or a part of the grid."""

    kind: str
    labels: tuple[str, ...]
    tally: Tally


def anchor_of(strategies: Sequence[str]) -> str:
    """The strategy rated 0. One that hardly ever wins would blur every other rating."""
    return min(strategies, key=lambda name: (name != "greedy", name == "random"))


class Profile:
    """What is kept of only a few arms, because it is larger or slower than a ratio."""

    def __init__(self, arm: Arm, players: int) -> None:
        self.strategies = list(dict.fromkeys(arm.strategies))
        self.places = Places(len(arm.rules.map.rows), len(arm.rules.map.rows[0]))
        self.luck = Luck(players, len(self.strategies))
        self.ratings = Ratings(self.strategies, anchor_of(self.strategies)) if len(self.strategies) > 1 else None


class Digest:
    """Give it each batch with `add`, and then the sums of arms on the same deals with `pair`."""

    def __init__(
        self,
        arms: Sequence[Arm],
        players: Sequence[int],
        varied: Mapping[str, list[Any]],
        described: Sequence[Arm] | None = None,
    ) -> None:
        """`described` are the arms to describe in full: by default the baselines. Games are picked from the first."""
        self.arms = {arm.label: arm for arm in arms}
        self.players = tuple(sorted(players))
        self.focus = min(self.players, key=lambda count: (abs(count - 4), count))  # where only one count is shown
        self.described = list(described or [arm for arm in arms if arm.label == arm.baseline])[:MOST_PROFILED]
        self.grid = Grid.of(arms, varied)
        self.unsurcharged = self._find_unsurcharged()
        rounds = max(arm.rules.rounds for arm in arms)
        rivals = [name for arm in arms if len(set(arm.strategies)) > 1 for name in arm.strategies]
        self.metrics = {count: metrics_for(count, rounds, rivals) for count in self.players}
        self.games: Counter[tuple[str, int]] = Counter()
        self.levels = {(arm.label, count): Tally(self.metrics[count]) for arm in arms for count in self.players}
        self.contrasts = {count: self._contrasts(count) for count in self.players}
        profiled = [*self.described, *filter(None, [self.unsurcharged])]
        self.profiles = {(arm.label, count): Profile(arm, count) for arm in profiled for count in self.players}
        self.examples = Examples(self.focus)

    def add(self, games: Games, labels: Mapping[str, str] | None = None) -> dict[str, DealSums]:
        """Count a batch, and return its sums by arm. `labels` renames its arms, and drops those that it lacks."""
        rows, sums = rows_by_arm(games), deal_sums(games, self.metrics[games.players])
        if labels is not None:
            rows = {labels[label]: value for label, value in rows.items() if label in labels}
            sums = {labels[label]: value for label, value in sums.items() if label in labels}
        for label, own in sums.items():
            self.games[label, games.players] += len(rows[label])
            self.levels[label, games.players].add(
                [own.numerators], [own.denominators], self._line_ups(games, label, rows[label])
            )
        profiles = {
            label: self.profiles[label, games.players] for label in rows if (label, games.players) in self.profiles
        }
        cards = card_features(games) if profiles else None
        for label, profile in profiles.items():
            assert cards is not None
            wanted = rows[label]
            deals, seated = games.heads["deal"].to_numpy()[wanted], games.seated(profile.strategies)[wanted]
            profile.places.add(games, wanted)
            profile.luck.add(deals, seated, cards[wanted], games.ecus[wanted])
            if profile.ratings:
                profile.ratings.add(deals, seated, games.finish[wanted])
        if self.described[0].label in rows:
            self.examples.add(games, rows[self.described[0].label])
        return sums

    def pair(self, players: int, sums: Mapping[str, DealSums]) -> None:
        """Count every contrast whose arms are all here. An arm's rows must be the same deals as its baseline's."""
        for _, labels, tally in self.contrasts[players]:
            if all(label in sums for label in labels):
                tally.add([sums[label].numerators for label in labels], [sums[label].denominators for label in labels])

    def _line_ups(self, games: Games, label: str, rows: Array) -> Array | None:
        """In a tournament, who played each of an arm's deals, whatever their seats."""
        strategies = list(dict.fromkeys(self.arms[label].strategies))
        if len(strategies) == 1:
            return None
        _, firsts = np.unique(games.heads["deal"].to_numpy()[rows], return_index=True)
        return np.sort(games.seated(strategies)[rows[firsts]], axis=1)

    def _contrasts(self, players: int) -> list[Contrast]:
        metrics = self.metrics[players]
        compared = [arm for arm in self.arms.values() if arm.label != arm.baseline]
        contrasts = [Contrast("effect", (arm.label, arm.baseline), Tally(metrics, (1, -1))) for arm in compared]
        if corners := self.grid.corners():
            for part, weights in PARTS.items():
                labels = tuple(arm.label for arm, weight in zip(corners, weights, strict=True) if weight)
                contrasts.append(Contrast(part, labels, Tally(metrics, [weight for weight in weights if weight])))
        return contrasts

    def _find_unsurcharged(self) -> Arm | None:
        """The variant that is the first baseline with no surcharges, if that baseline has any."""
        first = self.described[0]
        setups = [first.rules.at(count) for count in self.players]
        bare = with_overrides(first.rules, {"surcharge.forest": 0, "surcharge.mountain": 0})
        free = [bare.at(count) for count in self.players]
        for arm in self.arms.values() if free != setups else ():
            fits = arm.baseline == first.label and arm.strategies == first.strategies
            if fits and all(arm.rules.at(setup.players) == setup for setup in free):
                return arm
        return None
