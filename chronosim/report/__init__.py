"""Findings, figures, pages and replays, from a run, a comparison, a check or a tuning."""

from chronosim.report import check as check_output
from chronosim.report import tuning as tuning_output
from chronosim.report.compare import would_lose_work, write_comparison
from chronosim.report.escape import one_line
from chronosim.report.findings.holding import CONFIRMATION, confirming_runs
from chronosim.report.jinja import PAGES
from chronosim.report.people import Mistakes
from chronosim.report.replay.frames import SIDE_OF, Area, area_of, frame_of, frames_of, legend_of
from chronosim.report.replay.page import board_values, replay_page
from chronosim.report.replay.replay import Replay, replay_game
from chronosim.report.replay.text import replay_text
from chronosim.report.training import write_training
from chronosim.report.wording import listed
from chronosim.report.write import Report
