"""The map, with a square on each cell whose area shows how often the players build there."""

import numpy as np

from chronosim.metrics import Array
from chronosim.report.figures.canvas import INK, canvas, drawing, finish, legend
from chronosim.report.page import Panel
from chronosim.rules import ERAS, Setup

# The lands differ in lightness as well as in hue, and mountains are hatched.
LANDS = {
    ".": ("#f7f3e6", "plain"),
    "f": ("#a3d3a9", "forest"),
    "m": ("#a99c94", "mountain (hatched)"),
    "~": ("#bfe0f7", "river"),
    "H": ("#f5c54f", "printed hamlet"),
}
FURTHER = ("#d9c7e8", "#f3d9a4", "#bfe3dc", "#f2c4c4")  # for a rules file's own terrains, in their order
CELL = 16  # pixels
WIDTH = 172  # points, so that four stand in a row


def lands_legend(setup: Setup) -> Panel:
    return legend([*_lands(setup).values(), (INK, "larger: used more often")])


@drawing()
def boards(title: str, setup: Setup, eras: Array) -> Panel:
    """The boards one below another. `eras` has each cell's use, from 0 to 1, by era, row and column."""
    rows = setup.rows
    high, wide, gap = len(rows) * CELL, len(rows[0]) * CELL, max(len(rows), len(rows[0])) * CELL // 10
    land = _land(setup)
    picture = np.full((len(eras) * (gap + high), wide, 3), 255, dtype=np.uint8)
    for place, use in enumerate(eras):
        board = picture[place * (gap + high) + gap :][:high]
        board[:] = land
        sides = np.rint(np.sqrt(use) * (CELL - 3)).astype(int)
        for row, column in zip(*np.nonzero(sides), strict=True):
            side = sides[row, column]
            top, left = row * CELL + (CELL - side) // 2, column * CELL + (CELL - side) // 2
            board[top : top + side, left : left + side] = _rgb(INK)
    points = (WIDTH - 12) / max(wide, high)  # for each pixel
    axes = canvas(title, WIDTH, height=28 + len(picture) * points, left=4, bottom=4)
    axes.imshow(picture, interpolation="none")
    axes.set_anchor("W")
    axes.set_axis_off()
    for place, era in enumerate(ERAS):
        axes.text(0, place * (gap + high) + gap * 0.8, era.title(), fontsize=8.5)
    return finish(axes, f"{title}: where the players build on each board")


def _lands(setup: Setup) -> dict[str, tuple[str, str]]:
    return LANDS | {terrain.symbol: (FURTHER[place], terrain.name) for place, terrain in enumerate(setup.terrains)}


def _land(setup: Setup) -> Array:
    rows, lands = setup.rows, _lands(setup)
    cells = np.array([[_rgb(lands[symbol][0]) for symbol in row] for row in rows], dtype=np.uint8)
    land = cells.repeat(CELL, axis=0).repeat(CELL, axis=1)
    mountain = np.array([[symbol == "m" for symbol in row] for row in rows]).repeat(CELL, axis=0).repeat(CELL, axis=1)
    land[mountain & (np.indices(mountain.shape).sum(axis=0) % 8 == 0)] = _rgb("#ddd6d1")
    return land


def _rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))
