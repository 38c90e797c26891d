"""Who sits where: balanced line-ups for any number of strategies at any player count."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, permutations
from math import comb
from random import Random

MOST_COMPANIES = 1000

Company = tuple[int, ...]  # who plays a deal, as places in the list of strategies


def rotations(strategies: Sequence[str], players: int) -> int:
    """The games in one deal of one variant: a mixed line-up is played from every seat."""
    return players if len(set(strategies)) > 1 else 1


def line_up(strategies: tuple[str, ...], players: int, deal: int) -> tuple[str, ...]:
    """The strategies by seat in a deal's first rotation.

    Deals go through every company in turn, and each time round the company sits in another order.
    """
    if rotations(strategies, players) == 1:
        return strategies[:1] * players
    companies = _companies(strategies, players)
    lap, place = divmod(deal, len(companies))
    orders = _orders(players)
    # 7 shares no factor with the number of orders, and sends neighbouring deals to unlike ones.
    return tuple(strategies[companies[place][seat]] for seat in orders[7 * (lap + place) % len(orders)])


@lru_cache
def _orders(players: int) -> list[tuple[int, ...]]:
    """The ways to sit round a table, rotations aside."""
    return [(0, *rest) for rest in permutations(range(1, players))]


@lru_cache
def _companies(strategies: tuple[str, ...], players: int) -> list[Company]:
    """Every strategy takes as many seats as all can have, and they take turns at the seats left over."""
    count = len(strategies)
    each, spare = divmod(players, count)
    companies = [tuple(range(count)) * each + extra for extra in _evenly(_choices(count, spare))]
    return [company for company in companies if len({strategies[entry] for entry in company}) > 1]


def _choices(count: int, size: int) -> list[Company]:
    """Every choice of `size` among `count`; or, where those are too many, a sample that holds each equally often."""
    if comb(count, size) <= MOST_COMPANIES:
        return list(combinations(range(count), size))
    draw = Random(0).random  # the one method whose results Python keeps from version to version
    patterns = [sorted(range(count), key=lambda _: draw())[:size] for _ in range(max(1, MOST_COMPANIES // count))]
    return [tuple((entry + shift) % count for entry in pattern) for pattern in patterns for shift in range(count)]


def _evenly(choices: list[Company]) -> list[Company]:
    """Order the choices so that a run of any length is close to balanced: least seen first, then least met."""
    worn, ordered = dict.fromkeys(range(len(choices)), (0, 0)), []
    while worn:
        del worn[best := min(worn, key=worn.__getitem__)]
        ordered.append(choices[best])
        for index, (seen, met) in worn.items():
            shared = len(set(choices[best]).intersection(choices[index]))
            worn[index] = seen + shared, met + comb(shared, 2)
    return ordered
