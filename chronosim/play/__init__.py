"""People at the table: a game played in a browser, and the review of a game. The engine is the only judge."""

from chronosim.play.advice import ADVISER
from chronosim.play.review import review_of
from chronosim.play.review_output import review_lines, review_page
from chronosim.play.server import HOST, Server
from chronosim.play.sitting import Sitting

__all__ = ["ADVISER", "HOST", "Server", "Sitting", "review_lines", "review_of", "review_page"]
