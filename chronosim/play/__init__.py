"""People at the table: a game played in a browser, the review of a game, and the editor that traces the real board."""

from chronosim.play.advice import ADVISER
from chronosim.play.editor import EditorServer
from chronosim.play.photo import UNPAINTED, read_photo
from chronosim.play.review import Review, mistakes_in
from chronosim.play.review_output import mistake_text, review_lines, review_page
from chronosim.play.sitting import Sitting
from chronosim.play.table import TableServer
from chronosim.play.tracing import Sketch, Tracing
