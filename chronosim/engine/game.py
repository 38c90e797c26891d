"""The public `Game`, and playing a record back into one."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, cast, final

from chronosim.engine.actions import Action
from chronosim.engine.base_game import BaseGame
from chronosim.engine.house.failure import HouseRuleFailed
from chronosim.engine.log import Log
from chronosim.engine.record.model import Record, record_of
from chronosim.engine.record.playback import Playback
from chronosim.engine.record.text import parse_record, spell_record
from chronosim.engine.story import Event
from chronosim.inputs import InputError, PluginSource, plugins_from


@final
class Game(BaseGame):
    """A game in progress. The same rules, players, seed and actions always give the same game.

    >>> from chronosim import load_rules
    >>> game = Game(load_rules(), players=3, seed=1)
    >>> game.apply("travel might faith")
    >>> game.ecus
    [3, 4, 4]
    """

    __slots__ = ()

    @staticmethod
    def from_record(text: str, plugins: PluginSource | Iterable[PluginSource] = ()) -> Game:
        """Play back a record, as `record()` writes it or as a person types it.

        Its house rules play on if `plugins` hold them. Otherwise what they did is taken from the record.
        """
        record = parse_record(text, plugins=plugins_from(plugins))
        if not (record.scripted and record.rules.house):
            return play_back(record)[-1].game
        try:
            return play_back(replace(record, scripted=False))[-1].game
        except (InputError, HouseRuleFailed) as error:
            game = play_back(record)[-1].game
            if not game.over:
                warnings.warn(f"from here on, this game's house rules do nothing: {error}", stacklevel=2)
            return game

    def record(self) -> str:
        """The game so far as text, which `from_record` plays back."""
        return spell_record(record_of(self))


class Moment(NamedTuple):
    """The game between two actions."""

    game: Game
    hands: list[str]  # as far as the record knows them, with ? for the rest
    action: Action | None  # the one that led here, unless this is the start
    events: list[Event]


def play_back(record: Record, log: Log | None = None) -> list[Moment]:
    """Every moment of the game. An impossible move is refused with its line, its rule and the nearest legal moves."""
    game = cast(Game, record.start(Game))
    if log is not None:
        game.write_to(log)
    return [Moment(game.copy(), *moment) for moment in Playback(record, game).moments()]
