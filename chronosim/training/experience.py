"""Games played to learn from, and the arrays that they leave."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chronosim.bots import LIMITS, Model, Pupil, observer_of
from chronosim.engine import Game, parse_cards
from chronosim.runs import Referee
from chronosim.strategies import View, decide
from chronosim.training.course import Course
from chronosim.training.variety import any_bar

Bytes = NDArray[np.uint8]
Floats = NDArray[Any]  # of 32 bits

SEATS = 5
MOVE_INPUTS = len(LIMITS["sketch"]) + 2 * len(LIMITS["contact"])
TRACE = 0.5  # TD's λ over one round: how much a position learns from later ones rather than from the next
PRIZE = 30  # écus that a win counts for, where a house rule gives it to another seat than the richest
CURIOUS_TURNS = 0.04
EARLY_ENDS = 0.06  # of the actions, where cards can be kept; it would never learn what they are worth otherwise
TURNS_FOR_THE_FILTER = 0.025


class Positions(NamedTuple):
    """Positions at the end of a turn. Each has one row, except in `summaries` and `roles`, where it has `sizes`."""

    setting: Bytes
    seats: Bytes
    purses: Bytes
    ecus: Floats  # by seat, so far
    gains: Floats  # by seat, the écus to come that it should learn
    wins: Floats
    sizes: NDArray[np.int32]
    summaries: Bytes
    roles: Bytes  # a bit for each owner, and a bit for each challenger


class Choices(NamedTuple):
    """Groups of moves that compete for a shortlist, all played out. Each has `sizes` rows of the other arrays."""

    sizes: NDArray[np.int32]
    inputs: Bytes
    sure: Floats  # the écus that the engine knows of, which the filter need not guess
    gains: Floats

    @classmethod
    def of(cls, moves: Sequence[tuple[int, bytes, int, float]]) -> Choices:
        groups, inputs, sure, gains = zip(*sorted(moves), strict=True) if moves else ((), (), (), ())
        sizes = np.unique(groups, return_counts=True)[1].astype(np.int32)
        rows = np.frombuffer(b"".join(inputs), np.uint8).reshape(-1, MOVE_INPUTS)
        return cls(sizes, rows, np.array(sure, np.float32), np.array(gains, np.float32))


class Experience(NamedTuple):
    positions: Positions
    choices: Choices


def joined(parts: Sequence[Any]) -> Any:
    """Several Positions, Choices or Experiences as one."""
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    return parts[0]._make(map(joined, zip(*parts, strict=True)))


def drawn(items: Any, count: int, dice: np.random.Generator) -> Any:
    """So many of some Positions or Choices, at random."""
    chosen, sizes_at = dice.integers(len(items.sizes), size=count), items._fields.index("sizes")
    sizes = items.sizes[chosen]
    rows = np.arange(sizes.sum()) + np.repeat(np.cumsum(items.sizes)[chosen] - np.cumsum(sizes), sizes)
    return items._make(array[chosen if place <= sizes_at else rows] for place, array in enumerate(items))


class Seen(NamedTuple):
    """One position. The first five are the bytes of the network's inputs."""

    setting: bytes
    seats: bytes
    purses: bytes
    summaries: bytes
    roles: bytes
    ecus: list[int]
    finals: list[float]  # by seat, the écus that the network expects at the end
    strayed: bool  # the turn was played out of curiosity, and not as well as it could be


def play_to_learn(course: Course, model: Model, number: int, referee: Referee) -> Experience:
    rules, players, seed = course.deal("lesson", number)
    referee.begin(seed)
    dice, game, observer = Random(seed), Game(rules, players, seed), observer_of(model)
    learner, barred = dice.randrange(players), any_bar(dice) if course.any_rules else ""
    pupils = [Pupil(model, without=barred if seat == learner else "") for seat in range(players)]
    against = course.against and referee.registry.factory(course.against)
    seated = [against() if against and seat != learner else pupils[seat] for seat in range(players)]
    views = [View(game, seat, seed) for seat in range(players)]
    positions, choices = [], [Choices.of([])]
    while not game.over:
        action = decide(seated[game.actor], views[game.actor])
        learns = seated[game.actor] is pupils[game.actor]
        early = rules.readings.keep_cards and learns and not game.tie and dice.random() < EARLY_ENDS
        if early:
            action = dice.choice([each for each in game.legal_actions() if each.verb == "end"])
        if action.verb == "end":
            seat = learner if against else game.seat
            observer.look(View(game, game.seat, seed), parse_cards(action.cards), seat, pupils[seat].without)
            strayed = early or (learns and pupils[seat].curiosity > 0)
            positions.append(Seen._make([*observer.inputs(), observer.finals(), strayed]))
            pupils[seat].curiosity = dice.randrange(64, 320) if dice.random() < CURIOUS_TURNS else 0
        game.apply(action)
        if action.verb == "end" and not game.over and dice.random() < TURNS_FOR_THE_FILTER:
            observer.look(View(game, game.seat, seed), 0, game.seat, frozenset())
            choices.append(Choices.of(observer.moves()))
    referee.rest()
    return Experience(with_targets(game, positions), joined(choices))


def with_targets(game: Game, positions: Sequence[Seen]) -> Positions:
    """A turn that strayed says nothing of how good the position before it was, so that one keeps its own estimate."""
    wins = np.isin(range(game.players), game.winners) / len(game.winners)
    richest = np.equal(game.ecus, max(game.ecus))
    setting, seats, purses, summaries, roles, ecus, estimates, strayed = zip(*positions, strict=True)
    trace, finals = TRACE ** (1 / game.players), np.array(estimates)
    targets = np.empty_like(finals)
    targets[-1] = game.ecus + PRIZE * (wins - richest / richest.sum())
    for turn in range(len(positions) - 2, -1, -1):
        later = finals[turn + 1] + trace * (targets[turn + 1] - finals[turn + 1])
        targets[turn] = finals[turn] if strayed[turn + 1] else later

    def inputs(contents: Sequence[bytes], kind: str, *shape: int) -> Bytes:
        return np.frombuffer(b"".join(contents), np.uint8).reshape(-1, *shape, len(LIMITS[kind]))

    def by_seat(values: NDArray[Any]) -> NDArray[Any]:
        padded = np.zeros((len(values), SEATS, *values.shape[2:]), values.dtype)
        padded[:, : game.players] = values
        return padded

    so_far, gains, won = map(by_seat, np.array([ecus, targets - ecus, [wins] * len(positions)], np.float32))
    return Positions(
        inputs(setting, "setting"),
        by_seat(inputs(seats, "seat", game.players)),
        by_seat(inputs(purses, "purse", game.players)),
        so_far,
        gains,
        won,
        np.array([len(each) // 2 for each in roles], np.int32),
        inputs(summaries, "summary"),
        np.frombuffer(b"".join(roles), np.uint8).reshape(-1, 2),
    )
