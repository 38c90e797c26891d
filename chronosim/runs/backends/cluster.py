"""The Dask back end, from the side of the run. `remote` is the other side."""

from __future__ import annotations

import contextlib
import logging
import pickle
import queue
import re
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from typing import TYPE_CHECKING, Any

import chronosim
from chronosim.inputs import InputError, needing
from chronosim.runs.backends.jobs import Chunk, Failure, Outcome
from chronosim.runs.errors import RunError
from chronosim.runs.logs import Relay, log

if TYPE_CHECKING:
    from chronosim.runs.backends.cast import Cast

CONNECT_SECONDS = 5
PATIENCE_SECONDS = 120  # with a cluster that has no worker, or with a result that doesn't arrive
PYTHON = sys.version_info[:2]
# What Dask runs travels as text. Bytecode would crash another Python, and a name would need chronosim on the scheduler.
VERSION = "__import__('importlib.util').util.find_spec('chronosim') and __import__('chronosim').__version__"
PLAY = (
    "__import__('importlib').import_module('chronosim.runs.backends.remote').play(setting, chunk)"
    f" if (python := __import__('sys').version_info[:2]) == {PYTHON} else python"
)


class Cluster:
    def __init__(self, address: str, cast: Cast, timeout: float) -> None:
        self._address = address
        self._client = _connect(address)
        self._in_hand: dict[Any, Chunk] = {}  # by future
        self._ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._checked: set[str] = set()
        self.workers = 0  # their threads, each of which supervises a process
        self._counted = 0.0
        self._empty_since: float | None = None
        try:
            self._setting = pickle.dumps((cast.for_other_machines(), timeout))
            self._count_workers(InputError)
        except BaseException:
            self.close()
            raise

    @property
    def slots(self) -> int:
        """More than can be played at once, so that no worker waits on the network for its next chunk."""
        return self.workers + self.workers // 2 + 1

    def submit(self, chunk: Chunk) -> None:
        with self._in_touch():
            future = self._client.submit(_remotely(PLAY, setting=self._setting, chunk=pickle.dumps(chunk)), pure=False)
        self._in_hand[future] = chunk
        future.add_done_callback(self._ended.put)

    def collect(self) -> list[tuple[Chunk, Outcome]]:
        if time.monotonic() - self._counted > 1:
            self._count_workers(RunError)
        try:
            future = self._ended.get(timeout=0.1)
        except queue.Empty:
            return []
        chunk = self._in_hand.pop(future, None)
        if chunk is None:
            return []
        with self._in_touch():
            outcome = self._outcome(future)
            future.release()
        return [(chunk, outcome)]

    def abandon(self) -> None:
        while self._in_hand:
            self._in_hand.popitem()[0].release()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close(timeout=1)

    def _outcome(self, future: Any) -> Outcome:
        from distributed import KilledWorker

        def fetch() -> Any:
            return self._client.gather(future, asynchronous=True)

        try:
            answer = self._client.sync(fetch, callback_timeout=PATIENCE_SECONDS)
        except TimeoutError:
            return Failure("did not deliver its games", outside=True)
        except KilledWorker as error:
            return Failure(f"Dask lost {error.allowed_failures + 1} workers in a row on the same games, and gave up.")
        except Exception as error:
            if future.status != "error":
                raise
            return Failure(f"a Dask worker could not play: {type(error).__name__}: {error}")
        if not isinstance(answer, bytes):
            return Failure(_other_python("a Dask worker", answer))
        delivery: tuple[Outcome, list[logging.LogRecord]] = pickle.loads(answer)
        outcome, records = delivery
        relay = Relay()
        for record in records:
            relay.emit(record)
        return outcome

    def _count_workers(self, refusal: type[Exception]) -> None:
        """Keep up with workers that come and go, and refuse a newcomer with another Python or chronosim."""
        with self._in_touch():
            threads = self._client.nthreads()
            new = sorted(threads.keys() - self._checked)
            if new or not self._counted:
                self._refuse_other_pythons(refusal)
            versions = self._client.run(_remotely(VERSION), workers=new, on_error="ignore") if new else {}
        for worker, version in versions.items():
            if version != chronosim.__version__:
                has = f"chronosim {version}" if version else "no chronosim"
                raise refusal(
                    f"the Dask worker {worker} has {has}, but this is version {chronosim.__version__}. "
                    "Install the same on every worker."
                )
        for worker in sorted(self._checked - threads.keys()):
            log.warning("the Dask worker %s has gone; others will play its games again", worker)
        self._checked = set(threads)
        self.workers = sum(threads.values())
        self._counted = time.monotonic()
        if threads:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = self._counted
            log.warning("%s has no workers; waiting %d s for `dask worker`", self._address, PATIENCE_SECONDS)
        elif self._counted - self._empty_since > PATIENCE_SECONDS:
            raise RunError(
                f"{self._address} has had no workers for {PATIENCE_SECONDS} s. Start some with `dask worker`."
            )

    def _refuse_other_pythons(self, refusal: type[Exception]) -> None:
        """Dask answers this question itself, so nothing of ours has to be unpickled for it."""
        known = self._client.get_versions()
        machines = {f"the Dask scheduler {self._address}": known["scheduler"]}
        machines |= {f"the Dask worker {worker}": versions for worker, versions in known["workers"].items()}
        for machine, versions in machines.items():
            python = tuple(int(number) for number in versions["host"]["python"].split(".")[:2])
            if python != PYTHON:
                raise refusal(_other_python(machine, python))

    @contextlib.contextmanager
    def _in_touch(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise RunError(f"lost touch with the Dask scheduler at {self._address}.") from None
            raise


def _connect(address: str) -> Any:
    if not re.fullmatch(r"((tcp|tls)://)?(\[[0-9a-fA-F:]+\]|[\w.-]+):\d{1,5}", address):
        raise InputError(f'--scheduler must look like tcp://HOST:PORT, not "{address}".')
    with needing("--scheduler", "dask[distributed]"):
        import distributed
    chatter = logging.getLogger("distributed")  # we say what went wrong ourselves, without its tracebacks
    chatter.handlers, chatter.propagate = [logging.NullHandler()], False
    connect: Any = distributed.Client
    try:
        with warnings.catch_warnings(record=True) as complaints:
            client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = "" if isinstance(error, OSError) else f" ({error})"
        raise InputError(
            f"--scheduler: can't reach a Dask scheduler at {address}{cause}. "
            "Start one with `dask scheduler`, and give the address that it prints."
        ) from None
    for complaint in complaints:
        log.warning("%s", complaint.message)
    return client


def _remotely(expression: str, **names: bytes) -> Callable[[], Any]:
    return partial(eval, expression, names)


def _other_python(machine: str, python: tuple[int, ...]) -> str:
    theirs, ours = (f"Python {major}.{minor}" for major, minor in (python, PYTHON))
    return f"{machine} runs {theirs}, but this is {ours}. Use the same for the scheduler and every worker."
