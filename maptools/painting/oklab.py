"""Oklab, the colour space in which nearness is judged."""

import numpy as np

from maptools.grid.arrays import Codes, Floats
from maptools.painting.pixels import squared_lengths

# Coordinates are whole numbers of steps, so that sums of their products are exact in any order, on any machine.
STEPS_A_UNIT = 1 << 20

_ENCODED = np.arange(256) / 255
LINEAR = np.where(_ENCODED <= 0.04045, _ENCODED / 12.92, ((_ENCODED + 0.055) / 1.055) ** 2.4).round(9)
# The two matrices of Björn Ottosson's definition.
_TO_CONES = (
    (0.4122214708, 0.5363325363, 0.0514459929),
    (0.2119034982, 0.6806995451, 0.1073969566),
    (0.0883024619, 0.2817188376, 0.6299787005),
)
_TO_LAB = (
    (0.2104542553, 0.7936177850, -0.0040720468),
    (1.9779984951, -2.4285922050, 0.4505937099),
    (0.0259040371, 0.7827717662, -0.8086757660),
)


def oklab_steps(srgb: Codes) -> Floats:
    """Colours along the last axis."""
    red, green, blue = (LINEAR.take(srgb[..., channel]) for channel in range(3))
    long, medium, short = (np.cbrt(r * red + g * green + b * blue) * STEPS_A_UNIT for r, g, b in _TO_CONES)
    return np.stack([np.rint(a * long + b * medium + c * short) for a, b, c in _TO_LAB], axis=-1)


def oklab(srgb: Codes) -> Floats:
    """Colours along the last axis, with lightness from 0 to 1."""
    return oklab_steps(srgb) / STEPS_A_UNIT


def distance(one: Floats, other: Floats) -> Floats:
    """The distance in Oklab between colours that are given in steps."""
    return np.asarray(np.sqrt(squared_lengths(one - other)) / STEPS_A_UNIT)
