"""Records: a game as text, written by chronosim or typed by people, and played back."""

from chronosim.engine.record.model import Move, Record, record_of
from chronosim.engine.record.playback import Playback
from chronosim.engine.record.text import parse_record, spell_record
from chronosim.engine.record.typed import read_action, with_nearest_moves

__all__ = [
    "Move",
    "Playback",
    "Record",
    "parse_record",
    "read_action",
    "record_of",
    "spell_record",
    "with_nearest_moves",
]
