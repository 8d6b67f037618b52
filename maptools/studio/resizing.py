"""Growing and cropping a map at its sides."""

from base64 import b64decode, b64encode
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from maptools.errors import InputError, error_context
from maptools.export.containers import zip_bytes
from maptools.grid.arrays import Codes, Ints, Scalar
from maptools.grid.distance import nearest
from maptools.grid.mirror import Mirror
from maptools.grid.resize import resize_nearest
from maptools.layout.canvas import canvas_cells
from maptools.limits import MAX_CELLS_A_SIDE, MAX_PIXELS_A_SIDE, require_at_most
from maptools.project.conversion import Conversion
from maptools.studio.messages import Margins
from maptools.warzone.original import Original

_SIDES = [(0, 1), (1, 0), (2, 1), (1, 2)]  # of a map of 3 by 3 cells, in the order of margins
_NOTHING_LEFT = "That would leave nothing of the painting."


def tied_sides(mirror: Mirror) -> list[int]:
    """For each side, the first one that the mirror makes it move with.

    >>> tied_sides(Mirror.X)
    [0, 1, 0, 3]
    """
    if mirror.is_radial:
        return [0] * len(_SIDES)
    return [min(_SIDES.index((int(x), int(y))) for x, y in mirror.orbit(*side, (3, 3))) for side in _SIDES]


class Resizing:
    """A canvas once its map has these margins. New cells carry on the ground that was at the edge.

    `sources` has, for each cell [y, x] of the new canvas, the flat index of the old cell whose paint it takes.
    `is_kept` marks those that are that very cell.
    """

    def __init__(self, conversion: Conversion, entries: Codes, margins: Margins) -> None:
        options = conversion.options
        mirror = options.mirror_mode
        if options.heights:
            raise InputError(
                "The elevation is stretched over the whole canvas, so a new size would slide it under the paint. "
                "Crop or extend the elevation file and the painting alike, outside the studio."
            )
        if margins != tuple(margins[side] for side in tied_sides(mirror)):
            raise InputError("The mirror needs the sides that it swaps to move alike.")
        old_cells = canvas_cells(entries.shape, options)
        require_at_most(_longest_side(old_cells, margins), MAX_CELLS_A_SIDE, "cells a side")
        cells = _reframe(old_cells, margins)
        covered = mirror.covered(cells.shape)
        is_old = covered & _reframe(np.pad(mirror.covered(old_cells.shape), 1), np.subtract(margins, 1))
        is_ground = is_old & ~conversion.palette.is_dot[entries.take(cells)]
        if not is_ground.any():
            raise InputError(_NOTHING_LEFT)
        extended = np.where(covered, cells[nearest(is_ground)], 0)  # the first pixel paints a radial map's corners

        height, width = np.multiply(cells.shape, entries.shape) // old_cells.shape
        left, top = margins[:2]
        self._canvas_margins = np.array([left, top, width - entries.shape[1] - left, height - entries.shape[0] - top])
        numbers = np.arange(entries.size).reshape(entries.shape)
        self.is_kept = is_old[:height, :width]
        self.sources = np.where(self.is_kept, _reframe(numbers, self._canvas_margins), extended[:height, :width])
        self._old_shape = entries.shape
        self._margins = margins
        self._conversion = conversion

    def pixels(self, own: Codes, in_key: Codes) -> Codes:
        """A painting's `own` pixels, however many it has to a cell, with those of `in_key` on the new cells."""
        scale_y, scale_x = np.divide(own.shape[:2], self._old_shape)
        margins = np.rint(self._canvas_margins * (scale_x, scale_y, scale_x, scale_y)).astype(int)
        require_at_most(_longest_side(own, margins), MAX_PIXELS_A_SIDE, "pixels a side")
        pixels = _reframe(own, margins)
        is_kept = resize_nearest(self.is_kept, pixels.shape)
        return np.where(is_kept[..., None], pixels, resize_nearest(in_key, pixels.shape))

    @property
    def conversion(self) -> Conversion:
        """With the new number of cells, and an imported map's ground moved as its paint is."""
        old = self._conversion
        height, width = self.sources.shape
        options = old.options.updated(cells=old.options.cells and f"{width}x{height}")
        return replace(old, options=options, original=old.original and _resize_original(old.original, self._margins))


def _resize_original(encoded: str, margins: Margins) -> str:
    """New tiles have no paint of the original's, so an export gives them new ground."""
    ground, paint, tileset = Original.decode(b64decode(encoded))
    ground = ground._replace(words=_reframe(ground.words, margins), heights=_reframe(ground.heights, margins))
    paint = _reframe(np.pad(paint, 1), np.subtract(margins, 1))
    data = zip_bytes(Original(ground, paint, tileset).files())
    with error_context("the imported ground"):
        Original.decode(data)  # refuses a size that the game does
    return b64encode(data).decode()


def _longest_side(grid: NDArray[Scalar], margins: Margins | Ints) -> int:
    left, top, right, bottom = margins
    return int(max(left + grid.shape[1] + right, top + grid.shape[0] + bottom))


def _reframe(grid: NDArray[Scalar], margins: Margins | Ints) -> NDArray[Scalar]:
    """The grid with its edges repeated, or cropped where a margin is negative.

    >>> _reframe(np.array([[1, 2, 3]]), (2, 0, -1, 0))
    array([[1, 1, 1, 2]])
    """
    left, top, right, bottom = margins
    rows = np.arange(-top, grid.shape[0] + bottom)
    columns = np.arange(-left, grid.shape[1] + right)
    if not (rows.size and columns.size):
        raise InputError(_NOTHING_LEFT)
    return grid.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip")
