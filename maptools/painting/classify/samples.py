"""A large painting box-filtered to a few samples a cell, which averages its grain away and bounds the work."""

import math

import numpy as np
from PIL import Image

from maptools.grid.arrays import Codes, Shape
from maptools.grid.resize import nearest_indices
from maptools.painting.key import GRASS, Key
from maptools.painting.pixels import OPAQUE_FROM_ALPHA, strips

MIN_SAMPLES_A_CELL = 3  # along each side
MAX_SAMPLES_A_CELL = 6  # along each side
MAX_SAMPLES = 1 << 20
ALIGNED_FROM_TIMES = 1.2


def take_samples(pixels: Codes, grid: Shape, key: Key) -> tuple[Codes, Codes]:
    """RGB samples, in which what was transparent has grass's colour, and the entry of each exact key colour."""
    # Samples somewhat larger than the pixels soften the artefacts of lossy files.
    wanted = min(max(3 * len(pixels) // (4 * grid[0]), MIN_SAMPLES_A_CELL), MAX_SAMPLES_A_CELL)
    each = min(wanted, math.isqrt(MAX_SAMPLES // (grid[0] * grid[1])) or 1)
    height = min(each * grid[0], pixels.shape[0])
    width = min(each * grid[1], pixels.shape[1])
    narrowed = np.empty((pixels.shape[0], width, 4), np.uint8)
    for rows in strips(pixels.shape):
        strip = pixels[rows]
        if strip[..., 3].min() < OPAQUE_FROM_ALPHA:
            strip = np.where(strip[..., 3:] < OPAQUE_FROM_ALPHA, np.append(key.colours[GRASS], np.uint8(0)), strip)
        narrowed[rows] = _shrink(strip, width, len(strip))
    samples = _shrink(narrowed, width, height)
    return np.ascontiguousarray(samples[..., :3]), key.exact(samples)


def follows_cells(samples: Codes, grid: Shape) -> bool:
    """Whether the steps between samples are largest at the cells' borders, as in art that was painted cell by cell."""
    energies, counts = np.zeros((2, 2), np.int64)  # inside cells, and between them
    for lines, cells in zip((samples.swapaxes(0, 1), samples), nearest_indices(grid, samples.shape), strict=True):
        steps = np.square(np.diff(lines[::3].astype(np.int32), axis=1)).sum(axis=(0, 2))
        borders = np.diff(cells) > 0
        energies += steps[~borders].sum(), steps[borders].sum()
        counts += (~borders).sum(), borders.sum()
    return bool(energies[1] * counts[0] >= ALIGNED_FROM_TIMES * energies[0] * counts[1])


def _shrink(pixels: Codes, width: int, height: int) -> Codes:
    # As CMYK, since Pillow would weigh RGBA's colours by their alpha.
    image = Image.frombuffer("CMYK", pixels.shape[1::-1], np.ascontiguousarray(pixels), "raw", "CMYK", 0, 1)
    return np.asarray(image.resize((width, height), Image.Resampling.BOX))
