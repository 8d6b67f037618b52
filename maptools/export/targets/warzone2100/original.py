"""An imported map's own heights and textures, laid wherever its paint is unchanged and joined to the new ground."""

import numpy as np

from maptools.export.frame import Frame
from maptools.grid.arrays import Ints, Mask, dilate, dilate_octagon
from maptools.grid.components import Components
from maptools.grid.corners import cells_at_corners, corners_of, four_corners
from maptools.grid.distance import nearest
from maptools.grid.mirror import Mirror
from maptools.sheet.model import Sheet
from maptools.warzone.ground import (
    CLIFF,
    FLIP_X,
    FLIP_Y,
    MAX_HEIGHT_UNITS,
    NUMBER,
    QUARTER_TURN,
    ROAD,
    TRIANGLE_FLIP,
    WATER,
    Ground,
)
from maptools.warzone.original import Original

JOIN_CELLS = 2  # how far into the old open ground a change of height is spread
SMOOTHING_ROUNDS = 60
TORN_FROM_UNITS = 32  # the rise that a tile gains where a mirror's seam joins two heights


def lay_original(original: Original, new: Ground, sheet: Sheet, frame: Frame, dataset: str) -> Ground:
    """`new` is the ground that the paint alone makes."""
    mirror = sheet.declared_mirror
    old = original.ground
    paint = mirror.mirror(original.paint)
    was_open = sheet.game.mask(paint, drivable=True)
    same_class = (sheet.drivable == was_open) & (sheet.water == sheet.game.mask(paint, "water"))
    kept = frame.pad(same_class & (sheet.paint == paint) & mirror.covered(sheet.shape))
    kept &= ~dilate(frame.border(sheet), corners=True)  # the original's edge was shut only by being the edge

    heights = mirror.mirror(old.heights)
    torn = ~sheet.cliffs & (_rises(heights) > mirror.mirror(_rises(old.heights)) + TORN_FROM_UNITS)
    recoloured = was_open & sheet.drivable & ~((sheet.steps > 0) | sheet.hills | sheet.ramps)
    reshaped = frame.pad(torn) | ~(kept | frame.pad(recoloured))
    heights = frame.pad(heights)
    if reshaped.any():
        heights = mirror.exact.mirror(_join_heights(heights, new.heights, reshaped, frame.enclose(sheet)))
    if mirror.is_radial or not dataset.endswith(original.tileset):
        return new._replace(heights=heights)
    old = old._replace(words=frame.pad(_mirror_words(old.words, mirror)))
    return _join_textures(old, new, kept)._replace(heights=heights)


def _rises(heights: Ints) -> Ints:
    return np.asarray(np.ptp(four_corners(heights), axis=0))


def _join_heights(old: Ints, new: Ints, reshaped: Mask, sheet: Sheet) -> Ints:
    """Poisson blending: reshaped ground has its new heights, plus a smooth offset that meets the old all round it.

    The offset does not spread through old cliffs, so a gap in one becomes a ramp. New water lies level, at the lowest
    old height under it.
    """
    pools = Components(reshaped & sheet.water, corners=True)
    levels = pools.minimum(four_corners(old).min(axis=0))[pools.labels]
    flooded = corners_of(pools.mask) & ~corners_of(sheet.water & ~reshaped)
    offset = (np.where(flooded, cells_at_corners(levels).max(axis=0), old) - new).astype(float)

    soft = ~sheet.water & (reshaped | (dilate_octagon(reshaped, JOIN_CELLS) & sheet.drivable))
    fixed = corners_of(sheet.water | (sheet.drivable & ~soft))
    free = corners_of(soft) & ~fixed
    anchors = corners_of(soft) & fixed
    offset[free] = offset[nearest(anchors)][free] if anchors.any() else 0
    counts = cells_at_corners(soft).sum(axis=0)[free]
    for _ in range(SMOOTHING_ROUNDS):
        means = four_corners(offset).mean(axis=0) * soft
        offset[free] = cells_at_corners(means).sum(axis=0)[free] / counts
    return np.asarray(np.clip(np.rint(new + offset), 0, MAX_HEIGHT_UNITS), int)


def _join_textures(old: Ground, new: Ground, kept: Mask) -> Ground:
    """The original's table of types holds. A new tile that it would give another type takes one that is right."""
    words = np.where(kept, old.words, new.words)
    types = np.pad(old.types, (0, max(len(new.types) - len(old.types), 0)))
    unused = np.setdiff1d(np.arange(len(new.types)), old.words[kept] & NUMBER)
    if not kept.all():
        types[unused] = new.types[unused]
    wanted = _classes(new.tile_types)
    wrong = ~kept & (_classes(types[new.words & NUMBER]) != wanted)
    for kind in np.unique(wanted[wrong]):
        right = np.flatnonzero(_classes(types) == kind)
        if not len(right):
            right = np.array([len(types)])
            types = np.append(types, kind)
        words[wrong & (wanted == kind)] = right[0]
    return new._replace(words=words, types=types)


def _classes(types: Ints) -> Ints:
    """Terrain types, with 0 for every kind of plain ground."""
    return np.where(np.isin(types, (ROAD, WATER, CLIFF)), types, 0)


def _mirror_words(words: Ints, mirror: Mirror) -> Ints:
    """The painted part's tiles in every copy, each turned and flipped as that copy is."""
    mirrored = words
    for transform in reversed(mirror.transforms):
        turns = words // QUARTER_TURN % 4
        rest = words - turns * QUARTER_TURN
        if transform.swap:  # which is a quarter turn and then a flip
            turns = -turns - 1
            rest ^= FLIP_X
        for is_flipped, flip in ((transform.flip_x, FLIP_X), (transform.flip_y, FLIP_Y)):
            if is_flipped:
                turns = -turns
                rest ^= flip | TRIANGLE_FLIP
        copy = transform.grid(mirror.painted_part(words.shape))
        mirrored = np.where(copy, transform.grid(rest + turns % 4 * QUARTER_TURN), mirrored)
    return mirrored
