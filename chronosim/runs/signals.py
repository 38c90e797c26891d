"""The signals that stop a run in good order, as Ctrl-C does."""

import contextlib
import signal
import threading
from collections.abc import Iterator


@contextlib.contextmanager
def stops_as_ctrl_c() -> Iterator[None]:
    """A job scheduler's SIGTERM, or a closed terminal (but not under nohup), raises KeyboardInterrupt too."""
    with contextlib.ExitStack() as restoring:
        if threading.current_thread() is threading.main_thread():
            for stop in signal.Signals:
                if stop.name in ("SIGTERM", "SIGHUP", "SIGBREAK") and signal.getsignal(stop) is signal.SIG_DFL:
                    restoring.callback(signal.signal, stop, signal.signal(stop, signal.default_int_handler))
        yield
