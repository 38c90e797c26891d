"""What a report is about, and the names that it gives to things."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from chronosim.inputs import InputError
from chronosim.metrics import HEADLINE, Key, Measures, Metric
from chronosim.report.wording import listed, quoted, word
from chronosim.rules import Rules, Setup, differences, published, with_overrides
from chronosim.studies import Arm


@dataclass(frozen=True)
class Subject:
    """The measures of one run, or of two when `comparing`: then each run is a variant, and each variant a setting."""

    measures: Measures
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

    @cached_property
    def baselines(self) -> list[Arm]:
        """One for each setting."""
        return [arm for arm in self.measures.arms.values() if arm.label == arm.baseline]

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

    def metric(self, name: str) -> Metric:
        return self.measures.metrics[name]

    @property
    def headline(self) -> list[Metric]:
        return [self.metric(name) for name in HEADLINE]

    def baseline_of(self, arm: Arm) -> Arm:
        return self.measures.arms[arm.baseline]

    def keys(self, kind: str, arms: Iterable[Arm], metrics: Sequence[str]) -> list[Key]:
        """The comparisons of this kind that were tested."""
        keys = (Key(kind, arm.label, count, metric) for arm in arms for count in self.players for metric in metrics)
        return [key for key in keys if key in self.measures.comparisons and not self.measures.comparisons[key].same]

    def in_settings(self, arm: Arm) -> list[Arm]:
        """The same variant in every setting."""
        return [other for other in self.measures.arms.values() if other.variant.name == arm.variant.name]

    def name(self, arm: Arm, setting: bool = False) -> str:
        """A short name for a row or a label."""
        name = arm.variant.name.replace("surcharge.", "") if self._varied(arm) else arm.variant.name
        if arm.label == arm.baseline and not self.comparing:
            name = self.base_name.removeprefix("the ")
        return f"{name} ({arm.setting.label})" if setting and len(self.baselines) > 1 else name

    def where(self, arms: Sequence[Arm]) -> str:
        """Some settings in words, to follow "with": "greedy on valley and lakes; planner on every map"."""
        if self.comparing:
            return "; ".join(quoted(arm.setting.label) for arm in arms)
        maps: dict[tuple[str, ...], list[str]] = {}
        for arm in arms:
            maps.setdefault(arm.strategies, []).append(arm.rules.map.name)
        every = len({arm.rules.map.name for arm in self.baselines})
        return "; ".join(
            " vs ".join(table)
            + ("" if every == 1 else " on every map" if len(names) == every else f" on {listed(names)}")
            for table, names in maps.items()
        )

    def changes(self, arm: Arm, players: int) -> dict[str, Any]:
        """Those of a varied arm's values that aren't the baseline's anyway at this player count."""
        rules = self.baseline_of(arm).rules

        def matters(key: str, value: object) -> bool:
            if key == "map":
                return arm.rules.map != rules.map
            return (_setup(arm, rules, {key: value}, players) or arm.rules.at(players)) != rules.at(players)

        if not self._varied(arm):
            return {}
        return {key: value for key, value in arm.variant.changes.items() if matters(key, value)} or arm.variant.changes

    def alike(self, arm: Arm, players: int, other: int) -> Arm | None:
        """The arm that makes at another player count just the changes that this one makes at `players`."""
        changes = self.changes(arm, players)
        if not changes or changes == arm.variant.changes:
            return arm
        wanted = _setup(arm, self.baseline_of(arm).rules, changes, other)
        fits = (each for each in self.measures.arms.values() if each.baseline == arm.baseline)
        return next((each for each in fits if each.rules.at(other) == wanted), None)

    def with_(self, arm: Arm, players: int) -> str:
        """A sentence's opening: "With no forest surcharge"."""
        if changes := self.changes(arm, players):
            if changes == {"surcharge.forest": 0, "surcharge.mountain": 0}:
                return "With no surcharges"
            return "With " + listed([_change(key, value) for key, value in changes.items()])
        return f"{'In' if self.comparing else 'With'} {quoted(arm.variant.name)}"

    def _varied(self, arm: Arm) -> bool:
        """Whether a variant is named after its values, and not by the user."""
        changes = arm.variant.changes
        return bool(changes) and arm.variant.name == ", ".join(f"{key}={word(value)}" for key, value in changes.items())


def _setup(arm: Arm, rules: Rules, changes: dict[str, Any], players: int) -> Setup | None:
    """The rules with some of an arm's changes; None where those aren't valid without the others."""
    try:
        changes = {key: arm.rules.map if key == "map" else value for key, value in changes.items()}
        return with_overrides(rules, changes).at(players)
    except InputError:
        return None


def _change(key: str, value: object) -> str:
    if key in ("surcharge.forest", "surcharge.mountain") and isinstance(value, int):
        land = key.removeprefix("surcharge.")
        return f"a {land} surcharge of {value}" if value else f"no {land} surcharge"
    return f"{key} = {word(value)}"
