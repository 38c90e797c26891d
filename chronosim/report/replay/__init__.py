"""One game, as text or as a page."""
