"""Every rule, declared once and laid out like a rules file. Each default is the published game's."""

from collections.abc import Iterator
from dataclasses import MISSING, dataclass, field, fields
from functools import cached_property
from numbers import Integral
from operator import attrgetter
from typing import Any

from chronosim.inputs import InputError, Maker, Plugin, quote, wrong_type
from chronosim.rules.house import HouseRule, HouseRules
from chronosim.rules.maps.map import Map, built_in_map
from chronosim.rules.named import Named
from chronosim.rules.names import COLOURS, KINDS
from chronosim.rules.reward import REWARD_RULES, Reward, check_rewards
from chronosim.rules.rule import PLAYER_COUNTS, Rule, Shape, declared_in, rule, whole
from chronosim.rules.setup import Setup
from chronosim.rules.terrain import TERRAIN_RULES, Terrain, check_terrains

MOST_ROUNDS = 50
ROUND, ECUS, CARDS = whole(1, MOST_ROUNDS), whole(0, 999), whole(0, 99)


@dataclass(frozen=True)
class Deck:
    military: int = rule(11, CARDS, "military cards in the deck (1.6)")
    religious: int = rule(11, CARDS, "religious cards in the deck (1.6)")
    civil: int = rule(11, CARDS, "civil cards in the deck (1.6)")


@dataclass(frozen=True)
class Cost:
    exchange: int = rule(2, ECUS, "écus to exchange cards (3.1)", for_turn=True)
    travel: int = rule(1, ECUS, "écus to move a pawn (4.1)", for_turn=True)
    demolish: int = rule(1, ECUS, "écus to demolish (4.4)", for_turn=True)


@dataclass(frozen=True)
class Surcharge:
    forest: tuple[int, ...] = rule((1, 1, 0, 0), CARDS, "the surcharge on forest (5.1)", Shape.BY_COUNT, for_turn=True)
    mountain: tuple[int, ...] = rule(
        (2, 2, 1, 0), CARDS, "the surcharge on mountain (5.1)", Shape.BY_COUNT, for_turn=True
    )
    currency: str = rule("cards", ("cards", "ecus"), "what a surcharge is paid in (11.2)")


@dataclass(frozen=True)
class Bonus:
    might: int = rule(1, ECUS, "écus for a medium or large tile on Might (4.2)", for_turn=True)
    faith: int = rule(2, ECUS, "écus for a medium or large tile on Faith (4.2)", for_turn=True)
    military: int = rule(1, ECUS, "écus for a keep or castle, if the bonus is by colour (9)", for_turn=True)
    religious: int = rule(2, ECUS, "écus for a monastery or abbey, if the bonus is by colour (9)", for_turn=True)
    civil: int = rule(0, ECUS, "écus for a town or city, if the bonus is by colour (9)", for_turn=True)
    renovate: int = rule(0, ECUS, "écus for completing a renovation (11.5)", for_turn=True)


@dataclass(frozen=True)
class Renovation:
    medium: int = rule(1, whole(1, 99), "cubes that renovate a medium ruin (4.6)")
    large: int = rule(2, whole(1, 99), "cubes that renovate a large ruin (4.6)")


@dataclass(frozen=True)
class Building:
    value: int = rule(MISSING, whole(1, 20), "its cost in cards and its worth, rising with size (1.3)")
    stock: int = rule(MISSING, whole(0, 60), "its tiles in the stock (1.3)")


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
    bonus_by: str = rule("era", ("era", "colour"), "what the building bonus depends on (9)")
    power_by: str = rule("colour", ("colour", "era"), "which buildings give a domain its power (9)")
    ruins_score: bool = rule(False, bool, "whether a ruin counts at full value (9)")
    dominion_in_reason: bool = rule(True, bool, "whether a ruin is kept from joining domains (9)")
    surcharges_add: bool = rule(False, bool, "whether a tile pays for every terrain under it (9)")
    keep_cards: bool = rule(False, bool, "whether a player may keep unused cards (9)")


