"""What a study's confirming player saw of the leading findings, on fresh deals.

Its games are small runs of their own in the run's folder, each of a few variants at one player count.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from chronosim.metrics import Comparison, Key, Measures, Placing, measure, rank
from chronosim.report.answer.holding import ABSENT, HOLDS, REVERSED, UNCLEAR, Claim, status
from chronosim.report.wording import listed, small
from chronosim.runs import MANIFEST, Run, open_run
from chronosim.stats import Estimate, Question, judge
from chronosim.studies import Arm, Study

CONFIRMATION = "confirmation"
TAGS = {HOLDS: "confirmed", REVERSED: "reversed", ABSENT: "not confirmed", UNCLEAR: "too few games to confirm"}


class Check(NamedTuple):
    """A claim, and the same difference as the confirming player saw it."""

    claim: Claim
    estimate: Estimate
    status: str


def confirming_runs(folder: Path) -> Iterator[Run]:
    """Those in a run's folder, in the order in which they were begun."""
    numbered = (path.parent for path in folder.glob(f"{CONFIRMATION}/*/{MANIFEST}") if path.parent.name.isdecimal())
    return map(open_run, sorted(numbered, key=lambda path: int(path.name)))


class Confirmation:
    """The finished runs of the study's confirming player. Where several have played a claim, the largest counts."""

    def __init__(self, study: Study, folder: Path) -> None:
        self.player = study.confirm
        self._study = study
        runs = (run for run in confirming_runs(folder) if run._finished)
        own = (run for run in runs if run._study.settings[0].strategies == (self.player,))
        self._played = [self._read(run) for run in sorted(own, key=lambda run: -run._study.games)]
        self.games = sum(measures.digest.games.total() for _, measures in self._played)

    def check(self, claims: Iterable[Claim]) -> dict[Claim, Check]:
        """Judge together those of the claims that it has played."""
        seen = []
        for claim in claims:
            if found := self._find(filter(None, (claim.before, claim.after)), claim.players):
                measures, place = found[1], (claim.players, claim.metric.name)
                if claim.before:
                    comparison = measures.between(claim.after.label, claim.before.label, *place)
                else:
                    comparison = measures.comparisons.get(Key("fair", claim.after.label, *place))
                if comparison:
                    seen.append((claim, comparison.estimate, measures.look(claim.after.label, claim.players)))
        answers = judge([Question.difference(estimate, claim.small, look=look) for claim, estimate, look in seen])
        return {
            claim: Check(claim, estimate, status(claim, estimate, answer))
            for (claim, estimate, _), answer in zip(seen, answers, strict=True)
        }

    def between(self, before: Arm, after: Arm, players: int, metric: str) -> Comparison | None:
        found = self._find([before, after], players)
        return found[1].between(after.label, before.label, players, metric) if found else None

    def placing(self, arm: Arm, players: int) -> Placing | None:
        """How a variant fares against the targets. Those that span player counts are left out."""
        found = self._find([arm], players)
        placings = (placing for ranking in rank(*found) for placing in ranking.placings) if found else ()
        return next((each for each in placings if any(own.label == arm.label for own in each.arms)), None)

    def _read(self, run: Run) -> tuple[Study, Measures]:
        """With the questions of the study as it is reported, which may have been added since."""
        played = run._study
        study = replace(played, metrics=self._study.metrics, targets=self._study.targets)
        pairs = [(one.label, other.label, played.players[0]) for one, other in combinations(played.arms, 2)]
        return study, measure(run, pairs, study)

    def _find(self, arms: Iterable[Arm], players: int) -> tuple[Study, Measures] | None:
        labels = {arm.label for arm in arms}
        fits = (each for each in self._played if players in each[1].players and labels <= each[1].arms.keys())
        return next(fits, None)


def tag_of(checks: Sequence[Check], whole: bool = True) -> str:
    """`whole` is whether they cover every effect that the finding tells of."""
    statuses = {check.status for check in checks}
    if HOLDS in statuses and REVERSED not in statuses and (len(statuses) > 1 or not whole):
        return "partly confirmed"
    return next(TAGS[each] for each in (REVERSED, ABSENT, HOLDS, UNCLEAR) if each in statuses)


def sentence_of(checks: Sequence[Check], step: str = "") -> str:
    """Which effects the tag is about, at which step."""
    openings = {HOLDS: "Confirmed", REVERSED: "Reversed", ABSENT: "Not confirmed"}
    names = {each: [small(check.claim.metric.title) for check in checks if check.status == each] for each in openings}
    return " ".join(f"{openings[each]}{step}: {listed(names[each])}." for each in openings if names[each])
