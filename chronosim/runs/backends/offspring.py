"""Making sure that neither a worker nor any process that its plugins start outlives the run."""

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator

import psutil


def lead_a_family() -> None:
    """In a new worker: let it have children, which `Family` will end."""
    multiprocessing.current_process().daemon = False
    if sys.platform == "win32":
        threading.Thread(target=_end_with_parent, name="watch the parent", daemon=True).start()
    else:
        os.setpgid(0, 0)  # not a session, which Linux would schedule apart, whatever the run's niceness
        for number in (signal.SIGTTIN, signal.SIGTTOU):  # the terminal stops a background group that touches it
            signal.signal(number, signal.SIG_IGN)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _kill(_descendants(os.getpid()))
        os._exit(1)


class Family:
    """A worker's process group, from the outside."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._strays: list[psutil.Process] = []
        self._guard = None
        if sys.platform != "win32":
            # It kills the group when its input ends: in `end`, or when this process dies, even by SIGKILL.
            self._guard = subprocess.Popen(
                ["/bin/sh", "-c", f"read line; kill -s KILL -- -{pid}"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )

    def count(self) -> None:
        """While the worker lives, note its descendants, since some may have left its group."""
        self._strays = _descendants(self._pid)

    def end(self) -> None:
        _kill(self._strays)
        if self._guard:
            self._guard.communicate()


@contextlib.contextmanager
def leaving_no_children() -> Iterator[None]:
    """For games in this very process: end the processes that they start."""
    before = set(_descendants(os.getpid()))
    try:
        yield
    finally:
        _kill(set(_descendants(os.getpid())) - before)


def _descendants(pid: int) -> list[psutil.Process]:
    """All but multiprocessing's own helper, which ends by itself when it has tidied up after the others."""
    found = []
    with contextlib.suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if "multiprocessing.resource_tracker" not in " ".join(process.cmdline()):
                    found.append(process)
    return found


def _kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()
