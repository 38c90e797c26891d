"""The map, with a square on each cell whose area shows how often the players build there."""

import numpy as np

from chronosim.report.jinja import PAGES
from chronosim.report.page import Panel
from chronosim.report.replay.frames import legend_of
from chronosim.rules import ERAS, Rules
from chronosim.stats import Array

# In the order of `legend_of`. The lands differ in lightness as well as in hue.
COLOURS = ("#f7f3e6", "#a3d3a9", "#a99c94", "#bfe0f7", "#f5c54f", "#d9c7e8", "#f3d9a4", "#bfe3dc", "#f2c4c4")
LARGEST = 0.8  # of a cell's side


def boards(title: str, rules: Rules, use: Array) -> Panel:
    """The boards one below another, above their key. `use` runs from 0 to 1, by era, row and column."""
    cells, names = np.array(list(map(list, rules.map.rows))), legend_of(rules)
    lands = [(names[symbol], colour, _squares(cells == symbol)) for symbol, colour in zip(names, COLOURS, strict=False)]
    eras = zip(ERAS, map(_squares, LARGEST * np.sqrt(use)), strict=True)
    svg = PAGES.get_template("boards.svg").render(title=title, lands=lands, eras=eras, shape=cells.shape)
    return Panel(svg, f"{title}: where the players build on each board")


def _squares(sides: Array) -> str:
    """An SVG path with a square in the middle of each cell. A cell is 20 units wide, and `sides` are parts of that."""
    halves = np.ndenumerate(np.rint(10 * sides).astype(int))
    return "".join(
        f"M{20 * column + 10 - half} {20 * row + 10 - half}h{2 * half}v{2 * half}h-{2 * half}z"
        for (row, column), half in halves
        if half
    )
