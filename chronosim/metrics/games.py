"""A batch of logged games as NumPy arrays, in the shapes that the metrics add up."""

from collections.abc import Callable, Container, Sequence
from functools import cached_property, wraps
from typing import Concatenate, ParamSpec

import numpy as np
import polars as pl

from chronosim.engine import STOPS, VERBS
from chronosim.metrics.lists import grouped
from chronosim.rules import ERAS, KINDS
from chronosim.stats import Array

WIN = 60  # a whole win, so that a share among 1 to 5 winners is an integer
_NAMES = {"verb": VERBS, "era": ERAS, "kind": KINDS, "stopped": STOPS}
_NULLABLE = {"era", "kind", "column", "row", "stopped", "house"}


def codes(column: pl.Series, names: Sequence[str]) -> Array:
    """Each value's place among the names; -1 for a null or another name."""
    if not isinstance(column.dtype, pl.Enum):
        column = column.cast(pl.String).cast(pl.Enum(names), strict=False)
    assert isinstance(column.dtype, pl.Enum)
    place = {name: index for index, name in enumerate(names)}
    table = np.array([*(place.get(name, -1) for name in column.dtype.categories), -1], dtype=np.int32)
    places: Array = table[column.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()]
    return places


Keys = ParamSpec("Keys")


def _remembered(method: Callable[Concatenate["Games", Keys], Array]) -> Callable[Concatenate["Games", Keys], Array]:
    """Dozens of metrics ask a batch for the same few arrays. Each is worked out once, and kept with the batch."""

    @wraps(method)
    def remembering(games: "Games", /, *keys: Keys.args, **named: Keys.kwargs) -> Array:
        key = method, keys, tuple(named.items())
        if key not in games.memory:
            games.memory[key] = method(games, *keys, **named)
        return games.memory[key]

    return remembering


