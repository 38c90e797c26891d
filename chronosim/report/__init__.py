"""Figures, pages and the replay viewer. Private."""
