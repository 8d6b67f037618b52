"""Where a sheet differs from a symmetry."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Ints, cells_of, dilate_octagon, is_edge
from maptools.grid.radial import MIRRORS, Mirror, Radial
from maptools.grid.symmetry import Symmetry, Transform
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start

RADIAL_SLACK_CELLS = 3  # how far a turned edge or pin may lie from its true image


class Asymmetry(NamedTuple):
    layer: str
    cells: Ints


def asymmetries(sheet: Sheet, symmetry: Symmetry) -> list[Asymmetry]:
    """Each layer that is not exactly symmetric, with the cells that differ from their images."""
    if symmetry is Symmetry.NONE:
        return []
    if not symmetry.fits(sheet.shape):
        return [Asymmetry("width and height", np.empty((0, 2), int))]
    grids: dict[str, NDArray[Any]] = {
        "paint": sheet.paint,
        "terrain": sheet.terrain,
        "tiles": sheet.tiles,
        "heightmap": sheet.heights,
    }
    cliff_levels = sheet.field("cliffLevels")
    if cliff_levels is not None:
        grids["cliffLevels"] = cliff_levels
    found = [
        Asymmetry(name, cells_of(symmetry.spread(grid != symmetry.mirror(grid))))
        for name, grid in grids.items()
        if not symmetry.holds(grid)
    ]
    lists: dict[str, Sequence[Start | Item]] = {"starts": sheet.starts, "objects": sheet.objects, "props": sheet.props}
    for name, things in lists.items():
        lone = without_images(things, symmetry, sheet)
        if lone:
            cells = np.clip(np.rint(np.array(lone) / 1000), 0, (sheet.width - 1, sheet.height - 1))
            found.append(Asymmetry(name, cells.astype(int)))
    return found


def declared_mirror(sheet: Sheet) -> Mirror:
    """The mirror that a sheet was made with: its radial one if it has one, and else its exact symmetry."""
    radial = MIRRORS.get(f"radial{sheet.meta.get('radial')}")
    return radial if radial and radial.fits(sheet.shape) and radial.exact is sheet.symmetry else sheet.symmetry


def actual_mirror(sheet: Sheet, symmetry: Symmetry) -> Mirror:
    """The sheet's radial mirror, unless an edit has broken it; and else `symmetry`, which must hold."""
    radial = declared_mirror(sheet)
    return radial if isinstance(radial, Radial) and radial.exact is symmetry and _holds(radial, sheet) else symmetry


def _holds(radial: Radial, sheet: Sheet) -> bool:
    """Whether the paint and the pins are those of the wedge, as nearly as a turn can make them."""
    differs = (sheet.paint != radial.mirror(sheet.paint)) & radial.disc(sheet.shape)
    edges = dilate_octagon(is_edge(sheet.paint) | is_edge(radial.copy_of_cells(sheet.shape)), RADIAL_SLACK_CELLS)
    if (differs & ~edges & ~radial.mirror(edges | sheet.painted("bridge"))).any():
        return False
    places: dict[str, list[tuple[float, float]]] = {}
    pins: list[Start | Item] = [*sheet.starts, *sheet.without_placed_objects().pins]
    for pin in pins:
        places.setdefault(pin.type, []).append((pin.x, pin.y))
    for xs, ys in (np.transpose(each) for each in places.values()):
        columns, rows = np.clip(np.rint(radial.images(xs, ys, sheet.shape)), 0, sheet.width - 1).astype(int)
        marked = np.zeros(sheet.shape, bool)
        marked[rows[0], columns[0]] = True
        if not dilate_octagon(marked, RADIAL_SLACK_CELLS)[rows[1], columns[1]].all():
            return False
    return True


def actual_symmetry(sheet: Sheet) -> Symmetry:
    """The symmetry that the sheet declares, unless an edit has broken it."""
    return Symmetry.NONE if asymmetries(sheet, sheet.symmetry) else sheet.symmetry


def without_images(things: Sequence[Start | Item], symmetry: Symmetry, sheet: Sheet) -> list[tuple[int, int]]:
    """Positions, in thousandths of a cell, that lack an image of their own type."""
    types = [thing.type for thing in things]
    xs, ys = np.array([(thing.x, thing.y) for thing in things], float).reshape(-1, 2).T

    def census(transform: Transform) -> Counter[tuple[str, int, int]]:
        moved = (np.rint(values * 1000).astype(int).tolist() for values in transform.point(xs, ys, sheet.shape))
        return Counter(zip(types, *moved, strict=True))

    own, *images = map(census, symmetry.transforms)
    return sorted({(x, y) for image in images for _, x, y in own - image})
