"""What a check will ask, once a study is set beside its baseline, and what it found. These are data, without words."""

import math
from dataclasses import dataclass, field

from chronosim.gate.baseline import Baseline
from chronosim.gate.check import Move, Stage, check
from chronosim.gate.idle import idle_keys
from chronosim.metrics import Evidence, Play
from chronosim.stats import Verdict
from chronosim.studies import Study


@dataclass
class Plan:
    study: Study
    baseline: Baseline | None
    error_rate: float
    notes: list[str]  # on targets that are left out
    differences: list[str]  # of the study from the baseline
    stages: list[Stage] = field(default_factory=list)
    # What can't be compared with the baseline:
    changed_players: set[str] = field(default_factory=set)  # they no longer play as they did
    missing_tables: set[str] = field(default_factory=set)  # the baseline lacks them
    redefined_metrics: set[str] = field(default_factory=set)
    unmatched_metrics: set[str] = field(default_factory=set)  # only one side's games have them

    def carry_out(self, play: Play, strict: bool = False) -> "Outcome":
        check(self.stages, self.error_rate, play)
        return Outcome(self, idle_keys(self.stages, self.baseline, play) if self.baseline else [], strict)


@dataclass(frozen=True)
class Outcome:
    """A finished check."""

    plan: Plan
    idle: list[str]  # the changed rules that no game met
    strict: bool

    @property
    def moves(self) -> list[Move]:
        return [move for stage in self.plan.stages for move in stage.moves]

    @property
    def evidence(self) -> list[Evidence]:
        return [each for stage in self.plan.stages for each in stage.evidence]

    def count(self, verdict: Verdict) -> int:
        return sum(each.verdict is verdict for stage in self.plan.stages for each in stage.findings)

    @property
    def whole(self) -> bool:
        """Whether everything that the study asks was compared and decided."""
        return not (self.count(Verdict.OPEN) or self.idle or self.plan.missing_tables or self.plan.changed_players)

    @property
    def verdict(self) -> Verdict:
        """OPEN if the games decided nothing. That there was nothing to count is no decision."""
        if self.count(Verdict.BEYOND) or (self.strict and not self.whole):
            return Verdict.BEYOND
        findings = (each for stage in self.plan.stages for each in stage.findings)
        decided = any(each.verdict is Verdict.WITHIN and math.isfinite(each.answer.bound) for each in findings)
        return Verdict.WITHIN if decided else Verdict.OPEN
