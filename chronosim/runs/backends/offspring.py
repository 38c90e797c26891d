"""Making sure that neither a worker nor any process that its plugins start outlives the run."""

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable

import psutil


def lead_a_family() -> None:
    """In a new worker: let it have children, which end with it."""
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
        kill(descendants(os.getpid()))
        os._exit(1)


def guard_of(pid: int) -> subprocess.Popen[bytes] | None:
    """A process that kills a worker's group when its input ends, as it does if this process dies, even by SIGKILL."""
    if sys.platform == "win32":
        return None
    command, nowhere = ["/bin/sh", "-c", f"read line; kill -s KILL -- -{pid}"], subprocess.DEVNULL
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, process_group=0)


def descendants(pid: int) -> list[psutil.Process]:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).children(recursive=True)
    return []


def kill(processes: Iterable[psutil.Process]) -> None:
    """This spares multiprocessing's own helper, which ends by itself when it has tidied up after the others."""
    for process in processes:
        with contextlib.suppress(psutil.Error):
            if "multiprocessing.resource_tracker" not in " ".join(process.cmdline()):
                process.kill()
