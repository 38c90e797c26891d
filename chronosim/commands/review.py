"""Review one game, from a record or from a run's folder."""

from collections.abc import Sequence
from pathlib import Path

from chronosim.commands.replay import open_replay, write_page
from chronosim.play import Review, review_lines, review_page


def review_game(source: Path, game: int | None, plugins: Sequence[str], html: Path | None) -> str:
    """The review as text. With `html`, it is also written into the replay's page."""
    review = Review(open_replay(source, game, plugins, html, live=True))
    return "\n".join([*review_lines(review), *(["", write_page(html, review_page(review))] if html else [])])
