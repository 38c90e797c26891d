"""Ctrl-C and its kin: which signals stop a run in good order, and holding them off for a moment."""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


def stops_as_ctrl_c() -> contextlib.AbstractContextManager[None]:
    """A job scheduler's SIGTERM, or a closed terminal (but not under nohup), raises KeyboardInterrupt too."""
    return _handled(signal.SIG_DFL, signal.default_int_handler)


def ctrl_c_breaks_waits() -> None:
    """Importing polars makes the system carry on with a wait, such as for a child, when Ctrl-C comes."""
    if sys.platform != "win32":
        signal.siginterrupt(signal.SIGINT, True)


@contextlib.contextmanager
def ctrl_c_held() -> Iterator[None]:
    """Raise any KeyboardInterrupt only when the block ends, so that no worker is left half started or half stopped."""
    held: list[int] = []
    with _handled(signal.default_int_handler, lambda number, _: held.append(number)):
        yield
    if held:
        raise KeyboardInterrupt


@contextlib.contextmanager
def children_deaf_to_ctrl_c() -> Iterator[None]:
    """A process started meanwhile can't be interrupted while it boots, before it has learned to ignore Ctrl-C."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it later would undo the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextlib.contextmanager
def _handled(usual: Any, handler: Callable[[int, Any], Any]) -> Iterator[None]:
    """Give `handler` the stop signals that now go to `usual`."""
    in_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in _STOPS if in_main and signal.getsignal(number) is usual]
    try:
        for number in taken:
            signal.signal(number, handler)
        yield
    finally:
        for number in taken:
            signal.signal(number, usual)
