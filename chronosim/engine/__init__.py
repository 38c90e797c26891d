"""The game itself, compiled, and the only place that knows what a rule does. It knows no files or processes."""

from chronosim.engine import board as _board
from chronosim.engine.actions import Action
from chronosim.engine.columns import COLUMNS, Column
from chronosim.engine.game import Game, Moment, play_back
from chronosim.engine.house.effects import Effect
from chronosim.engine.house.failure import HouseRuleFailed
from chronosim.engine.house.table import Table
from chronosim.engine.log import Log
from chronosim.engine.notation import STOPS, VERBS, parse_cards, spell, spell_cards
from chronosim.engine.record.model import Move, Record, record_of
from chronosim.engine.record.text import parse_record, spell_record
from chronosim.engine.record.typed import read_action, with_nearest_moves, without_surcharge
from chronosim.engine.refusal import IllegalAction, NotAnAction
from chronosim.engine.story import Event, narrate
from chronosim.engine.terms import check_forbiddable

COMPILED = not _board.__file__.endswith(".py")  # whether the core was compiled when it was installed
