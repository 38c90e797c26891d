"""Small pieces of English."""

import re
from collections.abc import Iterable, Sequence

from chronosim.inputs import spell
from chronosim.metrics import distinct
from chronosim.rules import ERAS
from chronosim.studies import Matchup


def word(value: object) -> str:
    return value if isinstance(value, str) else spell(value)


def quoted(name: str) -> str:
    return f"\N{LEFT DOUBLE QUOTATION MARK}{name}\N{RIGHT DOUBLE QUOTATION MARK}"


def listed(items: Iterable[object], last: str = "and") -> str:
    """`a, b and c`."""
    *most, final = map(str, items)
    return f"{', '.join(most)} {last} {final}" if most else final


def few(items: Sequence[str], most: int = 6, last: str = "and") -> str:
    """`a, b and 7 more`."""
    return listed(items if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1:,} more"], last)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def capital(text: str) -> str:
    """The text with a capital, unless it begins with a key or a name that has to be typed as it is."""
    return text if re.match(r"\w+[._:]\w", text) else text[:1].upper() + text[1:]


def small(text: str) -> str:
    """A title inside a sentence."""
    return text[:1].lower() + text[1:] if text[1:2].islower() else text


def surcharged_land(key: str) -> str | None:
    """The terrain whose surcharge a rule's key sets at every player count."""
    land = re.fullmatch(r"surcharge\.(forest|mountain)|terrain\.(\w+)\.surcharge", key)
    return land[1] or land[2] if land else None


def rule_name(key: str) -> str:
    """A rule's key as a designer would say it, where that is plain."""
    land = surcharged_land(key)
    return f"{land} surcharge" if land else key


def thing_name(barred: str) -> str:
    """A board, an action, a building or a terrain, as `without` names it."""
    return barred.title() if barred in ERAS else barred


def stand_ins(tables: Iterable[Matchup]) -> str:
    """A sentence on those of their maps that are ours and not the published board; none if all are the user's."""
    names = distinct(each.rules.map.name for each in tables if each.rules.map.built_in_name)
    if len(names) > 1:
        return f"The maps {listed(names)} are stand-ins for the published board."
    return f"The map {names[0]} is a stand-in for the published board." if names else ""


def at(players: int) -> str:
    return f"{players} players"
