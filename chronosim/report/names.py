"""The names that a report gives to its baseline, variants, settings and metrics."""

import re
from collections.abc import Sequence

from chronosim.metrics import barred_from, lineup_name
from chronosim.report.changes import changed, is_varied
from chronosim.report.subject import Subject
from chronosim.report.wording import few, listed, quoted, rule_name, word
from chronosim.studies import Arm

SEATS = ("first", "second", "third", "fourth", "fifth")


def baseline_name(subject: Subject) -> str:
    """What the variants are compared with."""
    if subject.comparing:
        return quoted(subject.baselines[0].variant.name)
    return "the published rules" if subject.published else "the baseline rules"


def row_name(subject: Subject, arm: Arm) -> str:
    """An arm at the start of a row."""
    if len(subject.baselines) > 1 and not subject.compared:
        return setting_name(subject, arm)
    name = arm.variant.name
    if arm.label == arm.baseline and not subject.comparing:
        name = baseline_name(subject).removeprefix("the ")
    elif is_varied(arm):
        name = ", ".join(f"{key.removeprefix('surcharge.')} {_plain(new)}" for key, new in arm.variant.changes.items())
    return f"{name} ({setting_name(subject, arm)})" if len(subject.baselines) > 1 else name


def variant_name(subject: Subject, arm: Arm, players: int) -> str:
    """A variant inside a sentence. A varied one is named by the values that it changes at this player count."""
    if arm.label == arm.baseline:
        return baseline_name(subject)
    values = changed(subject.baseline_of(arm), arm, players) if is_varied(arm) else {}
    named = [f"{rule_name(key)} {_plain(value)}" for key, value in values.items()]
    return listed(named) if named else quoted(arm.variant.name)


def setting_name(subject: Subject, arm: Arm) -> str:
    """By what tells it from the others: its map, its players, or both."""
    if _only_maps_differ(subject):
        return arm.rules.map.name
    barred = barred_from(arm.strategies)
    return f"one seat without {barred}" if barred and _one_map(subject) else arm.setting.label


def where(subject: Subject, arms: Sequence[Arm]) -> str:
    """Some settings, inside a sentence: "on valley and lakes", or "with greedy on lakes"."""
    if _only_maps_differ(subject):
        every = len(arms) == len(subject.baselines)
        return "on every map" if every else f"on {few([arm.rules.map.name for arm in arms], 3)}"
    if len(arms) == len(subject.baselines):
        return "in every setting"
    one_map = _one_map(subject)
    return "with " + few([lineup_name(a.strategies) + ("" if one_map else f" on {a.rules.map.name}") for a in arms], 3)


def with_seats_named(text: str) -> str:
    """A metric's label or title with "the first seat" for "seat 0", since only the logs count seats from 0."""
    return re.sub(r"\b[Ss]eat ([0-4])\b", lambda seat: f"the {SEATS[int(seat[1])]} seat", text)


def _plain(value: object) -> str:
    return "on" if value is True else "off" if value is False else word(value)


def _one_map(subject: Subject) -> bool:
    return len({arm.rules.map for arm in subject.baselines}) == 1


def _only_maps_differ(subject: Subject) -> bool:
    return not subject.comparing and len({arm.strategies for arm in subject.baselines}) == 1
