"""Users' own metrics: a study's [[metric]] tables in SQL, and plugins' in polars expressions.

A run keeps the SQL of a metric, and counts it again for each report. It never keeps a plugin's expression, which is
code: it keeps the metric's values for each game.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from io import StringIO
from typing import Any, Literal

import numpy as np
import polars as pl
from pydantic import Field

from chronosim.inputs import InputError, Plugin, Section, fold, import_plugin, located, near_match, quote, validate
from chronosim.metrics.games import Games
from chronosim.metrics.metric import NOTICEABLE, SHARE, Metric
from chronosim.metrics.old_expressions import PREFIX, read_old_expression
from chronosim.runs import QUERY, kept_columns
from chronosim.stats import Array
from chronosim.studies import Metric as PluginMetric

Schemas = Mapping[str, Mapping[str, pl.DataType]]  # by table and column
KEPT = "a plugin's expression"  # stands for one in a stored [[metric]] table, and in a definition


class MetricTable(Section):
    name: str
    table: Literal["results", "turns", "actions"]
    count: str
    per: str | None = None
    label: str | None = Field(None, min_length=1, max_length=80)
    unit: str | None = Field(None, max_length=20)
    noticeable: float | None = Field(None, gt=0)
    definition: str | None = None


class _Kept(Section):
    """What a run stores of a plugin's expressions, beside their values."""

    digest: str  # tells whether two runs counted the same thing
    condition: bool  # whether `count` is true or false


