"""Records: a game as text, written by chronosim or typed by people, and played back."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from chronosim.engine.game import Game
from chronosim.engine.record.model import Move, Record, record_of
from chronosim.engine.record.playback import Moment, play_back
from chronosim.engine.record.text import parse_record, spell_record
from chronosim.engine.record.typed import read_action, with_nearest_moves
from chronosim.inputs import InputError, read_plugin

__all__ = [
    "Moment",
    "Move",
    "Record",
    "parse_record",
    "play_back",
    "read_action",
    "read_record",
    "record_of",
    "spell_record",
    "with_nearest_moves",
    "write_record",
]


def write_record(game: Game) -> str:
    return spell_record(record_of(game))


def read_record(text: str, plugins: Iterable[str | Path] = ()) -> Game:
    """House rules play on if they can be found. Otherwise what they did is taken from the record."""
    record = parse_record(text, plugins=list(map(read_plugin, plugins)))
    if not (record.scripted and record.rules.house):
        return play_back(record)[-1].game
    try:
        return play_back(replace(record, scripted=False))[-1].game
    except InputError as error:
        game = play_back(record)[-1].game
        if not game.over:
            warnings.warn(f"from here on, this game's house rules do nothing: {error}", stacklevel=3)
        return game
