# compiled into its importers
"""The network's arithmetic, in which 512 stands for 1. What is not `@inline` has a C twin in `kernels.pxd`."""

from operator import add, mul
from typing import Any

from chronosim.bots.evaluators.network.inputs import HEAD, HIDDEN, SCALED
from chronosim.engine.bits import Array, Short, inline

_ONE = 512
HIGHEST_IN_HEAD = 32 * _ONE


def add_rows(
    sums: list[int], at: int, start: list[int], width: int, table: list[int], ends: list[int], inputs: Any
) -> None:
    """Add to `start` the table's row for the value of each input. A sound model keeps their total within 16 bits."""
    totals = start[:width]
    for value, first, end in zip(vars(inputs).values(), ends, ends[1:], strict=False):
        if value > 0:
            row = width * (min(first + value, end) - 1)
            totals = list(map(add, totals, table[row : row + width]))
    sums[at : at + width] = totals


def project(shares: list[int], at: int, count: int, sums: list[int], civil: int, weights: list[int]) -> None:
    """Turn a summary's hidden units into its shares in the seats' heads."""
    hidden = [max(0, min(4 * _ONE, level)) for level in sums[:HIDDEN]]
    hidden[SCALED:] = [level * civil >> 3 for level in hidden[SCALED:]]
    for share in range(count):
        total = sum(map(mul, hidden, weights[share * HIDDEN : (share + 1) * HIDDEN])) >> 10
        shares[at + share] = max(-(2**15), min(2**15 - 1, total))


@inline
def add_share(sums: Array[int], at: int, shares: Array[Short], share_at: int, times: Short) -> None:
    for unit in range(HEAD):
        sums[at + unit] += times * shares[share_at + unit]


@inline
def add_up(
    to: Array[int], at: int, first: Array[int], second: Array[int], second_at: int, times: int, count: int
) -> None:
    for unit in range(count):
        to[at + unit] = first[unit] + times * second[second_at + unit]


@inline
def read_head(sums: Array[int], at: int, own: Array[int], own_at: int, weights: Array[Short]) -> int:
    """Return a seat's écus to come, in 256ths."""
    total: int = 0
    for unit in range(HEAD):
        level: int = sums[at + unit] + own[own_at + unit]
        level = max(0, min(HIGHEST_IN_HEAD, level))
        total += level * weights[unit] >> 5
    return total >> 4


def hash_inputs(key: int, inputs: Any) -> int:
    """The hash is never 0."""
    content = bytes(int(value) & 255 for value in vars(inputs).values())
    for start in range(0, len(content), 8):
        key = (key ^ int.from_bytes(content[start : start + 8], "little")) * 0x9E3779B97F4A7C15 % 2**64
        key ^= key >> 29
    return key >> 1 | 1