@dataclass(frozen=True, eq=False)
class Query:
    """Counts a user's metric."""

    name: str
    table: str
    count: pl.Expr
    per: pl.Expr | None

    @property
    def columns(self) -> dict[str, list[str]]:
        expressions = [self.count] if self.per is None else [self.count, self.per]
        return {self.table: [name for each in expressions for name in each.meta.root_names()]}

    def by_game(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The columns `game`, `count` and `per`."""
        per = self.count.len() if self.per is None else self.per.cast(pl.Float64).sum()
        try:
            return rows.group_by("game").agg(count=self.count.cast(pl.Float64).sum(), per=per.cast(pl.Float64))
        except pl.exceptions.PolarsError as error:
            raise InputError(f"metric {quote(self.name)}: {_cause(error)}") from None

    def __call__(self, games: Games) -> tuple[Array, Array]:
        sums = np.zeros((2, games.count))
        known = games.known(self.table, *self.columns[self.table])
        if known.any():
            found = self.by_game(games.tables[self.table])
            sums[:, np.searchsorted(games.numbers, found["game"].to_numpy())] = found.drop("game").to_numpy().T
        sums[:, ~known] = 0
        if not np.isfinite(sums).all() or (sums[1] < 0).any():
            raise InputError(
                f"metric {quote(self.name)}: count must be finite in every game, and per 0 or more; "
                "is there a division by 0?"
            )
        return sums[0], sums[1]


def read_metric(table: Mapping[str, Any], schemas: Schemas) -> Metric:
    """Raises InputError for whatever can be known to be wrong before any game."""
    own = _validated(table)
    if not re.fullmatch(r"[^\W\d]\w{0,59}", own.name):
        raise InputError(f"name must be one word of letters, digits and _, as in idle_turns, not {quote(own.name)}")
    if is_kept(table):
        condition, live = validate(_Kept, table["kept"]).condition, table.get(QUERY)
        kept = (pl.first(column) for column in kept_columns(own.name))  # a game without them is left out
        counter = live if isinstance(live, Query) else Query(own.name, "results", *kept)
    else:
        counter, condition = _query(own, {}, schemas)
    bounded = condition and own.per is None
    top, bottom = (KEPT if text.startswith(PREFIX) else text for text in (own.count, own.per or ""))
    what = f"the sum of {top} over the sum of {bottom}" if own.per else f"the mean of {top}"
    return Metric(
        own.name,
        own.label or own.name,
        own.unit if own.unit is not None else SHARE if bounded else "",
        " ".join((own.definition or f"In {own.table}, {what}.").split()),
        counter,
        primary=True,
        columns=counter.columns,
        title="" if own.label else own.name,
        noticeable=own.noticeable or 0.0,
        noticeable_by_spread=not own.noticeable and not bounded and own.unit not in NOTICEABLE,
        signed=not condition,
        unbounded=not bounded,
    )


def _validated(table: Mapping[str, Any]) -> MetricTable:
    """The keys that a user writes."""
    keys = {key: value for key, value in table.items() if not (is_kept(table) and key in ("kept", QUERY))}
    folded = {key: fold(value) for key, value in keys.items() if fold(key) == "table" and isinstance(value, str)}
    return validate(MetricTable, keys | folded)


def is_kept(table: Mapping[str, Any]) -> bool:
    """Whether a [[metric]] table is that of a plugin's expressions, whose values a run keeps."""
    return "kept" in table and KEPT in (table.get("count"), table.get("per"))


def _query(own: MetricTable, expressions: Mapping[str, pl.Expr], schemas: Schemas) -> tuple[Query, bool]:
    """The query, and whether its `count` is true or false. A plugin's `expressions` replace the texts."""
    with located("count"):
        count, condition = _expression(expressions.get("count", own.count), own.table, schemas)
    with located("per"):
        per = None if own.per is None else _expression(expressions.get("per", own.per), own.table, schemas)[0]
    return Query(own.name, own.table, count, per), condition


def _expression(source: str | pl.Expr, table: str, schemas: Schemas) -> tuple[pl.Expr, bool]:
    schema, said = schemas[table], "the expression"
    try:
        if isinstance(source, str) and not source.startswith(PREFIX):
            from chronosim.metrics.sql import read_sql  # only now, for its parser is slow to load

            said = quote(source)
            expression = read_sql(source, schema)
        else:
            expression = _widened(read_old_expression(source) if isinstance(source, str) else source)
        for column in expression.meta.root_names():
            if column not in schema:
                raise InputError(f"{table} has no column {quote(column)}{near_match(column, schema)}")
        kinds = pl.DataFrame([_any_value(name, kind) for name, kind in schema.items()]).select(expression).dtypes
        if len(kinds) != 1 or not (kinds[0].is_numeric() or kinds[0] == pl.Boolean):
            raise InputError(f"{said} must give one number, or true or false, for a row")
        if not expression.meta.root_names() and '"Len"' not in expression.meta.serialize(format="json"):
            expression = pl.when(pl.col("game").is_not_null()).then(expression)  # a constant counts on every row
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{said} cannot be computed: {_cause(error)}") from None
    return expression, kinds[0] == pl.Boolean


def _widened(expression: pl.Expr) -> pl.Expr:
    """With its differences and products in signed 64 bits. polars' counts have no sign, so 1 - 2 would be 4 billion."""
    zero = json.loads(pl.lit(0, pl.Int64).meta.serialize(format="json"))

    def wide(node: object) -> object:
        return {"BinaryExpr": {"left": node, "op": "Plus", "right": zero}}

    def widen(node: dict[str, Any]) -> dict[str, Any]:
        if node.get("op") in ("Minus", "Multiply"):
            node["left"] = wide(node["left"])
        elif node.get("function") == {"Pow": "Generic"}:
            node["input"][0] = wide(node["input"][0])
        return node

    # This JSON was made on this line, from an expression that the program holds already. None comes from a file.
    tree = json.loads(expression.meta.serialize(format="json"), object_hook=widen)
    return pl.Expr.deserialize(StringIO(json.dumps(tree)), format="json")


def _any_value(name: str, kind: pl.DataType) -> pl.Series:
    """Polars checks some types only when there is a row."""
    if isinstance(kind, pl.Enum):
        return pl.Series(name, kind.categories[:1], kind)
    return pl.Series(name, [1]).cast(kind)


def _cause(error: Exception) -> str:
    return str(error).partition("\n")[0]


def plugins_metrics(plugins: Sequence[Plugin], schemas: Schemas) -> Iterator[dict[str, Any]]:
    """The metrics that these plugins define, as [[metric]] tables."""
    for plugin in plugins:
        found = {id(each): each for each in vars(import_plugin(plugin)).values()}
        made = {type(each) for each in found.values() if isinstance(each, PluginMetric)}
        for each in found.values():
            subclass = isinstance(each, type) and issubclass(each, PluginMetric) and each not in made
            if isinstance(each, PluginMetric) or (subclass and hasattr(each, "count")):
                with located(plugin.path):
                    yield _as_table(each, schemas)


def _as_table(metric: Any, schemas: Schemas) -> dict[str, Any]:
    kind = metric if isinstance(metric, type) else type(metric)
    names = [*MetricTable.model_fields, *(vars(metric) if metric is not kind else ())]
    table = {name: value for name in names if (value := getattr(metric, name, None)) is not None}
    if kind is not PluginMetric and kind.__doc__:
        table.setdefault("definition", kind.__doc__)
    expressions = {key: table[key] for key in ("count", "per") if isinstance(table.get(key), pl.Expr)}
    table |= dict.fromkeys(expressions, KEPT)
    with located(f"metric {quote(table.get('name', kind.__name__))}"):
        query, condition = _query(_validated(table), expressions, schemas)
    if not expressions:
        return table
    sides = [side.meta.serialize(format="json") for side in (query.count, query.per) if side is not None]
    digest = sha256(ascii([query.table, *sides]).encode()).hexdigest()[:16]
    return table | {"kept": {"digest": digest, "condition": condition}, QUERY: query}
