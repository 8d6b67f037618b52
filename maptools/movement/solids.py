"""The cells that starts and objects fill, in a game where they are solid."""

from collections.abc import Iterator

from maptools.grid.arrays import Cell, Mask
from maptools.movement.network import Pin
from maptools.sheet.footprints import footprint
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item


def solid_pins(sheet: Sheet) -> Iterator[Pin]:
    pins: list[Pin] = [*sheet.starts, *sheet.objects]
    return (pin for pin in pins if sheet.kind_of(pin).footprint_cells and sheet.contains(pin.x, pin.y))


def thing_on(sheet: Sheet, cell: Cell) -> Item:
    """The first object whose footprint holds a cell, which must be an obstructed one."""
    x, y = cell
    areas = ((item, *footprint(sheet, item)) for item in sheet.objects)
    return next(
        item for item, rows, columns in areas if rows.start <= y < rows.stop and columns.start <= x < columns.stop
    )


def solid_cells(sheet: Sheet) -> Mask:
    return sheet.footprints(solid_pins(sheet))
