"""A training's folder: what was asked for, and all that is needed to carry on after the last lesson."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from chronosim.bots import FORMAT_1_LIMITS, FORMAT_1_TABLES, LIMITS, TABLES, Model, read_model, shipped_model, widened
from chronosim.inputs import InputError, located
from chronosim.outputs import write_file, write_files
from chronosim.stats import Array, Estimate
from chronosim.studies import Study
from chronosim.training.course import Options
from chronosim.training.experience import Choices, Experience, Positions
from chronosim.training.fitting import PACES, Fitter, weights_of

FORMAT = 2
REQUEST, START, STATE = "training.json", "start.model", "state.npz"


class Request(NamedTuple):
    study: Study
    options: Options
    start: Model | None  # none to learn from nothing


@dataclass
class State:
    lessons: int
    curve: dict[int, Estimate]  # by the games learned from, the share of the wins above the fair one
    fitter: Fitter


class Notebook:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @property
    def is_begun(self) -> bool:
        return (self.folder / REQUEST).is_file()

    @property
    def has_lessons(self) -> bool:
        return (self.folder / STATE).is_file()

    def begin(self, request: Request) -> None:
        data = {"format": FORMAT, "study": request.study.to_data(), "options": asdict(request.options)}
        start = {self.folder / START: request.start.content} if request.start else {}
        write_files({**start, self.folder / REQUEST: json.dumps(data | {"has_start": bool(start)}, indent=1)})

    def request(self) -> Request:
        with self._reading(REQUEST) as path:
            data = json.loads(path.read_bytes())
            if data["format"] > FORMAT:
                raise InputError(f"has format {data['format']}, and this chronosim reads up to {FORMAT}; upgrade it")
            study, options, has_start = Study.from_data(data["study"]), Options(**data["options"]), data["has_start"]
        with self._reading(START) as path:
            return Request(study, options, read_model(path.read_bytes()) if has_start else None)

    def save_lesson(self, number: int, experience: Experience) -> None:
        write_file(self.folder / _lesson(number), _packed([*experience.positions, *experience.choices]))

    def lesson(self, number: int) -> Experience:
        with self._reading(_lesson(number)) as path:
            arrays = _unpacked(path)
            if len(arrays) == len(Positions._fields):
                return Experience(_positions_of_format_1(Positions(*arrays)), Choices.of([]))
            return Experience(Positions(*arrays[:-4]), Choices(*arrays[-4:]))

    def forget(self, numbers: range) -> None:
        for number in numbers:
            (self.folder / _lesson(number)).unlink(missing_ok=True)

    def save(self, state: State) -> None:
        curve = np.array([[games, *astuple(replace(edge, formula=None))[:6]] for games, edge in state.curve.items()])
        steps, *parts = vars(state.fitter).values()
        tables = [part[name] for part in parts for name in TABLES]
        write_file(self.folder / STATE, _packed([np.array(state.lessons), curve, np.array(steps), *tables]))

    def state(self) -> State:
        with self._reading(STATE) as path:
            lessons, curve, *arrays = _unpacked(path)
            edges = {int(games): Estimate(*rest[:4], int(rest[4]), rest[5]) for games, *rest in curve.tolist()}  # type: ignore[call-arg]
            is_format_1 = len(arrays) == 1 + 4 * len(FORMAT_1_TABLES)
            return State(int(lessons), edges, _fitter_of_format_1(arrays) if is_format_1 else _fitter(arrays))

    def finish(self, lessons: int) -> None:
        """Only the request stays, beside the report."""
        for name in (STATE, START):
            (self.folder / name).unlink(missing_ok=True)
        self.forget(range(lessons))

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        with located(str(self.folder / name)):
            try:
                yield self.folder / name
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


def _packed(arrays: Sequence[Array]) -> bytes:
    buffer = BytesIO()
    np.savez(buffer, *arrays)
    return buffer.getvalue()


def _unpacked(path: Path) -> list[Array]:
    with np.load(path, allow_pickle=False) as arrays:
        return list(arrays.values())
