"""The rules of one game as C arrays, with what the map allows worked out once."""

from functools import lru_cache

from chronosim.engine import words as w
from chronosim.engine.bits import colour_of, side_of, zeros
from chronosim.rules import Setup


class Law:
    """Never changes once made, so games share it."""

    def __init__(self, setup: Setup) -> None:
        if not w.COMPILED:
            self.value, self.stock, self.bonus = zeros(w.KINDS), zeros(w.KINDS), zeros(2 * w.KINDS)
            self.deck, self.renovation, self.surcharge = zeros(3), zeros(4), zeros(w.TERRAINS)
            self.pays, self.around = zeros(52), zeros(48)
            self.printed, self.river = zeros(w.ROWS), zeros(4 * w.ROWS)
            self.inside, self.ground = zeros(4 * w.ROWS), zeros(4 * w.TERRAINS * w.ROWS)
        self.setup = setup
        self.players = setup.players
        self.rounds = setup.rounds
        self.hand_size = setup.hand_size
        self.cards_per_pawn = setup.cards_per_pawn
        self.most_travels = 2 * (setup.cards_per_pawn + 1)
        self.exchange_cost = setup.exchange_cost
        self.travel_cost = setup.travel_cost
        self.demolish_cost = setup.demolish_cost
        self.power_by_era = setup.power_by == "era"
        self.ruins_score = setup.ruins_score
        self.dominion_in_reason = setup.dominion_in_reason
        self.keep_cards = setup.keep_cards
        for round_ in setup.income_rounds:
            self.pays[round_] = 1
        for colour in range(w.COLOURS):
            self.deck[colour] = setup.deck[colour]
        self.renovation[w.MEDIUM], self.renovation[w.LARGE] = setup.renovation
        self.surcharge[w.FOREST] = setup.forest
        self.surcharge[w.MOUNTAIN] = setup.mountain
        both = setup.forest + setup.mountain if setup.surcharges_add else max(setup.forest, setup.mountain)
        self.surcharge[w.FOREST | w.MOUNTAIN] = both
        self._read_buildings(setup)
        self._read_map(setup.rows)

    def _read_buildings(self, setup: Setup) -> None:
        for kind in range(w.KINDS):
            self.value[kind] = setup.values[kind]
            self.stock[kind] = setup.stock[kind]
            if side_of(kind) > w.SMALL:
                for era in range(w.REASON):
                    by_era = setup.bonus_by == "era"
                    bonus = setup.era_bonus[era] if by_era else setup.colour_bonus[colour_of(kind)]
                    self.bonus[era * w.KINDS + kind] = bonus
        # around[12 * side + i], for i below 4 * side: the offsets of the cells that share an edge with a tile
        for side in range(w.SMALL, w.LARGE + 1):
            for step in range(side):
                at = 12 * side + 4 * step
                self.around[at] = step - w.ROWS
                self.around[at + 1] = step + side * w.ROWS
                self.around[at + 2] = step * w.ROWS - 1
                self.around[at + 3] = step * w.ROWS + side

    def _read_map(self, rows: tuple[str, ...]) -> None:
        """For each side, mark the top-left cells of the tiles that lie inside the map, on river, on each terrain."""
        self.height = len(rows)
        self.width = len(rows[0])
        self.end_row = w.MARGIN + self.height
        for side in range(w.SMALL, w.LARGE + 1):
            for y in range(self.height - side + 1):
                for x in range(self.width - side + 1):
                    under = "".join([line[x : x + side] for line in rows[y : y + side]])
                    terrain = (w.FOREST if "f" in under else 0) | (w.MOUNTAIN if "m" in under else 0)
                    row, bit = y + w.MARGIN, 1 << x + w.MARGIN
                    self.inside[side * w.ROWS + row] |= bit
                    self.ground[(side * w.TERRAINS + terrain) * w.ROWS + row] |= bit
                    if "~" in under:
                        self.river[side * w.ROWS + row] |= bit
                    if under == "H":
                        self.printed[row] |= bit

    def is_inside(self, cell: int, side: int) -> int:
        return self.inside[side * w.ROWS + (cell >> 5)] >> (cell & 31) & 1

    def is_printed(self, cell: int) -> int:
        return self.printed[cell >> 5] >> (cell & 31) & 1

    def on_river(self, cell: int, side: int) -> int:
        return self.river[side * w.ROWS + (cell >> 5)] >> (cell & 31) & 1

    def terrain(self, cell: int, side: int) -> int:
        """The forest and mountain flags of a tile at this cell."""
        for terrain in range(1, w.TERRAINS):
            if self.ground[(side * w.TERRAINS + terrain) * w.ROWS + (cell >> 5)] >> (cell & 31) & 1:
                return terrain
        return 0


@lru_cache(maxsize=256)
def law_of(setup: Setup) -> Law:
    return Law(setup)
