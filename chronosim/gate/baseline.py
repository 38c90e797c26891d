"""The baseline file: what every guarded metric was, and under which rules, strategies and version."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

import chronosim
from chronosim.inputs import InputError, Table, decode, quote, validate
from chronosim.metrics import Matchup
from chronosim.outputs import write_file
from chronosim.rules import describe_differences, from_data, to_data
from chronosim.stats import Measure
from chronosim.studies import Playable, Study

FORMAT = 1
SUFFIX = ".baseline.json"


@dataclass(frozen=True)
class Record:
    """One variant at one player count. It played the deals from 0 up to `deals`."""

    games: int
    deals: int
    measures: Mapping[str, Measure | None]  # None: the games had nothing to count


@dataclass(frozen=True)
class Baseline:
    version: str
    seed: int
    plugins: Mapping[str, str]  # each file's name and SHA-256
    tables: Mapping[str, Matchup]
    records: Mapping[tuple[str, int], Record]  # by label and player count

    def differences(self, study: Study) -> list[str]:
        """A line for each way in which the study is not what the baseline played."""
        lines = []
        for arm in study.arms:
            own = _table_differences(self.tables[arm.label], arm)
            lines += [f"{arm.label}: {line}" for line in own] if len(study.arms) > 1 else own
        plugins = plugin_hashes(study)
        for name in sorted(plugins.keys() | self.plugins.keys()):
            if plugins.get(name) != self.plugins.get(name):
                how = "is new" if name not in self.plugins else "is gone" if name not in plugins else "has been edited"
                lines.append(f"the plugin {name} {how}")
        if self.version != chronosim.__version__:
            lines.append(f"chronosim {chronosim.__version__} (was {self.version})")
        return lines


def plugin_hashes(study: Study) -> dict[str, str]:
    return {Path(plugin.path).name: plugin.sha256 for plugin in study.plugins}


def _table_differences(was: Matchup, now: Playable) -> list[str]:
    lines = describe_differences(was.rules, now.rules)
    if tuple(now.strategies) != was.strategies:
        lines.append(f"strategies = {quote(now.strategies)} (was {quote(was.strategies)})")
    return lines


class _Row(Table):
    value: float
    spread: float | None = Field(ge=0)  # null: too few games to know
    grain: float = Field(gt=0)
    deals: int | None = Field(None, ge=1)  # only where some deals had nothing to count


class _Count(Table):
    players: int
    games: int = Field(ge=1)
    deals: int = Field(ge=1)
    metrics: dict[str, _Row | None]  # under "4p ecus", so that a line of a diff says it all


class _Variant(Table):
    name: str
    strategies: list[str] = Field(min_length=1)
    rules: dict[str, Any]
    counts: list[_Count]


class _File(Table):
    format: int
    chronosim: str
    seed: int
    plugins: dict[str, str]
    variants: list[_Variant]


def write_baseline(baseline: Baseline, path: Path) -> None:
    """JSON with a line for each rule and metric."""
    variants = [
        {
            "name": label,
            "strategies": list(table.strategies),
            "rules": to_data(table.rules),
            "counts": [_count(key[1], record) for key, record in baseline.records.items() if key[0] == label],
        }
        for label, table in baseline.tables.items()
    ]
    head = {"format": FORMAT, "chronosim": baseline.version, "seed": baseline.seed, "plugins": dict(baseline.plugins)}
    write_file(path, _lay_out({**head, "variants": variants}, "") + "\n")


def _count(players: int, record: Record) -> dict[str, Any]:
    rows: dict[str, Any] = {}
    for name, measure in record.measures.items():
        rows[f"{players}p {name}"] = measure and {
            "value": float(f"{measure.value:.7g}"),
            "spread": float(f"{measure.spread:.4g}") if math.isfinite(measure.error) else None,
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
    if data["format"] != FORMAT:
        raise InputError(
            f"has format {data['format']}, from chronosim {data.get('chronosim')}, "
            f"and chronosim {chronosim.__version__} reads format {FORMAT}"
        )
    try:
        file = validate(_File, data)
        tables = {
            each.name: Matchup(each.name, from_data(each.rules), tuple(each.strategies)) for each in file.variants
        }
    except InputError as error:
        raise InputError(f"is damaged ({str(error).splitlines()[0]})") from None
    records = {(each.name, count.players): _record(count) for each in file.variants for count in each.counts}
    return Baseline(file.chronosim, file.seed, file.plugins, tables, records)


def _record(count: _Count) -> Record:
    def measure(row: _Row) -> Measure:
        error = math.inf if row.spread is None else row.spread / math.sqrt(count.games)
        return Measure(row.value, error, row.grain / count.games, count.games, row.deals or count.deals)

    rows = count.metrics.items()
    return Record(count.games, count.deals, {key.partition(" ")[2]: measure(row) if row else None for key, row in rows})
