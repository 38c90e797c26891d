"""Further terrains (11.4)."""

from collections.abc import Mapping
from dataclasses import dataclass

from chronosim.inputs import InputError, quote
from chronosim.rules.maps.map import Map
from chronosim.rules.maps.text import SYMBOLS
from chronosim.rules.names import COLOURS, ERAS, KINDS, PUBLISHED_TERRAINS
from chronosim.rules.rule import OFF, Shape, check_name, declared_in, rule, whole

MOST_TERRAINS = 4
LETTERS = tuple("abcdegijklnopqrstuvwxyz")  # those that the map format leaves free

# A terrain's name becomes a column of the actions, a part of metrics' names, and a word for `forbid` and `without`.
TAKEN = {
    *ERAS,
    *COLOURS,
    *KINDS,
    *PUBLISHED_TERRAINS,
    *("terrain", "terrains", "house", "small", "medium", "large"),
    *("exchange", "swap", "travel", "build", "upgrade", "demolish", "populate", "renovate", "choose", "shrink", "end"),
    *("game", "variant", "players", "deal", "step", "round", "seat", "hand", "action", "verb", "era", "kind"),
    *("column", "row", "cards", "surcharge_cards", "surcharge_ecus", "bonus", "spent", "joins", "echoes", "stopped"),
    *("paradoxes", "downsizings", "renovated", "seed", "ecus", "win", "market", "strategy"),
}


@dataclass(frozen=True)
class Terrain:
    symbol: str = rule(OFF, LETTERS, "its letter in a map (11.4)")
    surcharge: tuple[int, ...] = rule((0,) * 4, whole(0, 99), "its surcharge (11.4)", Shape.BY_COUNT, for_turn=True)
    only: tuple[str, ...] = rule(KINDS, KINDS, "the kinds that may cover it (11.4)", Shape.LIST)


TERRAIN_RULES = dict(declared_in(Terrain))


def check_terrain_name(name: str) -> None:
    check_name("terrain", name)
    if name in ("forest", "mountain"):
        raise InputError(f"{name} is a published terrain, whose key is surcharge.{name}")
    if name in TAKEN:
        raise InputError(f"a terrain cannot be named {quote(name)}, which has a meaning in the game or its tables")


def check_terrains(terrains: Mapping[str, Terrain], map: Map) -> None:
    if len(terrains) > MOST_TERRAINS:
        raise InputError(f"there are {len(terrains)} further terrains, over the limit of {MOST_TERRAINS}")
    names: dict[str, str] = {}
    for name, terrain in terrains.items():
        check_terrain_name(name)
        if names.setdefault(terrain.symbol, name) != name:
            raise InputError(
                f"the terrains {names[terrain.symbol]} and {name} both have the symbol {quote(terrain.symbol)}"
            )
    for symbol in sorted(set("".join(map.rows)) - {*SYMBOLS, *names}):
        raise InputError(f"the map {quote(map.name)} has cells {quote(symbol)}, which is no terrain's symbol")
