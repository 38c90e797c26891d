"""How many more times each seat can expect to collect from a domain on Might or Faith.

A domain is modelled by its *holding*: who owns its highest building, and how large that is. Each turn the holding may
change, with chances that follow from the deck and the buildings' values. Working back from the last turn gives the
expected collections for every turn, once for a poor domain and once for a rich one, which rivals want more.
"""

from functools import lru_cache

from chronosim.bots.odds import at_least
from chronosim.bots.weights import Weights
from chronosim.engine import words as w
from chronosim.engine.bits import zeros
from chronosim.engine.law import Law


def holding(owner: int, side: int) -> int:
    """0 is a domain that nobody holds."""
    return 3 * owner + side


class Tenure:
    """Collections are in 256ths."""

    def __init__(self, law: Law, weights: Weights) -> None:
        self._reckon(law, weights)

    def _reckon(self, law: Law, weights: Weights) -> None:
        if not w.COMPILED:
            self.collections, self.affords = zeros((law.rounds * law.players + 1) * 320), zeros(3 * 21)
        self.law = law
        self.weights = weights
        for colour in range(w.COLOURS):
            for cards in range(1, min(law.hand_size, 2 * law.cards_per_pawn) + 1):
                deck = law.deck[0] + law.deck[1] + law.deck[2]
                self.affords[21 * colour + cards] = at_least(cards, law.deck[colour], deck, law.hand_size)
        for turn in range(law.rounds * law.players, 0, -1):
            for era in range(w.REASON):
                self._step_back(turn, era, 0)
                self._step_back(turn, era, 1)

    def at(self, turn: int, era: int, rich: int, held: int) -> int:
        """Where `collections` lists, by seat, those that come after this turn."""
        return (((turn * 2 + era) * 2 + rich) * 16 + held) * w.SEATS

    def can_afford(self, kind: int, old_kind: int) -> int:
        """The chance that a fresh hand pays for this tile, as an upgrade or, from NONE, as a new building."""
        cards = self.law.value[kind] - (0 if old_kind == w.NONE else self.law.value[old_kind])
        return self.affords[21 * (kind // 3) + cards] if self.law.stock[kind] else 0

    def _step_back(self, turn: int, era: int, rich: int) -> None:
        law = self.law
        mover, pays = (turn - 1) % law.players, law.pays[(turn - 1) // law.players + 1]
        for held in range(3 * law.players + 1):
            owner = (held - 1) // 3
            side = held - 3 * owner if held else 0
            chance = self._chance(era, rich, pays, side, owner == mover)
            stay, move = (
                self.at(turn, era, rich, held),
                self.at(turn, era, rich, holding(mover, min(side + 1, w.LARGE))),
            )
            for seat in range(law.players):
                expected = (256 - chance) * self.collections[stay + seat] + chance * self.collections[move + seat]
                if pays and seat == mover:
                    expected += 256 * (256 if owner == mover else chance)
                before = self.at(turn - 1, era, rich, held) + seat
                self.collections[before] = (expected >> 8) * (256 - self.weights.fade) + 128 >> 8

    def _chance(self, era: int, rich: int, pays: int, side: int, owns: bool) -> int:
        """That the player on turn comes to hold the domain with a larger building."""
        weights, kind = self.weights, 3 * era + side - 1
        if owns:
            return 0 if side == w.LARGE else min(256, weights.fortify * self.can_afford(kind + 1, kind) >> 8)
        eager = weights.eager_rich if rich else weights.eager_poor
        eager = (eager * (256 + pays * weights.urgency)) // (256 + (self.law.players - 2) * weights.crowd)
        chance = 0 if side == w.LARGE else eager * self.can_afford(kind + 1, w.NONE) >> 8
        link = (
            weights.link_large if side == w.LARGE else weights.link_medium if side == w.MEDIUM else weights.link_small
        )
        return min(256, chance + (eager * (link + era * weights.echo_threat) >> 7))


@lru_cache(maxsize=32)
def tenure_of(law: Law, weights: Weights) -> Tenure:
    return Tenure(law, weights)
