"""The error for anything that a user gave us and can mend."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message says where, what, and what to do."""


class WrongType(InputError, TypeError):
    """A program passed None, or a value of another type than a public function takes."""


def wrong_type(what: str, wanted: str, given: object) -> WrongType:
    return WrongType(f"{what} must be {wanted}, not {given!r:.60}")


@contextmanager
def located(where: object) -> Iterator[None]:
    """Put a file, key or flag before each line of any InputError raised inside. An empty `where` adds nothing."""
    try:
        yield
    except InputError as error:
        if not where:
            raise
        lines = [line if line.startswith(" ") else f"{where}: {line}" for line in str(error).split("\n")]
        raise (WrongType if isinstance(error, TypeError) else InputError)("\n".join(lines)) from None
