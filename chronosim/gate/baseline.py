"""The baseline file: what every guarded metric was, and under which rules, players and version."""

import json
import math
import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

import chronosim
from chronosim.bots import BUILT_IN, shipped_model
from chronosim.inputs import InputError, Section, decode, fold, quote, validate
from chronosim.metrics import Sample, barred_from
from chronosim.outputs import write_file
from chronosim.rules import from_data, to_data
from chronosim.stats import Measure
from chronosim.studies import Matchup, Study, registry_for

# Format 3 added the revisions of players and metrics, which are all 1 in an older file. Format 1 had one version and
# one set of plugins for the whole file.
FORMAT = 3
FIRST_REVISION = 1
DIGEST_LENGTH = 12
SUFFIX = ".baseline.json"
_ONE_LINE = re.compile(r'\[[^][{]*]|{[^{}]*"(value|rows)":[^{}]*}')  # a list of values, a metric's figures or a map


class _Row(Section):
    value: float
    spread: float | None = Field(ge=0)  # null: too few games to know
    grain: float = Field(gt=0)
    deals: int | None = Field(None, ge=1)  # only where some deals had nothing to count

    def measure(self, figures: "Figures") -> Measure:
        spread = math.inf if self.spread is None else self.spread
        return Measure(self.value, spread, self.grain, figures.games, self.deals or figures.deals)


class Figures(Section):
    """One variant's games at one player count. They are the deals from 0 up to `deals`."""

    players: int
    games: int = Field(ge=1)
    deals: int = Field(ge=1)
    revisions: dict[str, int] = {}  # of those metrics that are past their first
    metrics: dict[str, _Row | None]  # under "4p ecus", so that a line of a diff says it all

    @classmethod
    def of(cls, sample: Sample) -> "Figures":
        rows: dict[str, Any] = {f"{sample.players}p {metric.name}": None for metric in sample.metrics}
        for name, measure in sample.measures().items():
            rows[f"{sample.players}p {name}"] = {
                "value": float(f"{measure.value:.7g}"),
                "spread": float(f"{measure.spread:.4g}") if math.isfinite(measure.spread) else None,
                "grain": float(f"{measure.grain:.3g}"),
                **({"deals": measure.deals} if measure.deals < sample.next_deal else {}),
            }
        revisions = {each.name: each.revision for each in sample.metrics if each.revision != FIRST_REVISION}
        return cls(
            players=sample.players, games=sample.games, deals=sample.next_deal, revisions=revisions, metrics=rows
        )

    def measures(self) -> dict[str, Measure | None]:
        """By name. A metric that had nothing to count has None."""
        return {key.partition(" ")[2]: row.measure(self) if row else None for key, row in self.metrics.items()}


class _Variant(Section):
    name: str
    strategies: list[str] = Field(min_length=1)
    revisions: dict[str, str] = {}
    chronosim: str | None = None  # these two only where they are not the file's
    plugins: dict[str, str] | None = None
    rules: dict[str, Any]
    counts: list[Figures] = Field(min_length=1)


class _File(Section):
    format: int
    chronosim: str
    seed: int
    plugins: dict[str, str]
    variants: list[_Variant] = Field(min_length=1)


class Entry(NamedTuple):
    """A baseline's figures for one table and player count, and what played them."""

    table: Matchup
    version: str
    plugins: dict[str, str]  # each one's digest, by its name
    revisions: dict[str, str]  # each strategy's, followed by its model's digest if it has one
    figures: Figures


Baseline = dict[tuple[str, int], Entry]  # by label and player count


def write_baseline(baseline: Baseline, seed: int, path: Path) -> None:
    """A variant has several entries if its player counts were played otherwise."""
    first = next(iter(baseline.values()))
    entries: dict[str, dict[str, Any]] = {}
    for table, version, plugins, revisions, figures in baseline.values():
        entry: dict[str, Any] = {"name": table.label, "strategies": table.strategies, "revisions": revisions}
        if (version, plugins) != (first.version, first.plugins):
            entry |= {"chronosim": version, "plugins": plugins}
        entry |= {"rules": to_data(table.rules), "counts": []}
        entries.setdefault(repr(entry), entry)["counts"].append(figures.model_dump(exclude_unset=True))
    head = {"format": FORMAT, "chronosim": first.version, "seed": seed, "plugins": first.plugins}
    text = json.dumps({**head, "variants": list(entries.values())}, ensure_ascii=False, indent=1)
    write_file(path, _ONE_LINE.sub(lambda part: re.sub(r"\n *", "", part[0].replace(",\n", ", \n")), text) + "\n")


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
    baseline = {}
    try:
        file = validate(_File, data)
        for each in file.variants:
            table = Matchup(each.name, from_data(each.rules), tuple(each.strategies))
            plugins = file.plugins if each.plugins is None else each.plugins
            revisions = dict.fromkeys(each.strategies, str(FIRST_REVISION)) | each.revisions
            for figures in each.counts:
                entry = Entry(table, each.chronosim or file.chronosim, plugins, revisions, figures)
                baseline[each.name, figures.players] = entry
    except InputError as error:
        raise InputError(f"is damaged ({str(error).splitlines()[0]})") from None
    return baseline


def plugins_of(study: Study) -> dict[str, str]:
    """Each plugin's digest, by the name of its file. Files of the same name are told apart by their folders."""
    paths = {Path(each.path): each.digest for each in study.plugins}
    names = [path.name for path in paths]
    return {"/".join(path.parts[-2:]) if names.count(path.name) > 1 else path.name: paths[path] for path in paths}


def revisions_of(study: Study, strategies: Sequence[str]) -> dict[str, str]:
    """For each strategy, a text that changes whenever chronosim changes how it plays."""
    registry, revisions = registry_for(study.plugins), {}
    for spec in strategies:
        strategy = registry.factory(spec).cls
        revisions[spec] = str(getattr(strategy, "revision", FIRST_REVISION))
        if any(base in BUILT_IN and base.name == "master" for base in strategy.__mro__):
            own = [plugin.digest for plugin in study.plugins if plugin.named and plugin.named in spec]
            model = own[0] if own else sha256(shipped_model().content).hexdigest()
            revisions[spec] += f" {model[:DIGEST_LENGTH]}"
    return revisions


def players_of(baseline: Baseline) -> Sequence[str]:
    """The strategies for a study that names none. Anyone may have written the file, so it can name no code or file."""
    strategies = next(iter(baseline.values())).table.strategies
    for spec in strategies:
        name, _, options = spec.partition(":")
        if name not in {each.name for each in BUILT_IN} or "model" in fold(options):
            raise InputError(
                f"was played by {quote(spec)}, which a baseline cannot bring with it. "
                "Name the players in the study, under strategies, or with --strategy"
            )
    return strategies[-1:] if barred_from(strategies) else strategies  # the study's `without` bars that seat again
