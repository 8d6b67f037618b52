"""The slope of a painted ramp."""

import numpy as np

from maptools.grid.arrays import Cell, Codes, Floats, Mask, dilate, reduce_neighbours
from maptools.grid.components import Components
from maptools.grid.distance import distance_to
from maptools.sheet.ramp_ends import find_ends, uphill


def slope_ramps(levels: Floats, ramps: Mask, steps: Codes, land: Mask, fixed: Mask) -> Floats:
    """Levels with each ramp climbing evenly between the `land` at its two ends.

    The lower land along a ramp's sides rises with it, unless that is `fixed`, so that the cliff is off the ramp.
    """
    patches = Components(ramps)
    lowest = patches.minimum(reduce_neighbours(np.minimum, np.where(land, levels, np.inf)))
    highest = patches.maximum(reduce_neighbours(np.maximum, np.where(land, levels, -np.inf)))
    result = levels.copy()
    tops = highest.take(patches.labels[ramps])
    result[ramps] = np.where(np.isfinite(tops), tops, levels[ramps])
    for _, area, ramp, verge, ends in find_ends(patches, highest > lowest, steps, land):
        low = levels[area][ends].min()
        high = levels[area][ends].max()
        head = ends & (levels[area] >= (low + high) / 2)
        foot = ends & ~head
        sides = verge & ~ends
        # Where foot and head touch, the distances from them would not give an even slope.
        direction = uphill(ramp, foot, head, sides) if (dilate(head, corners=True) & foot).any() else (0, 0)
        if not foot.any():
            share = np.ones(ramp.shape)
        elif any(direction):
            share = _share_along(ramp, direction)
            sides = sides | foot
        else:
            share = _share_between(foot, head)
        slope = low + (high - low) * share
        sides = sides & ~fixed[area]
        result[area][sides] = np.maximum(result[area], slope)[sides]
        result[area][ramp] = slope[ramp]
    return result


def _share_between(foot: Mask, head: Mask) -> Floats:
    """How far each cell is from foot to head. It suits a band of any curve that keeps the two apart."""
    from_foot = distance_to(foot)
    from_head = distance_to(head)
    return from_foot / (from_foot + from_head)


def _share_along(ramp: Mask, direction: Cell) -> Floats:
    """Equal steps in one direction. It suits a ramp that projects from the high ground or is cut into it."""
    ys, xs = np.mgrid[: ramp.shape[0], : ramp.shape[1]]
    along = xs * direction[0] + ys * direction[1]
    before = along[ramp].min() - 1
    after = along[ramp].max() + 1
    return np.asarray(np.clip((along - before) / (after - before), 0, 1))
