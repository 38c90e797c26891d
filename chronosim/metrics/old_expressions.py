"""Reads the plugins' metrics that run folders of formats 1 and 2 hold, as polars' JSON for an expression.

polars never sees that JSON: it can hold code, and its form changes between versions. The expression is built anew from
the operations named here, and any other is refused.
"""

import json
import re
from io import BytesIO
from operator import attrgetter
from typing import Any

import polars as pl

from chronosim.inputs import InputError

PREFIX = "polars:"

_METHODS = """abs all any arg_max arg_min arg_sort cbrt ceil clip cum_count cum_max cum_min cum_prod cum_sum diff
    drop_nans drop_nulls exp fill_null first floor implode is_between is_duplicated is_finite is_first_distinct is_in
    is_last_distinct is_nan is_not_nan is_not_null is_null is_unique last log log1p max mean median min mode n_unique
    neg not_ null_count pow product quantile rank replace reverse rle_id round shift sign sqrt std sum unique var
    str.contains str.count_matches str.ends_with str.head str.len_bytes str.len_chars str.slice str.starts_with
    str.tail add sub mul truediv floordiv mod eq ne lt le gt ge eq_missing ne_missing and_ or_ xor get gather top_k
    bottom_k"""
_FUNCTIONS = "all_horizontal any_horizontal coalesce corr max_horizontal mean_horizontal min_horizontal sum_horizontal"
_RENAMED = {"Negate": "neg", "Generic": "pow", "Correlation": "corr", "Not": "not_", "And": "and_", "Or": "or_"}
_RENAMED |= {"Plus": "add", "Minus": "sub", "Multiply": "mul", "TrueDivide": "truediv", "FloorDivide": "floordiv"}
_RENAMED |= {"Modulus": "mod", "NotEq": "ne", "LtEq": "le", "GtEq": "ge"}
_RENAMED |= {"EqValidity": "eq_missing", "NotEqValidity": "ne_missing"}
_NUMBERS = (pl.Float32, pl.Float64, pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.UInt8, pl.UInt16, pl.UInt32, pl.UInt64)
_TYPES = {str(kind): kind for kind in (pl.Boolean, pl.String, *_NUMBERS)}


def read_old_expression(text: str) -> pl.Expr:
    try:
        return _build(json.loads(text.removeprefix(PREFIX)))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OSError):
        raise InputError(
            "this stored expression may hold code, so it is not read. If the metric is from a plugin that you trust, "
            "give that plugin to `report` or `compare` with --plugin"
        ) from None


def _build(node: Any) -> pl.Expr:
    match node:
        case "Len":
            return pl.len()
        case {"Column": str(name)}:
            return pl.col(name)
        case {"Literal": value}:
            return _literal(value)
        case {"Alias": [inner, _]}:
            return _build(inner)
        case {"BinaryExpr": {"left": left, "op": name, "right": right}}:
            return _call(name, _build(left), _build(right))
        case {"Ternary": {"predicate": condition, "truthy": one, "falsy": other}}:
            return pl.when(_build(condition)).then(_build(one)).otherwise(_build(other))
        case {"Cast": {"expr": inner, "dtype": {"Literal": kind}, "options": options}}:
            return _build(inner).cast(_TYPES[kind], strict=options == "Strict")
        case {"Filter": {"input": inner, "by": condition}}:
            return _build(inner).filter(_build(condition))
        case {"Slice": {"input": inner, "offset": offset, "length": length}}:
            return _build(inner).slice(_build(offset), _build(length))
        case {"Gather": {"expr": inner, "idx": place, "returns_scalar": one, "null_on_oob": lenient}}:
            return _call("get" if one else "gather", _build(inner), _build(place), null_on_oob=lenient)
        case {"Sort": {"expr": inner, "options": options}}:
            return _build(inner).sort(**_order(options))
        case {"SortBy": {"expr": inner, "by": keys, "sort_options": options}}:
            return _build(inner).sort_by(map(_build, keys), **_order(options))
        case {"Over": {"function": inner, "partition_by": keys, "order_by": order, "mapping": "GroupsToRows"}}:
            ordering = {"order_by": _build(order[0]), **_order(order[1])} if order else {}
            return _build(inner).over(list(map(_build, keys)), **ordering)
        case {"Agg": {"Count": {"input": inner, "include_nulls": nulls}}}:
            return _build(inner).len() if nulls else _build(inner).count()
        case {"Agg": aggregate}:
            [(name, inner)] = aggregate.items()
            if isinstance(inner, list):  # with its degrees of freedom
                return _call(name, _build(inner[0]), ddof=inner[1])
            return _call(name, _build(inner.get("input", inner)))
        case {"Function": {"input": inputs, "function": function}}:
            return _with_options(function, list(map(_build, inputs)))
    raise ValueError


def _with_options(function: Any, inputs: list[pl.Expr], space: str = "") -> pl.Expr:
    match function:
        case {"Boolean": inner} | {"Pow": inner}:
            return _with_options(inner, inputs)
        case {"StringExpr": inner}:
            return _with_options(inner, inputs, "str.")
        case "ShiftAndFill":
            return inputs[0].shift(inputs[1], fill_value=inputs[2])
        case {"Clip": {"has_min": low, "has_max": high}}:
            return inputs[0].clip(inputs[1] if low else None, inputs[-1] if high else None)
        case {"FillNullWithStrategy": strategy}:
            [(name, limit)] = strategy.items() if isinstance(strategy, dict) else [(strategy, None)]
            return inputs[0].fill_null(strategy=name.lower(), limit=limit)
        case {"TopK": {"descending": bottom}}:
            return _call("bottom_k" if bottom else "top_k", *inputs)
        case str(name):
            return _call(space + name, *inputs)
    [(name, options)] = function.items()
    options = options["options"] if name == "Rank" else options
    if name == "Quantile":
        options = {"interpolation": options["method"]}
    elif not isinstance(options, dict):
        options = {{"Diff": "null_behavior", "Unique": "maintain_order", "CountMatches": "literal"}[name]: options}
    return _call(space + name, *inputs, **options)


def _call(name: str, /, *inputs: pl.Expr, **options: Any) -> pl.Expr:
    name = _RENAMED.get(name, _snake_case(name))
    options = {key: _snake_case(value) if isinstance(value, str) else value for key, value in options.items()}
    if name in _FUNCTIONS.split():
        expression: pl.Expr = getattr(pl, name)(*inputs, **options)
    elif name in _METHODS.split():
        expression = attrgetter(name)(inputs[0])(*inputs[1:], **options)
    else:
        raise ValueError
    return expression


def _literal(node: Any) -> pl.Expr:
    [(form, value)] = node.items()
    [(kind, value)] = [(form, value)] if form == "Series" else value.items()
    if kind in ("List", "Series"):  # in Arrow's format, which holds only values
        values = pl.lit(pl.read_ipc_stream(BytesIO(bytes(value))).to_series())
        return values.implode() if kind == "List" else values
    return pl.lit(None) if kind == "Null" else pl.lit(value, None if form == "Dyn" else _TYPES[kind])


def _order(options: dict[str, Any]) -> dict[str, Any]:
    return {key: options[key] for key in ("descending", "nulls_last")}


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[A-Za-z])(?=[A-Z])", "_", name).lower()
