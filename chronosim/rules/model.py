"""The rules of a game, laid out like a rules file. Every default is the published game's."""

from __future__ import annotations

from dataclasses import dataclass, field

from chronosim.inputs import InputError, quote
from chronosim.rules.limits import KEYS, PLAYER_COUNTS, SURCHARGES, check_rules, values_of
from chronosim.rules.maps.map import Map, built_in_map
from chronosim.rules.setup import COLOURS, KINDS, Setup


@dataclass(frozen=True)
class Deck:
    military: int = 11
    religious: int = 11
    civil: int = 11


@dataclass(frozen=True)
class Cost:
    exchange: int = 2
    travel: int = 1
    demolish: int = 1


@dataclass(frozen=True)
class Surcharge:
    """Extra cards with 2, 3, 4 and 5 players."""

    forest: tuple[int, ...] = (1, 1, 0, 0)
    mountain: tuple[int, ...] = (2, 2, 1, 0)


@dataclass(frozen=True)
class Bonus:
    might: int = 1
    faith: int = 2
    military: int = 1
    religious: int = 2
    civil: int = 0


@dataclass(frozen=True)
class Renovation:
    medium: int = 1
    large: int = 2


@dataclass(frozen=True)
class Building:
    value: int
    stock: int


@dataclass(frozen=True)
class Buildings:
    watchtower: Building = Building(1, 20)
    keep: Building = Building(2, 24)
    castle: Building = Building(4, 9)
    chapel: Building = Building(1, 20)
    monastery: Building = Building(3, 20)
    abbey: Building = Building(5, 9)
    hamlet: Building = Building(1, 20)
    town: Building = Building(3, 24)
    city: Building = Building(5, 9)


@dataclass(frozen=True)
class Readings:
    bonus_by: str = "era"
    power_by: str = "colour"
    ruins_score: bool = False
    dominion_in_reason: bool = True
    surcharges_add: bool = False
    keep_cards: bool = False


@dataclass(frozen=True)
class Rules:
    """Valid rules, from `load_rules`. Attributes are named as in a rules file: `rules.buildings.keep.value`.

    What depends on the number of players has an entry for each of 2 to 5; `at` picks them out.
    """

    map: Map = field(default_factory=lambda: built_in_map("valley"))
    rounds: int = 7
    income_rounds: tuple[int, ...] = (4, 7)
    start_ecus: tuple[tuple[int, ...], ...] = tuple((4,) * players for players in PLAYER_COUNTS)
    cubes: int = 25
    hand_size: int = 4
    cards_per_pawn: int = 2
    deck: Deck = Deck()
    cost: Cost = Cost()
    surcharge: Surcharge = Surcharge()
    bonus: Bonus = Bonus()
    renovation: Renovation = Renovation()
    buildings: Buildings = Buildings()
    readings: Readings = Readings()
    _setups: dict[int, Setup] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        check_rules(self)

    def at(self, players: int) -> Setup:
        """These rules with that many players, as plain numbers. Raises InputError if they cannot be played."""
        if players not in PLAYER_COUNTS or isinstance(players, float):
            raise InputError(f"players must be from 2 to 5 (rule 2.1), not {quote(players)}")
        if players not in self._setups:
            self._setups[players] = self._set_up(int(players))
        return self._setups[players]

    def _set_up(self, players: int) -> Setup:
        column = PLAYER_COUNTS.index(players)
        deck = tuple(getattr(self.deck, colour) for colour in COLOURS)
        if sum(deck) < players * self.hand_size:
            raise InputError(
                f"a deck of {sum(deck)} cards is too small to deal {players} players a hand_size of {self.hand_size}"
                " (rule 1.6)"
            )
        start_ecus = self.start_ecus[column]
        if len(start_ecus) < players:
            raise InputError(f"start_ecus {quote(start_ecus)} has too few seats for {players} players")
        by_key = dict(zip(KEYS, values_of(self), strict=True))
        by_key |= {key: by_key[key][column] for key in SURCHARGES} | {"start_ecus": start_ecus[:players]}
        return Setup(
            _by_key=by_key,
            players=players,
            rows=self.map.rows,
            rounds=self.rounds,
            income_rounds=self.income_rounds,
            start_ecus=start_ecus[:players],
            cubes=self.cubes,
            hand_size=self.hand_size,
            cards_per_pawn=self.cards_per_pawn,
            deck=deck,
            exchange_cost=self.cost.exchange,
            travel_cost=self.cost.travel,
            demolish_cost=self.cost.demolish,
            forest=self.surcharge.forest[column],
            mountain=self.surcharge.mountain[column],
            era_bonus=(self.bonus.might, self.bonus.faith),
            colour_bonus=tuple(getattr(self.bonus, colour) for colour in COLOURS),
            renovation=(self.renovation.medium, self.renovation.large),
            values=tuple(getattr(self.buildings, kind).value for kind in KINDS),
            stock=tuple(getattr(self.buildings, kind).stock for kind in KINDS),
            **vars(self.readings),
        )
