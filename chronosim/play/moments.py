"""Trying actions out, without showing a seat anything that it may not see."""

from collections.abc import Iterable
from itertools import pairwise

from chronosim.engine import Action, Game, Moment, narrate
from chronosim.strategies import View


def seen_by(game: Game, seat: int, sample: int = 0) -> Game:
    """A copy in which the other hands, the later draws and the later dice are made up."""
    return View(game, seat, sample).sample()


def chance_so_far(game: Game) -> tuple[int, int]:
    """The cards that are out of the draw pile, and the throws of the house rules."""
    return len(game.discards) + sum(map(len, game.hands)), game.throws


def reveals_in(moments: list[Moment]) -> list[int]:
    """The indices of the moments whose action drew a card or threw dice, which a house rule can make any action do."""
    return [
        index
        for index, (before, moment) in enumerate(pairwise(moments), 1)
        if moment.action
        and (moment.action.verb in ("exchange", "end") or chance_so_far(before.game) != chance_so_far(moment.game))
    ]


def tried(game: Game, actions: Iterable[Action]) -> list[Moment]:
    """The moment before some actions, and the moment after each of them. The game stays as it is."""
    moments = [Moment(game, game.hands, None, [])]
    for action in actions:
        game = game.copy()
        events = narrate(game, action)
        moments.append(Moment(game, game.hands, action, events))
    return moments


def after(game: Game, *actions: Action) -> Game:
    game = game.copy()
    for action in actions:
        game.apply(action)
    return game
