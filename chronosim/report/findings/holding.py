"""Whether a clear difference holds in other games: on a study's other maps and tables, or with its confirming player.

That player's games are small runs of their own in the run's folder, each of a few variants at one player count.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from chronosim.metrics import Comparison, Placing, measure
from chronosim.report.subject import Subject, blind_arms
from chronosim.runs import MANIFEST, Run
from chronosim.stats import Answer, Estimate, Verdict, judge
from chronosim.studies import Arm, Study

CONFIRMATION = "confirmation"


class Status(Enum):
    HOLDS = "holds"
    REVERSED = "is reversed"
    ABSENT = "is small or absent"
    UNCLEAR = "is not yet clear"


class Check(NamedTuple):
    """A claim, and the same difference as the confirming player saw it."""

    claim: Comparison
    again: Estimate
    status: Status


def status_of(claim: Comparison, again: Answer, blind: bool = False) -> Status:
    """It is absent if the other games rule out half of it, or a difference worth noticing. Blind players can't tell."""
    if blind:
        return Status.UNCLEAR
    if again.clear:
        return Status.HOLDS if (again.estimate.value > 0) == claim.rises else Status.REVERSED
    found, (low, high) = abs(claim.estimate.value), again.ends
    small = max(found / 2, min(found, claim.metric.noticeable))
    return Status.ABSENT if (high if claim.rises else -low) < small else Status.UNCLEAR


def standings(subject: Subject, claim: Comparison) -> dict[Status, list[Arm]]:
    """The settings, each as its baseline, by how the claim fares in them. A study of one setting has none."""
    found: dict[Status, list[Arm]] = {}
    arms = subject.measures.arms.values() if subject.several_settings else ()
    befores, afters = ([arm for arm in arms if arm.variant.name == own.variant.name] for own in claim.arms)
    for before, after in zip(befores, afters, strict=True):
        if again := subject.step(before, after, claim.players, claim.metric.name):
            status = status_of(claim, again.answer, subject.is_blind(after) and not again.clear)
            found.setdefault(status, []).append(subject.baseline_of(after))
    return found


def confirming_runs(folder: Path) -> Iterator[Run]:
    """Those in a run's folder, in the order in which they were begun."""
    numbered = (path.parent for path in folder.glob(f"{CONFIRMATION}/*/{MANIFEST}") if path.parent.name.isdecimal())
    return map(Run, sorted(numbered, key=lambda path: int(path.name)))


class Confirmation:
    """The finished runs of the study's confirming player. Where several have played a claim, the largest counts."""

    def __init__(self, study: Study, folder: Path) -> None:
        self.player, self._played = study.confirm, list[Subject]()
        for run in sorted(confirming_runs(folder), key=lambda run: -run.study.games):
            if run.finished and run.study.settings[0].strategies == (study.confirm,):
                # The study's questions may have been added since these games were played.
                asked = replace(run.study, metrics=study.metrics, targets=study.targets)
                self._played.append(Subject(measure(run, asked, list(combinations(asked.arms, 2))), blind_arms(run)))

    def check(self, claims: Iterable[Comparison]) -> list[Check]:
        """Judge those of the claims that it has played, as a family of their own."""
        asked = []
        for claim in claims:
            for played in self._played:
                if again := played.measures.between(*claim.arms, claim.players, claim.metric.name):
                    asked.append((claim, again.answer.question, played.is_blind(*claim.arms)))
                    break
        answers = judge([question for _, question, _ in asked])
        return [
            Check(claim, answer.estimate, status_of(claim, answer, blind))
            for (claim, _, blind), answer in zip(asked, answers, strict=True)
        ]

    def misses_a_target(self, advised: Placing) -> bool:
        """Targets that span player counts are left out."""
        setup = advised.arms[0].rules.at(advised.players)
        placings = (each for played in self._played for ranking in played.rankings for each in ranking.placings)
        verdicts = (each.verdict for each in placings if each.arms[0].rules.at(each.players) == setup)
        return next(verdicts, None) is Verdict.BEYOND
