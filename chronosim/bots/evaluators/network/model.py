"""A model: the network's weights in integers, and its file.

The file is a line that names the format, a line of JSON, and the weights as little-endian 16-bit integers.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from importlib import resources
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chronosim.bots.evaluators.network.inputs import HEAD, HIDDEN, LIMITS, SHARES
from chronosim.inputs import InputError

FORMAT = 1
MAGIC = b"chronosim model "
SHAPES = {  # a table of inputs has a row for each value of each
    "summary": (sum(LIMITS["summary"]), HIDDEN),
    "setting_hidden": (sum(LIMITS["setting"]), HIDDEN),
    "shares": (SHARES, HIDDEN),
    "seat": (sum(LIMITS["seat"]), HEAD),
    "purse": (sum(LIMITS["purse"]), HEAD),
    "setting_head": (sum(LIMITS["setting"]), HEAD),
    "output": (HEAD,),
    "setting_spread": (sum(LIMITS["setting"]), 1),
}
LARGEST_SHARE_WEIGHT = 4095  # so that no sum can overflow


@dataclass(frozen=True, eq=False)
class Model:
    weights: dict[str, NDArray[np.int16]]
    about: dict[str, Any] = field(default_factory=dict)  # how it was made; `against` names a fixed opponent

    @cached_property
    def content(self) -> bytes:
        body = b"".join(self.weights[name].astype("<i2").tobytes() for name in SHAPES)
        head = {"about": self.about, "sha256": _checksum(self.about, body)}
        return b"%s%d\n%s\n%s" % (MAGIC, FORMAT, json.dumps(head).encode(), body)

    def __reduce__(self) -> tuple[Any, ...]:
        return read_model, (self.content,)


@lru_cache(maxsize=8)
def read_model(content: bytes) -> Model:
    first, _, rest = content.partition(b"\n")
    version = first.removeprefix(MAGIC).strip()
    if not first.startswith(MAGIC) or not version.isdigit():
        raise InputError("is not a chronosim model; make one with chronosim train")
    if int(version) > FORMAT:
        raise InputError(f"is a model of format {int(version)}, and this chronosim reads up to {FORMAT}; upgrade it")
    line, _, body = rest.partition(b"\n")
    try:
        head = json.loads(line)
        sound = head["sha256"] == _checksum(head["about"], body) and isinstance(head["about"], dict)
    except (ValueError, LookupError, TypeError, RecursionError):
        sound = False
    sizes = [prod(shape) for shape in SHAPES.values()]
    if not sound or len(body) != 2 * sum(sizes):
        raise InputError("is a damaged model: its checksum or its size is wrong. Copy it again, as a binary file")
    parts = np.split(np.frombuffer(body, "<i2").astype(np.int16), np.cumsum(sizes)[:-1])
    weights = {name: part.reshape(shape) for (name, shape), part in zip(SHAPES.items(), parts, strict=True)}
    if np.abs(weights["shares"].astype(int)).max() > LARGEST_SHARE_WEIGHT:
        raise InputError("is a damaged model: its weights are out of range")
    return Model(weights, head["about"])


def _checksum(about: object, body: bytes) -> str:
    return sha256(json.dumps(about, sort_keys=True).encode() + body).hexdigest()


@cache
def shipped_model() -> Model:
    return read_model(resources.files("chronosim.bots").joinpath("master.model").read_bytes())
