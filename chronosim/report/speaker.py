"""Turns findings into sentences, with the macros of templates/findings.txt."""

import math
import re
from collections.abc import Callable, Iterable
from functools import cache
from inspect import getmembers, isfunction
from typing import Any

import jinja2

from chronosim.metrics import ACTIONS, Metric, amount, digits, scale
from chronosim.report import names, targets, wording
from chronosim.report.findings import Finding, Parts
from chronosim.report.findings.holding import Status
from chronosim.report.jinja import PAGES
from chronosim.report.page import Paragraph, Sentence
from chronosim.report.subject import Subject
from chronosim.runs import duration


class Speaker:
    """Words the findings of one stretch of text, in order, so that it explains each metric only the first time."""

    def __init__(self, subject: Subject) -> None:
        self._mentioned: set[str] = set()
        self._macros = _template().make_module({"subject": subject, "is_first_mention": self._is_first_mention})

    def paragraphs(self, parts: Parts, bulleted: bool = False) -> list[Paragraph]:
        """One for each part that has findings. The answer has no heading."""
        return [
            Paragraph(self.phrase("heading", part, rank) if rank else "", self.sentences(findings), bulleted)
            for rank, (part, findings) in enumerate(parts.items())
            if findings
        ]

    def sentences(self, findings: Iterable[Finding]) -> list[Sentence]:
        return [Sentence(self.phrase(each.kind, **each.facts), each.link, each.command) for each in findings]

    def phrase(self, macro: str, *arguments: object, **facts: object) -> str:
        """A macro's text on one line. Macros are laid out to be read, so their spacing is put right here."""
        text = " ".join(getattr(self._macros, macro)(*arguments, **facts).split())
        return wording.capital(re.sub(r" (?=[.,:;](?: |$))", "", text))

    def _is_first_mention(self, name: str) -> bool:
        first = name not in self._mentioned
        self._mentioned.add(name)
        return first


def figure(metric: Metric, value: float) -> str:
    """A value as one would say it: `43%`, `0.4%`, `8.7`, `41`."""
    size = abs(value) * scale(metric)
    return amount(metric, value, 0 if size >= (1 if metric.share else 10) else 1 if size >= 0.3 or metric.share else 2)


def series(items: Iterable[Any], caller: Callable[[Any], str], last: str = "and", most: int = 3) -> str:
    """Some items, each worded by a macro, as "a, b and c"."""
    return wording.few([caller(item).strip() for item in items], most, last)


def figures(metric: Metric, old: float, new: float) -> tuple[str, str]:
    """Two values that differ, with as few decimals as show their difference."""
    decimals = max(digits(metric, new - old), int(not metric.share and min(abs(old), abs(new)) < 10))
    return amount(metric, old, decimals), amount(metric, new, decimals)


def at_most(metric: Metric, limit: float) -> str:
    """A bound in its unit, rounded up: `1.3 écus`, `4 percentage points`."""
    unit, factor = metric.unit_of_change, 10 ** digits(metric, limit)
    text = f"{math.ceil(round(limit * scale(metric) * factor, 6)) / factor:g}"
    return f"{text} {unit.replace('clashes', 'clash').removesuffix('s') if text == '1' else unit}".rstrip()


def rough_time(seconds: float) -> str:
    """Rounded up to 2, 4, 8 minutes and so on, since the measured speed differs from one run to the next."""
    return duration(60 * 2 ** math.ceil(math.log2(max(seconds / 60, 2))))


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(loader=PAGES.loader, undefined=PAGES.undefined, line_statement_prefix="%")
    environment.globals |= {"SEATS": names.SEATS, "ACTIONS": ACTIONS, "Status": Status}
    environment.globals |= {each.__name__: each for each in (at_most, figure, figures, rough_time, series)}
    environment.tests["finite"] = math.isfinite
    for module in (names, targets, wording):
        environment.filters.update(getmembers(module, isfunction))
    return environment.get_template("findings.txt")
