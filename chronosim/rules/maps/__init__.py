"""The built-in maps, and reading a map from text."""

from chronosim.rules.maps.map import BUILT_IN_MAPS, Map, built_in_map, draw_map, load_map, stored_map
from chronosim.rules.maps.text import SYMBOLS

__all__ = ["BUILT_IN_MAPS", "SYMBOLS", "Map", "built_in_map", "draw_map", "load_map", "stored_map"]
