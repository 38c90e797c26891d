# compiled
"""How a game began, and the steps that it has taken since. A step is kept as one integer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from chronosim.engine import words as w
from chronosim.engine.actions import Action, action_of
from chronosim.engine.bits import Long, cards_in, verb_in
from chronosim.engine.notation import spell_cards
from chronosim.engine.state import State

ROUND_AT, HAND_AT, ACTION_AT = 3, 9, 32  # the bits of a step, above its seat
HIDDEN = 4095  # as a hand


class Start(NamedTuple):
    players: int
    seed: int | None  # None in a sample, where it would give the cards away
    position: Mapping[str, Any] | None


class Step(NamedTuple):
    round: int
    seat: int  # who decided
    hand: str | None  # that seat's cards just before, if they are known
    action: Action


def start_known_to(start: Start, knower: int) -> Start:
    if start.position is None:
        return Start(start.players, None, None)
    hands = [hand if seat == knower else "" for seat, hand in enumerate(start.position["hands"])]
    return Start(start.players, None, {**start.position, "hands": hands})


def pack_step(state: State, action: Long) -> Long:
    return action << ACTION_AT | state.hands[state.actor] << HAND_AT | state.round << ROUND_AT | state.actor


def unpack_step(step: Long) -> Step:
    hand = step >> HAND_AT & HIDDEN
    cards = None if hand == HIDDEN else spell_cards(hand)
    return Step(step >> ROUND_AT & 63, step & 7, cards, action_of(step >> ACTION_AT))


def step_known_to(step: Long, knower: int) -> Long:
    """The step as one seat may know it: without a rival's hand, or the cards that a rival kept."""
    if step & 7 == knower:
        return step
    action = step >> ACTION_AT
    kept: Long = cards_in(action) if verb_in(action) == w.END else 0
    return step - (kept << ACTION_AT) | HIDDEN << HAND_AT
