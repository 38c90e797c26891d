"""The games worth watching: a typical one, the closest and the most lopsided."""

from statistics import median, pstdev
from typing import NamedTuple

import numpy as np

from chronosim.metrics import tension
from chronosim.metrics.games import Games
from chronosim.stats import Array

CANDIDATES = 500  # the typical game is sought among the first so many


class Example(NamedTuple):
    game: int
    ecus: tuple[int, ...]
    margin: int
    lead_changes: int


class Examples:
    """Picks from one arm's games. Ties go to the earlier game, so the picks don't depend on the batches."""

    def __init__(self, typical_players: int) -> None:
        self._typical_players = typical_players
        self._first: list[Example] = []
        self._extremes: list[Example] = []

    def add(self, games: Games, wanted: Array) -> None:
        """Consider the games at these places in the batch."""
        margin, changes = tension.margin(games)[wanted], tension.lead_changes(games)[wanted]
        numbers, ecus = games.numbers[wanted], games.ecus[wanted]

        def example(place: int) -> Example:
            return Example(int(numbers[place]), tuple(ecus[place].tolist()), int(margin[place]), int(changes[place]))

        if games.players == self._typical_players:
            self._first += map(example, range(min(len(wanted), CANDIDATES - len(self._first))))
        ends = np.flatnonzero((margin == margin.min()) | (margin == margin.max()))
        found = self._extremes + list(map(example, ends.tolist()))
        self._extremes = [
            min(found, key=lambda game: (game.margin, -game.lead_changes, max(game.ecus) - min(game.ecus), game.game)),
            min(found, key=lambda game: (-game.margin, game.game)),
        ]

    def picks(self) -> dict[str, Example]:
        if not self._extremes:
            return {}
        closest, lopsided = self._extremes
        return {"typical": self._typical(self._first or self._extremes), "closest": closest, "lopsided": lopsided}

    @staticmethod
    def _typical(games: list[Example]) -> Example:
        """The game nearest the medians of the margin, the écus and the lead changes."""
        traits = [(game.margin, sum(game.ecus), game.lead_changes) for game in games]
        norms = [(median(trait), pstdev(trait) or 1) for trait in zip(*traits, strict=True)]
        far = [sum(abs(x - mid) / spread for x, (mid, spread) in zip(row, norms, strict=True)) for row in traits]
        return games[min(range(len(games)), key=lambda place: round(far[place], 9))]
