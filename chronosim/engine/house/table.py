# compiled
"""What a house rule's hook is given."""

from __future__ import annotations

import operator
import random
from collections.abc import Callable
from typing import Any

from chronosim.engine import words as w
from chronosim.engine.bits import Readable, blend, exposed, hybrid, raises
from chronosim.engine.readouts import Readouts
from chronosim.engine.refusal import ReadOnly
from chronosim.engine.state import State
from chronosim.inputs import InputError, fold, wrong_type
from chronosim.rules import Rules

DICE_STREAM = -9  # keeps the dice apart from the cards


class Withheld(BaseException):
    """Stops a hook that reaches for something that its table withholds. `except Exception` doesn't catch it."""


class Table(Readouts):
    """The game as a hook reads and changes it. It serves for that one call.

    `affect` makes each change, the pair `seed` decides the dice, and `read` gathers the flags of what the hook reads.
    """

    def __init__(
        self,
        state: State,
        rules: Rules,
        hook: str,
        seed: tuple[int, int],
        affect: Callable[[str, tuple[Any, ...]], None],
        withheld: int,
    ) -> None:
        self._state: State | None = state
        self._rules = rules
        self._hook = hook
        self._seed = seed
        self._affect = affect
        self._withheld = withheld
        self._rng: random.Random | None = None
        self.read: Readable[int] = 0

    @hybrid
    @raises
    def close(self) -> None:
        self._state = None

    def _reading(self, facts: int) -> State:
        if self._state is None:
            raise InputError("a table serves for one call of a hook, so use the one that this hook was given")
        self.read |= facts
        if facts & self._withheld:
            raise Withheld
        return self._state

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return self._reading(w.READS_SEAT).seat

    @property
    def ecus(self) -> list[int]:
        state = self._reading(w.READS_ECUS)
        ecus = [state.ecus[seat] for seat in range(state.law.players)]
        return ReadOnly(ecus, "a table's écus cannot be set; use table.pay(seat, ecus)")

    @property
    def rng(self) -> random.Random:
        """Seeded by the game. Drawing from it never changes the cards."""
        self._reading(w.READS_DICE)
        if self._rng is None:
            self._rng = random.Random(blend(blend(self._seed[0], DICE_STREAM), self._seed[1]))
        return self._rng

    @exposed
    def pay(self, seat: int, ecus: int) -> None:
        """Give a seat écus, or with a negative number take them, down to 0."""
        self._change("pay", (integer(seat, "a seat"), integer(ecus, "écus")))

    @exposed
    def draw(self, cards: int) -> None:
        """Have the seat on turn draw more cards. After its turn, they join its next hand."""
        if self._hook in ("order", "winners"):
            raise InputError("no seat is on turn in this hook, so none can draw")
        self._change("draw", (self._reading(0).seat, integer(cards, "cards")))

    @exposed
    def set(self, key: str, value: int) -> None:
        """Change a cost, a surcharge, a bonus or `cards_per_pawn`, for the rest of this turn."""
        self._amend("set", key, (integer(value, "the value"),))

    @exposed
    def adjust(self, key: str, amount: int) -> None:
        """Raise such a key, or with a negative amount lower it. Unlike `set`, this adds up when several rules do it."""
        self._amend("adjust", key, (integer(amount, "the amount"),))

    @exposed
    def forbid(self, what: str) -> None:
        """Forbid a verb, a kind of building, a board or a terrain, for the rest of this turn."""
        self._amend("forbid", what, ())

    @raises
    def _amend(self, what: str, name: object, values: tuple[int, ...]) -> None:
        if self._hook not in ("before_turn", "after_action"):
            raise InputError(f"{what} holds for one turn, so it belongs in before_turn or after_action")
        if not isinstance(name, str):
            raise wrong_type(f"the name given to {what}", "text", name)
        self._change(what, (fold(name), *values))

    @raises
    def _change(self, what: str, details: tuple[Any, ...]) -> None:
        self._reading(0)
        self._affect(what, details)


@exposed
def integer(number: Any, name: str) -> int:
    try:
        return operator.index(number)
    except TypeError:
        raise wrong_type(name, "a whole number", number) from None
