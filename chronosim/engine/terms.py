# compiled
"""The terms that a turn is played on: what each action costs and earns, and where each tile may go."""

from functools import lru_cache

from chronosim.engine import words as w
from chronosim.engine.bits import (
    Long,
    Readable,
    blend,
    colour_of,
    column_of,
    encode,
    exposed,
    inline,
    raises,
    records,
    row_of,
    side_of,
    struct,
    zeros,
)
from chronosim.engine.land import Land, land_of
from chronosim.engine.notation import VERBS
from chronosim.inputs import InputError, near_match, quote
from chronosim.rules import COLOURS, ERAS, KINDS, Setup, for_turn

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


@struct
class Ground:
    """The surcharge (rules 5.1 and 11.2) on some mix of terrain."""

    cards: int = 0
    ecus: int = 0


class Terms:
    """Legality, payment and the players all read these. They never change, so turns and games share them."""

    def __init__(self, setup: Setup, forbidden: frozenset[str] = frozenset(), is_amended: bool = False) -> None:
        self.offers = records(Offer, w.ERAS * OFFERS)
        self.grounds = records(Ground, w.GROUNDS)
        self.ground_of = zeros(w.GROUNDS)
        self.barred, self.fits = zeros(w.KINDS), zeros(w.KINDS * w.ROWS)
        self.ground_rows = zeros(w.SIDES * w.GROUNDS * w.ROWS)
        self.setup: Readable[Setup] = setup
        self.forbidden: Readable[frozenset[str]] = forbidden
        self.land: Land = land_of(setup.rows, "".join(setup.symbols.values()))
        self.cards_per_pawn: int = setup["cards_per_pawn"]
        self.most_travels: int = 0 if "travel" in forbidden else 2 * (self.cards_per_pawn + 1)
        self.exchange_cost: int = setup["cost.exchange"]
        self.travel_cost: int = setup["cost.travel"]
        self.may_exchange = "exchange" not in forbidden
        self.may_swap: bool = setup["market"] and "swap" not in forbidden
        self.open_boards: int = sum([1 << era for era in range(w.ERAS) if ERAS[era] not in forbidden])
        for era in range(w.ERAS):
            for colour in range(w.COLOURS):
                self._offer_one_card(era, colour)
        for kind in range(w.KINDS):
            for era in range(w.REASON):
                for old_kind in [w.NONE, *range(3 * colour_of(kind), kind)]:
                    self._offer_tile(era, kind, old_kind)
        self._price_grounds()
        self._mark_sites()
        self.key: Long = 0  # a hash of the prices and bonuses, or 0 for the terms that every turn begins with
        for index in range(w.ERAS * OFFERS if is_amended else 0):
            self.key = blend(self.key, self.offers[index].ecus << 10 | self.offers[index].bonus)

    @raises
    def _offer_one_card(self, era: int, colour: int) -> None:
        verb = w.DEMOLISH if era != w.REASON else w.POPULATE if colour == w.CIVIL else w.RENOVATE
        self.offers[one_card_offer(era, colour)] = Offer(
            allowed=self.forbidden.isdisjoint([VERBS[verb], ERAS[era]]),
            action=encode(verb, era, 0, 0, 0),
            colour=colour,
            old_kind=w.NONE,
            cards=1,
            ecus=self.setup["cost.demolish"] if verb == w.DEMOLISH else 0,
            bonus=self.setup["bonus.renovate"] if verb == w.RENOVATE else 0,
        )

    @raises
    def _offer_tile(self, era: int, kind: int, old_kind: int) -> None:
        setup = self.setup
        verb, cards = w.BUILD, setup[f"buildings.{KINDS[kind]}.value"]
        if old_kind != w.NONE:
            verb, cards = w.UPGRADE, cards - setup[f"buildings.{KINDS[old_kind]}.value"]
        bonus_for = ERAS[era] if setup["readings.bonus_by"] == "era" else COLOURS[colour_of(kind)]
        self.offers[tile_offer(era, kind, old_kind)] = Offer(
            allowed=self.forbidden.isdisjoint([VERBS[verb], ERAS[era], KINDS[kind]]),
            action=encode(verb, era, kind, 0, 0),
            colour=colour_of(kind),
            old_kind=old_kind,
            cards=cards,
            ecus=0,
            bonus=setup[f"bonus.{bonus_for}"] if side_of(kind) > w.SMALL else 0,
        )

    @raises
    def _price_grounds(self) -> None:
        """A ground is a mix of terrain. With further terrain, all the mixes with equal surcharges count as one."""
        setup = self.setup
        each = setup.surcharges
        total = sum if setup["readings.surcharges_add"] else max
        mixes = [total([each[bit] * (mix >> bit & 1) for bit in range(len(each))]) for mix in range(1 << len(each))]
        surcharges = sorted(set(mixes)) if setup.symbols else mixes
        self.in_ecus: bool = setup["surcharge.currency"] == "ecus"
        self.ground_count: int = len(surcharges)
        for ground in range(self.ground_count):
            self.grounds[ground] = Ground(0, surcharges[ground]) if self.in_ecus else Ground(surcharges[ground], 0)
        for mix in range(len(mixes)):
            self.ground_of[mix] = surcharges.index(mixes[mix]) if setup.symbols else mix

    @raises
    def _mark_sites(self) -> None:
        """Mark, as rows of top-left cells, where each kind `fits` (rule 5.1) and where each side has each ground."""
        flags = terrain_flags(self.setup)
        closed: int = sum([flags[name] for name in flags if name in self.forbidden])
        for kind in range(w.KINDS):
            self.barred[kind] = closed | (w.RIVER if kind <= w.HAMLET else 0)
            for name in self.setup.symbols:
                if KINDS[kind] not in self.setup[f"terrain.{name}.only"]:
                    self.barred[kind] |= flags[name]
            side = side_of(kind)
            for cell in range(w.CELLS):
                terrain, row, bit = self.land.terrain(cell, side), row_of(cell), 1 << column_of(cell)
                if terrain and not terrain & self.barred[kind]:
                    self.fits[kind * w.ROWS + row] |= bit
                    self.ground_rows[rows_of(side, self.ground_of[terrain % w.GROUNDS]) + row] |= bit

    def ground_at(self, cell: int, side: int) -> Ground:
        return self.grounds[self.ground_of[self.land.terrain(cell, side) % w.GROUNDS]]


