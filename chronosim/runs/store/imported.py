"""Games that people played, as a run keeps them: their records as plain data, and their rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from chronosim.engine import Effect, Log, Move, Record, play_back
from chronosim.rules import Rules
from chronosim.runs.store.frames import tabulate
from chronosim.runs.store.tables import Batch
from chronosim.studies import BASELINE, Match

UNNAMED = "unnamed"  # the strategy of a seat that a record says nothing about
_PLAIN_FIELDS = ("players", "seed", "hands", "discards", "draws", "typed")


class TableGame(NamedTuple):
    """A finished game, with the name of the file that it came from. Its house rules need no plugin."""

    file: str
    record: Record

    @property
    def seats(self) -> tuple[str, ...]:
        named = self.record.strategies | self.record.names
        return tuple(named.get(seat, UNNAMED) for seat in range(self.record.players))

    @property
    def people(self) -> dict[int, str]:
        """By seat, those who were not the computer."""
        record = self.record
        return {
            seat: name for seat, name in enumerate(self.seats) if seat in record.names or seat not in record.strategies
        }

    def to_json(self) -> dict[str, Any]:
        """Not the record's text, which could name other files for its rules."""
        record = self.record
        return {
            "file": self.file,
            **{name: getattr(record, name) for name in (*_PLAIN_FIELDS, "names", "strategies")},
            "house": list(map(str, record.effects)),
            "moves": [[move.seat, move.action, move.hand] for move in record.moves],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any], rules: Rules) -> "TableGame":
        record = Record(
            rules,
            **{name: data[name] for name in _PLAIN_FIELDS},
            names={int(seat): name for seat, name in data["names"].items()},
            strategies={int(seat): spec for seat, spec in data["strategies"].items()},
            effects=list(map(Effect.parse, data["house"])),
            moves=[Move(*move) for move in data["moves"]],
        )
        return cls(data["file"], record)


def rows_of(games: Sequence[TableGame], terrains: Sequence[str]) -> Batch:
    """Each game is a deal of its own. What a record doesn't tell is null: a hand, the seed, or the market."""
    log, deals, matches = Log(), Counter[int](), []
    hands: list[str | None] = []
    dealt = []  # the games whose cards all follow from their seeds
    for number, game in enumerate(games):
        record = game.record
        held = [moment.hands[moment.game.actor] for moment in play_back(record, log)[:-1]]
        hands += [None if "?" in hand else hand for hand in held]
        seed = record.seed or 0
        if not record.typed and record.hands is None and "?" not in "".join(held) and 0 <= seed < 2**63:
            dealt.append(number)
        matches.append(Match(number, (BASELINE,), record.rules, deals[record.players], seed % 2**63, game.seats))
        deals[record.players] += 1
    results, turns, actions = tabulate(log, matches, terrains)
    actions = actions.with_columns(hand=pl.Series(hands, dtype=pl.String))
    turn = ["game", "round", "seat"]
    openings = actions.filter(pl.col("verb") != "shrink").unique(turn, keep="first").select(*turn, "hand")
    turns = turns.update(openings, on=turn, include_nulls=True, maintain_order="left")
    is_dealt = pl.col("game").is_in(dealt)
    turns = turns.with_columns(market=pl.when(is_dealt | (pl.col("market") == "")).then("market"))
    return Batch(results.with_columns(seed=pl.when(is_dealt).then("seed")), turns, actions)
