"""The names that a report gives to its baseline, variants, settings and metrics."""

import re
from collections.abc import Iterable, Sequence

from chronosim.metrics import Metric, barred_from, changed, lineup_name
from chronosim.report.subject import Subject
from chronosim.report.wording import capital, few, listed, quoted, rule_name, word
from chronosim.studies import Arm

SEATS = ("first", "second", "third", "fourth", "fifth")


def baseline_name(subject: Subject) -> str:
    """What the variants are compared with."""
    if subject.comparing:
        return quoted(subject.baselines[0].variant.name)
    return "the published rules" if subject.published else "the baseline rules"


def row_name(subject: Subject, arm: Arm) -> str:
    """An arm at the start of a row."""
    name = arm.variant.name
    if arm.is_baseline and not subject.comparing:
        name = baseline_name(subject).removeprefix("the ")
    elif _is_varied(arm):
        name = ", ".join(f"{key.removeprefix('surcharge.')} {plain(new)}" for key, new in arm.variant.changes.items())
    if len(subject.baselines) == 1:
        return name
    return f"{name} ({setting_name(subject, arm)})" if subject.compared else setting_name(subject, arm)


def variant_name(subject: Subject, arm: Arm, players: int) -> str:
    """A variant inside a sentence. A varied one is named by the values that it changes at this player count."""
    if arm.is_baseline:
        return baseline_name(subject)
    values = changed(subject.baseline_of(arm), arm, players) if _is_varied(arm) else {}
    return values_name(values.items()) if values else quoted(arm.variant.name)


def values_name(values: Iterable[tuple[str, object]]) -> str:
    """`forest surcharge 1 and market on`."""
    return listed(f"{rule_name(key)} {plain(value)}" for key, value in values)


def setting_name(subject: Subject, arm: Arm) -> str:
    """By what tells it from the others: its map, its players, or both."""
    if subject.comparing:
        return arm.setting.label
    if len({each.strategies for each in subject.baselines}) == 1:
        return arm.rules.map.name
    if len({each.rules.map for each in subject.baselines}) > 1:
        return f"{lineup_name(arm.strategies)} on {arm.rules.map.name}"
    barred = barred_from(arm.strategies)
    return f"one seat without {barred}" if barred else lineup_name(arm.strategies)


def where(subject: Subject, arms: Sequence[Arm]) -> str:
    """Some settings, inside a sentence: "on valley and lakes", or "with greedy on lakes"."""
    only_maps = setting_name(subject, arms[0]) == arms[0].rules.map.name
    if len(arms) == len(subject.baselines):
        return "on every map" if only_maps else "in every setting"
    return f"{'on' if only_maps else 'with'} {few([setting_name(subject, arm) for arm in arms], 3)}"


def title_of(metric: Metric) -> str:
    return capital(with_seats_named(metric.title))


def with_seats_named(text: str) -> str:
    """A metric's label or title with "the first seat" for "seat 0", since only the logs count seats from 0."""
    return re.sub(r"\b[Ss]eat ([0-4])\b", lambda seat: f"the {SEATS[int(seat[1])]} seat", text)


def plain(value: object) -> str:
    return "on" if value is True else "off" if value is False else word(value)


def _is_varied(arm: Arm) -> bool:
    """Whether a variant is named after its values, and not by the user."""
    return arm.variant.name == ", ".join(f"{key}={word(value)}" for key, value in arm.variant.changes.items())
