"""Records: a game as text, written by chronosim or typed by people, and played back."""

from chronosim.engine.game import Game
from chronosim.engine.record.model import Move, Record, record_of
from chronosim.engine.record.playback import Moment, play_back
from chronosim.engine.record.text import parse_record, spell_record
from chronosim.engine.record.typed import read_action, refusal

__all__ = [
    "Moment",
    "Move",
    "Record",
    "parse_record",
    "play_back",
    "read_action",
    "read_record",
    "record_of",
    "refusal",
    "spell_record",
    "write_record",
]


def write_record(game: Game) -> str:
    return spell_record(record_of(game))


def read_record(text: str, plugins: object = ()) -> Game:
    return play_back(parse_record(text))[-1].game
