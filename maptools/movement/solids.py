"""The cells that starts and objects fill, in a game where they are solid."""

from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import Cell, Mask, Window, widen
from maptools.grid.mirror import Mirror
from maptools.grid.transform import Transform
from maptools.movement.network import Pin
from maptools.sheet.model import Sheet


def footprint_side(sheet: Sheet, pin: Pin) -> int:
    return sheet.game.object_type(pin.type).footprint_cells


def footprint(sheet: Sheet, pin: Pin) -> Window:
    """The cells of the map that a pin fills or, if it is not solid, stands on.

    A square with an even side has no middle cell. It reaches further up and left from a pin in the painted part of the
    map, and the squares of that pin's mirror images are its own mirror images.
    """
    side = max(footprint_side(sheet, pin), 1)
    cells = sheet.cells_under(pin)
    left, top = cells[0]
    right, bottom = cells[-1]
    if side % 2 == 0:
        dx, dy = _even_side_offset(sheet, pin)
        # Along an axis on which the pin lies between two cells, it has its two middle cells already.
        if left == right:
            left, right = sorted((left, left + dx))
        if top == bottom:
            top, bottom = sorted((top, top + dy))
    reach = (side - 1) // 2
    return widen(np.s_[top : bottom + 1, left : right + 1], reach)


def _even_side_offset(sheet: Sheet, pin: Pin) -> Cell:
    """The diagonal step from a pin's cell to the cell that shares the middle of its square."""

    def distance_from_painted_part(transform: Transform) -> tuple[bool, bool, float, float]:
        x, y = transform.point(pin.x, pin.y, sheet.shape)
        return 2 * x >= sheet.width, 2 * y >= sheet.height, x, y

    symmetry = sheet.declared_mirror.exact  # a square has no image under any other turn
    if not symmetry.fits(sheet.shape):
        symmetry = Mirror.NONE
    from_painted = min(symmetry.transforms, key=distance_from_painted_part).inverse
    return 1 if from_painted.flip_x else -1, 1 if from_painted.flip_y else -1


def solid_pins(sheet: Sheet) -> Iterator[Pin]:
    pins: list[Pin] = [*sheet.starts, *sheet.objects]
    return (pin for pin in pins if footprint_side(sheet, pin) and sheet.cells_under(pin))


def solid_cells(sheet: Sheet) -> Mask:
    solid = np.zeros(sheet.shape, bool)
    for pin in solid_pins(sheet):
        solid[footprint(sheet, pin)] = True
    return solid
