"""Users' own metrics: a study's [[metric]] tables in SQL, and plugins' in polars expressions.

A plugin's metric is kept in the study as data, so a worker or a later report needs no plugin to count it.
"""

import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import polars as pl
from pydantic import Field

from chronosim.inputs import InputError, Plugin, Section, fold, import_plugin, located, near_match, quote, validate
from chronosim.metrics.games import Games
from chronosim.metrics.metric import NOTICEABLE, SHARE, Metric
from chronosim.stats import Array
from chronosim.studies import Metric as PluginMetric

Schemas = Mapping[str, Mapping[str, pl.DataType]]  # by table and column
POLARS = "polars:"  # what a serialised expression begins with, which no SQL does


class MetricTable(Section):
    name: str
    table: Literal["results", "turns", "actions"]
    count: str
    per: str | None = None
    label: str | None = Field(None, min_length=1, max_length=80)
    unit: str | None = Field(None, max_length=20)
    noticeable: float | None = Field(None, gt=0)
    definition: str | None = None


@dataclass(frozen=True, eq=False)
class Query:
    """Counts a user's metric. Unlike the built-in ones it can be pickled."""

    name: str
    table: str
    count: pl.Expr
    per: pl.Expr | None

    @property
    def columns(self) -> list[str]:
        return [name for each in (self.count, self.per) if each is not None for name in each.meta.root_names()]

    def by_game(self, rows: pl.DataFrame) -> pl.DataFrame:
        per = self.count.len() if self.per is None else self.per.cast(pl.Float64).sum()
        return rows.group_by("game").agg(count=self.count.cast(pl.Float64).sum(), per=per.cast(pl.Float64))

    def __call__(self, games: Games) -> tuple[Array, Array]:
        sums = np.zeros((2, games.count))
        if all(games.logged(self.table, column) for column in self.columns):
            with located(f"metric {quote(self.name)}"):
                try:
                    found = self.by_game(games.tables[self.table])
                except pl.exceptions.PolarsError as error:
                    raise InputError(_cause(error)) from None
                sums[:, np.searchsorted(games.numbers, found["game"].to_numpy())] = found.drop("game").to_numpy().T
                if not np.isfinite(sums).all() or (sums[1] < 0).any():
                    raise InputError("count must be finite in every game, and per 0 or more; is there a division by 0?")
        return sums[0], sums[1]


def read_metric(table: Mapping[str, Any], schemas: Schemas) -> Metric:
    """Raises InputError for whatever can be known to be wrong before any game."""
    own = validate(MetricTable, _folded(table))
    if not re.fullmatch(r"[^\W\d]\w{0,59}", own.name):
        raise InputError(f"name must be one word of letters, digits and _, as in idle_turns, not {quote(own.name)}")
    with located("count"):
        count, yes_or_no = _expression(own.count, own.table, schemas)
    with located("per"):
        per = None if own.per is None else _expression(own.per, own.table, schemas)[0]
    bounded = yes_or_no and per is None
    shown = [text if not text.startswith(POLARS) else "a plugin's expression" for text in (own.count, own.per or "")]
    what = f"In {own.table}, " + (
        f"the sum of {shown[0]} over the sum of {shown[1]}" if own.per else f"the mean of {shown[0]}"
    )
    return Metric(
        own.name,
        own.label or own.name,
        own.unit if own.unit is not None else SHARE * bounded,
        " ".join((own.definition or f"{what}.").split()),
        Query(own.name, own.table, count, per),
        primary=True,
        title=own.name * (not own.label),
        noticeable=own.noticeable or 0.0,
        noticeable_by_spread=not own.noticeable and not bounded and own.unit not in NOTICEABLE,
        signed=not yes_or_no,
        unbounded=not bounded,
    )


def _folded(table: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: fold(value) if fold(key) == "table" and isinstance(value, str) else value for key, value in table.items()
    }


