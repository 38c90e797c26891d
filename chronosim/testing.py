"""The contract that every strategy must keep, as a test for your own.

from chronosim.testing import check_strategy

def test_mine():
    check_strategy(Mine)
"""

from collections.abc import Callable as _Callable
from typing import Any as _Any

import chronosim as _chronosim
from chronosim.strategies import check_contract as _check_contract

__all__ = ["check_strategy"]


def check_strategy(make: _Callable[..., _chronosim.Strategy], /, **options: _Any) -> None:
    """Play short games with `make(**options)` in every seat, on the published rules and on odd ones.

    Raises AssertionError, with the rules and the position, unless the strategy

    - only ever chooses legal actions,
    - makes the same choices from the same seed, and
    - makes the same choices when the cards hidden from it are dealt anew.
    """
    __tracebackhide__ = True  # pytest then shows the failure at the caller's line
    _check_contract(lambda: make(**options))
