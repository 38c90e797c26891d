"""One small matplotlib panel as an SVG that is the same byte for byte every time."""

import io
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from chronosim.report.escape import one_line
from chronosim.report.page import Panel

_STYLE: dict[Any, Any] = {
    "svg.hashsalt": "chronosim",
    "svg.fonttype": "none",
    "text.parse_math": False,  # a $ in a name is a dollar
    "font.size": 8.5,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
}


@contextmanager
def canvas(title: str, width: float, height: float) -> Iterator[Any]:
    """The axes of a new panel, in the report's style whatever the user's own settings. Sizes are in points."""
    # Importing matplotlib fails if MPLBACKEND names a backend that isn't installed, as it does under a notebook.
    backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
    import matplotlib.figure
    import matplotlib.style

    if backend:
        os.environ["MPLBACKEND"] = backend
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = backend  # for the user's own plots; ours need none

    # These are Okabe and Ito's colours, which stay apart under every common colour blindness.
    with matplotlib.style.context(["default", "seaborn-v0_8-colorblind", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # browsers draw it
        axes = matplotlib.figure.Figure((width / 72, height / 72), layout="constrained").subplots()
        axes.set_title(label(title, int(width / 6.5)), loc="left", fontsize=9.5, fontweight="bold")
        axes.locator_params(nbins=4, steps=[1, 2, 5, 10])
        yield axes


def finish(axes: Any, alt: str) -> Panel:
    """The drawn panel; `alt` describes it to a reader who can't see it."""
    text = io.StringIO()
    axes.figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    # A browser's own sans-serif type looks better than the one that the panel was laid out in, and is no wider.
    return Panel(text.getvalue().replace("'DejaVu Sans', ", ""), alt)


def label(text: str, most: int = 40) -> str:
    """A user's name as a label of at most so many characters. Its end is kept, since that is where names differ."""
    text = one_line(text)
    return text if len(text) <= most else f"{text[: most // 2 - 1]}\N{HORIZONTAL ELLIPSIS}{text[-(most - most // 2) :]}"


def labels(names: Sequence[str], most: int = 40) -> list[str]:
    """Names as labels. If cutting them would make two alike, they are numbered, and lose the start that they share."""
    if len({label(name, most) for name in names}) < len(set(names)):
        start = os.path.commonprefix([name for name in names if len(name) > most])  # noqa: RUF071 (these are no paths)
        names = [f"{number} {name.removeprefix(start)}" for number, name in enumerate(names, 1)]
    return [label(name, most) for name in names]
