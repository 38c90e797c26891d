"""The game itself, compiled, and the only place that knows what a rule does. It knows no files or processes."""

from chronosim.engine.actions import Action
from chronosim.engine.columns import COLUMNS, Column
from chronosim.engine.compiled import COMPILED
from chronosim.engine.game import Game
from chronosim.engine.log import Log
from chronosim.engine.notation import STOPS, VERBS, spell, spell_cards
from chronosim.engine.record import Moment, Record, parse_record, play_back, record_of
from chronosim.engine.refusal import IllegalAction
from chronosim.engine.story import Event, narrate

__all__ = [
    "COLUMNS",
    "COMPILED",
    "STOPS",
    "VERBS",
    "Action",
    "Column",
    "Event",
    "Game",
    "IllegalAction",
    "Log",
    "Moment",
    "Record",
    "narrate",
    "parse_record",
    "play_back",
    "record_of",
    "spell",
    "spell_cards",
]
