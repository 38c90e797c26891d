# compiled
"""The ways to bring pawns to a board. A route has a bit for each pawn that travels there."""

from chronosim.engine import words as w
from chronosim.engine.bits import count_bits, encode, era_in, inline, kind_in, lowest_bit, zeros
from chronosim.engine.law import Law
from chronosim.engine.pawns import can_travel, capacity, travel
from chronosim.engine.state import State

PAWNS = 2
ROUTES = 1 << PAWNS


class Routes:
    """At ROUTES * era + route, `room` has how many cards can then be played there."""

    def __init__(self, law: Law) -> None:
        self.room = zeros(w.ERAS * ROUTES)
        self.trial = State(law)

    def find(self, state: State) -> None:
        trial = self.trial
        if trial.law is not state.law:
            trial.copy_from(state)
        for era in range(w.ERAS):
            for route in range(ROUTES):
                trial.restore(state)  # no board has changed, so none is copied
                self.room[ROUTES * era + route] = capacity(trial, era) if follow(trial, era, route) else 0

    def most(self, era: int) -> int:
        first = ROUTES * era
        return max(self.room[first], self.room[first + 1], self.room[first + 2], self.room[first + 3])

    def fewest_travels(self, era: int, cards: int) -> int:
        return count_bits(lowest_bit(self.shortest(era, cards)))

    def shortest(self, era: int, cards: int) -> int:
        """Return a bit for each of the shortest routes after which this many cards can be played."""
        routes = 0  # the two routes of one travel, 1 and 2, are the only ones that can be equally short
        for route in range(ROUTES):
            if self.room[ROUTES * era + route] >= cards and (not routes or (count_bits(route) == 1 and routes == 2)):
                routes |= 1 << route
        return routes


def follow(state: State, era: int, route: int) -> bool:
    """Travel a route, unless it is pointless or can't be paid for."""
    first, second = state.pawns[2 * state.seat], state.pawns[2 * state.seat + 1]
    if route == 1 and first == second:
        return False  # the same as route 2
    for pawn in range(PAWNS):
        if route >> pawn & 1:
            origin = second if pawn else first
            if origin == era or not can_travel(state, era):
                return False
            travel(state, origin, era)
    return True


@inline
def pawns_in_pair(pair: int, era: int) -> int:
    """Return how many of the two stand on this board."""
    return (pair // 3 == era) + (pair % 3 == era)


@inline
def route_end(state: State, era: int, route: int) -> int:
    """Return the pair of boards that the pawns stand on after a route."""
    first, second = state.pawns[2 * state.seat], state.pawns[2 * state.seat + 1]
    return 3 * (era if route & 1 else first) + (era if route & 2 else second)


def next_travel(state: State, pair: int) -> int:
    """Return the next travel towards a pair of boards, in either order, or 0 if the pawns are there."""
    first, second = state.pawns[2 * state.seat], state.pawns[2 * state.seat + 1]
    one, other = pair // 3, pair % 3
    if first != one and second != other and (first == other or second == one):
        one, other = other, one
    if first != one:
        return encode(w.TRAVEL, first, one, 0, 0)
    return encode(w.TRAVEL, second, other, 0, 0) if second != other else 0


def move_pawns(state: State, pair: int) -> bool:
    """Travel to a pair of boards, and say whether the pawns could."""
    action = next_travel(state, pair)
    while action and can_travel(state, kind_in(action)):
        travel(state, era_in(action), kind_in(action))
        action = next_travel(state, pair)
    return not action