class Games:
    """Whole games of one player count, their turns and actions in playing order.

    Arrays are by game, then by round where that applies, then by seat.
    """

    def __init__(self, results: pl.DataFrame, turns: pl.DataFrame, actions: pl.DataFrame) -> None:
        self._results = results.sort("game", "seat")
        self._turns = turns
        self._actions = actions
        self.tables = {"results": self._results, "turns": turns, "actions": actions}
        self.memory: dict[object, Array] = {}
        self.players = int(results["players"][0])
        heads = self._results.gather_every(self.players)
        self.numbers, self.deals = heads["game"].to_numpy(), heads["deal"].to_numpy()
        labels = heads["variant"].to_list()
        # By an arm's label, where its games stand in the batch.
        self.by_arm = {label: np.array(rows) for label, rows in grouped(range(len(labels)), labels.__getitem__).items()}
        self.count = len(self.numbers)
        self.ones = np.ones((self.count, self.players), dtype=np.int64)
        self.counted = self.ones  # the seats that count towards a metric that is taken for each player

    def count_only(self, seats: Sequence[Container[int]]) -> None:
        """Count just some seats of each game. They are listed by the game's number."""
        self.counted = np.array([[seat in seats[game] for seat in range(self.players)] for game in self.numbers])

    def known(self, table: str, *columns: str) -> Array:
        """By game, whether all these columns are filled. An older run lacks some, and a record may not tell a hand."""
        rows, known = self.tables[table], np.ones(self.count, dtype=bool)
        for column in set(columns) - _NULLABLE:
            if column not in rows.columns:
                known[:] = False
            elif rows[column].has_nulls():
                known[np.searchsorted(self.numbers, rows["game"].filter(rows[column].is_null()).to_numpy())] = False
        return known

    def result(self, column: str) -> Array:
        """A column of the results, by game and seat."""
        return self._results[column].to_numpy().reshape(self.count, self.players).astype(np.int64)

    @_remembered
    def seated(self, *strategies: str) -> Array:
        """By game and seat, the place among these strategies of the one that played."""
        return codes(self._results["strategy"], strategies).reshape(self.count, self.players)

    @cached_property
    def ecus(self) -> Array:
        return self.result("ecus")

    @cached_property
    def wins(self) -> Array:
        """Each seat's share of the win, out of WIN."""
        winners = self.result("winners")
        return np.where(winners > 0, WIN // np.maximum(winners, 1), 0)

    @cached_property
    def finish(self) -> Array:
        """A score that orders the seats as they finished: the winners, then the others by écus."""
        return np.where(self.wins > 0, self.ecus.max() + 1, self.ecus)

    @cached_property
    def _turn_places(self) -> tuple[Array, Array, Array]:
        turns = self._turns
        game = np.searchsorted(self.numbers, turns["game"].to_numpy())
        return game, turns["round"].to_numpy().astype(np.intp) - 1, turns["seat"].to_numpy().astype(np.intp)

    def _by_turn(self, values: Array) -> Array:
        places = self._turn_places
        table = np.zeros((self.count, places[1].max() + 1, self.players), dtype=np.int64)
        table[places] = values
        return table

    @_remembered
    def turn(self, column: str) -> Array:
        """A column of the turns, by game, round and seat; 0 past the end of a shorter game."""
        return self._by_turn(self._turns[column].fill_null(0).to_numpy())

    def total(self, column: str) -> Array:
        """A column of the turns, summed over the rounds."""
        total: Array = self.turn(column).sum(axis=1)
        return total

    def last(self, column: str) -> Array:
        """A column of the turns as each game ended."""
        return self._turns[column].to_numpy()[self._last_turns]

    @cached_property
    def _last_turns(self) -> Array:
        rows = np.zeros(self.count, dtype=np.intp)
        np.maximum.at(rows, self._turn_places[0], np.arange(self._turns.height))
        return rows

    @cached_property
    def played(self) -> Array:
        """1 for every turn that took place."""
        return self._by_turn(np.ones(self._turns.height))

    @cached_property
    def rounds(self) -> Array:
        rounds: Array = self.played[:, :, 0].sum(axis=1)
        return rounds

    @cached_property
    def hands(self) -> Array:
        """The cards of each colour as each turn began: by colour, game, round and seat."""
        hand = self._turns["hand"].cast(pl.String).fill_null("")
        return np.stack([self._by_turn(hand.str.count_matches(card, literal=True).to_numpy()) for card in "MRC"])

    @cached_property
    def standing(self) -> Array:
        """Écus plus income due as each round ended."""
        standing: Array = self.turn("ecus") + self.turn("due")
        return standing

    @cached_property
    def lead(self) -> Array:
        """Each seat's share of the lead as each round ended, out of WIN; 0 past the end of a shorter game."""
        first = self.standing == self.standing.max(axis=2, keepdims=True)
        lead: Array = first * WIN // first.sum(axis=2, keepdims=True) * self.played
        lead[np.arange(self.count), self.rounds - 1] = self.wins
        return lead

    @_remembered
    def action(self, column: str) -> Array:
        """A column of the actions. Names become their place in VERBS, ERAS, KINDS or STOPS, or -1."""
        series = self._actions[column]
        return codes(series, _NAMES[column]) if column in _NAMES else series.fill_null(strategy="zero").to_numpy()

    @cached_property
    def action_games(self) -> Array:
        """The place in this batch of each action's game."""
        return np.searchsorted(self.numbers, self._actions["game"].to_numpy())

    @_remembered
    def rows(self, *verbs: str) -> Array:
        """The rows of the actions with any of these verbs."""
        return np.flatnonzero(np.isin(VERBS, verbs)[self.action("verb")])

    @_remembered
    def done(self, /, *verbs: str, **equal: str | bool) -> Array:
        """How many actions each seat took with any of these verbs, and with these values in other columns."""
        rows = self.rows(*verbs)
        for column, value in equal.items():
            wanted = _NAMES[column].index(value) if isinstance(value, str) else value
            rows = rows[self.action(column)[rows] == wanted]
        return self._by_seat(self._slots[rows], None)

    @cached_property
    def _slots(self) -> Array:
        """Each action's game and seat, as one number."""
        slots: Array = self.action_games * self.players + self.action("seat")
        return slots

    def tiles(self, **equal: str | bool) -> Array:
        """How many tiles each seat built or upgraded."""
        return self.done("build", "upgrade", **equal)

    @_remembered
    def caused(self, column: str) -> Array:
        """A column of the actions, summed for the seat whose action set it off."""
        values = self.action(column)
        rows = np.flatnonzero(values)
        return self._by_seat(self._slots[self._causes[rows]], values[rows])

    @cached_property
    def _causes(self) -> Array:
        """For each row, the row of the action behind it: a rival's `shrink` only answers the tile before it."""
        rows = np.arange(self._actions.height)
        rows[self.rows("choose", "shrink")] = 0
        return np.maximum.accumulate(rows)

    def _by_seat(self, slots: Array, weights: Array | None) -> Array:
        sums = np.bincount(slots, weights, minlength=self.count * self.players)
        return sums.astype(np.int64).reshape(self.count, self.players)
