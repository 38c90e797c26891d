"""The Dask back end.

Dask can't stop a task that hangs, and a task that crashes takes its worker along. So a task plays nothing itself: it
supervises a worker process of ours, exactly as a local run does, and keeps it a while for the next task.
"""

import contextlib
import logging
import multiprocessing
import pickle
import queue
import re
import sys
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

from chronosim import __version__
from chronosim.inputs import InputError, Plugin, needing
from chronosim.runs.backends.pool import TICK_SECONDS, Outcome, Worker
from chronosim.runs.errors import RunError
from chronosim.runs.fingerprint import build_fingerprint, changed
from chronosim.runs.logs import log, relay

CONNECT_SECONDS = 5
PATIENCE_SECONDS = 120  # with a cluster that has no worker, or with a result that doesn't arrive
IDLE_SECONDS = 10  # after which a Dask worker ends our process
PYTHON = "{}.{}".format(*sys.version_info)
ALIKE = "Install the same everywhere."
# What Dask runs travels as text. Bytecode would crash another Python, and a name would need chronosim on the scheduler.
VERSION = "__import__('importlib.util').util.find_spec('chronosim') and __import__('chronosim').__version__"
PLAY = f"__import__('importlib').import_module('{__name__}').play(*arguments)"

_idle: dict[tuple[bytes, int], tuple[Worker, threading.Timer]] = {}  # on a Dask worker, by run and thread


class Cluster:
    def __init__(self, plugins: Sequence[Plugin], timeout: float, address: str) -> None:
        self._setting = pickle.dumps((plugins, timeout, build_fingerprint()))
        self._address = address
        self._client = _connect(address)
        self._threads: dict[str, int] = {}  # of each Dask worker
        self._counted = self._staffed = time.monotonic()  # when the workers were last counted, and last found
        try:
            self._refuse_strangers(InputError)
            self._count_workers()
        except BaseException:
            self.close()
            raise
        if not self._threads:
            log.warning("%s has no workers; waiting %d s for `dask worker`", address, PATIENCE_SECONDS)

    @property
    def workers(self) -> int:
        return sum(self._threads.values())

    @property
    def slots(self) -> int:
        """More chunks than can be played at once, so that no worker waits on the network for its next one."""
        return self.workers + self.workers // 2 + 1

    def submit(self, job: bytes, games: range) -> Any:
        with self._in_touch():
            return self._client.submit(partial(eval, PLAY, {"arguments": (self._setting, job, games)}), pure=False)

    def collect(self, ended: queue.SimpleQueue[Any]) -> tuple[Any, Outcome]:
        """Wait for the next chunk to end, and meanwhile keep up with workers that come and go."""
        while True:
            if time.monotonic() - self._counted > 1:
                self._count_workers()
            with contextlib.suppress(queue.Empty):
                return (future := ended.get(timeout=TICK_SECONDS)), self._outcome(future)

    def abandon(self, futures: Collection[Any]) -> None:
        for future in futures:
            future.release()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close(timeout=1)

    def _outcome(self, future: Any) -> Any:
        with self._in_touch():
            if future.status == "error":
                self._refuse_strangers(RunError)
                raise RunError(f"a Dask worker could not play: {future.exception()}")
            outcome, records = pickle.loads(future.result(PATIENCE_SECONDS))
            future.release()
        for record in records:
            relay(record)
        return outcome

    def _count_workers(self) -> None:
        with self._in_touch():
            before, self._threads = self._threads, self._client.nthreads()
        if self._threads.keys() - before.keys():
            self._refuse_strangers(RunError)
        self._counted = time.monotonic()
        if before or self._threads:
            self._staffed = self._counted
        elif self._counted - self._staffed > PATIENCE_SECONDS:
            raise RunError(
                f"{self._address} has had no workers for {PATIENCE_SECONDS} s. Start some with `dask worker`."
            )

    def _refuse_strangers(self, refusal: type[Exception]) -> None:
        """Dask itself says which Python each machine has, so nothing of ours is unpickled before that is known."""
        with self._in_touch():
            known = self._client.get_versions()
            for machine, versions in {self._address: known["scheduler"], **known["workers"]}.items():
                if (python := ".".join(versions["host"]["python"].split(".")[:2])) != PYTHON:
                    raise refusal(f"Dask at {machine} runs Python {python}, but this is Python {PYTHON}. {ALIKE}")
            for worker, version in self._client.run(partial(eval, VERSION, {}), on_error="ignore").items():
                if version != __version__:
                    has = f"chronosim {version}" if version else "no chronosim"
                    raise refusal(f"the Dask worker {worker} has {has}, but this is version {__version__}. {ALIKE}")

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
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:
        raise InputError(
            f"can't reach a Dask scheduler at {address} ({error}). Start one with `dask scheduler`."
        ) from None


def play(setting: bytes, job: bytes, games: range) -> bytes:
    """On a Dask worker: do a chunk. Its outcome and its logs come back pickled, so that Dask needs no chronosim."""
    key = setting, threading.get_ident()
    if idle := _idle.pop(key, None):
        worker, retirement = idle
        retirement.cancel()
    else:
        plugins, timeout, fingerprint = pickle.loads(setting)
        if differences := " and ".join(changed(fingerprint, build_fingerprint())):
            raise RuntimeError(f"its installation differs from this one in {differences}. {ALIKE}")
        worker = Worker(plugins, timeout)
    # Dask's workers are daemons, which may have no children lest they leave orphans. Ours end with their parent.
    multiprocessing.current_process().daemon = False
    records: list[logging.LogRecord] = []
    worker.start()
    outcome = worker.do(job, games, records.append)
    _idle[key] = worker, (retirement := threading.Timer(IDLE_SECONDS, _retire, [key]))
    retirement.daemon = True
    retirement.start()
    return pickle.dumps((outcome, records))


def _retire(key: tuple[bytes, int]) -> None:
    if idle := _idle.pop(key, None):
        idle[0].stop()