@inline
def rows_of(side: int, ground: int) -> int:
    """Where `ground_rows` has the sites of that side and ground."""
    return (side * w.GROUNDS + ground) * w.ROWS


@inline
def one_card_offer(era: int, colour: int) -> int:
    """Where `offers` has demolishing, or on Reason populating or renovating."""
    return era * OFFERS + 7 * colour


@inline
def tile_offer(era: int, kind: int, old_kind: int) -> int:
    """Where `offers` has building this kind, or upgrading to it."""
    side = side_of(kind)
    from_side = 0 if old_kind == w.NONE else side_of(old_kind)
    return one_card_offer(era, colour_of(kind)) + 1 + (side * (side - 1) >> 1) + from_side


@exposed
def terrain_flags(setup: Setup) -> dict[str, int]:
    further = {name: w.FURTHER << number for number, name in enumerate(setup.symbols)}
    return {"plain": w.PLAIN, "forest": w.FOREST, "mountain": w.MOUNTAIN, "river": w.RIVER, **further}


@exposed
def check_forbiddable(setup: Setup, what: object) -> None:
    """Anything may be forbidden but ending a turn and settling a tie."""
    names = [*(verb for verb in VERBS if verb not in ("end", "choose", "shrink")), *KINDS, *ERAS, *terrain_flags(setup)]
    if what not in names:
        hint = near_match(str(what), names, f"; choose from {', '.join(names)}")
        raise InputError(f"{quote(what)} cannot be forbidden{hint}")


@lru_cache(maxsize=256)
def forbidding(terms: Terms, what: frozenset[str]) -> Terms:
    for name in what:
        check_forbiddable(terms.setup, name)
    return amended(terms.setup, terms.forbidden | what)


@lru_cache(maxsize=256, typed=True)
def setting(terms: Terms, key: str, value: int) -> Terms:
    return amended(for_turn(terms.setup, key, value), terms.forbidden)


@lru_cache(maxsize=256)
def amended(setup: Setup, forbidden: frozenset[str]) -> Terms:
    return Terms(setup, forbidden, True)
