"""What a strong player would do, from no more than the deciding seat can see.

Hints and reviews both come from `advice_from`, so a review never finds fault with a hint.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from chronosim.bots import Outlook, outlook
from chronosim.engine import Action, Game, Moment
from chronosim.play.moments import reveals, reveals_in, seen_by
from chronosim.strategies import Strategy, View, decide
from chronosim.studies import registry_for

ADVISER = "master"
QUICK = (f"{ADVISER}:effort=1",)
THOROUGH = (*QUICK, f"{ADVISER}:effort=2")
DRAWS = 200  # samples of the cards that a seat might draw; those with the same hand are searched once
THROWS = 24  # samples of what a house rule might do by chance
ECU = 0.001  # what an écu of lead counts for, beside the chance of winning
_registry = cache(registry_for)


class Prospects(Outlook):
    """How each seat stands as a turn ends, by the adviser's network."""

    def lead(self, seat: int) -> float:
        return self.ecus[seat] - max(ecus for other, ecus in enumerate(self.ecus) if other != seat)

    def score(self, seat: int) -> float:
        return self.chances[seat] + ECU * self.lead(seat)


class Advice(NamedTuple):
    prospects: Prospects
    actions: list[Action]


def hint(moments: list[Moment]) -> list[Action]:
    """What to do after the last moment. A person who has followed the advice so far gets the rest of it."""
    game = moments[-1].game
    if game.actor != game.seat:
        return [decide(_registry().factory(ADVISER)(), View(game, game.actor, 0))]
    start, advice = advice_from(moments, max(reveals_in(moments), default=0))
    played = [moment.action for moment in moments[start + 1 :]]
    rest = advice.actions[len(played) :]
    if advice.actions[: len(played)] == played and rest and rest[0] in game.legal_actions():
        return rest
    return advice_from(moments, len(moments) - 1)[1].actions


def advice_from(moments: list[Moment], start: int) -> tuple[int, Advice]:
    """The advice at a moment, with the moment that it starts from.

    That is a later one if the seat followed the advice until a rival settled a tie in an unexpected way.
    """
    advice = best_until_chance(*as_known(moments[start]))
    for index, (advised, moment) in enumerate(zip(advice.actions, moments[start + 1 :], strict=False), start):
        if advised != moment.action:
            game = moments[index].game
            return (start, advice) if game.actor == game.seat else advice_from(moments, index + 1)
    return start, advice


def as_known(moment: Moment) -> tuple[Game, Sequence[str]]:
    """The game as the seat on turn sees it, and the advisers to ask. Cards that nobody noted are left out."""
    seat = moment.game.seat
    game, hand = seen_by(moment.game, seat), moment.hands[seat]
    if "?" not in hand:
        return game, THOROUGH
    game.hold(seat, hand.replace("?", ""))
    return game, [f"{spec},without=exchange" for spec in THOROUGH]


def best_until_chance(game: Game, advisers: Sequence[str]) -> Advice:
    """The best actions as far as the next draw or throw, which is judged by all that it might bring."""
    found = []
    for actions in dict.fromkeys(_played_by(spec, game, reveals) for spec in advisers):
        found.append(Advice(worth(_after(game, actions[:-1]), actions[-1], advisers), list(actions)))
    return max(found, key=lambda advice: advice.prospects.score(game.seat))


def best_until_end(game: Game, advisers: Sequence[str]) -> Advice:
    """The best rest of the turn after a draw or a throw. Any further one falls as it does in this sample."""
    found = []
    for spec in advisers:
        actions = _played_by(spec, game, lambda before, action, after: action.verb == "end")
        found.append(Advice(prospects_after(_after(game, actions[:-1]), actions[-1]), list(actions)))
    return max(found, key=lambda advice: advice.prospects.score(game.seat))


def worth(game: Game, action: Action, advisers: Sequence[str]) -> Prospects:
    """The prospects after an action that ends the turn, or after one that draws or throws and the best rest of it."""
    if action.verb == "end":
        return prospects_after(game, action)
    return mean_over(outcomes(game, action), lambda each: best_until_end(each, advisers))


def prospects_after(game: Game, end: Action) -> Prospects:
    """The network is asked before the turn ends, since afterwards it would suppose that the next seat does nothing."""
    after = _after(game, [end])
    return Prospects(*outlook(after if after.over else game, end.cards))


def outcomes(game: Game, action: Action) -> Iterator[Game]:
    """The game after an action, with each of many samples of what it might draw or throw."""
    samples = DRAWS if action.verb == "exchange" else THROWS
    return (_after(seen_by(game, game.seat, sample), [action]) for sample in range(samples))


def tally(games: Iterable[Game]) -> list[tuple[Game, int]]:
    """One of each kind of game that the seat on turn can tell apart, with its count, the commonest first."""
    kinds = [((game.hands[game.seat], *game.effects()), game) for game in games]
    first = dict(reversed(kinds))
    return [(first[kind], count) for kind, count in Counter(kind for kind, _ in kinds).most_common()]


def mean_over(games: Iterable[Game], advise: Callable[[Game], Advice]) -> Prospects:
    kinds, counts = zip(*tally(games), strict=True)
    return Prospects(*np.average([advise(game).prospects for game in kinds], axis=0, weights=counts).tolist())


def _played_by(spec: str, game: Game, stops: Callable[[Game, Action, Game], bool]) -> tuple[Action, ...]:
    """The actions of one adviser, up to the one that `stops`. Rivals settle ties as the same adviser would."""
    trial, actions = game.copy(), list[Action]()
    seats: dict[int, tuple[Strategy, View]] = {}
    while True:
        if trial.actor not in seats:
            seats[trial.actor] = _registry().factory(spec)(), View(trial, trial.actor, 0)
        before = trial.copy()
        actions.append(decide(*seats[trial.actor]))
        trial.apply(actions[-1])
        if stops(before, actions[-1], trial):
            return tuple(actions)


def _after(game: Game, actions: Iterable[Action]) -> Game:
    game = game.copy()
    for action in actions:
        game.apply(action)
    return game
