"""The Dask back end, from the side of a Dask worker.

Dask can't stop a task that hangs, and a task that crashes takes its worker along. So a task plays nothing itself: it
supervises a worker process of ours, exactly as a local run does, and keeps it a while for the next task.
"""

import logging
import multiprocessing
import pickle
import threading

from chronosim.runs.backends.pool import Pool

IDLE_SECONDS = 10


class _Post(logging.Handler):
    """A worker process, and the records that it has logged since the last task."""

    def __init__(self, setting: bytes) -> None:
        super().__init__()
        cast, timeout = pickle.loads(setting)
        self.setting = setting
        self.records: list[logging.LogRecord] = []
        self.pool = Pool(cast, 1, timeout, logs=self)
        self.retirement: threading.Timer | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)


_idle: list[_Post] = []
_lock = threading.Lock()


def play(setting: bytes, chunk: bytes) -> bytes:
    """Play a chunk, and return its outcome and its logs. All is pickled, so that Dask itself needs no chronosim."""
    post = _take(setting)
    try:
        post.pool.submit(pickle.loads(chunk))
        while not (ended := post.pool.collect()):
            pass
    except BaseException:
        post.pool.close()
        raise
    records, post.records = post.records, []
    _give_back(post)
    return pickle.dumps((ended[0][1], records))


def _take(setting: bytes) -> _Post:
    # Dask's workers are daemons, which may have no children lest they leave orphans. Ours end with their parent.
    multiprocessing.current_process().daemon = False
    with _lock:
        post = next((post for post in _idle if post.setting == setting), None)
        if post and post.retirement:
            _idle.remove(post)
            post.retirement.cancel()
    return post or _Post(setting)


def _give_back(post: _Post) -> None:
    with _lock:
        post.retirement = threading.Timer(IDLE_SECONDS, _retire, [post])
        post.retirement.daemon = True
        post.retirement.start()
        _idle.append(post)


def _retire(post: _Post) -> None:
    with _lock:
        if post not in _idle:
            return
        _idle.remove(post)
    post.pool.close()
