"""Checking a TOML table against a pydantic model, with keys in any letter case and errors in plain words."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from chronosim.inputs.errors import InputError
from chronosim.inputs.wording import fold, near_match, quote

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

MOST_PROBLEMS = 10
EXPECTED = {
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "string_type": 'text in "quotes"',
    "bool_type": "true or false",
    "list_type": "a list in [brackets]",
    "dict_type": "a table",
    "model_type": "a table",
}


class Section(BaseModel):
    """A table of a user's file. Types are strict, and unknown keys and NaN are refused."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, data: Any) -> Any:
        return by_checked_key(data.items(), cls._check_key) if isinstance(data, Mapping) else data

    @classmethod
    def _check_key(cls, key: str) -> str:
        if fold(key) not in cls.model_fields:
            raise InputError(f"unknown key {quote(key)}{near_match(key, cls.model_fields)}")
        return fold(key)


def by_checked_key(items: Iterable[tuple[str, Any]], check: Callable[[str], str]) -> dict[str, Any]:
    """Each value under its key as `check` spells it. The error lists every key that is wrong."""
    table: dict[str, Any] = {}
    problems = []
    for key, value in items:
        try:
            known = check(key)
            if known in table:
                raise InputError(f"{quote(known)} is given twice")
            table[known] = value
        except InputError as error:
            problems.append(str(error))
            if len(problems) == MOST_PROBLEMS:
                break
    if problems:
        raise InputError("\n".join(dict.fromkeys(problems)))
    return table


AnySection = TypeVar("AnySection", bound=Section)


def as_list(value: object) -> list[Any]:
    """One item where a list is expected stands for a list of it."""
    return list(value) if isinstance(value, list | tuple) else [value]


def validate(model: type[AnySection], data: object) -> AnySection:
    """The checked table. The InputError has a line for each problem, with its key."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError("\n".join(map(_explain, error.errors()[:MOST_PROBLEMS]))) from None


def _explain(problem: "ErrorDetails") -> str:
    # The second [[variant]]'s name is "variant 2: name".
    key = "".join(f" {step + 1}" if isinstance(step, int) else f": {step}" for step in problem["loc"])[2:]
    kind, given, context = problem["type"], quote(problem["input"]), problem.get("ctx", {})
    if kind == "value_error":
        lines = str(context["error"]).split("\n")
        return "\n".join(line if line.startswith(key) else f"{key}: {line}" for line in lines)
    if kind == "missing":
        return f"{key} is missing"
    if kind == "too_short":
        return f"{key} cannot be empty"
    if kind == "less_than_equal":
        return f"{key} is {given}, over its limit of {context['le']:,}"
    if kind == "greater_than_equal":
        return f"{key} must be at least {context['ge']}, not {given}"
    expected = EXPECTED.get(kind, problem["msg"].removeprefix("Input should be "))
    quoted = kind in ("int_type", "float_type") and re.fullmatch(r'"-?[\d.]+"', given)
    return f"{key} must be {expected}, not {given}{'; leave out the quotes' if quoted else ''}"
