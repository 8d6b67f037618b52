"""Pictures as float planes of [channel, ...], and the little algebra that is done on them.

Labels must be the same on every machine. So this package uses only elementwise arithmetic and square roots, which
IEEE 754 fixes, and sums only whole numbers, which are exact in any order.
"""

import numpy as np

from maptools.grid.arrays import Codes, Floats
from maptools.painting.oklab import LINEAR
from maptools.painting.pixels import Reals

MIN_SIGMA_8BIT = 0.7  # rounding to bytes, in the picture and in the endmembers
_LINEAR_OF_BYTE = (255 * LINEAR).astype(np.float32)
_8BIT_A_LINEAR_LEVEL = (1 / np.gradient(255 * LINEAR)).astype(np.float32)


def to_planes(colours: Codes, *, linear: bool = False) -> Reals:
    """[..., RGB] bytes as [RGB, ...] from 0 to 255, either as stored or in linear light."""
    planes = np.moveaxis(colours, -1, 0)
    return _LINEAR_OF_BYTE.take(planes) if linear else planes.astype(np.float32, order="C")


def srgb_slopes(colours: Codes) -> Reals:
    """The slope of the stored value against linear light at each of [..., RGB], as [RGB, ...]."""
    return np.asarray(_8BIT_A_LINEAR_LEVEL.take(np.moveaxis(colours, -1, 0)))


def to_ycc(rgb: Reals) -> Reals:
    """JPEG's luma and two chromas, along which both lossy files and paper grain err independently."""
    luma = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]
    return np.stack([luma, (rgb[2] - luma) * 0.564, (rgb[0] - luma) * 0.713])


def to_rgb(ycc: Reals) -> Reals:
    luma, blueness, redness = ycc
    red = luma + 1.403 * redness
    green = luma - 0.344 * blueness - 0.714 * redness
    blue = luma + 1.773 * blueness
    return np.stack([red, green, blue])


def dot(one: Reals, other: Reals) -> Reals:
    """The scalar product over the three channels."""
    return np.asarray(one[0] * other[0] + one[1] * other[1] + one[2] * other[2])


def estimate_sigmas(residuals: Reals) -> Reals:
    """The noise in [luma and chromas, pixel] residuals. The upper quartile of their sizes ignores outliers."""
    sizes = [np.sort(np.abs(group), axis=None) for group in (residuals[0], residuals[1:])]
    luma, chroma = (size[3 * len(size) // 4] / 1.15 if len(size) else 0 for size in sizes)
    return np.maximum([luma, chroma, chroma], MIN_SIGMA_8BIT, dtype=np.float32)


def solve(matrix: Floats, values: Floats) -> Floats:
    """Gauss-Jordan elimination, since the last bits of LAPACK's answer depend on the machine."""
    table = np.column_stack([matrix, values])
    for index in range(len(table)):
        row = table[index] / table[index, index]
        table -= table[:, index, None] * row
        table[index] = row
    return table[:, -1]
