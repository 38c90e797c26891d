# compiled
"""The moves that have been found in this turn, kept for the later positions that have the same boards."""

from chronosim.bots.candidates.move import MOST_MOVES, Move
from chronosim.engine.bits import Long, records, struct, zeros
from chronosim.engine.deck import holds

MOST_FINDS = 1024
BUCKETS = 4 * MOST_FINDS


@struct
class Find:
    """The moves that lay one kind of tile, from `first` up to `end`, and the cards that they were found for."""

    key: Long = 0
    first: int = 0
    end: int = 0
    hand: int = 0
    room: int = 0


class Finds:
    def __init__(self) -> None:
        self.buckets, self.finds = zeros(BUCKETS), records(Find, MOST_FINDS)
        self.moves = records(Move, MOST_MOVES)
        self.count = self.end = 0

    def forget(self) -> None:
        self.count = self.end = 0

    def look_up(self, key: Long, hand: int, room: int) -> Find:
        """Return the find with this key, if it was made for at least these cards. Otherwise its key is 0."""
        number = self.buckets[key & BUCKETS - 1]
        find = self.finds[number]
        if number < self.count and find.key == key and holds(find.hand, hand) and room <= find.room:
            return find
        return Find(0, 0, 0, 0, 0)

    def begin(self, key: Long, hand: int, room: int, count: int) -> None:
        """Start a find, to which so many moves will be added. If there is no room, the others are forgotten."""
        if self.count == MOST_FINDS or self.end + count > MOST_MOVES:
            self.forget()
        self.buckets[key & BUCKETS - 1] = self.count
        self.finds[self.count] = Find(key, self.end, self.end + count, hand, room)
        self.count += 1

    def add(self, move: Move) -> None:
        self.moves[self.end] = move
        self.end += 1
