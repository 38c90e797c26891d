"""Reading a photo of the board, straightening it, and proposing each cell's terrain from its colours."""

import io
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from chronosim.inputs import InputError

Corners = Sequence[tuple[float, float]]  # of the grid, clockwise from a1, as shares of the photo's width and height
Floats = NDArray[np.float64]

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF")
LONGEST_SIDE = 2000  # pixels
UNPAINTED = "?"
REACH = 2.0  # cells over which the light is taken to be much the same
PAINTED_WEIGHT = 10  # in a terrain's looks, a painted cell counts for this many more than a proposed one
# A proposal is doubtful if the cell's squared Mahalanobis distance from that terrain is great, or if its distance from
# a second terrain is not much greater.
FARTHEST, LEAST_MARGIN = 25, 30
Image.MAX_IMAGE_PIXELS = 250_000_000  # Pillow's own limit is too low for some phones


def read_photo(data: bytes) -> Image.Image:
    """The photo the right way up, and no larger than the editor needs."""
    try:
        photo = Image.open(io.BytesIO(data), formats=FORMATS)
        photo.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        return ImageOps.exif_transpose(photo).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError("this is not an image that can be read. Give a photo that is saved as JPEG or PNG.") from None


def straighten(photo: Image.Image, corners: Corners, cells: Sequence[str], side: int) -> Image.Image:
    """The grid as if seen from straight above, with `side` pixels to a cell."""
    width, height = side * len(cells[0]), side * len(cells)
    targets = np.multiply(corners, photo.size)
    equations = []
    for (x, y), (u, v) in zip([(0, 0), (width, 0), (width, height), (0, height)], targets, strict=True):
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    homography = np.linalg.lstsq(np.array(equations), targets.ravel())[0].tolist()
    return photo.transform((width, height), Image.Transform.PERSPECTIVE, homography, Image.Resampling.BILINEAR)


def propose(photo: Image.Image, corners: Corners, cells: Sequence[str]) -> tuple[list[str], list[list[int]]]:
    """The rows with a terrain in every unpainted cell, and the column and row of each doubtful one.

    A cell's looks are taken to be those of its terrain, plus the light around it, plus noise. The painted cells give
    a first estimate, and expectation-maximisation then refines the terrains, the light and the noise in turn.
    """
    looks, painted = _looks(photo, corners, cells), np.array(list("".join(cells)))
    known = painted != UNPAINTED
    symbols = np.unique(painted[known])
    places = np.argwhere(np.ones((len(cells), len(cells[0]))))[:, ::-1]
    nearness = np.exp(-((places[:, None] - places) ** 2).sum(axis=2) / (2 * REACH**2)) - np.eye(len(places))
    given = (painted[:, None] == symbols).astype(float)
    chances, light = given, np.zeros_like(looks)
    brighter = np.r_[np.ones(looks.shape[1] - 1), 0]  # what more light does to the looks
    for doubt_of_light in 0.3 * 0.6 ** np.arange(16):  # at first, brightness says little about a terrain
        weights = chances.sum(axis=1, keepdims=True)
        shares = chances + PAINTED_WEIGHT * given
        terrains = shares.T @ (looks - light) / shares.sum(axis=0)[:, None]
        light = nearness @ (weights * looks - chances @ terrains) / (nearness @ weights + 1)
        errors = (looks - light)[:, None] - terrains
        noise = np.einsum("ct,cti,ctj->ij", chances, errors, errors) / chances.sum()
        noise += doubt_of_light**2 * np.outer(brighter, brighter) + 0.008**2 * np.eye(len(noise))
        distances = ((errors @ np.linalg.inv(noise)) * errors).sum(axis=2)
        likelihoods = chances.mean(axis=0) * np.exp((distances.min(axis=1, keepdims=True) - distances) / 2)
        chances = np.where(known[:, None], given, likelihoods / likelihoods.sum(axis=1, keepdims=True))
    nearest, second = np.sort(distances, axis=1).T[:2]
    doubtful = (nearest > FARTHEST) | (second - nearest < LEAST_MARGIN)
    rows = symbols[chances.argmax(axis=1)].reshape(len(cells), -1)
    return ["".join(row) for row in rows], places[~known & doubtful].tolist()


def _looks(photo: Image.Image, corners: Corners, cells: Sequence[str]) -> Floats:
    """For each cell, the colour of most of it, the colour of its middle, and how much its brightness varies.

    The values are logarithms, so that light adds to them. A cell's edges are left out, as the grid never fits exactly.
    """
    pixels = np.log(np.asarray(straighten(photo, corners, cells, 24), dtype=float) + 10)
    squares = pixels.reshape(len(cells), 24, -1, 24, 3).swapaxes(1, 2).reshape(-1, 24, 24, 3)
    inner, middle = squares[:, 4:-4, 4:-4], squares[:, 8:-8, 8:-8]
    return np.column_stack([inner.mean(axis=(1, 2)), middle.mean(axis=(1, 2)), inner.mean(axis=3).std(axis=(1, 2))])
