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

SEATS = 5
MOVE_INPUTS = len(LIMITS["sketch"]) + 2 * len(LIMITS["contact"])
TRACE = 0.5  # TD's λ over one round: how much a position learns from later ones rather than from the next
PRIZE = 30  # écus that a win counts for, where a house rule gives it to another seat than the richest
CURIOUS_TURNS = 0.04
EARLY_ENDS = 0.06  # of the actions, where cards can be kept; it would never learn what they are worth otherwise
TURNS_FOR_THE_FILTER = 0.025


class Positions(NamedTuple):
    """Positions at the end of a turn. Each has one row, except in `summaries` and `roles`, where it has `sizes`."""

    setting: NDArray[np.uint8]
    seats: NDArray[np.uint8]
    purses: NDArray[np.uint8]
    ecus: NDArray[np.float32]  # by seat, so far
    gains: NDArray[np.float32]  # by seat, the écus to come that it should learn
    wins: NDArray[np.float32]
    sizes: NDArray[np.int32]
    summaries: NDArray[np.uint8]
    roles: NDArray[np.uint8]  # a bit for each owner, and a bit for each challenger

    def take(self, chosen: NDArray[Any]) -> Positions:
        rows = _rows_of(self.sizes, chosen)
        return Positions._make([*(each[chosen] for each in self[:-2]), self.summaries[rows], self.roles[rows]])


class Choices(NamedTuple):
    """Groups of moves that compete for a shortlist, all played out. Each has `sizes` rows of the other arrays."""

    sizes: NDArray[np.int32]
    inputs: NDArray[np.uint8]
    sure: NDArray[np.float32]  # the écus that the engine knows of, which the filter need not guess
    gains: NDArray[np.float32]

    @classmethod
    def of(cls, moves: Sequence[tuple[int, bytes, int, float]]) -> Choices:
        groups, inputs, sure, gains = zip(*sorted(moves), strict=True) if moves else ((), (), (), ())
        sizes = np.unique(groups, return_counts=True)[1].astype(np.int32)
        rows = np.frombuffer(b"".join(inputs), np.uint8).reshape(-1, MOVE_INPUTS)
        return cls(sizes, rows, np.array(sure, np.float32), np.array(gains, np.float32))

    def take(self, chosen: NDArray[Any]) -> Choices:
        rows = _rows_of(self.sizes, chosen)
        return Choices(self.sizes[chosen], self.inputs[rows], self.sure[rows], self.gains[rows])


class Experience(NamedTuple):
    positions: Positions
    choices: Choices

    @classmethod
    def joined(cls, parts: Sequence[Experience]) -> Experience:
        return cls(_joined([part.positions for part in parts]), _joined([part.choices for part in parts]))


def _joined(parts: Sequence[Any]) -> Any:
    return parts[0]._make(map(np.concatenate, zip(*parts, strict=True)))


def _rows_of(sizes: NDArray[np.int32], chosen: NDArray[Any]) -> NDArray[Any]:
    """List the rows of the chosen items, where each item has so many rows, one item after the other."""
    ends, new_ends = np.cumsum(sizes)[chosen], np.cumsum(sizes[chosen])
    rows: NDArray[Any] = np.arange(sizes[chosen].sum()) + np.repeat(ends - new_ends, sizes[chosen])
    return rows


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


def gather(task: tuple[Course, Model, range], referee: Referee) -> Experience:
    course, model, numbers = task
    return Experience.joined([_game(course, model, number, referee) for number in numbers])


def _game(course: Course, model: Model, number: int, referee: Referee) -> Experience:
    rules, players, seed = course.deal("lesson", number)
    referee.begin(seed)
    dice, game, observer = Random(seed), Game(rules, players, seed), observer_of(model)
    learner, barred = dice.randrange(players), "" if course.tables else any_bar(dice)
    pupils = [Pupil(model, without=barred if seat == learner else "") for seat in range(players)]
    against = course.options.against
    seated = [referee.strategy(against) if against and seat != learner else pupils[seat] for seat in range(players)]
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
    return Experience(with_targets(game, positions), _joined(choices))


def with_targets(game: Game, positions: Sequence[Seen]) -> Positions:
    """A turn that strayed says nothing of how good the position before it was, so that one keeps its own estimate."""
    wins = np.isin(range(game.players), game.winners) / len(game.winners)
    richest = np.equal(game.ecus, max(game.ecus))
    trace, finals = TRACE ** (1 / game.players), np.array([seen.finals for seen in positions])
    targets = np.empty_like(finals)
    targets[-1] = game.ecus + PRIZE * (wins - richest / richest.sum())
    for turn in range(len(positions) - 2, -1, -1):
        later = finals[turn + 1] + trace * (targets[turn + 1] - finals[turn + 1])
        targets[turn] = finals[turn] if positions[turn + 1].strayed else later
    ecus = np.array([seen.ecus for seen in positions])

    def inputs(contents: list[bytes], kind: str, *shape: int) -> NDArray[np.uint8]:
        return np.frombuffer(b"".join(contents), np.uint8).reshape(-1, *shape, len(LIMITS[kind]))

    def by_seat(values: NDArray[Any]) -> NDArray[Any]:
        padded = np.zeros((len(values), SEATS, *values.shape[2:]), values.dtype)
        padded[:, : game.players] = values
        return padded

    return Positions(
        setting=inputs([seen.setting for seen in positions], "setting"),
        seats=by_seat(inputs([seen.seats for seen in positions], "seat", game.players)),
        purses=by_seat(inputs([seen.purses for seen in positions], "purse", game.players)),
        ecus=by_seat(ecus.astype(np.float32)),
        gains=by_seat((targets - ecus).astype(np.float32)),
        wins=by_seat(np.tile(wins.astype(np.float32), (len(positions), 1))),
        sizes=np.array([len(seen.roles) // 2 for seen in positions], np.int32),
        summaries=inputs([seen.summaries for seen in positions], "summary"),
        roles=np.frombuffer(b"".join(seen.roles for seen in positions), np.uint8).reshape(-1, 2),
    )
