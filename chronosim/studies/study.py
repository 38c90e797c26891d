"""A study, resolved: what to play, with no further need of the files and flags that described it."""

import math
import os
import shlex
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from chronosim.inputs import Plugin
from chronosim.rules import (
    HouseRules,
    Map,
    Rules,
    differences,
    from_data,
    plain,
    stored_map,
    to_data,
    warnings_about,
    with_overrides,
)

BASELINE = "baseline"


@dataclass(frozen=True)
class Variant:
    """Rules to measure. `changes` are the dotted keys that it sets on top of the baseline, as the study gave them."""

    name: str
    changes: dict[str, Any] = field(hash=False)
    rules: Rules


@dataclass(frozen=True)
class Setting:
    """A map and a table of strategies. `map` is None where each variant keeps its own."""

    label: str  # "valley, greedy"; empty when a study has only one setting
    map: Map | None
    strategies: tuple[str, ...]


@dataclass(frozen=True)
class Matchup:
    """Some rules, and the strategies that play them. `label` fills the `variant` column."""

    label: str
    rules: Rules
    strategies: tuple[str, ...]


@dataclass(frozen=True)
class Arm(Matchup):
    """One of a study's variants in one of its settings."""

    variant: Variant
    setting: Setting
    baseline: str  # the label of the arm to compare with

    @property
    def is_baseline(self) -> bool:
        return self.label == self.baseline


@dataclass(frozen=True)
class Study:
    name: str
    players: tuple[int, ...]
    games: int
    seed: int
    variants: tuple[Variant, ...]  # the baseline, then every combination of `varied`, then the named ones
    settings: tuple[Setting, ...]
    varied: dict[str, list[Any]] = field(default_factory=dict)
    plugins: tuple[Plugin, ...] = ()
    headline: tuple[str, ...] = ()  # the primary metrics, if the study names its own
    confirm: str | None = None  # the strategy that plays the leading findings again
    confirm_games: int = 0
    audit: bool = False  # whether its report looks for what is wrong with the game
    learn: bool | None = None  # whether `run` first adapts the player to each variant; None leaves that to pilot games
    # The [[metric]], [[target]], [check] and [tune] tables as they were written.
    metrics: tuple[dict[str, Any], ...] = ()
    targets: tuple[dict[str, Any], ...] = ()
    check: dict[str, Any] = field(default_factory=dict)
    tune: dict[str, Any] = field(default_factory=dict)
    path: Path | None = field(default=None, compare=False)
    # STUDY as it was typed, if it was, and the flags that `command` does not work out.
    arguments: tuple[str, ...] = field(default=(), compare=False)
    call: str = field(default="", compare=False)  # how Python loaded it, if no command line can

    @property
    def rules(self) -> Rules:
        """The baseline's rules."""
        return self.variants[0].rules

    @property
    def named_variants(self) -> tuple[Variant, ...]:
        return self.variants[1 + count_combinations(self.varied) :]

    @property
    def tables(self) -> list[tuple[str, ...]]:
        """The different tables of strategies among its settings."""
        return list(dict.fromkeys(setting.strategies for setting in self.settings))

    @cached_property
    def arms(self) -> tuple[Arm, ...]:
        """Every variant in the first setting, then in the next. Each setting's baseline comes first."""
        arms = []
        for setting in self.settings:
            place = f" @ {setting.label}" if setting.label else ""
            for variant in self.variants:
                rules = variant.rules if setting.map is None else replace(variant.rules, map=setting.map)
                if rules.house and rules.is_stored:
                    # They may have been read again since.
                    rules = replace(rules, plugins=tuple(each for each in self.plugins if not each.named))
                arms.append(Arm(variant.name + place, rules, setting.strategies, variant, setting, BASELINE + place))
        return tuple(arms)

    def command(self, verb: str = "run", budget: int | None = None) -> str:
        """The command line that repeats the study, from the folder where it was first typed."""
        if self.call:
            keywords = f", until_clear=True, budget={budget}" if budget else ""
            return f"chronosim.run_study(chronosim.{self.call}{keywords})"
        more = ["--until-clear", "--budget", str(budget)] if budget else []
        numbers = ["--players", ",".join(map(str, self.players)), "--games", str(self.games), "--seed", str(self.seed)]
        return shell_line(["chronosim", verb, *self.arguments, *numbers, *more])

    def warnings(self) -> list[str]:
        """What is allowed but probably not meant, each said once, of the first variant that it applies to."""
        first: dict[str, str] = {}
        for arm in self.arms:
            for warning in warnings_about(arm.rules):
                first.setdefault(warning, arm.variant.name)
        code = {plugin.path: plugin for plugin in self.plugins if not plugin.named}
        if code and not self.tune and not any(arm.rules.house or arm.rules.dormant for arm in self.arms):
            for rule in (each.name for each in HouseRules(code.values()) if each.origin in code):
                warning = f"the house rule {rule} is loaded but off; to measure it, add --vary house.{rule}=true"
                first[warning] = BASELINE
        return [warning if name == BASELINE else f'variant "{name}": {warning}' for warning, name in first.items()]

    def to_data(self) -> dict[str, Any]:
        """Plain data for JSON. A variant holds only the rules in which it differs from the baseline."""
        return {name: getattr(self, name) for name in _PLAIN} | {
            "rules": to_data(self.rules),
            "variants": [
                vars(each) | {"rules": {key: new for key, (_, new) in differences(self.rules, each.rules).items()}}
                for each in self.variants
            ],
            "settings": [vars(each) | {"map": each.map and plain("map", each.map)} for each in self.settings],
            "plugins": [plugin.to_data() for plugin in self.plugins],
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """A field that an older version didn't store has its default."""
        plugins = tuple(map(Plugin.from_data, data["plugins"]))
        rules = from_data(data["rules"], plugins)
        return cls(
            variants=tuple(
                Variant(each["name"], each["changes"], with_overrides(rules, each["rules"]))
                for each in data["variants"]
            ),
            settings=tuple(
                Setting(each["label"], each["map"] and stored_map(each["map"]), tuple(each["strategies"]))
                for each in data["settings"]
            ),
            plugins=plugins,
            **plain_fields(data),
        )


# The fields that are stored as they are.
_PLAIN = [each.name for each in fields(Study) if each.name not in ("variants", "settings", "plugins", "path")]


def count_combinations(varied: Mapping[str, list[Any]]) -> int:
    return math.prod(map(len, varied.values())) if varied else 0


def plain_fields(data: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the keys that a Study takes as they are, with tuples for lists."""
    return {key: tuple(value) if isinstance(value, list) else value for key, value in data.items() if key in _PLAIN}


def shell_line(words: Iterable[str]) -> str:
    """A command line, quoted for this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
