# compiled
"""Who leads a domain and how safely, for players that weigh a position without playing on."""

from chronosim.engine import words as w
from chronosim.engine.bits import count_cubes, cubes_of, inline, side_of, struct
from chronosim.engine.board import Board

POWERS = 4096  # more than any domain's power


@struct
class Cubes:
    """The cubes on the civil buildings of a domain on Reason."""

    most: int = 0  # of one seat
    second: int = 0  # of the next seat, which equals `most` in a tie
    holders: int = 0  # a bit for each seat that has any
    room: int = 0  # how many more the buildings can hold (rule 4.5)


@inline
def leading_colour(era: int) -> int:
    """The colour whose highest building collects on Might or Faith (rule 8)."""
    return w.MILITARY if era == w.MIGHT else w.RELIGIOUS


@inline
def leading_kind(era: int, side: int) -> int:
    """The kind of that colour with this side."""
    return 3 * leading_colour(era) + side - 1


@inline
def leader_of(board: Board, home: int) -> int:
    """The slot of a domain's highest building of the leading colour, or 0 if it has none."""
    return board.domains[home].top[leading_colour(board.era)]


@inline
def strength(side: int, power: int) -> int:
    """When domains are joined, the leader with the greater strength goes on leading (rules 5.4 and 7.3)."""
    return side * POWERS + power


@inline
def strength_of(board: Board, home: int) -> int:
    """The strength of a domain's leader, or 0 if it has none."""
    leader = leader_of(board, home)
    power = board.domains[home].power[leading_colour(board.era)]
    return strength(side_of(board.tiles[leader].kind), power) if leader else 0


def cubes_in(board: Board, home: int) -> Cubes:
    cubes = board.domains[home].cubes
    found = Cubes(0, 0, 0, board.domains[home].civil - count_cubes(cubes))
    for seat in range(board.law.players if cubes else 0):
        found.second = max(found.second, min(found.most, cubes_of(cubes, seat)))
        found.most = max(found.most, cubes_of(cubes, seat))
        found.holders |= (cubes_of(cubes, seat) > 0) << seat
    return found


@inline
def unpaid_ruins(board: Board, home: int) -> int:
    """What a domain on Reason would pay beyond its takings if every ruin were renovated."""
    return 0 if board.law.ruins_score else board.domains[home].ruins
