# compiled
"""The rules that hold for a whole game, as C numbers."""

from functools import lru_cache

from chronosim.engine import words as w
from chronosim.engine.bits import Readable, column_of, inline, raises, records, row_of, struct, zeros
from chronosim.engine.land import Land
from chronosim.engine.terms import Terms, terrain_flags
from chronosim.rules import COLOURS, ERAS, KINDS, TRIGGERS, Reward, Setup


@struct
class Prize:
    """A reward (rule 11.7) as numbers. It has a bit for each era, kind and terrain that it fits."""

    trigger: int = 0
    ecus: int = 0
    eras: int = 0
    kinds: int = 0
    terrains: int = 0


class Law:
    """It never changes once it is made, so games share it. `terms` are those that every turn begins with."""

    def __init__(self, setup: Setup) -> None:
        self.value, self.stock, self.deck = zeros(w.KINDS), zeros(w.KINDS), zeros(w.COLOURS)
        self.renovation, self.pays = zeros(w.SIDES), zeros(w.MOST_ROUNDS + 2)
        self.prizes, self.terrain_rows = records(Prize, w.MOST_REWARDS), zeros(w.MOST_REWARDS * w.SIDES * w.ROWS)
        self.setup: Readable[Setup] = setup
        self.terms = Terms(setup)
        self.land: Land = self.terms.land
        self.end_row: int = self.land.end_row
        self.players: int = setup.players
        self.rounds: int = setup["rounds"]
        self.turns: int = self.rounds * self.players
        self.hand_size: int = setup["hand_size"]
        self.power_by_era: bool = setup["readings.power_by"] == "era"
        self.ruins_score: bool = setup["readings.ruins_score"]
        self.dominion_in_reason: bool = setup["readings.dominion_in_reason"]
        self.keep_cards: bool = setup["readings.keep_cards"]
        self.market: bool = setup["market"]
        self.turn_order: int = ("fixed", "rotate", "snake", "poorest_first").index(setup["turn_order"])
        self.income_needs_pawn: bool = setup["income_needs_pawn"]
        self.renovation[w.MEDIUM], self.renovation[w.LARGE] = setup["renovation.medium"], setup["renovation.large"]
        for round_ in setup["income_rounds"]:
            self.pays[round_] = 1
        for colour in range(w.COLOURS):
            self.deck[colour] = setup[f"deck.{COLOURS[colour]}"]
        for kind in range(w.KINDS):
            self.value[kind] = setup[f"buildings.{KINDS[kind]}.value"]
            self.stock[kind] = setup[f"buildings.{KINDS[kind]}.stock"]
        self.reward_count: int = len(setup.rewards)
        self.fines = self.final_rewards = self.terrain_rewards = 0  # sets of rewards, with a bit for each
        self.rewards_echoes = False  # a reward counts what echoes do, which they also do on Reason
        for number, reward in enumerate(setup.rewards.values()):
            self._add_reward(number, reward)

    @raises
    def _add_reward(self, number: int, reward: Reward) -> None:
        trigger: int = TRIGGERS.index(reward.for_)
        eras = sum([1 << ERAS.index(era) for era in set(reward.era or ERAS)])
        kinds = sum([1 << KINDS.index(kind) for kind in set(reward.kind or KINDS)])
        terrains: int = sum([terrain_flags(self.setup)[name] for name in set(reward.terrain)]) or -1
        self.prizes[number] = Prize(trigger, reward.ecus, eras, kinds, terrains)
        self.fines |= (reward.ecus < 0) << number
        self.final_rewards |= (trigger >= w.PER_BUILDING) << number
        self.terrain_rewards |= (terrains != -1 and trigger != w.PER_CUBE) << number
        self.rewards_echoes = self.rewards_echoes or trigger in (w.PER_JOIN, w.PER_PARADOX)
        for side in range(w.SMALL, w.SIDES):
            for cell in range(w.CELLS):
                if self.land.terrain(cell, side) & terrains:
                    self.terrain_rows[rewarded_rows(number, side) + row_of(cell)] |= 1 << column_of(cell)


@inline
def rewarded_rows(reward: int, side: int) -> int:
    """Where `terrain_rows` has the sites at which a tile of that side covers terrain that the reward names."""
    return (reward * w.SIDES + side) * w.ROWS


@lru_cache(maxsize=256)
def law_of(setup: Setup) -> Law:
    return Law(setup)
