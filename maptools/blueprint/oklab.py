"""Oklab, the colour space in which nearness is judged."""

import numpy as np

from maptools.grid.arrays import Codes, Floats

_ENCODED = np.arange(256) / 255
LINEAR = np.where(_ENCODED <= 0.04045, _ENCODED / 12.92, ((_ENCODED + 0.055) / 1.055) ** 2.4)
# The two matrices of Björn Ottosson's definition.
_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
_TO_LAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)


def oklab(srgb: Codes) -> Floats:
    """Colours along the last axis."""
    lab: Floats = np.cbrt(LINEAR[srgb] @ _TO_CONES.T) @ _TO_LAB.T
    return lab
