"""What a strong player would do, from no more than the deciding seat can see. Hints and reviews both ask here."""

from functools import cache

from chronosim.engine import Action, Event, Game, Moment, narrate
from chronosim.strategies import Strategy, View, decide
from chronosim.studies import registry_for

ADVISER = "master"
_registry = cache(registry_for)


def seen_by(game: Game, seat: int, sample: int = 0) -> Game:
    """A copy in which the other hands and the draws to come are made up."""
    return View(game, seat, sample).sample()


def drew(before: Game, action: Action, after: Game) -> bool:
    """Whether the action drew a card, which a house rule can make any action do."""
    return action.verb in ("exchange", "end") or _out_of_the_pile(before) != _out_of_the_pile(after)


def _out_of_the_pile(game: Game) -> int:
    return len(game.discards) + sum(map(len, game.hands))


def advise(game: Game, spec: str = ADVISER) -> list[Action]:
    """The rest of the turn in a sample, as far as the first draw. Rivals settle ties as the same player would."""
    trial, line = game.copy(), list[Action]()
    seats: dict[int, tuple[Strategy, View]] = {}
    while True:
        if trial.actor not in seats:
            seats[trial.actor] = _registry().factory(spec)(), View(trial, trial.actor, 0)
        player, view = seats[trial.actor]
        before = trial.copy()
        line.append(decide(player, view))
        trial.apply(line[-1])
        if drew(before, line[-1], trial):
            return line


def advise_actor(game: Game) -> Action:
    """The next action alone, for a seat that decides in another's turn."""
    return decide(_registry().factory(ADVISER)(), View(game, game.actor, 0))


def face_down(game: Game, action: Action | None = None, events: list[Event] | None = None) -> Moment:
    return Moment(game, ["?" * len(hand) for hand in game.hands], action, events or [])


def following(game: Game, action: Action) -> Moment:
    """The moment after an action, with every hand face down. The game stays as it is."""
    after = game.copy()
    return face_down(after, action, narrate(after, action))


def tried(game: Game, line: list[Action]) -> list[Moment]:
    """The moment before a line of actions, and the one after each."""
    moments = [face_down(game)]
    for action in line:
        moments.append(following(moments[-1].game, action))
    return moments
