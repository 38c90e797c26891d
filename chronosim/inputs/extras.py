"""The error for a library that only an extra installs."""

import contextlib
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec

from chronosim.inputs.errors import InputError


@contextlib.contextmanager
def needing(what: str, *requirements: str) -> Iterator[None]:
    """Around imports: if one fails, give the command that installs the libraries for this very Python."""
    try:
        yield
    except ImportError as error:
        pip = [sys.executable, "-m", "pip", "install"]
        words = [*(pip if find_spec("pip") else ["uv", "pip", "install", "--python", sys.executable]), *requirements]
        command = subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
        raise InputError(f"{what} needs a library that is missing ({error}). To install it:\n  {command}") from None
