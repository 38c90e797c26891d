"""Loading the rules: the published game, then a rules file, then overrides."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from chronosim.inputs import (
    PluginSource,
    find_file,
    located,
    plugins_from,
    read_toml,
    shipped_configs,
    wrong_type,
)
from chronosim.rules.draft import Draft
from chronosim.rules.keys import TABLES
from chronosim.rules.model import RULES, Rules, warnings_about

RULES_FILES = ("published", "rio-grande")  # the other files that come with chronosim are studies


def load_rules(
    path: str | os.PathLike[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
    plugins: PluginSource | Iterable[PluginSource] = (),
) -> Rules:
    """The published rules, changed by the rules file at `path` and then by dotted `overrides`.

    House rules are looked for in `plugins`, then among the installed ones and those that this program defines.

    >>> load_rules(None, {"surcharge.forest.3p": 0}).surcharge.forest
    (1, 0, 0, 0)
    """
    if not isinstance(path, str | os.PathLike | None):
        raise wrong_type("the first argument of load_rules", "a path or None", path)
    if not isinstance(overrides, Mapping | None):
        raise wrong_type("the overrides of load_rules", "a dict", overrides)
    draft = Draft(plugins=plugins_from(plugins))
    if path is not None:
        apply_file(draft, find_rules_file(path, Path()))
    draft.update(overrides or {})
    with located(path):
        rules = draft.finish()
        draft.require_ecus()
    for warning in warnings_about(rules):
        warnings.warn(warning, stacklevel=2)
    return rules


def find_rules_file(name: str | os.PathLike[str], folder: Path) -> Path:
    return find_file(name, folder, "rules file", [shipped_configs() / f"{each}.toml" for each in RULES_FILES])


def apply_file(draft: Draft, path: Path) -> None:
    changes = read_toml(path, {key.partition(".")[0] for key in (*RULES, *TABLES)})
    with located(path):
        draft.update(changes, path.parent)
