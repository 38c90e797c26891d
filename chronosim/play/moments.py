"""Trying actions out, without showing a seat anything that it may not see."""

from chronosim.engine import Action, Event, Game, Moment, narrate
from chronosim.strategies import View


def seen_by(game: Game, seat: int, sample: int = 0) -> Game:
    """A copy in which the other hands, the later draws and the later dice are made up."""
    return View(game, seat, sample).sample()


def reveals(before: Game, action: Action, after: Game) -> bool:
    """Whether the action drew a card or threw dice, which a house rule can make any action do."""
    return action.verb in ("exchange", "end") or _chance_so_far(before) != _chance_so_far(after)


def _chance_so_far(game: Game) -> tuple[int, int]:
    """The cards that are out of the draw pile, and the throws of the house rules."""
    return len(game.discards) + sum(map(len, game.hands)), game.throws


def reveals_in(moments: list[Moment]) -> list[int]:
    """The indices of the moments whose action revealed something."""
    return [
        index
        for index, moment in enumerate(moments[1:], 1)
        if moment.action and reveals(moments[index - 1].game, moment.action, moment.game)
    ]


def face_down(game: Game, action: Action | None = None, events: list[Event] | None = None) -> Moment:
    return Moment(game, ["?" * len(hand) for hand in game.hands], action, events or [])


def following(game: Game, action: Action) -> Moment:
    """The moment after an action, with every hand face down. The game stays as it is."""
    after = game.copy()
    return face_down(after, action, narrate(after, action))


def tried(game: Game, actions: list[Action]) -> list[Moment]:
    """The moment before some actions, and the moment after each of them."""
    moments = [face_down(game)]
    for action in actions:
        moments.append(following(moments[-1].game, action))
    return moments
