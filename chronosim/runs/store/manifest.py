"""What a run's folder says of itself: run.json, and the journal of the parts saved since it was written."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from enum import StrEnum
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from chronosim.inputs import InputError, Plugin, attach
from chronosim.runs.errors import RunError
from chronosim.runs.store.imported import TableGame
from chronosim.runs.store.kept import METRICS, QUERY
from chronosim.runs.store.schedule import Schedule, Step
from chronosim.runs.store.tables import TABLES
from chronosim.studies import Study

FORMAT = 3  # format 1 had no `steps`, and formats 1 and 2 held a plugin's metric as code
MANIFEST = "run.json"
MODELS = "models"  # the folder of those that players have learned
JOURNAL = "journal.jsonl"
PART_NAME = re.compile(r"(\d{9,})-(\d{9,})\.parquet")


Digest = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Table = Annotated[str, Field(pattern="^[a-z]+$")]  # the name of a folder, which leads nowhere else


@dataclass(frozen=True)
class Part:
    """A range of games, saved as one file in each table's folder."""

    first: int
    last: int
    sha256: Mapping[Table, Digest]

    @property
    def games(self) -> range:
        return range(self.first, self.last + 1)

    def file(self, table: str) -> str:
        return f"{table}/{self.first:09}-{self.last:09}.parquet"

    def faults(self, folder: Path) -> list[str]:
        """What is wrong with this part's files. Parquet itself would read a flipped bit as good data."""
        faults = []
        for table in dict.fromkeys([*TABLES, *self.sha256]):
            try:
                if sha256((folder / self.file(table)).read_bytes()).hexdigest() != self.sha256.get(table):
                    faults.append(f"{self.file(table)} is damaged (its checksum is wrong)")
            except OSError as error:
                faults.append(f"{self.file(table)} is missing or can't be read ({error.strerror})")
        return faults


class Response(StrEnum):
    """How far the players of a variant could respond to its house rules and rewards."""

    WEIGHED = "weighed"  # their search counted what the rule does within a turn
    LEARNED = "learned"  # they first learned the rule, and clearly gained by that
    LEARNED_NOTHING = "learned nothing"  # they tried to, and then played as they were
    BLIND = "blind"  # they have no way to see what the rule pays, or whom it lets win

    @property
    def responds(self) -> bool:
        return self in (Response.WEIGHED, Response.LEARNED)


@dataclass(frozen=True)
class Manifest:
    version: str
    study: Study
    fingerprint: Mapping[str, list[str]]
    parts: tuple[Part, ...] = ()  # in the order of their games
    looks: tuple[int, ...] = ()  # the numbers of games at which the run stood finished before it went on
    budget: int | None = None  # with --until-clear, the most games for a variant and player count
    steps: tuple[Step, ...] = ()
    first: Step | None = None  # what the run began with, if it has gained variants or player counts since
    responses: Mapping[str, Response] = field(default_factory=dict)  # by label, where a house rule or a reward is on
    models: Mapping[str, Digest] = field(default_factory=dict)  # by label, the SHA-256 of a model that was learned
    seconds_per_game: float | None = None  # of one worker, for each game that is logged
    records: tuple[TableGame, ...] = ()  # the games, if people played them and `import` wrote the folder

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule(self.study, self.steps, self.first)

    @property
    def games(self) -> int:
        """For each of the variants and player counts that have the most."""
        return max(self.schedule.reached.values())

    @property
    def size(self) -> int:
        """How many games the finished run has in all."""
        return len(self.records) or self.schedule.games

    @cached_property
    def spans(self) -> list[range]:
        """The unbroken ranges of games that are saved."""
        joined: list[range] = []
        for part in self.parts:
            start = joined.pop().start if joined and joined[-1].stop == part.first else part.first
            joined.append(range(start, part.games.stop))
        return joined

    @cached_property
    def gaps(self) -> list[range]:
        """The ranges of games that are still to be played."""
        starts = [0, *(span.stop for span in self.spans)]
        stops = [*(span.start for span in self.spans), self.size]
        return list(filter(None, map(range, starts, stops)))

    @property
    def games_left(self) -> int:
        return sum(map(len, self.gaps))

    def to_text(self) -> str:
        metrics = [{key: table[key] for key in table if key != QUERY} for table in self.study.metrics]
        data = {each.name: getattr(self, each.name) for each in fields(self)}
        data["study"] = self.study.to_data() | {"metrics": metrics}
        data["records"] = [game.to_json() for game in self.records]
        return json.dumps({"format": FORMAT, **data}, indent=1, default=vars) + "\n"


