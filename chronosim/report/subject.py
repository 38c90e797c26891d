"""What a report is about: its measures, and the facts about them that many findings share."""

from collections.abc import Iterable, Mapping, Sequence

from chronosim.metrics import Change, Comparison, Measures, distinct, grouped, rank
from chronosim.rules import differences, published
from chronosim.runs import Response, Run
from chronosim.stats import FEWEST_DEALS
from chronosim.studies import Arm


def blind_arms(run: Run) -> dict[str, bool]:
    """The labels of the arms whose players didn't play for a rule, each with whether they tried to learn it."""
    # A run from before players weighed house rules has no responses at all.
    responses = run.manifest.responses or {arm.label: Response.BLIND for arm in run.study.arms if arm.rules.house}
    return {label: each is Response.LEARNED_NOTHING for label, each in responses.items() if not each.responds}


class Subject:
    """The measures of one run, or of two when `comparing`: then each run is a variant, and each variant a setting.

    `blind` is what `blind_arms` gives.
    """

    def __init__(self, measures: Measures, blind: Mapping[str, bool], comparing: bool = False) -> None:
        digest = measures.digest
        self.measures, self.blind, self.comparing = measures, blind, comparing
        self.metrics, self.players = measures.metrics, measures.players
        self.focus = digest.focus if digest.focus in self.players else self.players[0]  # where only one count is quoted
        self.rankings = rank(measures)
        self.own = [table["name"] for table in measures.study.metrics]  # the study's own metrics
        self.deals = max((values["ecus"].deals for values in measures.values.values() if values), default=0)
        self.enough_games = self.deals >= FEWEST_DEALS

        self.main = digest.described[0]  # the arm that stands for the game as it is
        self.published = not differences(published(), self.main.rules).keys() - {"map"}
        self.baselines = [arm for arm in measures.arms.values() if arm.is_baseline]
        self.compared = [arm for arm in measures.arms.values() if not arm.is_baseline]
        self.several_settings = len(self.baselines) > 1 and not comparing

        self.strategies = sorted(distinct(self.main.strategies), key=self._wins, reverse=True)
        self.tournament = len(self.strategies) > 1
        self.best_wins = f"win[{self.strategies[0]}]" if self.tournament else ""

        in_order = distinct([*measures.headline, *self.metrics])
        self.primary = [name for name in in_order if self.metrics[name].primary]
        groups = grouped(measures.changes, lambda each: (each.name, str(each.choice), comparing and each.arms[0].label))
        self.groups = list(groups.values())  # each change, at every player count and in every setting

    def baseline_of(self, arm: Arm) -> Arm:
        return self.measures.arms[arm.baseline]

    def is_blind(self, *arms: Arm) -> bool:
        """Whether the players of any of these didn't play for a rule."""
        return any(arm.label in self.blind for arm in arms)

    def step(self, before: Arm, after: Arm, players: int, name: str) -> Comparison | None:
        """As `Measures.between`, but pooled where that says more."""
        found = self.measures.between(before, after, players, name)
        return found and found.best

    def tested(self, changes: Iterable[Change], names: Sequence[str]) -> list[Comparison]:
        """The comparisons within these changes, but for those between arms that play the same games."""
        steps = (self.step(*pair, each.players, name) for each in changes for pair in each.pairs() for name in names)
        return [step for step in steps if step and not step.same]

    def _wins(self, strategy: str) -> float:
        values = ((count, self.measures.value(self.main, count, f"win[{strategy}]")) for count in self.players)
        return round(sum(count * value.value for count, value in values if value), 9)
