"""Teaching `master`'s network: games of self-play on the workers, gradient descent here, and matches to judge it by."""

from chronosim.training.course import Course
from chronosim.training.matches import WINS
from chronosim.training.notebook import COURSE, Notebook
from chronosim.training.trainer import Training, adapt, train
