"""Games played to learn from, as positions with the écus that each seat went on to gain."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chronosim.bots import LIMITS, Model, Pupil, Seen
from chronosim.engine import Game
from chronosim.runs import Referee
from chronosim.strategies import View, decide
from chronosim.training.course import Course
from chronosim.training.variety import any_bar

SEATS = 5
TRACE = 0.5  # TD's λ over one round: how much a position learns from later ones rather than from the next
CURIOUS_TURNS = 0.04
EARLY_ENDS = 0.06  # of the actions, where cards can be kept; it would never learn what they are worth otherwise


class Experience(NamedTuple):
    """A row for each position, except in `summaries` and `roles`, where each has `sizes` rows."""

    setting: NDArray[np.uint8]
    seats: NDArray[np.uint8]
    purses: NDArray[np.uint8]
    ecus: NDArray[np.float32]
    gains: NDArray[np.float32]
    wins: NDArray[np.float32]
    sizes: NDArray[np.int32]
    summaries: NDArray[np.uint8]
    roles: NDArray[np.uint8]

    @classmethod
    def joined(cls, parts: Sequence[Experience]) -> Experience:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def gather(task: tuple[Course, Model, range], referee: Referee) -> Experience:
    course, model, numbers = task
    return Experience.joined([_game(course, model, number, referee) for number in numbers])


def _game(course: Course, model: Model, number: int, referee: Referee) -> Experience:
    rules, players, seed = course.deal("lesson", number)
    referee.begin(seed)
    dice, game = Random(seed), Game(rules, players, seed)
    learner, bar = dice.randrange(players), "" if course.tables else any_bar(dice)
    pupils = [Pupil(model, without=bar * (seat == learner)) for seat in range(players)]
    against = course.options.against
    seated = [referee.strategy(against) if against and seat != learner else pupils[seat] for seat in range(players)]
    views = [View(game, seat, seed) for seat in range(players)]
    positions, strayed = [], []
    while not game.over:
        action = decide(seated[game.actor], views[game.actor])
        learns = seated[game.actor] is pupils[game.actor]
        early = rules.readings.keep_cards and learns and not game.tie and dice.random() < EARLY_ENDS
        if early:
            action = dice.choice([each for each in game.legal_actions() if each.verb == "end"])
        if action.verb == "end":
            seat = learner if against else game.seat
            positions.append(pupils[seat].seen(game, action, seat))
            strayed.append(early or (pupils[seat].curiosity > 0 and seat == game.seat))
            pupils[seat].curiosity = dice.randrange(64, 320) if dice.random() < CURIOUS_TURNS else 0
        game.apply(action)
    referee.rest()
    return _learned(game, positions, strayed)


def _learned(game: Game, positions: Sequence[Seen], strayed: Sequence[bool]) -> Experience:
    """A turn that strayed says nothing of how good the position before it was, so that one keeps its own estimate."""
    trace, finals = TRACE ** (1 / game.players), np.array([seen.finals for seen in positions])
    targets = np.empty_like(finals)
    targets[-1] = game.ecus
    for turn in range(len(positions) - 2, -1, -1):
        later = (1 - trace) * finals[turn + 1] + trace * targets[turn + 1]
        targets[turn] = finals[turn] if strayed[turn + 1] else later
    ecus = np.array([seen.ecus for seen in positions])
    wins = [[(seat in game.winners) / len(game.winners) for seat in range(game.players)]] * len(positions)

    def inputs(contents: list[bytes], name: str, *shape: int) -> NDArray[np.uint8]:
        return np.frombuffer(b"".join(contents), np.uint8).reshape(-1, *shape, len(LIMITS[name]))

    def by_seat(values: NDArray[np.generic]) -> NDArray[np.generic]:
        return np.pad(values, [(0, 0), (0, SEATS - game.players), *[(0, 0)] * (values.ndim - 2)])

    return Experience._make(
        [
            inputs([seen.setting for seen in positions], "setting"),
            by_seat(inputs([seen.seats for seen in positions], "seat", game.players)),
            by_seat(inputs([seen.purses for seen in positions], "purse", game.players)),
            *(by_seat(np.array(values, np.float32)) for values in (ecus, targets - ecus, wins)),
            np.array([len(seen.roles) // 2 for seen in positions], np.int32),
            inputs([seen.summaries for seen in positions], "summary"),
            np.frombuffer(b"".join(seen.roles for seen in positions), np.uint8).reshape(-1, 2),
        ]
    )
