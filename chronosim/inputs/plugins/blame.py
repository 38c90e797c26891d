"""Showing users the line of their own code that failed."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from chronosim.inputs.errors import InputError

PACKAGE = Path(__file__).parents[2]


@contextmanager
def blamed_on(what: str) -> Iterator[None]:
    """Turn whatever a user's code raises, `exit` included, into an InputError that shows their own line.

    What the code prints goes to stderr.
    """
    try:
        with redirect_stdout(sys.stderr):
            yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        places = [
            (frame.filename, frame.lineno, frame.line)
            for frame in traceback.extract_tb(error.__traceback__)[1:]
            if not (is_ours(frame.filename) or frame.filename.startswith("<") or "importlib" in frame.filename)
        ]
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno, error.text))
            cause = f"{type(error).__name__}: {error.msg}"
        elif isinstance(error, InputError):
            cause = str(error)
        # The first line of theirs that ran, and the last in that folder or a syntax error's own.
        own = [place for place in places[1:] if Path(place[0]).parent == Path(places[0][0]).parent]
        shown = places[:1] + (places[1:] if isinstance(error, SyntaxError) else own)[-1:]
        if shown and not shown[0][0].endswith(".py") and Path(shown[0][0]).is_file():
            cause, shown = f"{type(error).__name__}, and it is no .py file", []  # its lines may be private
        lines = [f"    {file}, line {number}: {(line or '').strip()}" for file, number, line in shown]
        raise InputError("\n".join([f"{what}: {cause}", *lines])) from None


def is_ours(file: str) -> bool:
    """Whether a frame is chronosim's and not a plugin's. Compiled frames have relative paths."""
    path = PACKAGE.parent / file.removeprefix("build/staged/")
    return path.is_relative_to(PACKAGE) and not path.is_relative_to(PACKAGE / "configs")
