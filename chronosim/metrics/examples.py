"""The games worth watching: a typical one, the closest and the most lopsided."""

from typing import NamedTuple

from chronosim.metrics import tension
from chronosim.metrics.games import Games
from chronosim.stats import Array

CANDIDATES = 500  # the typical game is sought among the first so many


class Example(NamedTuple):
    margin: int
    game: int
    ecus: list[int]


class Examples:
    """Picks from one arm's games by the winner's lead, and then by number, so the batches make no difference."""

    def __init__(self, typical_players: int) -> None:
        self._typical_players = typical_players
        self._first: list[Example] = []
        self._extremes: list[Example] = []

    def add(self, games: Games, wanted: Array) -> None:
        """Consider the games at these places in the batch."""
        columns = (tension.margin(games), games.numbers, games.ecus)
        found = list(map(Example, *(column[wanted].tolist() for column in columns)))
        if games.players == self._typical_players:
            self._first += found[: CANDIDATES - len(self._first)]
        self._extremes = [pick(found + self._extremes) for pick in (min, max)]

    def picks(self) -> list[Example]:
        """The typical game, the closest and the most lopsided."""
        ranked = sorted(self._first or self._extremes)
        return [ranked[(len(ranked) - 1) // 2], *self._extremes] if ranked else []
