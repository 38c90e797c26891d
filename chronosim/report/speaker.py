"""Turns findings into sentences, with the macros of templates/findings.txt."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from inspect import getmembers, isfunction
from typing import Any

import jinja2

from chronosim.metrics import ACTIONS, Condition, Metric, amount, digits, scale
from chronosim.report import names, targets, wording
from chronosim.report.findings import Finding, Parts
from chronosim.report.findings.holding import Status
from chronosim.report.jinja import new_environment
from chronosim.report.page import Paragraph, Sentence
from chronosim.report.subject import Subject
from chronosim.report.targets import shown_as
from chronosim.runs import duration

MOST_DECIMALS = 3


class Speaker:
    """Words the findings of one stretch of text, in order, so that it explains each metric only the first time."""

    def __init__(self, subject: Subject) -> None:
        self._several_changes = len(subject.groups) > 1
        self._mentioned: set[str] = set()
        self._last_spoken_of: object = None
        self._macros = _template().make_module(
            {
                "subject": subject,
                "baseline": names.baseline_name(subject),
                "variant_name": partial(names.variant_name, subject),
                "where": partial(names.where, subject),
                "is_first_mention": self._is_first_mention,
                "is_repeated": self._is_repeated,
            }
        )

    def paragraphs(self, parts: Parts, bulleted: bool = False) -> list[Paragraph]:
        """One for each part that has findings. The answer has no heading."""
        return [
            Paragraph(self.phrase("heading", part, rank) if rank else "", self.sentences(findings), bulleted)
            for rank, (part, findings) in enumerate(parts.items())
            if findings
        ]

    def sentences(self, findings: Sequence[Finding]) -> list[Sentence]:
        if self._several_changes:  # a new paragraph must then say again which change it is about
            self._last_spoken_of = None
        return [Sentence(self.phrase(each.kind, **each.facts), each.link, each.command) for each in findings]

    def phrase(self, macro: str, *arguments: object, **facts: object) -> str:
        """A macro's text on one line. Macros are laid out to be read, so their spacing is put right here."""
        text = " ".join(getattr(self._macros, macro)(*arguments, **facts).split())
        return wording.capital(re.sub(r" (?=[.,:;](?: |$))", "", text))

    def _is_first_mention(self, name: str) -> bool:
        first = name not in self._mentioned
        self._mentioned.add(name)
        return first

    def _is_repeated(self, change: object) -> bool:
        """Whether the last sentence about a change was about this one too, so that this one can begin with "It"."""
        repeated, self._last_spoken_of = change == self._last_spoken_of, change
        return repeated


def figure(metric: Metric, value: float) -> str:
    """A value as one would say it: `43%`, `0.4%`, `8.7`, `41`."""
    size = abs(value) * scale(metric)
    return amount(metric, value, 0 if size >= (1 if metric.share else 10) else 1 if size >= 0.3 or metric.share else 2)


def limits(condition: Condition) -> str:
    """Those of a target's limits that are finite, rounded; one, if it is a distance from the average."""
    ends = [condition.high] if condition.across else [condition.low, condition.high]
    return " to ".join(figure(shown_as(condition), end).removeprefix("+") for end in ends if math.isfinite(end))


def series(items: Iterable[Any], caller: Callable[[Any], str], last: str = "and", most: int = 3) -> str:
    """Some items, each worded by a macro, as "a, b and c"."""
    return wording.few([caller(item).strip() for item in items], most, last)


def figures(metric: Metric, old: float, new: float) -> tuple[str, str]:
    """Two values that differ, with as few decimals as show their difference."""
    decimals = digits(metric, new - old)
    if not metric.share and min(abs(old), abs(new)) < 10:
        decimals = max(decimals, 1)
    while decimals < MOST_DECIMALS and len({round(each * scale(metric), decimals) for each in (old, new)}) == 1:
        decimals += 1
    return amount(metric, old, decimals), amount(metric, new, decimals)


def at_most(metric: Metric, limit: float) -> str:
    """A bound in its unit, rounded up: `1.3 écus`, `4 percentage points`."""
    shown = limit * scale(metric)
    decimals = max(0, math.ceil(-math.log10(shown / 3))) if shown else 0
    text, unit = f"{math.ceil(round(shown * 10**decimals, 6)) / 10**decimals:g}", metric.unit_of_change
    return f"{text} {unit.replace('clashes', 'clash').removesuffix('s') if text == '1' else unit}".rstrip()


def rough_time(seconds: float) -> str:
    """Rounded up coarsely, since the speed of a run is measured and differs a little from one run to the next."""
    minutes = next((each for each in (2, 5, 10, 20, 30, 60, 120) if 60 * each >= seconds), None)
    return duration(60 * minutes if minutes else 3600 * math.ceil(seconds / 3600))


@cache
def _template() -> jinja2.Template:
    environment = new_environment().overlay(autoescape=False, trim_blocks=False, line_statement_prefix="%")
    environment.globals |= {"SEATS": names.SEATS, "ACTIONS": ACTIONS, "Status": Status}
    environment.globals |= {each.__name__: each for each in (at_most, figure, figures, limits, rough_time, series)}
    for module in (names, targets, wording):
        environment.filters.update(getmembers(module, isfunction))
    return environment.get_template("findings.txt")
