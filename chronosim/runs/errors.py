"""The errors for a run that could not go on, or whose files can't be trusted."""

from collections.abc import Sequence
from pathlib import Path

from chronosim.studies import shell_line


class RunError(RuntimeError):
    """Games failed or data is damaged. The message says which, and what to do."""


class GameFailed(RunError):
    """One game could not be played to its end, most often through a strategy's fault."""


class Unrepeatable(GameFailed):
    """A plugin's games depend on those that it has played before."""


def listed(lines: Sequence[str], most: int = 10) -> str:
    """The first few, each on an indented line of its own."""
    more = [f"and {len(lines) - most:,} more"] if len(lines) > most else []
    return "".join(f"\n  {line}" for line in [*lines[:most], *more])


def resume_command(folder: Path, *more: str) -> str:
    return shell_line(["chronosim", "run", "--out", str(folder), "--resume", *more])
