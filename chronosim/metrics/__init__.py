"""What is counted in games, and what those counts say about a study's variants and targets.

Each metric is declared once, in `registry`. `measure` turns a run into figures and verdicts; `check` and `tune` ask for
games by `Quota` and keep only their sums.
"""

from chronosim.metrics.audit import ACTIONS, Area, Audit, Probe, is_audit, read_audit, side_studies
from chronosim.metrics.catalogue import Catalogue, matches, matching, with_metrics
from chronosim.metrics.changes import changes_at, distance, is_number, unused
from chronosim.metrics.games import WIN, Games
from chronosim.metrics.grid import Change, changed, own_value
from chronosim.metrics.habits import Habit, habits_of
from chronosim.metrics.lineup import barred_from, lineup_name
from chronosim.metrics.lists import distinct, grouped
from chronosim.metrics.measures import Comparison, Measures, measure
from chronosim.metrics.metric import SHARE, Metric
from chronosim.metrics.numbers import amount, change_texts, digits, number, places, scale, value_texts
from chronosim.metrics.questions import Settling, next_games, open_questions, settling, with_questions
from chronosim.metrics.ranking import Advice, Placing, rank
from chronosim.metrics.registry import METRICS, STYLE
from chronosim.metrics.sampling import Play, Quota, Sample, deals_of, linked, playing
from chronosim.metrics.target_file import read_targets, refuse_percentage
from chronosim.metrics.targets import Condition, Evidence, deciding, judge_targets, span_of_miss, worst_of
from chronosim.metrics.two_runs import TwoRuns
