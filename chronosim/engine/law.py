"""The rules that hold for a whole game, as C numbers."""

from functools import lru_cache

from chronosim.engine import words as w
from chronosim.engine.bits import zeros
from chronosim.engine.land import Land
from chronosim.engine.terms import Terms
from chronosim.rules import COLOURS, KINDS, Setup


class Law:
    """Never changes once made, so games share it. `terms` are those that every turn begins with."""

    def __init__(self, setup: Setup) -> None:
        if not w.COMPILED:
            self.value, self.stock, self.deck = zeros(w.KINDS), zeros(w.KINDS), zeros(w.COLOURS)
            self.renovation, self.pays = zeros(w.SIDES), zeros(w.MOST_ROUNDS + 2)
        self.setup = setup
        self.terms = Terms(setup)
        self.land: Land = self.terms.land
        self.end_row = self.land.end_row
        self.players = setup.players
        self.rounds: int = setup["rounds"]
        self.turns = self.rounds * self.players
        self.hand_size: int = setup["hand_size"]
        self.power_by_era: bool = setup["readings.power_by"] == "era"
        self.ruins_score: bool = setup["readings.ruins_score"]
        self.dominion_in_reason: bool = setup["readings.dominion_in_reason"]
        self.keep_cards: bool = setup["readings.keep_cards"]
        self.market: bool = setup["market"]
        self.turn_order = ("fixed", "rotate", "snake", "poorest_first").index(setup["turn_order"])
        self.income_needs_pawn: bool = setup["income_needs_pawn"]
        self.renovation[w.MEDIUM], self.renovation[w.LARGE] = setup["renovation.medium"], setup["renovation.large"]
        for round_ in setup["income_rounds"]:
            self.pays[round_] = 1
        for colour in range(w.COLOURS):
            self.deck[colour] = setup[f"deck.{COLOURS[colour]}"]
        for kind in range(w.KINDS):
            self.value[kind] = setup[f"buildings.{KINDS[kind]}.value"]
            self.stock[kind] = setup[f"buildings.{KINDS[kind]}.stock"]


@lru_cache(maxsize=256)
def law_of(setup: Setup) -> Law:
    return Law(setup)