def read_manifest(folder: Path) -> Manifest:
    """Read a run's description. It may be playing still, or have been cut off at any moment."""
    path = folder / MANIFEST
    _refuse_links_out(folder)
    try:
        # The journal comes first: a run that ends now moves its lines into run.json before it removes it.
        journal = _read_journal(folder)
        data = json.loads(path.read_text(encoding="utf-8-sig"))
        if data["format"] <= FORMAT:
            return _manifest(data, journal)
    except (FileNotFoundError, NotADirectoryError):
        if holds_games(folder):
            raise RunError(f"{path} is missing, so nothing says what the games in {folder} are.") from None
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not a run's folder: {cause}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0]
        raise RunError(f"{path} is damaged: {cause}. Restore it, or play the study again in a new folder.") from None
    raise InputError(
        f"{folder} has format {data['format']}, from a newer chronosim ({data.get('version')}). Upgrade to open it."
    )


def _manifest(data: Any, journal: list[Any]) -> Manifest:
    """A field that an older version didn't store has its default."""
    study = Study.from_data(data.pop("study"))
    records = tuple(TableGame.from_json(each, study.rules) for each in data.pop("records", ()))
    data["parts"] += journal
    plain = {
        name: TypeAdapter(kind, config={"title": name}).validate_python(data[name])
        for name, kind in Manifest.__annotations__.items()
        if name in data
    }
    return Manifest(study=study, records=records, parts=in_order(plain.pop("parts")), **plain)


def _refuse_links_out(folder: Path) -> None:
    """A link in somebody's run could have us write the report over another file. The games are only ever read."""
    for path in folder.rglob("*") if (folder / MANIFEST).exists() else ():
        read_only = path.suffix == ".parquet" or path.relative_to(folder).as_posix() in (*TABLES, METRICS, MANIFEST)
        if not read_only and path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
            raise InputError(f"{path} is a link that leads out of the run's folder. Remove it, or put a copy there.")


def model_path(folder: Path, digest: str) -> Path:
    return folder / MODELS / f"{digest[:16]}.model"


def read_models(folder: Path, digests: Mapping[str, str]) -> dict[str, Plugin]:
    """By label, from a manifest's `models`. No file but the very one that was learned is accepted."""
    paths = {digest: model_path(folder, digest) for digest in digests.values()}
    found = {digest: attach(str(path.resolve())) for digest, path in paths.items() if path.is_file()}
    if [model.sha256 for model in found.values()] != list(paths):
        raise InputError(f"a model in {folder / MODELS} is missing or damaged. Restore it, or give another --out.")
    return {label: found[digest] for label, digest in digests.items()}


def holds_games(folder: Path) -> bool:
    return any(PART_NAME.fullmatch(file.name) for table in TABLES for file in (folder / table).glob("*.parquet"))


def _read_journal(folder: Path) -> list[Any]:
    parts = []
    with suppress(FileNotFoundError):
        for line in (folder / JOURNAL).read_bytes().splitlines():
            # The games of a line that a kill or a full disk has cut short count as not yet played.
            with suppress(ValueError):
                parts.append(json.loads(line))
    return parts


def in_order(parts: Iterable[Part]) -> tuple[Part, ...]:
    """Sort parts by their games. Of two with the same games, the later one counts."""
    ordered = sorted({part.games: part for part in parts}.values(), key=lambda part: part.first)
    ends = [0, *(end for part in ordered for end in (part.first, part.last + 1))]
    if ends != sorted(ends):
        raise ValueError("its parts overlap")
    return tuple(ordered)
