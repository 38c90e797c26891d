"""Further terrains (11.4)."""

import re
from collections.abc import Mapping
from dataclasses import MISSING, dataclass
from typing import Literal

from chronosim.inputs import InputError, quote
from chronosim.rules.maps import SYMBOLS, Map
from chronosim.rules.names import COLOURS, ERAS, KINDS
from chronosim.rules.rule import Shape, declared_in, rule, whole

MOST_TERRAINS = 4
Kind = Literal[KINDS]  # type: ignore[valid-type]
Symbol = Literal[tuple("abcdegijklnopqrstuvwxyz")]  # type: ignore[valid-type]

# A terrain's name becomes a column of the actions, a part of metrics' names, and a word for `forbid` and `without`.
TAKEN = {
    *ERAS,
    *COLOURS,
    *KINDS,
    *("plain", "forest", "mountain", "river", "terrain", "terrains", "house", "small", "medium", "large"),
    *("exchange", "swap", "travel", "build", "upgrade", "demolish", "populate", "renovate", "choose", "shrink", "end"),
    *(
        "game",
        "variant",
        "players",
        "deal",
        "step",
        "round",
        "seat",
        "hand",
        "action",
        "verb",
        "era",
        "kind",
        "strategy",
    ),
    *("column", "row", "cards", "surcharge_cards", "surcharge_ecus", "bonus", "spent", "joins", "echoes", "stopped"),
    *("paradoxes", "downsizings", "renovated", "seed", "ecus", "win", "market"),
}


@dataclass(frozen=True)
class Terrain:
    symbol: str = rule(MISSING, Symbol, "its letter in a map (11.4)")
    surcharge: tuple[int, ...] = rule((0,) * 4, whole(0, 99), "its surcharge (11.4)", Shape.BY_COUNT, for_turn=True)
    only: tuple[str, ...] = rule(KINDS, Kind, "the kinds that may cover it (11.4)", Shape.LIST)


TERRAIN_RULES = dict(declared_in(Terrain))


def check_terrain_name(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,29}", name):
        raise InputError(f"a terrain's name is up to 30 letters from a to z, digits and _, which {quote(name)} is not")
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
