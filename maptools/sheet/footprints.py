"""The cells that a start or an object fills."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from maptools.grid.arrays import Cell, Window, cells_under
from maptools.grid.mirror import Mirror
from maptools.grid.transform import Transform
from maptools.sheet.records import Item, Start

if TYPE_CHECKING:
    from maptools.sheet.model import Sheet


def footprint(sheet: Sheet, thing: Start | Item) -> Window:
    """The cells that a thing fills or, if it is not solid, stands on, cut at the map's edges.

    An even side has no middle cell. Unless the thing lies between two cells, it reaches further up and left in the
    painted part of the map, and the footprints of its mirror images are the mirror images of its own.
    """
    width, height = size_of(sheet, thing)
    cells = cells_under(thing.x, thing.y)
    left, top = cells[0]
    right, bottom = cells[-1]
    if width % 2 == 0 and left == right:
        left, right = sorted((left, left + _even_side_offset(sheet, thing)[0]))
    if height % 2 == 0 and top == bottom:
        top, bottom = sorted((top, top + _even_side_offset(sheet, thing)[1]))
    return _span(top, bottom, height), _span(left, right, width)


def size_of(sheet: Sheet, thing: Start | Item) -> tuple[int, int]:
    """How many cells a thing covers across and down the map, as it is turned."""
    return sheet.kind_of(thing).size(thing.yaw_deg if isinstance(thing, Item) else None)


def footprint_middle(sheet: Sheet, thing: Start | Item) -> tuple[float, float]:
    y, x = ((span.start + span.stop - 1) / 2 for span in footprint(sheet, thing))
    return x, y


def _span(first_middle: int, last_middle: int, side: int) -> slice:
    reach = (side - 1) // 2
    return np.s_[max(first_middle - reach, 0) : max(last_middle + reach + 1, 0)]


def _even_side_offset(sheet: Sheet, thing: Start | Item) -> Cell:
    """The diagonal step from a thing's cell to the cell that shares the middle of its footprint."""

    def distance_from_painted_part(transform: Transform) -> tuple[bool, bool, float, float]:
        x, y = transform.point(thing.x, thing.y, sheet.shape)
        return 2 * x >= sheet.width, 2 * y >= sheet.height, x, y

    symmetry = sheet.declared_mirror.exact  # a square has no image under any other turn
    if not symmetry.fits(sheet.shape):
        symmetry = Mirror.NONE
    from_painted = min(symmetry.transforms, key=distance_from_painted_part).inverse
    return 1 if from_painted.flip_x else -1, 1 if from_painted.flip_y else -1
