"""A study as a file that needs no rules file or map beside it."""

from pathlib import PureWindowsPath
from typing import Any

import tomli_w

from chronosim.rules import Rules, differences, plain, published
from chronosim.studies.study import Study


def study_toml(study: Study) -> str:
    """It plays the same games. Plugins are named without their folders, and each varied rule's variants are listed."""
    maps = list(dict.fromkeys(setting.map for setting in study.settings if setting.map))
    changes = _changes(published(), study.rules)
    keys = {
        "name": study.name,
        "players": study.players,
        "games": study.games,
        "seed": study.seed,
        "tables": study.tables,
        "maps": [plain("map", each) for each in maps],
        "plugins": [PureWindowsPath(each.path).name for each in study.plugins if each.is_file and not each.named],
        "headline": study.headline,
        "set": {key: value for key, value in changes.items() if not (maps and key == "map")},
        "variant": [{"name": each.name, "set": _changes(study.rules, each.rules)} for each in study.variants[1:]],
        "metric": [table for table in study.metrics if "kept" not in table],  # a plugin brings its own again
        "target": study.targets,
    }
    return tomli_w.dumps({key: value for key, value in keys.items() if value or key == "seed"})


def _changes(old: Rules, new: Rules) -> dict[str, Any]:
    """TOML has no null, so a house rule's option that is None is written as the word."""
    return {key: "none" if value is None else value for key, (_, value) in differences(old, new).items()}
