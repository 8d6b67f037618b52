"""Paintings to put bases on."""

import numpy as np

from tests.kit import stroked


def walled_valley(exit_cells=8):
    """The left half of a map: a start with four oil, in a ring of mountains with one way out, on rows 49 to 51."""
    ring = ("m", 0, 10, 39, 51), ("g", 0, 13, 36, 48), ("g", 14, 49, 13 + exit_cells, 51)
    oil = [("O", x, 18) for x in (8, 11, 14, 17)]
    return stroked(np.full((96, 48), "g"), *ring, *oil, ("S", 18, 28))
