"""What a report is about, and the names that it gives to things."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from chronosim.metrics import Key, Measures, Metric, Ranking, lineup_name
from chronosim.report.changes import Change, changed, is_varied
from chronosim.report.wording import listed, quoted, rule_name, word
from chronosim.rules import differences, published
from chronosim.studies import Arm, Setting

UNEVEN = "A difference is from the deals that both sides played, so it may not match their own figures exactly."


@dataclass(frozen=True)
class Subject:
    """The measures of one run, or of two when `comparing`: then each run is a variant, and each variant a setting."""

    measures: Measures
    changes: Sequence[Change]
    rankings: Sequence[Ranking] = ()  # of the variants against the study's targets
    comparing: bool = False

    @property
    def players(self) -> tuple[int, ...]:
        return self.measures.players

    @property
    def focus(self) -> int:
        """The player count to show where there is room for only one."""
        return self.measures.digest.focus if self.measures.digest.focus in self.players else self.players[0]

    @property
    def main(self) -> Arm:
        """The arm that the descriptive sections are about."""
        return self.measures.digest.described[0]

    @property
    def tournament(self) -> bool:
        return len(set(self.main.strategies)) > 1

    @cached_property
    def uneven(self) -> bool:
        """Whether some variants have played on further than others."""
        games = self.measures.games
        return any(
            games(a, count) != games(self.baseline_of(a), count) for a in self.compared for count in self.players
        )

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
    def base_name(self) -> str:
        """What the variants are compared with."""
        if self.comparing:
            return quoted(self.baselines[0].variant.name)
        return "the baseline" if differences(published(), self.main.rules).keys() - {"map"} else "the published rules"

    @cached_property
    def scope(self) -> str:
        """What the descriptive sections are about, to follow "under"."""
        name = quoted(self.main.variant.name) if self.comparing else self.base_name
        return f"{name} ({self.where([self.main])})" if len(self.baselines) > 1 else name

    @cached_property
    def topics(self) -> dict[str, list[str]]:
        """The names of the primary metrics, grouped by topic."""
        groups: dict[str, list[str]] = {}
        for name in dict.fromkeys([*self.measures.headline, *self.measures.metrics]):
            if name in self.measures.metrics and self.metric(name).primary:
                groups.setdefault(self.metric(name).topic, []).append(name)
        return groups

    @cached_property
    def headline(self) -> list[Metric]:
        """The primary metrics that tables and figures show: of the seats, only the first."""
        names = (name for names in self.topics.values() for name in (names[:1] if "_seat_" in names[0] else names))
        return list(map(self.metric, names))

    def metric(self, name: str) -> Metric:
        return self.measures.metrics[name]

    def baseline_of(self, arm: Arm) -> Arm:
        return self.measures.arms[arm.baseline]

    def keys(self, kind: str, arms: Iterable[Arm], metrics: Sequence[str]) -> list[Key]:
        """The comparisons of this kind that were tested."""
        return self._tested(Key(kind, a.label, count, name) for a in arms for count in self.players for name in metrics)

    def keys_between(self, pairs: Iterable[tuple[Arm, Arm]], players: int, metrics: Sequence[str]) -> list[Key]:
        """The comparisons that were tested between each pair of arms."""
        between = self.measures.key_between
        return self._tested(between(b.label, a.label, players, name) for a, b in pairs for name in metrics)

    def in_settings(self, arm: Arm) -> list[Arm]:
        """The same variant in every setting."""
        return [other for other in self.measures.arms.values() if other.variant.name == arm.variant.name]

    def name(self, arm: Arm, setting: bool = False) -> str:
        """A short name for a row or a label."""
        name = arm.variant.name.replace("surcharge.", "") if is_varied(arm) else arm.variant.name
        if arm.label == arm.baseline and not self.comparing:
            name = self.base_name.removeprefix("the ")
        return f"{name} ({arm.setting.label})" if setting and len(self.baselines) > 1 else name

    def change_name(self, arm: Arm, players: int) -> str:
        """A variant inside a sentence: a varied one by the values that it changes at this player count."""
        if arm.label == arm.baseline:
            return self.base_name
        values = changed(self.baseline_of(arm), arm, players) if is_varied(arm) else {}
        named = [f"{rule_name(key)} {word(value)}" for key, value in values.items()]
        return listed(named) if named else quoted(arm.variant.name)

    def where(self, arms: Sequence[Arm]) -> str:
        """Some settings in words, to follow "with": "greedy on valley and lakes; planner on every map"."""
        if self.comparing:
            return "; ".join(quoted(arm.setting.label) for arm in arms)
        maps: dict[tuple[str, ...], list[str]] = {}
        for arm in arms:
            maps.setdefault(arm.strategies, []).append(arm.rules.map.name)
        every = len({arm.rules.map.name for arm in self.baselines})
        return "; ".join(
            lineup_name(table)
            + ("" if every == 1 else " on every map" if len(names) == every else f" on {listed(names)}")
            for table, names in maps.items()
        )

    def _tested(self, keys: Iterable[Key]) -> list[Key]:
        return [key for key in keys if key in self.measures.comparisons and not self.measures.comparisons[key].same]
