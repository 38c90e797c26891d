"""A training's folder: what was asked for, and all that is needed to carry on after the last lesson."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from chronosim.bots import FORMAT_1_LIMITS, FORMAT_1_TABLES, LIMITS, TABLES, read_model, shipped_model, widened
from chronosim.inputs import InputError, located
from chronosim.outputs import write_file, write_files
from chronosim.stats import Array, Estimate
from chronosim.studies import Study
from chronosim.training.course import Course
from chronosim.training.experience import Choices, Experience, Positions
from chronosim.training.fitting import PACES, Fitter, weights_of

FORMAT = 2
COURSE, START, STATE = "training.json", "start.model", "state.npz"
OPTIONS = ("games", "against", "any_rules", "effort")


@dataclass
class State:
    lessons: int
    curve: dict[int, Estimate]  # by the games learned from, the share of the wins above the fair one
    fitter: Fitter


class Notebook:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @property
    def has_lessons(self) -> bool:
        return (self.folder / STATE).is_file()

    def begin(self, course: Course) -> None:
        start = {self.folder / START: course.start.content} if course.start else {}
        options = {name: getattr(course, name) for name in OPTIONS}
        data = {"format": FORMAT, "study": course.study.to_data(), "options": options, "has_start": bool(start)}
        write_files({**start, self.folder / COURSE: json.dumps(data, indent=1)})

    def course(self) -> Course:
        with self._reading(COURSE) as file:
            data = json.load(file)
            if data["format"] > FORMAT:
                raise InputError(f"has format {data['format']}, and this chronosim reads up to {FORMAT}; upgrade it")
            course = Course(Study.from_data(data["study"]), None, **data["options"])
            if not data["has_start"]:
                return course
        with self._reading(START) as file:
            return replace(course, start=read_model(file.read()))

    def lesson(self, number: int) -> Experience:
        with self._reading(_lesson(number)) as file:
            arrays = list(np.load(file).values())
            if len(arrays) == len(Positions._fields):
                return Experience(_positions_of_format_1(Positions(*arrays)), Choices.of([]))
            return Experience(Positions(*arrays[:-4]), Choices(*arrays[-4:]))

    def save(self, state: State, experience: Experience) -> None:
        """Write the games of the lesson that has just ended, and the state after it."""
        curve = np.array([[games, *astuple(replace(edge, formula=None))[:6]] for games, edge in state.curve.items()])
        steps, *parts = vars(state.fitter).values()
        tables = [part[name] for part in parts for name in TABLES]
        self._write(_lesson(state.lessons - 1), *experience.positions, *experience.choices)
        self._write(STATE, state.lessons, curve, steps, *tables)

    def state(self) -> State:
        with self._reading(STATE) as file:
            lessons, curve, *arrays = np.load(file).values()
            edges = {int(games): Estimate(*rest[:4], int(rest[4]), rest[5]) for games, *rest in curve.tolist()}  # type: ignore[call-arg]
            is_format_1 = len(arrays) == 1 + 4 * len(FORMAT_1_TABLES)
            return State(int(lessons), edges, _fitter_of_format_1(arrays) if is_format_1 else _fitter(arrays))

    def forget(self, lessons: int) -> None:
        """Remove the games of the first so many lessons."""
        for number in range(lessons):
            (self.folder / _lesson(number)).unlink(missing_ok=True)

    def finish(self) -> None:
        """Only the course stays, beside the report."""
        self.forget(self.state().lessons)
        for name in (STATE, START):
            (self.folder / name).unlink(missing_ok=True)

    def _write(self, name: str, *arrays: Array | int) -> None:
        np.savez(buffer := BytesIO(), *arrays)
        write_file(self.folder / name, buffer.getvalue())

    @contextmanager
    def _reading(self, name: str) -> Iterator[BytesIO]:
        with located(self.folder / name):
            try:
                yield BytesIO((self.folder / name).read_bytes())
            except InputError:
                raise
            except (ValueError, LookupError, TypeError, EOFError, BadZipFile, ZlibError, FileNotFoundError):
                raise InputError("is missing or damaged, so this training can't go on. Give another --out") from None


def _fitter(arrays: Sequence[Array]) -> Fitter:
    starts = range(1, len(arrays), len(TABLES))
    return Fitter(int(arrays[0]), *(dict(zip(TABLES, arrays[at : at + len(TABLES)], strict=True)) for at in starts))


def _fitter_of_format_1(arrays: Sequence[Array]) -> Fitter:
    """Format 1 holds the weights, their average, the steps taken and Adam's moments, with tables in alphabetical order.

    It kept each table divided by its pace. The tables that it lacks come from the shipped network.
    """
    fitter, tables = Fitter.of(weights_of(shipped_model())), iter([*arrays[:16], *arrays[17:]])
    fitter.steps = int(arrays[16])
    for part, power in ((fitter.weights, 1), (fitter.average, 1), (fitter.means, -1), (fitter.squares, -2)):
        for name in sorted(FORMAT_1_TABLES):
            table = np.atleast_2d(next(tables)) * PACES.get(name, 1) ** power
            part[name] = widened(name, table, FORMAT_1_LIMITS, "constant")
    return fitter


def _positions_of_format_1(old: Positions) -> Positions:
    """The inputs that it lacks are 0."""

    def today(inputs: Array, kind: str) -> Array:
        columns = np.zeros((*inputs.shape[:-1], len(LIMITS[kind])), np.uint8)
        columns[..., [name in FORMAT_1_LIMITS[kind] for name in LIMITS[kind]]] = inputs
        return columns

    return old._replace(
        seats=today(old.seats, "seat"), purses=today(old.purses, "purse"), summaries=today(old.summaries, "summary")
    )


def _lesson(number: int) -> str:
    return f"lesson-{number}.npz"
