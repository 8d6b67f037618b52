"""Where a sheet differs from a symmetry."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Ints, cells_of, dilate_octagon, is_edge, mask_of, values_at
from maptools.grid.mirror import Mirror
from maptools.grid.transform import Transform
from maptools.sheet.records import Item, Start, positions_of

if TYPE_CHECKING:
    from maptools.sheet.model import Sheet


class Asymmetry(NamedTuple):
    layer: str
    cells: Ints


def asymmetries(sheet: Sheet, symmetry: Mirror) -> list[Asymmetry]:
    """Each layer that is not exactly symmetric, with the cells that differ from their images."""
    if symmetry is Mirror.NONE:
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


def holding_mirror(sheet: Sheet) -> Mirror:
    """As much of the declared mirror as no edit has broken."""
    declared = sheet.declared_mirror
    if asymmetries(sheet, declared.exact):
        return Mirror.NONE
    return declared if holds_within_slack(declared, sheet) else declared.exact


def holds_within_slack(mirror: Mirror, sheet: Sheet) -> bool:
    """Whether the paint and the pins are those of the painted part, to within the mirror's slack, if it has any."""
    return not mirror.slack_cells or (_paint_is_near_its_image(mirror, sheet) and _pins_have_images(mirror, sheet))


def _paint_is_near_its_image(mirror: Mirror, sheet: Sheet) -> bool:
    differs = (sheet.paint != mirror.mirror(sheet.paint)) & mirror.covered(sheet.shape)
    seams = is_edge(mirror.wedges.copy_of_cells(sheet.shape))
    edges = dilate_octagon(is_edge(sheet.paint) | seams, mirror.slack_cells)
    excused = edges | mirror.mirror(edges | sheet.painted("bridge"))  # a turned bridge may be a road
    return not (differs & ~excused).any()


def _pins_have_images(mirror: Mirror, sheet: Sheet) -> bool:
    pins: list[Start | Item] = [*sheet.starts, *sheet.without_placed_objects().pins]
    for kind in {pin.type for pin in pins}:
        own, in_next_copy = mirror.image_cells(positions_of(pin for pin in pins if pin.type == kind), sheet.shape)[:2]
        near_a_pin = dilate_octagon(mask_of(own, sheet.shape), mirror.slack_cells)
        if not values_at(near_a_pin, in_next_copy).all():
            return False
    return True


def without_images(things: Sequence[Start | Item], symmetry: Mirror, sheet: Sheet) -> list[tuple[int, int]]:
    """Positions, in thousandths of a cell, that lack an image of their own type."""
    types = [thing.type for thing in things]
    xs, ys = positions_of(things).T

    def census(transform: Transform) -> Counter[tuple[str, int, int]]:
        moved = (np.rint(values * 1000).astype(int).tolist() for values in transform.point(xs, ys, sheet.shape))
        return Counter(zip(types, *moved, strict=True))

    own, *images = map(census, symmetry.transforms)
    return sorted({(x, y) for image in images for _, x, y in own - image})
