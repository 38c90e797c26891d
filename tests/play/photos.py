"""Made-up photos of a board: a map is drawn, seen at an angle, lit unevenly, blurred and compressed.

`python -m tests.play.photos` measures how well the editor's proposals do on them.
"""

import io
from itertools import product

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from chronosim.play.photo import UNPAINTED, propose, read_photo
from chronosim.rules import BUILT_IN_MAPS, built_in_map

SIDE, SIZE = 40, (1200, 900)
# A terrain's ground and the colour of what stands on it. "pale" has the colours of the table's own boards.
ARTS = {
    "pale": {
        ".": ("#f3eedd", None),
        "f": ("#cde2bf", "#9fc08e"),
        "m": ("#d9d3ca", "#b3ab9f"),
        "~": ("#c6e4f4", "#7ab5d6"),
        "H": ("#74b9ea", "#0b2f4a"),
    },
    "painted": {
        ".": ("#a9b068", "#9aa55c"),
        "f": ("#7f9650", "#3f6234"),
        "m": ("#9c9478", "#6b655c"),
        "~": ("#7fa3a0", "#5788ad"),
        "H": ("#a9b068", "#96502f"),
    },
}
LIGHTS = ("even", "window", "lamp", "shadow", "glare")


def drawn(rows, art, dice):
    board = Image.new("RGB", (SIDE * len(rows[0]), SIDE * len(rows)))
    pen = ImageDraw.Draw(board)
    for row, column in np.ndindex(len(rows), len(rows[0])):
        symbol, corner = rows[row][column], SIDE * np.array([column, row])
        ground, thing = ARTS[art][symbol]
        pen.rectangle([*corner, *corner + SIDE], ground, "#666")
        scattered = art == "painted" and symbol != "H"
        for centre in dice.uniform(7, SIDE - 7, (7, 2)) if scattered else [SIDE / 2] if thing else []:
            pen.regular_polygon((*corner + centre, 7 if scattered else 12), 5 if symbol == "H" else 3, fill=thing)
    return board


def lighting(light, dice):
    """What the light multiplies each pixel by, and what it adds."""
    y, x = np.mgrid[: SIZE[1], : SIZE[0]][..., None] / SIZE[0]
    spot = np.exp(-((x - dice.uniform(0.3, 0.7)) ** 2 + (y - dice.uniform(0.2, 0.5)) ** 2) / 0.02)
    return {
        "even": (0.9, 0),
        "window": (1 - x * [0.4, 0.5, 0.6], 0),  # half as bright on the far side, and yellower
        "lamp": ((0.4 + 0.6 * spot**0.2) * [1, 0.85, 0.6], 0),
        "shadow": (0.95 - 0.4 / (1 + np.exp((x + 0.6 * y - dice.uniform(0.5, 0.9)) * 60)), 0),  # with a sharp edge
        "glare": (0.8 - 0.3 * spot, 110 * spot),
    }[light]


def photographed(rows, art, light, dice):
    """A photo, and the corners of the grid in it."""
    board = drawn(rows, art, dice)
    corners = np.array([(0.2, 0.14), (0.82, 0.14), (0.93, 0.9), (0.07, 0.9)]) + dice.uniform(-0.04, 0.04, (4, 2))
    targets = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * board.size
    equations = []
    for (x, y), (u, v) in zip(corners * SIZE, targets, strict=True):
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    homography = np.linalg.solve(equations, targets.ravel()).tolist()
    seen = board.transform(SIZE, Image.Transform.PERSPECTIVE, homography, Image.Resampling.BILINEAR, fillcolor="#543")
    times, plus = lighting(light, dice)
    pixels = np.asarray(seen.filter(ImageFilter.GaussianBlur(1))) * times + plus + dice.normal(0, 5, (*SIZE[::-1], 3))
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8)), corners


def jpeg(photo, **options):
    file = io.BytesIO()
    photo.save(file, "JPEG", quality=80, **options)
    return file.getvalue()


def thirty_painted(rows, dice):
    """The rows with only six cells of each terrain, picked at random."""
    truth = np.array([list(row) for row in rows])
    cells = np.full_like(truth, UNPAINTED)
    for symbol in ".fm~H":
        cells.flat[dice.choice(np.flatnonzero(truth == symbol), 6, replace=False)] = symbol
    return ["".join(row) for row in cells]


def trial(name, art, light, seed):
    """The cells that are wrong, and those that are marked as doubtful. Each corner is placed a few pixels off."""
    rows, dice = built_in_map(name).rows, np.random.default_rng([seed, BUILT_IN_MAPS.index(name)])
    photo, corners = photographed(rows, art, light, dice)
    corners += dice.normal(0, 2, (4, 2)) / SIZE
    proposed, doubtful = propose(read_photo(jpeg(photo)), corners, thirty_painted(rows, dice))
    wrong = {(x, y) for y, x in np.ndindex(len(rows), len(rows[0])) if proposed[y][x] != rows[y][x]}
    return wrong, set(map(tuple, doubtful))


if __name__ == "__main__":
    print("art      light   mean right  least right  doubtful  wrong  of those, doubtful")
    for art, light in product(ARTS, LIGHTS):
        trials = [trial(name, art, light, seed) for name in BUILT_IN_MAPS for seed in range(200, 204)]
        wrong, doubtful, both = np.array([(len(w), len(d), len(w & d)) for w, d in trials]).T
        right = 1 - wrong / 320
        print(f"{art:9}{light:8}{right.mean():10.1%}{right.min():13.1%}{doubtful.mean():10.1f}", end="")
        print(f"{wrong.sum():7}{both.sum():20}")
