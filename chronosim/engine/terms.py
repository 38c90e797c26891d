"""The terms that a turn is played on: what each action costs and earns, and where each tile may go."""

from chronosim.engine import words as w
from chronosim.engine.bits import colour_of, encode, records, side_of, struct, zeros
from chronosim.engine.land import Land, land_of
from chronosim.rules import COLOURS, ERAS, KINDS, Setup

OFFERS = 7 * w.COLOURS  # on a board, for each colour: one use of a single card, three builds and three upgrades


@struct
class Offer:
    """A card action (rules 4.2 to 4.6), wherever on its board it is taken."""

    allowed: bool = False
    action: int = 0  # without its cell and cards
    colour: int = 0
    old_kind: int = 0  # what an upgrade replaces, or NONE
    cards: int = 0  # of its colour, before any surcharge
    ecus: int = 0
    bonus: int = 0


class Terms:
    """Legality, payment and the bots all read these. They never change once made, so turns and games share them."""

    def __init__(self, setup: Setup) -> None:
        if not w.COMPILED:
            self.offers, self.surcharges, self.barred = records(Offer), zeros(w.GROUNDS), zeros(w.KINDS)
            self.fits, self.grounds = zeros(w.KINDS * w.ROWS), zeros(w.SIDES * w.GROUNDS * w.ROWS)
        self.land: Land = land_of(setup.rows)
        self.cards_per_pawn: int = setup["cards_per_pawn"]
        self.most_travels: int = 2 * (self.cards_per_pawn + 1)
        self.exchange_cost: int = setup["cost.exchange"]
        self.travel_cost: int = setup["cost.travel"]
        for era in range(w.ERAS):
            for colour in range(w.COLOURS):
                verb = w.DEMOLISH if era != w.REASON else w.POPULATE if colour == w.CIVIL else w.RENOVATE
                ecus = setup["cost.demolish"] if verb == w.DEMOLISH else 0
                action = encode(verb, era, 0, 0, 0)
                self.offers[one_card_offer(era, colour)] = Offer(True, action, colour, w.NONE, 1, ecus, 0)
        for kind in range(w.KINDS):
            self.barred[kind] = w.RIVER if kind <= w.HAMLET else 0
            for era in range(w.REASON):
                for old_kind in [w.NONE, *range(3 * colour_of(kind), kind)]:
                    self._offer_tile(setup, era, kind, old_kind)
        for ground in range(w.GROUNDS):
            each = [setup["surcharge.forest"] * (ground & 1), setup["surcharge.mountain"] * (ground >> 1)]
            self.surcharges[ground] = sum(each) if setup["readings.surcharges_add"] else max(each)
        self._mark_sites()

    def _offer_tile(self, setup: Setup, era: int, kind: int, old_kind: int) -> None:
        verb, cards = w.BUILD, setup[f"buildings.{KINDS[kind]}.value"]
        if old_kind != w.NONE:
            verb, cards = w.UPGRADE, cards - setup[f"buildings.{KINDS[old_kind]}.value"]
        bonus_for = ERAS[era] if setup["readings.bonus_by"] == "era" else COLOURS[colour_of(kind)]
        bonus = setup[f"bonus.{bonus_for}"] if side_of(kind) > w.SMALL else 0
        action = encode(verb, era, kind, 0, 0)
        self.offers[tile_offer(era, kind, old_kind)] = Offer(True, action, colour_of(kind), old_kind, cards, 0, bonus)

    def _mark_sites(self) -> None:
        """Mark, as rows of top-left cells, where each kind `fits` (rule 5.1) and where each side has each ground."""
        for kind in range(w.KINDS):
            side = side_of(kind)
            for cell in range(w.CELLS):
                terrain, row, bit = self.land.terrain(cell, side), cell >> 5, 1 << (cell & 31)
                if terrain and not terrain & self.barred[kind]:
                    self.fits[kind * w.ROWS + row] |= bit
                    self.grounds[(side * w.GROUNDS + terrain % w.GROUNDS) * w.ROWS + row] |= bit

    def surcharge_at(self, cell: int, side: int) -> int:
        return self.surcharges[self.land.terrain(cell, side) % w.GROUNDS]


def one_card_offer(era: int, colour: int) -> int:
    """Where `offers` has demolishing, or on Reason populating or renovating."""
    return era * OFFERS + 7 * colour


def tile_offer(era: int, kind: int, old_kind: int) -> int:
    """Where `offers` has building this kind, or upgrading to it."""
    side = side_of(kind)
    from_side = 0 if old_kind == w.NONE else side_of(old_kind)
    return one_card_offer(era, colour_of(kind)) + 1 + (side * (side - 1) >> 1) + from_side
