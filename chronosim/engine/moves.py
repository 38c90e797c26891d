# compiled
"""Goes through the card actions that a player can afford. Both `legal_actions` and the built-in players use it."""

from chronosim.engine import words as w
from chronosim.engine.bits import cards_of, era_in, inline, kind_in, verb_in
from chronosim.engine.sites import Sites
from chronosim.engine.state import State
from chronosim.engine.terms import OFFERS, Offer


class Moves:
    """Each `advance` stops at the next affordable `offer` on one board, with its cells in `sites.rows`."""

    def __init__(self) -> None:
        self.offer = Offer()
        self.sites = Sites()

    def begin(self, era: int, hand: int, room: int) -> None:
        """The player on turn may play `room` cards there, and at most as many of a colour as `hand` has."""
        self.index: int = era * OFFERS
        self.end: int = self.index + OFFERS
        self.hand = hand
        self.room = room

    def advance(self, state: State) -> bool:
        while self.index < self.end:
            offer = state.terms.offers[self.index]
            self.index += 1
            held = min(self.room, cards_of(self.hand, offer.colour))
            if offer.allowed and offer.cards <= held and offer.ecus <= state.ecus[state.seat]:
                self.offer = offer
                if self._has_sites(state):
                    return True
        return False

    @inline
    def _has_sites(self, state: State) -> bool:
        action = self.offer.action
        board = state.board(era_in(action))
        if verb_in(action) == w.BUILD:
            return self.sites.to_build(state, board, kind_in(action))
        if verb_in(action) == w.UPGRADE:
            return self.sites.to_upgrade(state, board, self.offer.old_kind, kind_in(action))
        return self.sites.for_one_card(state, board, self.offer.colour)

    def affords(self, state: State, ground: int) -> bool:
        """Can the player also pay the surcharge for laying this offer's tile on such ground?"""
        surcharge = state.terms.grounds[ground]
        return self.offer.cards + surcharge.cards <= self.room and surcharge.ecus <= state.ecus[state.seat]
