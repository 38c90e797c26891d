"""What a strong player would do, from no more than the deciding seat can see.

Hints and reviews both come from `advice_from`, so a review never finds fault with a hint.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from chronosim.bots import Outlook, outlook
from chronosim.engine import Action, Game, Moment
from chronosim.play.moments import after, chance_so_far, reveals_in, seen_by
from chronosim.strategies import View, decide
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
        return [next(_played_by(ADVISER, game))]
    start, advice = advice_from(moments, max(reveals_in(moments), default=0))
    played = [moment.action for moment in moments[start + 1 :]]
    rest = advice.actions[len(played) :]
    if advice.actions[: len(played)] == played and rest and rest[0] in game.legal_actions():
        return rest
    return best(*as_known(moments[-1])).actions


def advice_from(moments: list[Moment], start: int) -> tuple[int, Advice]:
    """The advice at a moment, with the moment that it starts from.

    That is a later one if the seat followed the advice until a rival settled a tie in an unexpected way.
    """
    advice = best(*as_known(moments[start]))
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


def best(game: Game, advisers: Sequence[str], to_end: bool = False) -> Advice:
    """The best actions as far as the next draw or throw. With `to_end`, those fall as they do in this sample."""
    plans = dict.fromkeys(tuple(_played_by(spec, game, to_end)) for spec in advisers)
    found = [Advice(worth(after(game, *plan[:-1]), plan[-1], advisers), list(plan)) for plan in plans]
    return max(found, key=lambda advice: advice.prospects.score(game.seat))


def worth(game: Game, action: Action, advisers: Sequence[str] = ()) -> Prospects:
    """The prospects after an action that ends the turn, or the mean over all that a draw or a throw might bring."""
    if action.verb != "end":
        return mean_over(outcomes(game, action), advisers, to_end=True)
    # The network is asked before the turn ends, since afterwards it would suppose that the next seat does nothing.
    ended = after(game, action)
    return Prospects(*outlook(ended if ended.over else game, action.cards))


def outcomes(game: Game, action: Action) -> Iterator[Game]:
    """The game after an action, with each of many samples of what it might draw or throw."""
    samples = DRAWS if action.verb == "exchange" else THROWS
    return (after(seen_by(game, game.seat, sample), action) for sample in range(samples))


def tally(games: Iterable[Game]) -> list[list[Game]]:
    """The games in groups that the seat on turn can't tell apart, the largest first."""
    groups = defaultdict(list)
    for game in games:
        groups[game.hands[game.seat], *game.effects()].append(game)
    return sorted(groups.values(), key=len, reverse=True)


def mean_over(games: Iterable[Game], advisers: Sequence[str] = QUICK, to_end: bool = False) -> Prospects:
    groups = tally(games)
    found = [best(group[0], advisers, to_end).prospects for group in groups]
    return Prospects(*np.average(found, axis=0, weights=list(map(len, groups))).tolist())


def _played_by(spec: str, game: Game, to_end: bool = False) -> Iterator[Action]:
    """One adviser's actions. Rivals settle ties as the same adviser would."""
    game, chance = game.copy(), chance_so_far(game)
    seated = cache(lambda seat: (_registry().factory(spec)(), View(game, seat, 0)))
    while True:
        yield (action := decide(*seated(game.actor)))
        game.apply(action)
        if action.verb == "end" or (not to_end and (action.verb == "exchange" or chance_so_far(game) != chance)):
            return