@dataclass(frozen=True)
class Rules:
    """Valid rules, from `load_rules`. Attributes are named as in a rules file: `rules.buildings.keep.value`.

    What depends on the number of players has an entry for each of 2 to 5; `at` picks them out.
    """

    map: Map = rule(built_in_map("valley"), Map, "a built-in map, a file or rows (1.2)")  # noqa: RUF009
    rounds: int = rule(7, ROUND, "rounds in a game (2.2)")
    income_rounds: tuple[int, ...] = rule((4, 7), ROUND, "the rounds that pay income (3.4)", Shape.LIST)
    start_ecus: tuple[tuple[int, ...], ...] = rule(
        tuple((4,) * players for players in PLAYER_COUNTS), ECUS, "écus at the start (2.1)", Shape.BY_SEAT
    )
    cubes: int = rule(25, whole(0, 99), "each player's cubes (1.5)")
    hand_size: int = rule(4, whole(1, 8), "cards in a full hand (3.4)")
    cards_per_pawn: int = rule(2, whole(1, 8), "cards that a pawn may play in a turn (3.3)", for_turn=True)
    deck: Deck = Deck()
    cost: Cost = Cost()
    surcharge: Surcharge = Surcharge()
    bonus: Bonus = Bonus()
    renovation: Renovation = Renovation()
    buildings: Buildings = Buildings()
    readings: Readings = Readings()
    market: bool = rule(False, bool, "whether three cards lie face up, to swap with (11.1)")
    turn_order: str = rule("fixed", ("fixed", "rotate", "snake", "poorest_first"), "who plays when (11.3)")
    income_needs_pawn: bool = rule(True, bool, "whether a board pays only those with a pawn there (11.5)")
    terrain: Named[Terrain] = field(default_factory=Named)
    reward: Named[Reward] = field(default_factory=Named)
    house: Named[Named[Any]] = field(default_factory=Named)  # the house rules that are on, with their options
    dormant: Named[Named[Any]] = field(default_factory=Named, repr=False, compare=False)  # the same of those now off
    plugins: tuple[Plugin, ...] = field(default=(), repr=False, compare=False)  # where house rules are looked for
    is_stored: bool = field(default=False, repr=False, compare=False)  # from a run or a record

    def __post_init__(self) -> None:
        for key, value in values_of(self).items():
            if declared := rule_of(key):
                declared.check(key, value)
        check_terrains(self.terrain, self.map)
        check_rewards(self.reward, self.terrain)
        paid = self.income_rounds
        if list(paid) != sorted(set(paid)):
            raise InputError(f"income_rounds must name each round once, in order, not {quote(paid)}")
        if paid and paid[-1] > self.rounds:
            raise InputError(
                f"income_rounds {quote(paid)} goes past the last round, since rounds is {self.rounds};"
                " set both together"
            )
        for first in range(0, len(KINDS), 3):
            values = {kind: getattr(self.buildings, kind).value for kind in KINDS[first : first + 3]}
            small, medium, large = values.values()
            if not small < medium < large:
                listed = ", ".join(f"buildings.{kind}.value is {value}" for kind, value in values.items())
                raise InputError(f"values must rise with size, but {listed}")

    def at(self, players: int) -> Setup:
        """These rules with that many players. Raises InputError if they cannot be played."""
        if not isinstance(players, Integral):
            raise wrong_type("players", "from 2 to 5, as a whole number", players)
        if players not in PLAYER_COUNTS:
            raise InputError(f"players must be from 2 to 5 (rule 2.1), not {quote(players)}")
        if players not in self._setups:
            self._setups[players] = self._set_up(int(players))
        return self._setups[players]

    def house_rules(self) -> list[HouseRule]:
        """New instances of the house rules that are on, for one game."""
        return [make() for make in self._makers]

    @cached_property
    def _makers(self) -> list[Maker[HouseRule]]:
        known = HouseRules(self.plugins if self.house else ())
        return [known.maker(name, options) for name, options in self.house.items()]

    @cached_property
    def _setups(self) -> dict[int, Setup]:
        return {}

    def __getstate__(self) -> dict[str, Any]:
        """Pickled rules carry their plugins if they need them, so that any process can play them."""
        return {each.name: getattr(self, each.name) for each in fields(self) if self.house or each.name != "plugins"}

    def _set_up(self, players: int) -> Setup:
        values = {
            key: declared.at(players, value) if (declared := rule_of(key)) else value
            for key, value in values_of(self).items()
        }
        cards = [values[f"deck.{colour}"] for colour in COLOURS]
        deck = sum(cards)
        if self.market and (0 in cards or deck - len(COLOURS) < players * self.hand_size):
            raise InputError(
                f"a deck of {quote(cards)} cannot lay one card of each colour in the market and then deal {players}"
                f" players a hand_size of {self.hand_size} (rule 11.1)"
            )
        if deck < players * self.hand_size:
            raise InputError(
                f"a deck of {deck} cards is too small to deal {players} players a hand_size of {self.hand_size}"
                " (rule 1.6)"
            )
        if len(values["start_ecus"]) < players:
            raise InputError(f"start_ecus {quote(values['start_ecus'])} has too few seats for {players} players")
        symbols = Named({name: terrain.symbol for name, terrain in self.terrain.items()})
        names = {"symbols": symbols, "house": tuple(self.house)}
        return Setup(values | names | {"players": players, "rows": self.map.rows, "rewards": self.reward})


RULES: dict[str, Rule] = dict(declared_in(Rules))
# The tables whose sections the user names, with the rules of a section. Its first rule is what makes a section exist.
NAMED_TABLES = {"terrain": TERRAIN_RULES, "reward": REWARD_RULES}
_read_all = attrgetter(*RULES)


def values_of(rules: Rules) -> dict[str, Any]:
    """Every value by its dotted key, including those of any further terrains, rewards and house rules."""
    values = dict(zip(RULES, _read_all(rules), strict=True))
    for table, declared in NAMED_TABLES.items():
        for name, section in getattr(rules, table).items():
            values |= {
                f"{table}.{name}.{key}": value for key, value in zip(declared, vars(section).values(), strict=True)
            }
    for name, options in rules.house.items():
        values |= {f"house.{name}": True, **{f"house.{name}.{key}": options[key] for key in options}}
    return values


def rule_of(key: str) -> Rule | None:
    """The declaration behind a key. A house rule's keys have none."""
    table, *steps = key.split(".", 2)
    return NAMED_TABLES[table].get(steps[-1]) if table in NAMED_TABLES and steps else RULES.get(key)


def warnings_about(rules: Rules) -> Iterator[str]:
    """What is allowed but probably not meant."""
    if rules.rounds not in rules.income_rounds:
        yield f"the last round, {rules.rounds}, has no income: income_rounds is {quote(rules.income_rounds)}"
    if rules.map.empty_edges:
        yield (
            f"the map {quote(rules.map.name)} was read as {len(rules.map.rows)} rows by {len(rules.map.rows[0])}"
            f" columns, taking its empty {' and '.join(rules.map.empty_edges)} for plain;"
            " add column letters and row numbers to say where it ends"
        )
