"""The SQL of a user's metric, as a polars expression that sees the rows of one game and nothing else.

polars would read any file that a subquery names, and in a few places its arithmetic is not what SQL users expect. So
the text is parsed first, only the parts of a plain expression are accepted, and polars is given them written afresh.
"""

from collections.abc import Mapping

import polars as pl
from sqlglot import TokenType, exp
from sqlglot.dialects.postgres import Postgres
from sqlglot.errors import SqlglotError

from chronosim.inputs import InputError, near_match, quote

_COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE)
_AGGREGATES = ("SUM", "COUNT", "AVG", "MIN", "MAX")
_PARTS = (
    *(exp.Column, exp.Identifier, exp.Star, exp.Literal, exp.Boolean, exp.Null, exp.Var, exp.Tuple),
    *(exp.Unary, exp.Binary, exp.Between, exp.In, exp.Func, exp.DataType, exp.DataTypeParam),
    *(exp.Distinct, exp.Filter, exp.Where, exp.Window, exp.WindowSpec, exp.Order, exp.Ordered),
)


class _Dialect(Postgres):
    """Functions keep the names that the user gave them, and `//` divides whole numbers."""

    class Tokenizer(Postgres.Tokenizer):
        KEYWORDS = {**Postgres.Tokenizer.KEYWORDS, "//": TokenType.DIV}  # noqa: RUF012

    class Parser(Postgres.Parser):  # type: ignore[misc, valid-type]
        FUNCTIONS = {}  # type: ignore[var-annotated]  # noqa: RUF012


def read_sql(text: str, schema: Mapping[str, pl.DataType]) -> pl.Expr:
    """Raises InputError for anything but one expression. Whether its columns exist is left to the caller."""
    try:
        trees = _Dialect().parse(text)
    except (SqlglotError, RecursionError):
        raise InputError(f"{quote(text)} cannot be computed: it is not valid SQL") from None
    nodes = [node for tree in trees if tree for node in tree.walk()]
    if len(trees) != 1 or not nodes or not all(isinstance(node, _PARTS) for node in nodes):
        raise InputError(
            f"{quote(text)} cannot be computed: write one expression over the table's columns, with no SELECT or AS"
        )
    for node in nodes:
        # SQL would read `2 < round < 5` as "is true or false less than 5", which always holds.
        if isinstance(node, _COMPARISONS) and isinstance(node.parent, _COMPARISONS):
            raise InputError("comparisons cannot be chained in SQL; join them with AND, as in 2 < round AND round < 5")
        _refuse_unknown_word(node, schema)
    whole = exp.Paren(this=nodes[0])
    for node in reversed(nodes):  # each part comes before the one that holds it
        _spell_out(node, schema)
    return pl.sql_expr(whole.sql(_Dialect, identify=True, comments=False))


def _refuse_unknown_word(node: exp.Expr, schema: Mapping[str, pl.DataType]) -> None:
    """`kind = 'casle'` is valid SQL, and would count nothing."""
    if not (node.is_string and isinstance(node.parent, (*_COMPARISONS, exp.In))):
        return
    for column in node.parent.iter_expressions():
        kind = schema.get(column.name) if isinstance(column, exp.Column) else None
        if isinstance(kind, pl.Enum) and node.name not in (words := kind.categories.to_list()):
            raise InputError(f"{column.name} is never {quote(node.name)}{near_match(node.name, words)}")


def _spell_out(node: exp.Expr, schema: Mapping[str, pl.DataType]) -> None:
    """Replace a part with one that leaves polars no room for another reading."""
    function = node.name.upper() if isinstance(node, exp.Anonymous) else None
    if isinstance(node, exp.Literal) and node.is_number and not node.is_int:
        node.replace(exp.cast(node, "DOUBLE"))  # as a decimal, it would round a quotient to six places
    elif isinstance(node, exp.Column) and isinstance(schema.get(node.name), pl.Enum):
        node.replace(exp.cast(node, "TEXT"))
    elif isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Neg):
        # A count of true values has no sign and a column has 32 bits, so either could wrap round.
        node.set("this", exp.paren(node.this + exp.cast("0", "BIGINT")))
    elif isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.INTEGER_TYPES):
        node.set("this", exp.Anonymous(this="ROUND", expressions=[exp.cast(node.this, "DOUBLE")]))
    elif isinstance(node, exp.IntDiv):
        node.replace(exp.Anonymous(this="DIV", expressions=[node.this, node.expression]))
    elif function in ("POW", "POWER"):
        node.set("expressions", [exp.cast(each, "DOUBLE") for each in node.expressions])
    elif function == "ROUND" and node.expressions:
        # polars rounds a half to the even number, and SQL away from zero.
        node.expressions[0].replace(exp.paren(node.expressions[0]) * exp.cast("1.000000000000001", "DOUBLE"))
    elif function in _AGGREGATES and not node.find(exp.Column, exp.Star):
        # Some versions of polars would take a constant once for the game, and not once for each row.
        node.set("expressions", [exp.case().when("game >= 0", each) for each in node.expressions])
