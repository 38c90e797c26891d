"""People at the table: a game played in a browser, and the review of a game. The engine is the only judge."""

from chronosim.play.advice import ADVISER
from chronosim.play.review import Stretch, mistakes_in, review_of
from chronosim.play.review_output import mistake_lines, review_lines, review_page
from chronosim.play.server import Server, listen
from chronosim.play.sitting import Sitting
from chronosim.play.table import TableServer

__all__ = [
    "ADVISER",
    "Server",
    "Sitting",
    "Stretch",
    "TableServer",
    "listen",
    "mistake_lines",
    "mistakes_in",
    "review_lines",
    "review_of",
    "review_page",
]
