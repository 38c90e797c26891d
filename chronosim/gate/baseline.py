"""The baseline file: what every guarded metric was, and under which rules, strategies and version."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

import chronosim
from chronosim.inputs import InputError, Section, decode, quote, validate
from chronosim.metrics import Matchup
from chronosim.outputs import write_file
from chronosim.rules import describe_differences, from_data, to_data
from chronosim.stats import Measure
from chronosim.studies import Playable, Study

FORMAT = 2  # in 1, the whole file had one build, and a variant one entry
SUFFIX = ".baseline.json"


@dataclass(frozen=True)
class Build:
    """The code that played."""

    version: str
    plugins: Mapping[str, str]  # each one's name and digest

    @classmethod
    def of(cls, study: Study) -> "Build":
        paths, plugins = [Path(plugin.path) for plugin in study.plugins], {}
        for path, plugin in zip(paths, study.plugins, strict=True):
            alone = sum(other.name == path.name for other in paths) == 1
            plugins[path.name if alone else f"{path.parent.name}/{path.name}"] = plugin.digest
        return cls(chronosim.__version__, plugins)

    def differences(self, was: "Build") -> list[str]:
        lines = []
        for name in sorted(self.plugins.keys() | was.plugins.keys()):
            if self.plugins.get(name) != was.plugins.get(name):
                how = "is new" if name not in was.plugins else "has been edited" if name in self.plugins else "is gone"
                lines.append(f"the plugin {name} {how}")
        return lines + [f"chronosim {self.version} (was {was.version})"] * (self.version != was.version)


@dataclass(frozen=True)
class Record:
    """One variant at one player count. It played the deals from 0 up to `deals`."""

    table: Matchup
    build: Build
    games: int
    deals: int
    measures: Mapping[str, Measure | None]  # None: the games had nothing to count


@dataclass(frozen=True)
class Baseline:
    seed: int
    records: Mapping[tuple[str, int], Record]  # by label and player count

    def differences(self, study: Study, tables: Sequence[Playable]) -> list[str]:
        """A line for each way in which the study is not what the baseline played, saying where if not everywhere."""
        now = {table.label: table for table in tables}
        played = [(label, players) for label, players in self.records if label in now and players in study.players]
        places: dict[str, list[tuple[str, int]]] = {}
        for place in played:
            record = self.records[place]
            for line in (*_table_differences(record.table, now[place[0]]), *Build.of(study).differences(record.build)):
                places.setdefault(line, []).append(place)
        lines = []
        for line, own in places.items():
            labels, counts = (list(dict.fromkeys(each)) for each in zip(*own, strict=True))
            at = f", at {' and '.join(map(str, counts))} players" * (len(counts) < len({each for _, each in played}))
            if len(study.arms) == 1 or len(labels) == len({label for label, _ in played}):
                lines.append(line + at)
            else:
                lines += [f"{label}: {line}{at}" for label in labels]
        return lines


def _table_differences(was: Matchup, now: Playable) -> list[str]:
    lines = describe_differences(was.rules, now.rules)
    if tuple(now.strategies) != was.strategies:
        lines.append(f"strategies = {quote(now.strategies)} (was {quote(was.strategies)})")
    return lines


class _Row(Section):
    value: float
    spread: float | None = Field(ge=0)  # null: too few games to know
    grain: float = Field(gt=0)
    deals: int | None = Field(None, ge=1)  # only where some deals had nothing to count


class _Count(Section):
    players: int
    games: int = Field(ge=1)
    deals: int = Field(ge=1)
    metrics: dict[str, _Row | None]  # under "4p ecus", so that a line of a diff says it all


class _Variant(Section):
    name: str
    strategies: list[str] = Field(min_length=1)
    chronosim: str | None = None  # these two only where they are not the file's
    plugins: dict[str, str] | None = None
    rules: dict[str, Any]
    counts: list[_Count]


class _File(Section):
    format: int
    chronosim: str
    seed: int
    plugins: dict[str, str]
    variants: list[_Variant]


def write_baseline(baseline: Baseline, path: Path) -> None:
    """JSON with a line for each rule and metric. A variant has several entries if its counts were played otherwise."""
    build = next(iter(baseline.records.values())).build
    entries: dict[str, dict[str, Any]] = {}
    for (label, players), record in baseline.records.items():
        own = (
            {"chronosim": record.build.version, "plugins": dict(record.build.plugins)} if record.build != build else {}
        )
        entry = {
            "name": label,
            "strategies": list(record.table.strategies),
            **own,
            "rules": to_data(record.table.rules),
        }
        entries.setdefault(_flat(entry), {**entry, "counts": []})["counts"].append(_count(players, record))
    head = {"format": FORMAT, "chronosim": build.version, "seed": baseline.seed, "plugins": dict(build.plugins)}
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
    return {"players": players, "games": record.games, "deals": record.deals, "metrics": rows}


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


def may_be_replaced(path: Path) -> bool:
    """Whether nothing is there but a baseline, which may be damaged."""
    if path.name.endswith(SUFFIX) or not path.is_file():
        return True
    content = path.read_bytes().replace(b"\0", b"")  # so that UTF-16 reads too
    return not content.strip() or (b'"chronosim":' in content and b'"format":' in content)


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
    records: dict[tuple[str, int], Record] = {}
    try:
        file = validate(_File, data)
        for each in file.variants:
            table = Matchup(each.name, from_data(each.rules), tuple(each.strategies))
            build = Build(each.chronosim or file.chronosim, file.plugins if each.plugins is None else each.plugins)
            records |= {(each.name, count.players): _record(table, build, count) for count in each.counts}
    except InputError as error:
        raise InputError(f"is damaged ({str(error).splitlines()[0]})") from None
    return Baseline(file.seed, records)


def _record(table: Matchup, build: Build, count: _Count) -> Record:
    def measure(row: _Row) -> Measure:
        spread = math.inf if row.spread is None else row.spread
        return Measure(row.value, spread, row.grain, count.games, row.deals or count.deals)

    measures = {key.partition(" ")[2]: measure(row) if row else None for key, row in count.metrics.items()}
    return Record(table, build, count.games, count.deals, measures)
