"""A batch of logged games as NumPy arrays, in the shapes that the metrics add up."""

from collections.abc import Container, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from chronosim.metrics.lists import grouped
from chronosim.stats import Array

WIN = 60  # a whole win, so that a share among 1 to 5 winners is an integer
_NULLABLE = {"era", "kind", "column", "row", "stopped", "house"}


class Games:
    """Whole games of one player count, their turns and actions in playing order.

    Arrays are by game, then by round where that applies, then by seat.
    """

    def __init__(self, results: pl.DataFrame, turns: pl.DataFrame, actions: pl.DataFrame) -> None:
        self._results = results.sort("game", "seat")
        self._turns = turns
        self._actions = actions
        self.tables = {"results": self._results, "turns": turns, "actions": actions}
        self.players = int(results["players"][0])
        heads = self._results.gather_every(self.players)
        self.numbers, self.deals = heads["game"].to_numpy(), heads["deal"].to_numpy()
        labels = heads["variant"].to_list()
        # By an arm's label, where its games stand in the batch.
        self.by_arm = {label: np.array(rows) for label, rows in grouped(range(len(labels)), labels.__getitem__).items()}
        self.count = len(self.numbers)
        self.ones = np.ones((self.count, self.players), dtype=np.int64)
        self.counted = self.ones  # the seats that count towards a metric that is taken for each player
        self._turn_slots, self._action_slots = self._slots(turns), self._slots(actions)
        self._last_turns = turns.filter(pl.col("game").is_last_distinct()).sort("game")

        self.rounds, self.ecus, winners = self.last("round"), self.result("ecus"), self.result("winners")
        self.wins: Array = np.where(winners > 0, WIN // np.maximum(winners, 1), 0)  # each seat's share, out of WIN
        # A score that orders the seats as they finished: the winners, then the others by écus.
        self.finish: Array = np.where(winners > 0, self.ecus.max() + 1, self.ecus)
        self.played = self._by_turn(np.ones(turns.height))  # 1 for every turn that took place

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

    def held(self, strategy: str) -> Array:
        """By game and seat, whether this strategy played."""
        return (self._results["strategy"] == strategy).to_numpy().reshape(self.count, self.players)

    def turn(self, column: str) -> Array:
        """A column of the turns, by game, round and seat; 0 past the end of a shorter game."""
        return self._by_turn(self._turns[column].fill_null(0).to_numpy())

    def total(self, column: str) -> Array:
        """A column of the turns, summed over the rounds."""
        return self._by_seat(self._turn_slots, self._turns[column].fill_null(0).to_numpy())

    def last(self, column: str) -> Array:
        """A column of the turns as each game ended."""
        return self._last_turns[column].to_numpy()

    @cached_property
    def hands(self) -> Array:
        """The cards of each colour as each turn began: by colour, game, round and seat."""
        hand = self._turns["hand"].cast(pl.String).fill_null("")
        return np.stack([self._by_turn(hand.str.count_matches(card, literal=True).to_numpy()) for card in "MRC"])

    @cached_property
    def lead(self) -> Array:
        """Each seat's share of the lead as each round ended, out of WIN; 0 past the end of a shorter game."""
        standing = self.turn("ecus") + self.turn("due")
        first = standing == standing.max(axis=2, keepdims=True)
        lead: Array = first * WIN // first.sum(axis=2, keepdims=True) * self.played
        lead[np.arange(self.count), self.rounds - 1] = self.wins
        return lead

    def done(self, verb: str) -> Array:
        """How many actions each seat took with this verb."""
        return self._by_seat(self._action_slots[(self._actions["verb"] == verb).to_numpy()])

    def tiles(self, **equal: str | bool) -> Array:
        """How many tiles each seat built or upgraded, with these values in other columns."""
        tiles, slots = self._tiles
        for column, value in equal.items():
            slots = slots[(tiles[column] == value).fill_null(False).to_numpy()]
        return self._by_seat(slots)

    @cached_property
    def _tiles(self) -> tuple[pl.DataFrame, Array]:
        tiles = self._actions.filter(pl.col("verb").is_in(["build", "upgrade"]))
        return tiles, self._slots(tiles)

    def caused(self, column: str) -> Array:
        """A column of the actions, summed for the seat whose action set it off."""
        return self._by_seat(self._causers, self._actions[column].to_numpy())

    @cached_property
    def _causers(self) -> Array:
        """The slot of the action behind each: a rival's `shrink` only answers the tile before it."""
        answers = self._actions["verb"].is_in(["choose", "shrink"])
        return pl.Series(self._action_slots).set(answers, None).forward_fill().to_numpy()

    def _slots(self, rows: pl.DataFrame) -> Array:
        """Each row's game and seat, as one number."""
        places = np.searchsorted(self.numbers, rows["game"]), rows["seat"].to_numpy()
        return np.ravel_multi_index(places, self.ones.shape)

    def _by_turn(self, values: Array) -> Array:
        table = np.zeros((self.rounds.max(), self.ones.size), dtype=np.int64)
        table[self._turns["round"].to_numpy() - 1, self._turn_slots] = values
        return table.reshape(-1, self.count, self.players).swapaxes(0, 1)

    def _by_seat(self, slots: Array, weights: Array | None = None) -> Array:
        sums = np.bincount(slots, weights, minlength=self.count * self.players)
        return sums.astype(np.int64).reshape(self.count, self.players)
