"""Fields of offsets that bend plain outlines. An offset is (dy, dx) along the first axis, and turns with the mirror."""

import math

import numpy as np

from maptools.grid.arrays import Floats, Mask, Shape
from maptools.grid.fields import CoarseGrid, blur, gradient, soft_clip
from maptools.grid.mirror import Mirror
from maptools.grid.noise import Noise

# For each size of bay: its wavelength in cells, the cells added to that for each cell of reach, and its strength.
BAYS = ((14, 4, 0.18), (8, 1.4, 0.09), (6, 0.3, 0.025))
ROUNDING_CELLS = 4  # wider rounding would carry an edit too far
ROUNDING_STRENGTH = 1.2  # more would shrink small lakes into boxes
_SPARSE_SHARE = 0.01  # of the cells nearby: where fewer are edges, rounding fades out
_TINY = 1e-6


def bends(noise: Noise, purpose: str, edges: Mask, reach: int) -> Floats:
    """Offsets as shares of the `reach`, which make bays and spurs of several sizes and round the corners of `edges`."""
    offsets = ROUNDING_STRENGTH * _rounding(edges)
    for number, (cells, cells_a_reach, strength) in enumerate(BAYS):
        wavelength = cells + cells_a_reach * reach
        offsets += strength * wavelength * _eddies(noise, f"{purpose} {number}", wavelength, edges.shape)
    length = np.sqrt(np.square(offsets).sum(axis=0)) + _TINY
    return np.asarray(offsets * (soft_clip(length, 1) / length))


def _eddies(noise: Noise, purpose: str, wavelength_cells: float, shape: Shape) -> Floats:
    """A flow along the contours of noise. It keeps areas, so a river bends where another flow would pinch it."""
    # An eddy's reflection spins the other way, so there the noise changes its sign.
    turns_only = noise.mirror.is_radial
    images = (Mirror.NONE if turns_only else noise.mirror).transforms
    source = noise if turns_only else Noise(noise.seed, Mirror.NONE)
    waves = source.waves(purpose, wavelength_cells, CoarseGrid(shape, 1))
    copies = [image.grid(waves) * (-1) ** (image.swap + image.flip_x + image.flip_y) for image in images]
    across, down = gradient(sum(copies[1:], copies[0]) / math.sqrt(len(images)))
    return np.array([across, -down])


def _rounding(edges: Mask) -> Floats:
    """Offsets away from where the edges crowd, as they do inside a corner. A thin line's two sides cancel out."""
    crowding = blur(edges, ROUNDING_CELLS) + _TINY
    across, down = gradient(crowding)
    pulls = np.array([blur(edges * slope / crowding, ROUNDING_CELLS / 2) for slope in (down, across)])
    return -pulls / (blur(edges, ROUNDING_CELLS / 2) + _SPARSE_SHARE)
