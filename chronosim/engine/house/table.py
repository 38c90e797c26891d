"""What a house rule's hook is given."""

from __future__ import annotations

import operator
import random
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from chronosim.engine.bits import blend
from chronosim.engine.readouts import ReadOnly
from chronosim.inputs import InputError, fold

if TYPE_CHECKING:
    from chronosim.engine.game import Game
    from chronosim.rules import Rules


class Table:
    """The game as a hook reads and changes it. It serves for that one call."""

    __slots__ = ("_affect", "_game", "_hook", "_occasion", "_rng")

    def __init__(self, game: Game, hook: str, occasion: int, affect: Callable[[str, tuple[Any, ...]], None]) -> None:
        self._game: Game | None = game
        self._hook = hook
        self._occasion = occasion
        self._affect = affect
        self._rng: random.Random | None = None

    @property
    def _playing(self) -> Game:
        if self._game is None:
            raise InputError("a table serves for one call of a hook, so use the one that this hook was given")
        return self._game

    def _close(self) -> None:
        self._game = self._affect = None  # type: ignore[assignment]

    @property
    def rules(self) -> Rules:
        return self._playing.rules

    @property
    def players(self) -> int:
        return self._playing.players

    @property
    def round(self) -> int:
        return self._playing.round

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return self._playing.seat

    @property
    def order(self) -> list[int]:
        """The seats of this round, in playing order."""
        return self._playing.order

    @property
    def winners(self) -> list[int]:
        """In the hook `winners`, those who win unless it says otherwise."""
        return self._playing.winners

    @property
    def ecus(self) -> list[int]:
        return ReadOnly(self._playing.ecus, "a table's écus cannot be set; use table.pay(seat, ecus)")

    @property
    def rng(self) -> random.Random:
        """Seeded by the game. Drawing from it never changes the cards."""
        if self._rng is None:
            self._rng = random.Random(blend(blend(self._playing._deck_key, -9), self._occasion))
        return self._rng

    def income(self, era: str) -> list[int]:
        """By seat, what that board would pay now to a pawn there."""
        return self._playing.income(era)

    def position(self) -> dict[str, Any]:
        return self._playing.position()

    def pay(self, seat: int, ecus: int) -> None:
        """Give a seat écus, or with a negative number take them, down to 0."""
        self._change("pay", whole(seat, "a seat"), whole(ecus, "écus"))

    def draw(self, cards: int) -> None:
        """Have the seat on turn draw more cards. After its turn, they join its next hand."""
        if self._hook in ("order", "winners"):
            raise InputError("no seat is on turn in this hook, so none can draw")
        self._change("draw", self.seat, whole(cards, "cards"))

    def set(self, key: str, value: int) -> None:
        """Change a cost, a surcharge, a bonus or `cards_per_pawn`, for the rest of this turn."""
        self._amend("set", fold(str(key)), whole(value, "the value"))

    def forbid(self, what: str) -> None:
        """Forbid a verb, a kind of building, a board or a terrain, for the rest of this turn."""
        self._amend("forbid", fold(str(what)))

    def _amend(self, what: str, *details: Any) -> None:
        if self._hook not in ("before_turn", "after_action"):
            raise InputError(f"{what} holds for one turn, so it belongs in before_turn or after_action")
        self._change(what, *details)

    def _change(self, what: str, *details: Any) -> None:
        if self._playing:
            self._affect(what, details)


def whole(number: Any, name: str) -> int:
    try:
        return operator.index(number)
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {number!r:.40}") from None
