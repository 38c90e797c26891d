"""The command lines that messages offer."""

from collections.abc import Sequence
from pathlib import Path

from chronosim.inputs import Plugin, spell
from chronosim.rules import BUILT_IN_MAPS, built_in_map, differences, published
from chronosim.studies import Match, player_flags, shell_line


def resume_command(folder: Path, *more: str) -> str:
    return shell_line(["chronosim", "run", "--out", str(folder), "--resume", *more])


def one_game_command(match: Match, plugins: Sequence[Plugin]) -> str:
    """It needs no study file and no run's folder, which `check` and `tune` don't have."""
    words = ["chronosim", "run", "--one-game", str(match.seed), "--players", str(len(match.seats))]
    words += player_flags(match.seats if len(set(match.seats)) > 1 else match.seats[:1], plugins)
    for key, (_, value) in differences(published(), match.rules).items():
        if key == "map":
            name = next((name for name in BUILT_IN_MAPS if built_in_map(name) == match.rules.map), None)
            words += ["--set", f"map={name or spell(value['rows'])}"]
        else:
            words += ["--set", f"{key}={spell(value)}"]
    return shell_line(words)
