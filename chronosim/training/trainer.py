"""Lessons of self-play, a learning curve, and the last match, which decides whether the new network is accepted."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from chronosim.bots import Model
from chronosim.runs import Workers
from chronosim.stats import Answer, Estimate
from chronosim.training.course import GAMES_IN_TASK, Course
from chronosim.training.experience import Experience, gather
from chronosim.training.fitting import Fitter, blank_weights, model_of, weights_of
from chronosim.training.matches import Entrant, Match, Pairing, play_match
from chronosim.training.notebook import Notebook, Request, State

LESSON = 200  # games played between two fittings
REUSE = 4  # how often a position is fitted to, on average
FEWEST_REMEMBERED, MOST_REMEMBERED = 12, 300  # lessons
WARM_UP = 6  # lessons
RATE_FROM_NOTHING, RATE_ADAPTING = 2e-3, 6e-4
POINTS = 6  # on the learning curve
YARDSTICK = "planner"  # for a network that has none before it


@dataclass(frozen=True)
class Training:
    request: Request
    model: Model
    curve: dict[int, Estimate]
    match: Match
    before: Match | None  # the starting network's games on the same deals, where the rival is a strategy

    @property
    def gain(self) -> Answer:
        return self.match.gain(self.before)

    @property
    def is_accepted(self) -> bool:
        return self.gain.clear and self.gain.estimate.value > 0


class Trainer:
    def __init__(
        self, request: Request, notebook: Notebook, show: Callable[[int, Estimate], None] | None = None
    ) -> None:
        """`show` is told of each point of the learning curve. Without it, no curve is played."""
        self._request, self._notebook, self._show = request, notebook, show
        self._course = Course.of(request.study, request.options)
        self._games = request.options.games
        self._lessons = math.ceil(self._games / LESSON)
        self._marks = {math.ceil(self._lessons * point / POINTS) for point in range(1, POINTS + 1) if show}
        self._rival: Entrant = request.options.against or request.start or YARDSTICK
        weights = weights_of(request.start) if request.start else blank_weights(request.study.seed)
        self._state = notebook.state() if notebook.has_lessons else State(0, {}, Fitter.of(weights))
        self._memory = {number: notebook.lesson(number) for number in _remembered(self._state.lessons)}

    @property
    def planned_games(self) -> int:
        """The count is approximate, since matches play whole deals."""
        matches = 2 if self._is_paired else 1
        return self._games + len(self._marks) * self._curve_games + matches * self._match_games

    @property
    def games_played(self) -> int:
        return min(self._games, self._state.lessons * LESSON) + len(self._state.curve) * self._curve_games

    @property
    def _curve_games(self) -> int:
        return max(8, min(400, self._games // 40))

    @property
    def _match_games(self) -> int:
        return max(24, min(3000, self._games // 3))

    @property
    def _is_paired(self) -> bool:
        return bool(self._request.options.against and self._request.start)

    def train(self, workers: Workers, count: Callable[[int], object]) -> Training:
        """`count` is told of each few games."""
        state, start, effort = self._state, self._request.start, self._request.options.effort
        while state.lessons < self._lessons:
            self._learn(self._play_lesson(workers, count))
            if self._show and state.lessons in self._marks:
                pairing = Pairing("curve", self.model(), self._rival, 1)
                games = min(self._games, state.lessons * LESSON)
                state.curve[games] = play_match(workers, self._course, pairing, self._curve_games, count).edge()
                self._show(games, state.curve[games])
            self._notebook.save(state)
            self._notebook.forget(range(_remembered(state.lessons - 1).start, _remembered(state.lessons).start))

        def last_match(model: Model) -> Match:
            pairing = Pairing("last match", model, self._rival, effort)
            return play_match(workers, self._course, pairing, self._match_games, count)

        match = last_match(self.model())
        before = last_match(start) if start and self._is_paired else None
        return Training(self._request, self.model(), state.curve, match, before)

    def put_away(self) -> None:
        self._notebook.finish(self._lessons)

    def model(self) -> Model:
        study, options, start = self._request
        about = {"games": options.games, "seed": study.seed, "against": options.against, "any_rules": options.any_rules}
        return model_of(self._state.fitter.average, about | {"start": start and sha256(start.content).hexdigest()})

    def _play_lesson(self, workers: Workers, count: Callable[[int], object]) -> Experience:
        model, numbers = self.model(), range(self._games)[self._state.lessons * LESSON :][:LESSON]
        shares = [numbers[first : first + GAMES_IN_TASK] for first in range(0, len(numbers), GAMES_IN_TASK)]
        parts = {}
        for index, parts[index] in workers.map(gather, [(self._course, model, share) for share in shares]):
            count(len(shares[index]))
        return Experience.joined([parts[index] for index in range(len(shares))])

    def _learn(self, experience: Experience) -> None:
        number = self._state.lessons
        self._notebook.save_lesson(number, experience)
        self._memory = {old: self._memory.get(old, experience) for old in _remembered(number + 1)}
        rate = RATE_ADAPTING * min(1, (number + 1) / WARM_UP) if self._request.start else RATE_FROM_NOTHING
        rate *= 0.52 + 0.48 * math.cos(math.pi * number / self._lessons)
        dice = np.random.default_rng([self._course.seed % 2**63, number])
        self._state.fitter.fit(list(self._memory.values()), REUSE * len(experience.positions.sizes), rate, dice)
        self._state.lessons += 1


def _remembered(lessons: int) -> range:
    """Return the later half of so many lessons, within limits."""
    return range(max(0, lessons - min(MOST_REMEMBERED, max(FEWEST_REMEMBERED, lessons // 2))), lessons)
