"""What to play: a study with its variants and line-ups, and the plan that numbers and seeds its games."""

from chronosim.studies.file import Listed, StudyFile, read_players, read_study_file
from chronosim.studies.load import load_study, study_from_flags
from chronosim.studies.metric import Metric
from chronosim.studies.plan import Match, Plan, Series, by_strategies, deals_for
from chronosim.studies.players import learners, player_flags, registry_for, searchers, strategy, with_option
from chronosim.studies.study import BASELINE, Arm, Matchup, Setting, Study, Variant, count_combinations, shell_line
from chronosim.studies.variants import choices_of, read_choices, with_more_varied
from chronosim.studies.writing import study_toml
