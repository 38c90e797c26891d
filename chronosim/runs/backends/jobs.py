"""What passes between the process that plans and those that play, whichever back end carries it."""

from __future__ import annotations

import pickle
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

if TYPE_CHECKING:
    from chronosim.runs.store.tables import Batch
    from chronosim.studies import Plan


class Order(NamedTuple):
    """What many chunks have in common. It is packed once, and travels with each of them."""

    plan: Plan
    finish: Callable[[Batch], Any]  # what the worker makes of the tables
    whole_deals: bool  # whether a variant's rotations of a deal must stay in one chunk

    def pack(self) -> bytes:
        return zlib.compress(pickle.dumps(self), level=1)

    def stop_after(self, game: int) -> int:
        """The first place after a game where a chunk may end."""
        match = self.plan.match(game)
        return match.deal_stop if self.whole_deals else match.stop


@lru_cache(maxsize=1)
def unpack(order: bytes) -> Order:
    return cast(Order, pickle.loads(zlib.decompress(order)))


class Chunk(NamedTuple):
    request: int
    order: bytes
    games: range
    losses: int = 0  # of workers that were playing it


class Played(NamedTuple):
    """The beginning of a chunk, or all of it."""

    games: range
    value: Any
    seconds: float


class Failure(NamedTuple):
    """Why a chunk gave nothing."""

    reason: str
    game: int | None = None
    seat: int | None = None
    trace: str = ""
    outside: bool = False  # the worker was killed, perhaps through no fault of the game


Outcome = Played | Failure


class Backend(Protocol):
    """Workers, here or on a cluster."""

    @property
    def workers(self) -> int:
        """How many games can be played at once."""

    @property
    def slots(self) -> int:
        """How many chunks to have in hand at once."""

    def submit(self, chunk: Chunk) -> None: ...

    def collect(self) -> list[tuple[Chunk, Outcome]]:
        """Wait a moment, and return the chunks that have ended, if any."""

    def abandon(self) -> None:
        """Give up the chunks in hand."""

    def close(self) -> None: ...
