"""One small matplotlib panel as an SVG that is the same byte for byte every time."""

import io
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, cast

from chronosim.report.escape import one_line
from chronosim.report.page import Panel

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under every common colour blindness.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
BLUE, INK, GREY, PALE = PALETTE[0], "#1d2329", "#6b747d", "#dde1e5"
MARKERS = "osD^vP"
TOP, RIGHT, BOTTOM = 24, 14, 32  # margins, in points

_STYLE: dict[Any, Any] = {
    "svg.hashsalt": "chronosim",
    "svg.fonttype": "none",
    "text.parse_math": False,  # a $ in a name is a dollar
    "font.size": 9,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": GREY,
    "axes.labelsize": 8.5,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": PALE,
    "grid.linewidth": 0.6,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "xtick.labelsize": 8.5,
    "ytick.labelsize": 8.5,
}


@contextmanager
def drawing() -> Iterator[None]:
    """The report's style, whatever the user's own matplotlib settings. Put it round a function that draws a panel."""
    # Importing matplotlib fails if MPLBACKEND names a backend that isn't installed, as it does under a notebook.
    backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
    try:
        import matplotlib.style
    finally:
        if backend:
            os.environ["MPLBACKEND"] = backend
    if backend:
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = backend  # for the user's own plots; ours need none

    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # browsers draw it
        yield


def canvas(title: str, width: float, height: float, left: float) -> "Axes":
    """The axes of a new panel. Sizes are in points; fixed margins are several times quicker than a layout engine."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width / 72, height / 72))
    axes = figure.add_axes((left / width, BOTTOM / height, 1 - (left + RIGHT) / width, 1 - (BOTTOM + TOP) / height))
    figure.text(4 / width, 1 - 14 / height, label(title, int(width / 6.2)), fontsize=9.5, fontweight="bold")
    return axes


def finish(axes: "Axes", alt: str) -> Panel:
    """The drawn panel; `alt` describes it to a reader who can't see it."""
    text, figure = io.StringIO(), cast("Figure", axes.figure)
    figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    # A browser's own sans-serif type looks better than the one that the panel was laid out in, and is no wider.
    svg = text.getvalue().replace("'DejaVu Sans', ", "")
    return Panel(svg[svg.index("<svg") :], alt, figure.get_figwidth() * 72)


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