def _expression(text: str, table: str, schemas: Schemas) -> tuple[pl.Expr, bool]:
    """The expression, and whether it is true or false."""
    schema = schemas[table]
    try:
        expression = _deserialised(text) if text.startswith(POLARS) else pl.sql_expr(text)
        for column in expression.meta.root_names():
            if column not in schema:
                homes = [name for name, columns in schemas.items() if column in columns]
                hint = f"; {' and '.join(homes)} has" if homes else near_match(column, schema)
                raise InputError(f"{table} has no column {quote(column)}{hint}")
        rows = pl.DataFrame([_any_value(name, kind) for name, kind in schema.items()])
        kinds = rows.select(expression).dtypes
    except pl.exceptions.PolarsError as error:
        said = "the expression" if text.startswith(POLARS) else quote(text)
        raise InputError(f"{said} cannot be computed: {_cause(error)}") from None
    if len(kinds) != 1 or not (kinds[0].is_numeric() or kinds[0] == pl.Boolean):
        raise InputError(f"{quote(expression.meta.root_names())} must give one number, or true or false, for a row")
    if not text.startswith(POLARS):
        _refuse_unknown_words(text, schema)
    return expression, kinds[0] == pl.Boolean


def _any_value(name: str, kind: pl.DataType) -> pl.Series:
    """Polars checks some types only when there is a row."""
    if isinstance(kind, pl.Enum):
        return pl.Series(name, kind.categories[:1], kind)
    return pl.Series(name, [1]).cast(kind)


def _refuse_unknown_words(sql: str, schema: Mapping[str, pl.DataType]) -> None:
    """`kind = 'casle'` is valid SQL, and would count nothing."""
    for column, words in re.findall(r"""(\w+)"?\s*(?:[=!<>]+|(?:not\s+)?in\b)\s*(\([^)]*\)|'[^']*')""", sql, re.I):
        if isinstance(kind := schema.get(column), pl.Enum):
            for word in re.findall(r"'([^']*)'", words):
                if word not in (known := kind.categories.to_list()):
                    raise InputError(f"{column} is never {quote(word)}{near_match(word, known)}")


def _deserialised(text: str) -> pl.Expr:
    text = text.removeprefix(POLARS)
    try:
        holds_code = _holds_code(json.loads(text))
    except ValueError:
        raise InputError("the expression is damaged") from None
    if holds_code:
        raise InputError("it must be made of polars' own expressions, with no Python function inside")
    return pl.Expr.deserialize(io.StringIO(text), format="json")


def _holds_code(node: object) -> bool:
    """A Python function is serialised as a list of bytes, and reading it back would run it."""
    if isinstance(node, dict):
        return any("Plugin" in key or (key != "Literal" and _holds_code(value)) for key, value in node.items())
    return isinstance(node, list) and (sum(type(item) is int for item in node) > 8 or any(map(_holds_code, node)))


def _cause(error: Exception) -> str:
    return str(error).partition("\n")[0]


def plugins_metrics(plugins: Sequence[Plugin]) -> Iterator[dict[str, Any]]:
    """The metrics that these plugins define, as [[metric]] tables."""
    for plugin in plugins:
        found = {id(each): each for each in vars(import_plugin(plugin)).values()}
        made = {type(each) for each in found.values() if isinstance(each, PluginMetric)}
        for each in found.values():
            subclass = isinstance(each, type) and issubclass(each, PluginMetric) and each not in made
            if isinstance(each, PluginMetric) or (subclass and hasattr(each, "count")):
                with located(plugin.path):
                    yield _as_table(each)


def _as_table(metric: Any) -> dict[str, Any]:
    kind = metric if isinstance(metric, type) else type(metric)
    names = [*MetricTable.model_fields, *(vars(metric) if metric is not kind else ())]
    table = {name: value for name in names if (value := getattr(metric, name, None)) is not None}
    if kind is not PluginMetric and kind.__doc__:
        table.setdefault("definition", kind.__doc__)
    with located(f"metric {quote(table.get('name', kind.__name__))}"):
        for key, value in table.items():
            if isinstance(value, pl.Expr):
                try:
                    table[key] = POLARS + value.meta.serialize(format="json")
                except pl.exceptions.PolarsError as error:
                    raise InputError(f"{key} cannot be kept: {_cause(error)}") from None
        validate(MetricTable, _folded(table))
    return table
