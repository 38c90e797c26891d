"""What a report is about: its measures and changes, and the ways to look them up that many findings share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from chronosim.metrics import Comparison, Measures, Metric, Ranking
from chronosim.report.changes import Change
from chronosim.rules import differences, published
from chronosim.runs import Response, Run
from chronosim.stats import FEWEST_DEALS, Estimate
from chronosim.studies import Arm, Setting


class Step(NamedTuple):
    """A metric in one arm and in another, and their difference."""

    metric: Metric
    old: Estimate
    new: Estimate
    comparison: Comparison
    pooled: bool  # whether all three are averaged over the values of the other varied rules


def blind_arms(run: Run) -> dict[str, bool]:
    """The labels of the arms whose players didn't play for a rule, each with whether they tried to learn it."""
    responses = run.manifest.responses
    # A run from before players weighed house rules has no responses at all.
    unknown = {arm.label: Response.BLIND for arm in run.study.arms if arm.rules.house and not responses}
    return {
        label: response is Response.LEARNED_NOTHING
        for label, response in {**unknown, **responses}.items()
        if not response.responds
    }


@dataclass(frozen=True)
class Subject:
    """The measures of one run, or of two when `comparing`: then each run is a variant, and each variant a setting."""

    measures: Measures
    changes: Sequence[Change]
    rankings: Sequence[Ranking] = ()  # of the variants against the study's targets
    comparing: bool = False
    blind: Mapping[str, bool] = field(default_factory=dict)  # see `blind_arms`

    @property
    def players(self) -> tuple[int, ...]:
        return self.measures.players

    @property
    def focus(self) -> int:
        """The player count to quote where there is room for only one."""
        return self.measures.digest.focus if self.measures.digest.focus in self.players else self.players[0]

    @property
    def main(self) -> Arm:
        """The arm that stands for the game as it is."""
        return self.measures.digest.described[0]

    @property
    def tournament(self) -> bool:
        return len(set(self.main.strategies)) > 1

    @cached_property
    def published(self) -> bool:
        """Whether the baseline is the published game, on whichever map."""
        return not differences(published(), self.main.rules).keys() - {"map"}

    @cached_property
    def deals(self) -> int:
        """The most that any arm has played at a player count."""
        return max((values["ecus"].deals for values in self.measures.values.values() if "ecus" in values), default=0)

    @property
    def enough_games(self) -> bool:
        return self.deals >= FEWEST_DEALS

    @cached_property
    def baselines(self) -> list[Arm]:
        """One for each setting."""
        return [arm for arm in self.measures.arms.values() if arm.label == arm.baseline]

    @cached_property
    def settings(self) -> list[Setting]:
        """Those in which one question is asked again."""
        return [arm.setting for arm in (self.baselines[:1] if self.comparing else self.baselines)]

    @cached_property
    def compared(self) -> list[Arm]:
        return [arm for arm in self.measures.arms.values() if arm.label != arm.baseline]

    @cached_property
    def groups(self) -> list[list[Change]]:
        """Each change, at every player count and in every setting."""
        groups: dict[tuple[str, ...], list[Change]] = {}
        for change in self.changes:
            variant = change.arms[0].setting.label if self.comparing else ""
            groups.setdefault((change.name, change.choice, variant), []).append(change)
        return list(groups.values())

    @cached_property
    def topics(self) -> dict[str, list[str]]:
        """The names of the primary metrics, grouped by topic."""
        groups: dict[str, list[str]] = {}
        for metric in map(self.metric, dict.fromkeys([*self.measures.headline, *self.measures.metrics])):
            if metric.primary:
                groups.setdefault(metric.topic, []).append(metric.name)
        return groups

    @cached_property
    def best_wins(self) -> str:
        """The metric of the wins of a tournament's best strategy; empty if there is no tournament."""
        return f"win[{self.strategies(self.main)[0]}]" if self.tournament else ""

    @cached_property
    def primary(self) -> list[str]:
        return [name for names in self.topics.values() for name in names]

    @cached_property
    def own(self) -> list[str]:
        """The names of the study's own metrics."""
        study = self.measures.digest.study
        return [table["name"] for table in study.metrics] if study else []

    def metric(self, name: str) -> Metric:
        return self.measures.metrics[name]

    def baseline_of(self, arm: Arm) -> Arm:
        return self.measures.arms[arm.baseline]

    def is_blind(self, arm: Arm) -> bool:
        return arm.label in self.blind

    def in_settings(self, arm: Arm) -> list[Arm]:
        """The same variant in every setting."""
        return [other for other in self.measures.arms.values() if other.variant.name == arm.variant.name]

    def step(self, before: Arm, after: Arm, players: int, name: str) -> Step | None:
        """From one arm to another, if both have that metric and their difference was counted."""
        comparison = self.measures.between(after.label, before.label, players, name)
        old, new = (self.measures.value(arm, players, name) for arm in (before, after))
        if not (comparison and old and new):
            return None
        if (pooled := comparison.pooled) and (pooled.clear or not comparison.clear):
            return Step(self.metric(name), pooled.levels[1], pooled.levels[0], pooled, pooled=True)
        return Step(self.metric(name), old, new, comparison, pooled=False)

    def tested(self, changes: Iterable[Change], names: Sequence[str]) -> list[Comparison]:
        """The comparisons within these changes, but for those between arms that play the same games."""
        steps = (self.step(*pair, each.players, name) for each in changes for pair in each.pairs() for name in names)
        return [step.comparison for step in steps if step and not step.comparison.same]

    def strategies(self, arm: Arm) -> list[str]:
        """Those of a tournament, from the most wins to the fewest."""

        def wins(strategy: str) -> float:
            values = ((count, self.measures.value(arm, count, f"win[{strategy}]")) for count in self.players)
            return round(sum(count * value.value for count, value in values if value), 9)

        return sorted(dict.fromkeys(arm.strategies), key=wins, reverse=True)
