"""What a study's confirming player saw of the leading findings, on fresh deals.

Its games are small runs of their own in the run's folder, each of a few variants at one player count.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from chronosim.metrics import Key, Measures, Placing, measure, rank
from chronosim.report.findings.holding import Claim, Status
from chronosim.report.subject import blind_arms
from chronosim.runs import MANIFEST, Run, open_run
from chronosim.stats import Estimate, Question, judge
from chronosim.studies import Arm, Study

CONFIRMATION = "confirmation"


class Check(NamedTuple):
    """A claim, and the same difference as the confirming player saw it."""

    claim: Claim
    estimate: Estimate
    status: Status


class _Played(NamedTuple):
    run: Run
    study: Study
    measures: Measures


def confirming_runs(folder: Path) -> Iterator[Run]:
    """Those in a run's folder, in the order in which they were begun."""
    numbered = (path.parent for path in folder.glob(f"{CONFIRMATION}/*/{MANIFEST}") if path.parent.name.isdecimal())
    return map(open_run, sorted(numbered, key=lambda path: int(path.name)))


class Confirmation:
    """The finished runs of the study's confirming player. Where several have played a claim, the largest counts."""

    def __init__(self, study: Study, player: str, folder: Path) -> None:
        self.player = player
        self._study = study
        runs = (run for run in confirming_runs(folder) if run.finished)
        own = (run for run in runs if run.study.settings[0].strategies == (player,))
        self._played = [self._read(run) for run in sorted(own, key=lambda run: -run.study.games)]
        self.games = sum(each.run.whole_games for each in self._played)

    def check(self, claims: Iterable[Claim]) -> list[Check]:
        """Judge together those of the claims that it has played."""
        asked: list[tuple[Claim, Question, bool]] = []
        for claim in claims:
            arms = [arm for arm in (claim.before, claim.after) if arm]
            if played := self._find(arms, claim.players):
                measures, place = played.measures, (claim.players, claim.metric.name)
                if claim.before:
                    comparison = measures.between(claim.after.label, claim.before.label, *place)
                else:
                    comparison = measures.comparisons.get(Key("fair", claim.after.label, *place))
                if comparison:
                    look = measures.look(claim.after.label, claim.players)
                    blind = any(arm.label in blind_arms(played.run) for arm in arms)
                    asked.append((claim, Question.difference(comparison.estimate, claim.small, look=look), blind))
        answers = judge([question for _, question, _ in asked])
        return [
            Check(claim, answer.estimate, claim.status(answer, blind))
            for (claim, _, blind), answer in zip(asked, answers, strict=True)
        ]

    def placing(self, arm: Arm, players: int) -> Placing | None:
        """How a variant fares against the targets. Those that span player counts are left out."""
        played = self._find([arm], players)
        rankings = rank(played.study, played.measures) if played else ()
        placings = (placing for ranking in rankings for placing in ranking.placings)
        return next((each for each in placings if any(own.label == arm.label for own in each.arms)), None)

    def _read(self, run: Run) -> _Played:
        """With the questions of the study as it is reported, which may have been added since."""
        study = replace(run.study, metrics=self._study.metrics, targets=self._study.targets)
        pairs = [(one.label, other.label, study.players[0]) for one, other in combinations(study.arms, 2)]
        return _Played(run, study, measure(run, pairs, study))

    def _find(self, arms: Sequence[Arm], players: int) -> _Played | None:
        labels = {arm.label for arm in arms}
        fitting = (each for each in self._played if players in each.study.players)
        return next((each for each in fitting if labels <= each.measures.arms.keys()), None)
