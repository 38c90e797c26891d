"""What a record holds, and the record of a game."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from chronosim.engine.base_game import BaseGame
from chronosim.engine.house.effects import Effect
from chronosim.rules import Rules

UNKNOWN = "?"  # a card that nobody noted


class Move(NamedTuple):
    seat: int  # whose turn it is
    action: str
    hand: str | None = None  # that seat's cards before the action, where they are noted
    line: int = 0
    round: int | None = None


@dataclass
class Record:
    rules: Rules
    players: int
    seed: int | None = None
    position: Mapping[str, Any] | None = None
    moves: list[Move] = field(default_factory=list)
    hands: list[str] | None = None  # these three stand after the last move, where the seed does not tell them
    discards: str | None = None
    draws: int | None = None  # the key of later draws
    names: dict[int, str] = field(default_factory=dict)  # of people, by seat
    strategies: dict[int, str] = field(default_factory=dict)
    typed: bool = False  # by a person, and not written by chronosim
    effects: list[Effect] = field(default_factory=list)  # what the house rules did
    scripted: bool = True  # the effects stand in for the house rules, so that no plugin is needed

    last_hand: Move | None = None  # a hand that was noted after the last move, as a move without an action

    def start(self, kind: type[BaseGame] = BaseGame) -> BaseGame:
        """The game before its first move."""
        effects = self.effects if self.scripted else None
        return kind(self.rules, self.players, self.seed or 0, position=self.position, effects=effects)


def record_of(game: BaseGame) -> Record:
    """All that is needed to play the game again. A hand is noted as a turn begins, and after any draw."""
    record = Record(game.rules, *game.start, effects=game.effects())
    seat, held, before = 0, "", "end"
    for step in game.steps():
        seat = step.seat if before == "end" else seat
        hand = step.hand if step.seat == seat else None
        drew = before in ("end", "exchange") or (before != "swap" and Counter(hand) - Counter(held))
        record.moves.append(Move(seat, str(step.action), hand if drew else None, round=step.round))
        held, before = held if hand is None else hand, step.action.verb
    if not _dealt_by_its_seed(game, record):
        record.hands, record.discards, record.draws = list(game.hands), game.discards, game.deck_key
    return record


def _dealt_by_its_seed(game: BaseGame, record: Record) -> bool:
    """Does the seed tell every card? It doesn't in a sample, or in a game that was typed."""
    again = record.start()
    for step in game.steps():
        if again.hands[step.seat] != step.hand:
            return False
        again.apply(step.action)
    return (again.hands, again.discards, again.deck_key) == (game.hands, game.discards, game.deck_key)
