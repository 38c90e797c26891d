"""A model is the network's weights in integers. This module also reads and writes its file.

The file is a line that names the format, a line of JSON that names the inputs and the tables, and then the tables as
little-endian 16-bit integers.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from importlib import resources
from math import prod
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from chronosim.bots.evaluators.network.inputs import FORMAT_1_LIMITS, HEAD, HIDDEN, LIMITS, SHARES
from chronosim.inputs import InputError

Number = TypeVar("Number", bound=np.generic)
Limits = Mapping[str, Mapping[str, int]]

FORMAT = 2
MAGIC = b"chronosim model "
# Each table has its rows and its columns. One that names a kind of inputs has a row for each value of each of them.
TABLES: dict[str, tuple[str | int, int]] = {
    "summary": ("summary", HIDDEN),
    "setting_hidden": ("setting", HIDDEN),
    "shares": (SHARES, HIDDEN),
    "seat": ("seat", HEAD),
    "purse": ("purse", HEAD),
    "setting_head": ("setting", HEAD),
    "output": (1, HEAD),
    "setting_spread": ("setting", 1),
    "final_output": (1, HEAD),  # for a seat that has played its last turn
    "filter_sketch": ("sketch", HEAD),
    "filter_might": ("contact", HEAD),
    "filter_faith": ("contact", HEAD),
    "filter_output": (1, HEAD),
}
FORMAT_1_TABLES = list(TABLES)[:8]
LARGEST_SHARE_WEIGHT = 4095  # so that no sum can overflow


@dataclass(frozen=True, eq=False)
class Model:
    weights: dict[str, NDArray[np.int16]]
    about: dict[str, Any] = field(default_factory=dict)  # how it was made; `against` names a fixed opponent

    @cached_property
    def content(self) -> bytes:
        body = b"".join(self.weights[name].astype("<i2").tobytes() for name in TABLES)
        head = {"about": self.about, "inputs": LIMITS, "tables": list(TABLES)}
        line = json.dumps(head | {"sha256": sha256(json.dumps(head).encode() + body).hexdigest()})
        return b"%s%d\n%s\n%s" % (MAGIC, FORMAT, line.encode(), body)

    def __reduce__(self) -> tuple[Any, ...]:
        return read_model, (self.content,)


def shape_of(table: str, limits: Limits = LIMITS) -> tuple[int, int]:
    rows, columns = TABLES[table]
    return sum(limits[rows].values()) if isinstance(rows, str) else rows, columns


def by_input(table: str, rows: NDArray[Number], limits: Limits = LIMITS) -> dict[str, NDArray[Number]]:
    """Split a table into the rows of each of its inputs. It is empty for a table that no inputs feed."""
    kind = TABLES[table][0]
    if not isinstance(kind, str):
        return {}
    return dict(zip(limits[kind], np.split(rows, np.cumsum([*limits[kind].values()])[:-1]), strict=True))


def widened(table: str, rows: NDArray[Number], limits: Limits, padding: Any = "edge") -> NDArray[Number]:
    """Lay an older table out for today's inputs. New inputs get zeros, and new values the highest old one's weights."""
    old = by_input(table, rows, limits)
    if not old:
        return rows
    today = LIMITS[str(TABLES[table][0])]
    parts = {name: old.get(name, np.zeros_like(rows[:1])) for name in today}
    return np.concatenate(
        [np.pad(part, [(0, today[name] - len(part)), (0, 0)], padding) for name, part in parts.items()]
    )


@lru_cache(maxsize=8)
def read_model(content: bytes) -> Model:
    first, _, rest = content.partition(b"\n")
    version = first.removeprefix(MAGIC).strip()
    if not first.startswith(MAGIC) or not version.isdigit() or len(version) > 9:
        raise InputError("is not a chronosim model; make one with chronosim train")
    if int(version) > FORMAT:
        raise InputError(f"is a model of format {int(version)}, and this chronosim reads up to {FORMAT}; upgrade it")
    line, _, body = rest.partition(b"\n")
    try:
        model = _unpacked(json.loads(line), body, int(version))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(
            "is a damaged model: its checksum or its size is wrong. Copy it again, as a binary file"
        ) from None
    if any(_can_overflow(name, table.astype(int)) for name, table in model.weights.items()):
        raise InputError("is a damaged model: its weights are out of range")
    return model


def _unpacked(head: dict[str, Any], body: bytes, version: int) -> Model:
    checksum = head.pop("sha256")
    signed = json.dumps(head["about"], sort_keys=True) if version == 1 else json.dumps(head)
    if checksum != sha256(signed.encode() + body).hexdigest():
        raise ValueError
    limits, tables = (FORMAT_1_LIMITS, FORMAT_1_TABLES) if version == 1 else (head["inputs"], head["tables"])
    for kind, inputs in limits.items():
        for name, limit in inputs.items():
            if limit > LIMITS.get(kind, {}).get(name, 0):
                raise InputError(f"needs the input {kind}.{name}, as a newer chronosim has it; upgrade")
    shapes = {name: shape_of(name, limits) for name in tables}
    parts = np.split(np.frombuffer(body, "<i2").astype(np.int16), np.cumsum([*map(prod, shapes.values())])[:-1])
    weights = {
        name: widened(name, part.reshape(shape), limits)
        for (name, shape), part in zip(shapes.items(), parts, strict=True)
    }
    if version == 1:  # it has no filter of its own, and it expects nothing more after a seat's last turn
        weights = shipped_model().weights | {"final_output": np.zeros((1, HEAD), np.int16)} | weights
    return Model({name: weights[name] for name in TABLES}, dict(head["about"]))


def _can_overflow(name: str, table: NDArray[np.int_]) -> bool:
    if name == "shares":
        return bool(np.abs(table).max() > LARGEST_SHARE_WEIGHT)
    return bool(np.max(sum(np.abs(rows).max(axis=0) for rows in by_input(name, table).values())) >= 2**15)


@cache
def shipped_model() -> Model:
    return read_model(resources.files("chronosim.bots").joinpath("master.model").read_bytes())
