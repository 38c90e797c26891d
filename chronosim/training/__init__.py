"""Teaching `master`'s network: games of self-play on the workers, gradient descent here, and matches to judge it by."""

from chronosim.training.adapting import adapt
from chronosim.training.course import Options
from chronosim.training.matches import WINS, Habit, Match
from chronosim.training.notebook import Notebook, Request
from chronosim.training.trainer import YARDSTICK, Trainer, Training
