"""The baseline file: what every guarded metric was, and under which rules, players and version."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

import chronosim
from chronosim.inputs import InputError, Section, decode, validate
from chronosim.metrics import Matchup
from chronosim.outputs import write_file
from chronosim.rules import from_data, to_data
from chronosim.stats import Measure

# Format 3 added the revisions of players and metrics, which are all 1 in an older file. Format 1 had one version and
# one set of plugins for the whole file.
FORMAT = 3
FIRST_REVISION = 1
SUFFIX = ".baseline.json"


@dataclass(frozen=True)
class Build:
    """The code that played."""

    version: str
    plugins: Mapping[str, str]  # each one's digest, by its name
    players: Mapping[str, str]  # each strategy's revision, followed by its model's digest if it has one


@dataclass(frozen=True)
class Record:
    """One variant at one player count. It played the deals from 0 up to `deals`."""

    table: Matchup
    build: Build
    games: int
    deals: int
    measures: Mapping[str, Measure | None]  # None: the games had nothing to count
    revisions: Mapping[str, int]  # of each metric's definition


@dataclass(frozen=True)
class Baseline:
    seed: int
    records: Mapping[tuple[str, int], Record]  # by label and player count


class _Row(Section):
    value: float
    spread: float | None = Field(ge=0)  # null: too few games to know
    grain: float = Field(gt=0)
    deals: int | None = Field(None, ge=1)  # only where some deals had nothing to count


class _Count(Section):
    players: int
    games: int = Field(ge=1)
    deals: int = Field(ge=1)
    revisions: dict[str, int] = Field(default_factory=dict)  # of those metrics that are past their first
    metrics: dict[str, _Row | None]  # under "4p ecus", so that a line of a diff says it all


class _Variant(Section):
    name: str
    strategies: list[str] = Field(min_length=1)
    revisions: dict[str, str] = Field(default_factory=dict)
    chronosim: str | None = None  # these two only where they are not the file's
    plugins: dict[str, str] | None = None
    rules: dict[str, Any]
    counts: list[_Count] = Field(min_length=1)


class _File(Section):
    format: int
    chronosim: str
    seed: int
    plugins: dict[str, str]
    variants: list[_Variant] = Field(min_length=1)


def write_baseline(baseline: Baseline, path: Path) -> None:
    """JSON with a line for each rule and metric. A variant has several entries if its counts were played otherwise."""
    first = next(iter(baseline.records.values())).build
    entries: dict[str, dict[str, Any]] = {}
    for (label, players), record in baseline.records.items():
        build = record.build
        entry: dict[str, Any] = {"name": label, "strategies": list(record.table.strategies), "revisions": build.players}
        if (build.version, build.plugins) != (first.version, first.plugins):
            entry |= {"chronosim": build.version, "plugins": build.plugins}
        entry["rules"] = to_data(record.table.rules)
        entries.setdefault(_flat(entry), {**entry, "counts": []})["counts"].append(_count(players, record))
    head = {"format": FORMAT, "chronosim": first.version, "seed": baseline.seed, "plugins": first.plugins}
    write_file(path, _lay_out({**head, "variants": list(entries.values())}, "") + "\n")


def _count(players: int, record: Record) -> dict[str, Any]:
    rows: dict[str, Any] = {}
    for name, measure in record.measures.items():
        rows[f"{players}p {name}"] = measure and {
            "value": float(f"{measure.value:.7g}"),
            "spread": float(f"{measure.spread:.4g}") if math.isfinite(measure.spread) else None,
            "grain": float(f"{measure.grain:.3g}"),
            **({"deals": measure.deals} if measure.deals < record.deals else {}),
        }
    revisions = {name: revision for name, revision in record.revisions.items() if revision != FIRST_REVISION}
    return {"players": players, "games": record.games, "deals": record.deals, "revisions": revisions, "metrics": rows}


def _lay_out(value: Any, indent: str, flat_inside: bool = False) -> str:
    deeper = f"{indent} "
    if isinstance(value, dict) and value:
        items = [
            f"{_flat(key)}: {_flat(item) if flat_inside else _lay_out(item, deeper, key in ('rules', 'metrics'))}"
            for key, item in value.items()
        ]
        return _bracket("{}", items, indent)
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return _bracket("[]", [_lay_out(item, deeper) for item in value], indent)
    return _flat(value)


def _flat(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _bracket(pair: str, items: Sequence[str], indent: str) -> str:
    return f"{pair[0]}\n" + ",\n".join(f"{indent} {item}" for item in items) + f"\n{indent}{pair[1]}"


def read_baseline(path: Path) -> Baseline:
    """Raises InputError with what is wrong, as the end of a sentence about the file."""
    try:
        text = decode(path.read_bytes())
    except FileNotFoundError:
        raise InputError("is missing") from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})") from None
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError("has merge conflicts" if "<<<<<<<" in text else f"is not valid JSON ({error})") from None
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise InputError("is not a chronosim baseline")
    if not 1 <= data["format"] <= FORMAT:
        raise InputError(
            f"has format {data['format']}, from chronosim {data.get('chronosim')}, "
            f"and chronosim {chronosim.__version__} reads formats up to {FORMAT}"
        )
    try:
        file = validate(_File, data)
        records = {(each.name, n.players): _record(file, each, n) for each in file.variants for n in each.counts}
    except InputError as error:
        raise InputError(f"is damaged ({str(error).splitlines()[0]})") from None
    return Baseline(file.seed, records)


def _record(file: _File, variant: _Variant, count: _Count) -> Record:
    def measure(row: _Row) -> Measure:
        spread = math.inf if row.spread is None else row.spread
        return Measure(row.value, spread, row.grain, count.games, row.deals or count.deals)

    table = Matchup(variant.name, from_data(variant.rules), tuple(variant.strategies))
    players = {spec: variant.revisions.get(spec, str(FIRST_REVISION)) for spec in variant.strategies}
    plugins = file.plugins if variant.plugins is None else variant.plugins
    measures = {key.partition(" ")[2]: measure(row) if row else None for key, row in count.metrics.items()}
    revisions = {name: count.revisions.get(name, FIRST_REVISION) for name in measures}
    build = Build(variant.chronosim or file.chronosim, plugins, players)
    return Record(table, build, count.games, count.deals, measures, revisions)
