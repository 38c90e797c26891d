"""What passes between the process that plans and those that play, whichever back end carries it."""

from __future__ import annotations

import pickle
import zlib
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, cast


class Job(Protocol):
    """What many chunks have in common. It is packed once, and travels with each of them."""

    def carry_out(self, games: range, referee: Any) -> tuple[range, Any]:
        """In a worker: do the beginning of a chunk, or all of it. Returns what was done, and the result."""


def pack(job: Job) -> bytes:
    return zlib.compress(pickle.dumps(job), level=1)


@lru_cache(maxsize=1)
def unpack(job: bytes) -> Job:
    return cast(Job, pickle.loads(zlib.decompress(job)))


class Chunk(NamedTuple):
    request: int
    job: bytes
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
    game: int | None = None  # its number, or in a task its seed
    seat: int | None = None  # whose strategy is to blame
    trace: str = ""
    outside: bool = False  # the worker was killed, perhaps through no fault of the game
    hook: str | None = None  # of a house rule that is to blame instead
    rule: str | None = None
    final: bool = False  # no one game is to blame, but resuming would not help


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
