# compiled
"""How many more times each seat can expect to collect from a domain on Might or Faith.

A domain is modelled by its *holding*: who owns its highest building, and how large that is. Each turn the holding may
change, with chances that follow from the deck and the buildings' values. Working back from the last turn gives the
expected collections for every turn, once for a poor domain and once for a rich one, which rivals want more.
"""

from chronosim.bots.weights import Weights
from chronosim.engine import words as w
from chronosim.engine.bits import zeros
from chronosim.engine.law import Law
from chronosim.engine.leads import leading_kind
from chronosim.engine.odds import chance_in_fresh_hand
from chronosim.engine.order import round_of, seat_on
from chronosim.engine.pawns import most_cards
from chronosim.engine.state import State
from chronosim.engine.terms import OFFERS, tile_offer

HOLDINGS = 1 + w.SEATS * w.LARGE
TURNS = 1 + w.MOST_ROUNDS * w.SEATS


def holding(owner: int, side: int) -> int:
    """0 is a domain that nobody holds."""
    return 3 * owner + side


def collections_at(turn: int, era: int, rich: int, held: int) -> int:
    """Where `collections` lists, by seat, those that come after this turn."""
    return (((turn * w.REASON + era) * 2 + rich) * HOLDINGS + held) * w.SEATS


class Holdings:
    """Collections are in 256ths."""

    def __init__(self, weights: Weights) -> None:
        self.collections = zeros(TURNS * w.REASON * 2 * HOLDINGS * w.SEATS)
        self.movers, self.affords = zeros(TURNS), zeros(w.ERAS * OFFERS)
        self.weights = weights
        self.law: Law = None  # type: ignore[assignment]

    def reckon(self, state: State) -> None:
        """Work back to this turn, from the last one whose rules or player are not those already reckoned with."""
        law = state.law
        if law is not self.law:
            self._take_up(law)
        stale: bool = False
        for turn in range(law.turns, state.turn, -1):
            mover = seat_on(state, turn)
            if stale or mover != self.movers[turn]:
                stale = True
                self.movers[turn], self.movers[turn - 1] = mover, w.NONE
                for era in range(w.REASON):
                    self._step_back(turn, era, 0)
                    self._step_back(turn, era, 1)

    def _take_up(self, law: Law) -> None:
        self.law = law
        self.movers[law.turns] = w.NONE
        for index in range(collections_at(law.turns, 0, 0, 0), collections_at(law.turns + 1, 0, 0, 0)):
            self.collections[index] = 0
        for index in range(w.ERAS * OFFERS):
            offer = law.terms.offers[index]
            playable: bool = offer.cards <= most_cards(law.terms)
            self.affords[index] = chance_in_fresh_hand(law, offer.colour, offer.cards) if playable else 0

    def can_afford(self, era: int, kind: int, old_kind: int) -> int:
        """Return the chance that a fresh hand pays for this tile, as an upgrade or, from NONE, as a new building."""
        return self.affords[tile_offer(era, kind, old_kind)] if self.law.stock[kind] else 0

    def _step_back(self, turn: int, era: int, rich: int) -> None:
        law, mover = self.law, self.movers[turn]
        pays = law.pays[round_of(law, turn)]
        for held in range(3 * law.players + 1):
            owner = (held - 1) // 3
            side = held - 3 * owner if held else 0
            chance = self._chance(era, rich, pays, side, owner == mover)
            stay = collections_at(turn, era, rich, held)
            move = collections_at(turn, era, rich, holding(mover, min(side + 1, w.LARGE)))
            before = collections_at(turn - 1, era, rich, held)
            for seat in range(law.players):
                expected = (256 - chance) * self.collections[stay + seat] + chance * self.collections[move + seat]
                if pays and seat == mover:
                    expected += 256 * (256 if owner == mover else chance)
                self.collections[before + seat] = (expected >> 8) * (256 - self.weights.fade) + 128 >> 8

    def _chance(self, era: int, rich: int, pays: int, side: int, owns: bool) -> int:
        """Return the chance that the player on turn comes to hold the domain with a larger building."""
        weights, kind = self.weights, leading_kind(era, side)
        if owns:
            return 0 if side == w.LARGE else min(256, weights.fortify * self.can_afford(era, kind + 1, kind) >> 8)
        eager = weights.eager_rich if rich else weights.eager_poor
        eager = (eager * (256 + pays * weights.urgency)) // (256 + (self.law.players - 2) * weights.crowd)
        chance = 0 if side == w.LARGE else eager * self.can_afford(era, kind + 1, w.NONE) >> 8
        link = (
            weights.link_large if side == w.LARGE else weights.link_medium if side == w.MEDIUM else weights.link_small
        )
        return min(256, chance + (eager * (link + era * weights.echo_threat) >> 7))
