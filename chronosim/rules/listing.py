"""Every key with its meaning and limits, as a rules file. configs/published.toml is this text."""

from collections.abc import Iterator
from itertools import groupby

from chronosim.inputs import fold, options_of, spell
from chronosim.rules.draft import published
from chronosim.rules.house import HouseRules
from chronosim.rules.keys import read_key
from chronosim.rules.model import RULES
from chronosim.rules.reward import REWARD_RULES
from chronosim.rules.rule import Rule, Shape
from chronosim.rules.terrain import TERRAIN_RULES

HEAD = """\
# The published game, with every key that a rules file can set, as `chronosim rules` prints it.
# Copy it and keep only the keys that you change. The numbers in brackets are those of docs/rules.md.
"""
SWAMP = {"symbol": "s", "surcharge": [2, 2, 1, 1], "only": ["hamlet", "town", "city"]}
BOUNTY = {"for": "demolish", "ecus": 3, "era": "might", "kind": ["watchtower", "chapel"], "terrain": "plain"}


def list_keys(house: HouseRules) -> str:
    lines = []
    for table, keys in groupby(
        sorted(RULES, key=lambda key: "." in key), lambda key: key.rpartition(".")[0].partition(".")[0]
    ):
        lines += ["", f"[{table}]"] if table else [""]
        for key in keys:
            value = published().map.name if key == "map" else read_key(published(), key)
            lines.append(_line(key.removeprefix(f"{table}."), value, RULES[key]))
    lines += ["", "# [terrain.swamp]", *(f"# {_line(key, SWAMP[key], rule)}" for key, rule in TERRAIN_RULES.items())]
    lines += ["", "# [reward.bounty]", *(f"# {_line(key, BOUNTY[key], rule)}" for key, rule in REWARD_RULES.items())]
    return HEAD + "\n".join([*lines, *_house_lines(house)]) + "\n"


def _line(key: str, value: object, rule: Rule) -> str:
    limits = [f"{rule.span[0]} to {rule.span[1]}"] if rule.span else []
    limits += [" or ".join(map(spell, rule.words))] if 0 < len(rule.words) < 5 else []
    limits += [rule.shape.value] if rule.shape in (Shape.BY_COUNT, Shape.BY_SEAT) else []
    return f"{f'{key} = {spell(value)}':27} # {'; '.join([rule.meaning, *limits])}"


def _house_lines(house: HouseRules) -> Iterator[str]:
    for entry in house:
        summary = (entry.cls.__doc__ or "").strip().partition("\n")[0]
        yield f"\n# {f'[house.{fold(entry.name)}]':27} # {summary} From {entry.origin}"
        for option in options_of(entry.cls).values():
            value = "?" if option.required else spell(house.defaults(entry.name).get(fold(option.name)))
            yield f"# {f'{option.name} = {value}':27} # {option.describe()}"
