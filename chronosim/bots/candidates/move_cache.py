# compiled
"""The moves that have been found in this turn, kept for the later positions that have the same boards."""

from chronosim.bots.candidates.move import MOST_MOVES, Move
from chronosim.engine.bits import Long, records, struct, zeros
from chronosim.engine.deck import holds

MOST_BATCHES = 1024
BUCKETS = 4 * MOST_BATCHES


@struct
class Batch:
    """The moves that lay one kind of tile, from `first` up to `end`, and the cards that they were found for."""

    key: Long = 0
    first: int = 0
    end: int = 0
    hand: int = 0
    room: int = 0


class MoveCache:
    def __init__(self) -> None:
        self.buckets, self.batches = zeros(BUCKETS), records(Batch, MOST_BATCHES)
        self.moves = records(Move, MOST_MOVES)
        self.count = self.end = 0

    def forget(self) -> None:
        self.count = self.end = 0

    def look_up(self, key: Long, hand: int, room: int) -> Batch:
        """Return the batch with this key, if it was made for at least these cards. Otherwise its key is 0."""
        number = self.buckets[key & BUCKETS - 1]
        batch = self.batches[number]
        if number < self.count and batch.key == key and holds(batch.hand, hand) and room <= batch.room:
            return batch
        return Batch(0, 0, 0, 0, 0)

    def begin(self, key: Long, hand: int, room: int, count: int) -> None:
        """Start a batch, to which so many moves will be added. If the cache is full, the others are forgotten."""
        if self.count == MOST_BATCHES or self.end + count > MOST_MOVES:
            self.forget()
        self.buckets[key & BUCKETS - 1] = self.count
        self.batches[self.count] = Batch(key, self.end, self.end + count, hand, room)
        self.count += 1

    def add(self, move: Move) -> None:
        self.moves[self.end] = move
        self.end += 1
