"""Findings, figures, pages and replays, from a run, a comparison, a check or a tuning."""

from chronosim.report.check import output as check_output
from chronosim.report.compare import write_comparison
from chronosim.report.replay.page import write_replay
from chronosim.report.replay.replay import replay_game
from chronosim.report.replay.text import replay_lines
from chronosim.report.tuning import output as tuning_output
from chronosim.report.wording import listed
from chronosim.report.write import write_report

__all__ = [
    "check_output",
    "listed",
    "replay_game",
    "replay_lines",
    "tuning_output",
    "write_comparison",
    "write_replay",
    "write_report",
]
