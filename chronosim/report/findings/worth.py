"""What each rule is worth: the écus and wins that one seat loses when it alone is barred from using it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from chronosim.metrics import Comparison, Key, Metric, barred_from
from chronosim.report.findings.finding import Finding
from chronosim.report.subject import Subject
from chronosim.stats import Verdict


class Use(Enum):
    PAYS = auto()
    HARMS = auto()
    SMALL = auto()
    OPEN = auto()


@dataclass(frozen=True)
class Worth(Finding):
    """The things that fare alike, the largest loss first, each with the player counts at which it fares so."""

    use: Use
    counts: Mapping[str, list[int]]
    metric: Metric

    @property
    def link(self) -> str:
        return "#worth"


@dataclass(frozen=True)
class Dearest(Finding):
    """A large and clear loss, in écus, as the example of what the study measures."""

    barred: str
    players: int
    loss: float
    metric: Metric

    @property
    def link(self) -> str:
        return "#worth"


@dataclass(frozen=True)
class RuinsScoreNothing(Finding):
    """What Reason is worth rests on one reading of the rules."""


def losses(subject: Subject, metric: str = "ecus") -> dict[str, dict[int, Comparison]]:
    """By what is barred, the largest loss first, and by player count. It is empty in any other kind of study."""
    found: dict[str, dict[int, Comparison]] = {}
    for arm in subject.measures.arms.values():
        for players in subject.players:
            if loss := subject.measures.comparisons.get(Key("worth", arm.label, players, metric)):
                found.setdefault(barred_from(arm.strategies) or "", {})[players] = loss
    return dict(sorted(found.items(), key=lambda item: -max(each.estimate.value for each in item[1].values())))


def worth(subject: Subject) -> Iterator[Worth]:
    groups: dict[Use, dict[str, list[int]]] = {use: {} for use in Use}
    wins = losses(subject, "win_seat_0")
    for barred, own in losses(subject).items():
        for players, ecus in own.items():
            if proof := next((each for each in (ecus, wins[barred][players]) if each.clear), None):
                use = Use.PAYS if proof.estimate.value > 0 else Use.HARMS
            else:
                use = Use.SMALL if ecus.answer.verdict is Verdict.WITHIN else Use.OPEN
            groups[use].setdefault(barred, []).append(players)
    yield from (Worth(use, counts, subject.metric("ecus")) for use, counts in groups.items() if counts)


def dearest(subject: Subject) -> Iterator[Dearest]:
    for barred, own in list(losses(subject).items())[:1]:
        players = max(own, key=lambda count: own[count].estimate.value)
        if own[players].clear and own[players].estimate.value > 0:
            yield Dearest(barred, players, own[players].estimate.value, subject.metric("ecus"))
