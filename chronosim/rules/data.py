"""Rules as plain data and as a rules file, and how two of them differ."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import tomli_w

from chronosim.inputs import Plugin, spell
from chronosim.rules.draft import published, with_overrides
from chronosim.rules.keys import absent, plain
from chronosim.rules.model import RULES, Rules, values_of
from chronosim.rules.rule import OFF


def to_data(rules: Rules) -> dict[str, Any]:
    """Every rule by its dotted key, fit for JSON, with the map's rows inside."""
    return {key: plain(key, value) for key, value in values_of(rules).items()}


def from_data(data: Mapping[str, Any], plugins: Iterable[Plugin] = ()) -> Rules:
    """Rules that were stored. Their plugins may be gone, so house rules are looked for only when a game is played."""
    return with_overrides(replace(published(), plugins=tuple(plugins), is_stored=True), data)


def differences(old: Rules, new: Rules) -> dict[str, tuple[Any, Any]]:
    """The old and the new value of each rule that differs, as in `to_data`. The new ones turn `old` into `new`."""
    was, now = values_of(old), values_of(new)
    found = {}
    for key in now | was:
        before, after = was.get(key, absent(key)), now.get(key, absent(key))
        if after is None and key not in now:
            continue  # an option of a house rule that is now off
        is_required = after is None or (key.startswith("reward.") and key.endswith(".ecus"))  # even at its default
        if before != after or (is_required and key not in was):
            found[key] = plain(key, before), plain(key, after)
    return found


def describe_differences(old: Rules, new: Rules) -> list[str]:
    """A line for each rule that differs, such as `cost.travel = 3 (was 1)`."""
    lines, was, now = [], values_of(old), values_of(new)
    for key, (before, after) in differences(old, new).items():
        if key == "map" and before["name"] == after["name"]:
            lines.append(f"map = {spell(after['name'])} (its cells differ)")
        elif key == "map":
            lines.append(f"map = {spell(after['name'])} (was {spell(before['name'])})")
        elif key not in RULES and key not in was:
            lines.append(f"{key} = {spell(after)} (new)")
        elif key in now or after is OFF:
            lines.append(f"{key} = {spell(after)} (was {spell(before)})")
    return lines


def to_toml(rules: Rules) -> str:
    """A rules file that names what differs from the published game, and needs no other file."""
    lines = []
    for key, (_, value) in differences(published(), rules).items():
        if key == "map":
            lines.append(tomli_w.dumps({"map": rules.map.built_in_name or value["rows"]}))
        elif not rules.house.get(key.removeprefix("house.")) or key in RULES:  # its options turn a house rule on
            lines.append(f"{key} = {spell(value)}\n")
    return "".join(lines)
