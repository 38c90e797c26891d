from collections import Counter
from itertools import combinations, permutations
from math import comb, factorial

import pytest

from chronosim.studies.lineups import line_up, rotations


def named(count):
    return tuple(f"s{index}" for index in range(count))


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


def test_one_strategy_fills_the_table_and_needs_no_rotation():
    assert line_up(("greedy",), 4, 17) == ("greedy",) * 4
    assert rotations(("greedy",), 4) == rotations(("greedy", "greedy"), 4) == 1
    assert rotations(("greedy", "random"), 4) == 4


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("count", [2, 3, 4, 5, 6, 7, 9])
def test_seats_are_even_after_a_lap_and_nearly_so_after_any_number_of_deals(count, players):
    strategies = named(count)
    seats, meetings = Counter(), Counter()
    for deal in range(comb(count, players % count)):
        table = line_up(strategies, players, deal)
        assert len(table) == players
        assert len(set(table)) == min(count, players)
        seats.update(table)
        meetings.update(combinations(sorted(table), 2))
        assert spread(seats, strategies) <= 2
    assert spread(seats, strategies) == 0
    assert spread(meetings, list(combinations(strategies, 2))) == 0


@pytest.mark.parametrize(("count", "players"), [(3, 3), (4, 4), (5, 5), (5, 3), (6, 4)])
def test_every_seating_comes_up_once(count, players):
    strategies = named(count)
    tables = [line_up(strategies, players, deal) for deal in range(comb(count, players) * factorial(players - 1))]
    seatings = [table[turn:] + table[:turn] for table in tables for turn in range(players)]
    assert sorted(seatings) == sorted(permutations(strategies, players))


def test_a_repeated_strategy_takes_a_seat_for_each_mention():
    strategies = ("planner", "greedy", "greedy", "greedy")
    for deal in range(12):
        assert Counter(line_up(strategies, 4, deal)) == {"planner": 1, "greedy": 3}
        assert Counter(line_up(strategies, 2, deal)) == {"planner": 1, "greedy": 1}
    assert Counter(seat for deal in range(4) for seat in line_up(strategies, 5, deal)) == {"planner": 5, "greedy": 15}


def test_very_many_strategies_are_still_even():
    strategies = named(50)
    seats = Counter(seat for deal in range(1000) for seat in line_up(strategies, 5, deal))
    assert seats == dict.fromkeys(strategies, 100)
