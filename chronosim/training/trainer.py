"""Lessons of self-play, a learning curve, and the last match, which decides whether the new network is accepted."""

import math
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np

from chronosim.bots import Model, shipped_model
from chronosim.runs import Workers, progress_bar
from chronosim.stats import Answer, Estimate
from chronosim.studies import Arm, Study
from chronosim.training.course import Course
from chronosim.training.experience import joined, play_to_learn
from chronosim.training.fitting import Fitter, blank_weights, model_of, weights_of
from chronosim.training.matches import Match, play_match
from chronosim.training.notebook import Notebook, State

LESSON = 200  # games played between two fittings
REUSE = 4  # how often a position is fitted to, on average
FEWEST_REMEMBERED, MOST_REMEMBERED = 12, 300  # lessons
WARM_UP = 6  # lessons
RATE_FROM_NOTHING, RATE_ADAPTING = 2e-3, 6e-4
POINTS = 6  # on the learning curve
TURNS_TO_ADAPT = 70_000  # which takes about a minute on two cores


@dataclass(frozen=True)
class Training:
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


def train(
    course: Course, notebook: Notebook, workers: Workers, title: str = "training", curve: bool = True
) -> Training:
    """Go on from the notebook's last lesson."""
    games, start, lessons = course.games, course.start, math.ceil(course.games / LESSON)
    marks = {math.ceil(lessons * point / POINTS) for point in range(1, POINTS + 1) if curve}
    weights = weights_of(start) if start else blank_weights(course.study.seed)
    state = notebook.state() if notebook.has_lessons else State(0, {}, Fitter.of(weights))
    memory = list(map(notebook.lesson, _remembered(state.lessons)))
    model, match = model_of(state.fitter.average, course.about), partial(play_match, workers, course)

    with progress_bar(title, games, min(games, state.lessons * LESSON)) as bar:
        for number in range(state.lessons, lessons):
            numbers, state.lessons = range(games)[number * LESSON :][:LESSON], number + 1
            experience = joined(workers.map(partial(play_to_learn, course, model), numbers, lambda _: bar.update()))
            memory = [*memory, experience][-len(_remembered(state.lessons)) :]
            rate = RATE_ADAPTING * min(1, state.lessons / WARM_UP) if start else RATE_FROM_NOTHING
            rate *= 0.52 + 0.48 * math.cos(math.pi * number / lessons)
            dice = np.random.default_rng([course.study.seed, number])
            state.fitter.fit(memory, REUSE * len(experience.positions.sizes), rate, dice)
            model = model_of(state.fitter.average, course.about)
            if state.lessons in marks:
                state.curve[numbers.stop] = match("curve", model, 1, max(8, min(400, games // 40))).edge()
            notebook.save(state, experience)
            notebook.forget(_remembered(state.lessons).start)

    last = partial(match, "last match", effort=course.effort, games=max(24, min(3000, games // 3)))
    return Training(model, state.curve, last(model), last(start) if start and course.against else None)


def adapt(study: Study, workers: Workers, arm: Arm) -> bytes | None:
    """For `run`: a model that has learned an arm's rules, or None unless it clearly beats the shipped one."""
    alone = replace(study, variants=(replace(arm.variant, rules=arm.rules),), settings=(arm.setting,), metrics=())
    course = Course(alone, shipped_model(), round(TURNS_TO_ADAPT / (arm.rules.rounds * mean(study.players))))
    with TemporaryDirectory() as folder:
        training = train(course, Notebook(Path(folder)), workers, f"learning {arm.label}", curve=False)
    return training.model.content if training.is_accepted else None


def _remembered(lessons: int) -> range:
    """Return the later half of so many lessons, within limits."""
    return range(max(0, lessons - min(MOST_REMEMBERED, max(FEWEST_REMEMBERED, lessons // 2))), lessons)
