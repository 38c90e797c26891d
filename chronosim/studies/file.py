"""The keys of a study file, and the flags that stand for them."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field

from chronosim.inputs import (
    InputError,
    Section,
    as_list,
    find_file,
    fold,
    located,
    parse_value,
    quote,
    read_toml,
    shipped_configs,
    split_commas,
    validate,
)
from chronosim.rules import PLAYER_COUNTS, RULES, RULES_FILES, TABLES, check_key

MOST_GAMES = 100_000_000
MOST_SEED = 2**63 - 1
RULES_TABLES = {key.partition(".")[0] for key in (*RULES, *TABLES)}


def read_players(value: object) -> list[int]:
    """Player counts from a number, a list, or text such as "2,3" or "2-5"."""
    text = re.sub(r"\s*(\.\.|[-\u2013])\s*", "-", ",".join(map(str, as_list(value))))
    spans = (re.fullmatch(r"([2-5])(?:-([2-5]))?", part) for part in re.findall(r"[^,;\s\[\]]+", text))
    counts = [range(int(span[1]), int(span[2] or span[1]) + 1) if span else () for span in spans]
    if not counts or not all(counts):
        raise InputError(f'players must be counts from 2 to 5, such as 4, [2, 3] or "2-5", not {quote(value)}')
    return sorted(set().union(*counts))


Item = TypeVar("Item")
Listed = Annotated[list[Item], BeforeValidator(as_list)]  # one item stands for a list of it
Table = dict[str, Any]
Specs = Annotated[Listed[str], Field(min_length=1)]


class NamedVariant(Section):
    name: str
    set: Table = {}


class StudyFile(Section):
    name: str | None = None
    players: Annotated[list[int], BeforeValidator(read_players)] = list(PLAYER_COUNTS)
    games: int = Field(default=200, ge=1, le=MOST_GAMES)
    seed: int = Field(default=1, ge=0, le=MOST_SEED)
    strategies: Specs | None = None
    plugins: Listed[str] = []
    rules: str | None = None
    set: Table = {}
    vary: Table = {}
    variant: Listed[NamedVariant] = []
    maps: Annotated[Listed[Any], Field(min_length=1)] | None = None
    tables: Annotated[list[Specs], Field(min_length=1)] | None = None
    target: Listed[Table] = []
    headline: Listed[str] = []
    metric: Listed[Table] = []
    confirm: str | None = None
    confirm_games: int = Field(default=0, ge=0, le=MOST_GAMES)
    learn: bool | None = None
    audit: bool = False
    without: Listed[str] = []
    check: Table = {}
    tune: Table = {}


def find_study(source: str | os.PathLike[str]) -> Path:
    if source in RULES_FILES and not Path(source).is_file():
        raise InputError(f"{source} is a rules file, not a study; give it with --rules {source}")
    shipped = sorted(shipped_configs().glob("*.toml"))
    return find_file(source, Path(), "study", [path for path in shipped if path.stem not in RULES_FILES])


def read_study_file(path: Path) -> StudyFile:
    data = read_toml(path, {*StudyFile.model_fields, *RULES_TABLES})
    with located(path):
        return check_study_file(data)


def check_study_file(data: Mapping[str, Any]) -> StudyFile:
    for key in data:
        if fold(key).partition(".")[0] in RULES_TABLES:
            raise InputError(
                f"unknown key {quote(key)}: it is a rule, so put it under [set], or give a rules file with --rules"
            )
    file = validate(StudyFile, data)
    if file.tables and (file.strategies or file.without):
        raise InputError("give either tables, or one table's strategies and what it plays without, not both")
    try:
        json.dumps([file.target, file.metric, file.check, file.tune], allow_nan=False)
    except (TypeError, ValueError):
        raise InputError("target, metric, check and tune cannot hold a date, nan or inf") from None
    return file


def read_set_flag(text: str) -> tuple[str, Any]:
    key, value = _split_flag(text, "KEY=VALUE, as in cost.travel=2")
    if len(split_commas(value)) > 1 and key != "map":
        raise InputError(f"write a list in brackets, as {key}=[{value}], or try each value with --vary")
    return key, parse_value(value)


def read_vary_flag(text: str) -> tuple[str, list[Any]]:
    key, values = _split_flag(text, "KEY=A,B,C, as in cost.travel=0,1,2")
    return key, [parse_value(value) for value in split_commas(values) if value]


def _split_flag(text: str, form: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    if not key.strip() or not value.strip():
        raise InputError(f"write {form}")
    return check_key(key.strip().strip('"')), value
