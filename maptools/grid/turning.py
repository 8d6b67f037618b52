"""Turning the wedge of a radial map into all its copies, for smooth values such as heights and noise.

Each cell is turned back about the middle of the map until it lies on the wedge, which points left. It lands between
cells, and takes the value interpolated there. Labels cannot be interpolated: see `turning_labels`.

Turns are made in whole numbers, with sines and cosines multiplied by `ONE`, so that they are alike on every machine.
"""

from types import EllipsisType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Floats, Ints, Mask, bilinear
from maptools.grid.mirror import Mirror
from maptools.grid.wedges import ONE, half_cell_offsets

UNITS_A_CELL = 2 * ONE  # `Wedges.turn` takes half cells, and multiplies them by `ONE`


def turn_values(values: Floats, radial: Mirror, where: Mask | EllipsisType = ...) -> Floats:
    """The wedge of a square grid in every copy. Given `where`, only the values of those cells, in reading order.

    Nothing outside the wedge is read, so there is a step at each seam unless the wedge's two edges agree.

    >>> values = np.zeros((5, 5))
    >>> values[2, 1] = 8  # one cell left of the middle
    >>> print(turn_values(values, Mirror.radial(4))[1:4, 1:4])
    [[0. 8. 0.]
     [8. 0. 8.]
     [0. 8. 0.]]
    """
    wedges = radial.wedges
    dx, dy = np.broadcast_arrays(*half_cell_offsets(len(values)))
    copy = wedges.copy_of_cells(values.shape)
    return _interpolate(wedges.extend(values), *wedges.turn(dx[where], dy[where], -copy[where]))


def cross_fade_turned(
    values: NDArray[Any], radial: Mirror, band_cells: float, *, margin: int = 0, keep_variance: bool = False
) -> Floats:
    """`turn_values` with no step at the seams, for a field that goes on past the wedge, as noise does.

    Within `band_cells` of a seam, a cell is mixed with what the copy across the seam would have there if it ran on.
    That copy's share rises evenly from nothing to a half on the seam, so the two sides meet.

    A mix of two independent noises is fainter than either, which `keep_variance` makes up for.
    `values` has `margin` more cells on every side than the map, which the result leaves off.
    """
    wedges = radial.wedges
    side = len(values) - 2 * margin
    dx, dy = np.broadcast_arrays(*half_cell_offsets(side))
    copy = wedges.copy_of_cells((side, side))
    wedge_x, wedge_y = wedges.turn(dx, dy, -copy)
    result = _interpolate(values, wedge_x, wedge_y)

    # Distances to the nearer seam, in cells: from the wedge's axis at the same x, and from the cell itself.
    cos, sin = np.divide(wedges.half_angle, ONE)
    axis_to_seam = -wedge_x / UNITS_A_CELL * sin
    cell_to_seam = axis_to_seam - abs(wedge_y) / UNITS_A_CELL * cos
    near = (cell_to_seam < band_cells) & (axis_to_seam > 0)
    band = np.minimum(band_cells, axis_to_seam[near])  # near the middle, the wedge is narrower than two bands
    share = (1 - cell_to_seam[near] / band) / 2

    # Copies run clockwise, so the next one is across the upper seam, where y is negative.
    other_copy = copy[near] - np.sign(wedge_y[near])
    other = _interpolate(values, *wedges.turn(dx[near], dy[near], -other_copy))
    result[near] += (other - result[near]) * share
    if keep_variance:
        result[near] /= np.sqrt(share * share + (1 - share) * (1 - share))
    return result


def _interpolate(values: NDArray[Any], dx: Ints, dy: Ints) -> Floats:
    """A square grid's values at offsets from its middle in `UNITS_A_CELL`."""
    middle = (len(values) - 1) / 2
    return bilinear(values, dx / UNITS_A_CELL + middle, dy / UNITS_A_CELL + middle)
