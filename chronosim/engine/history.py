"""How a game began, and the steps that it has taken since. A step is kept as one integer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from chronosim.engine import words as w
from chronosim.engine.actions import Action, action_of
from chronosim.engine.bits import cards_in, verb_in
from chronosim.engine.notation import spell_cards
from chronosim.engine.state import State

ROUND_AT, HAND_AT, ACTION_AT = 3, 9, 32  # the bits of a step, above its seat
HIDDEN = 4095  # as a hand


class Start(NamedTuple):
    players: int
    seed: int | None  # None in a sample, where it would give the cards away
    position: Mapping[str, Any] | None

    def known_to(self, knower: int) -> Start:
        if self.position is None:
            return Start(self.players, None, None)
        hands = [hand if seat == knower else "" for seat, hand in enumerate(self.position["hands"])]
        return Start(self.players, None, {**self.position, "hands": hands})


class Step(NamedTuple):
    round: int
    seat: int  # who decided
    hand: str | None  # that seat's cards just before, if they are known
    action: Action


def pack_step(state: State, action: int) -> int:
    return action << ACTION_AT | state.hands[state.actor] << HAND_AT | state.round << ROUND_AT | state.actor


def unpack_step(step: int) -> Step:
    hand = step >> HAND_AT & HIDDEN
    cards = None if hand == HIDDEN else spell_cards(hand)
    return Step(step >> ROUND_AT & 63, step & 7, cards, action_of(step >> ACTION_AT))


def ends_turn(step: int) -> bool:
    return verb_in(step >> ACTION_AT) == w.END


def step_known_to(step: int, knower: int) -> int:
    """The step as one seat may know it: without a rival's hand, or the cards that a rival kept."""
    if step & 7 == knower:
        return step
    action = step >> ACTION_AT
    kept = cards_in(action) if verb_in(action) == w.END else 0
    return step - (kept << ACTION_AT) | HIDDEN << HAND_AT
