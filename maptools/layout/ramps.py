"""The slope of a painted ramp."""

import numpy as np

from maptools.grid.arrays import SIDES, Cell, Codes, Floats, Ints, Mask, dilate, neighbours, reduce_neighbours
from maptools.grid.components import Components
from maptools.grid.distance import distance_to
from maptools.sheet.ramp_ends import find_ends

# A slope faces along the grid unless its two components are at least this near to equal.
DIAGONAL_RATIO = 0.6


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
        if not foot.any():
            share = np.ones(ramp.shape)
        elif (dilate(head, corners=True) & foot).any() and any(uphill := _uphill(ramp, foot, head, sides)):
            share = _share_along(ramp, uphill)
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


def _share_along(ramp: Mask, uphill: Cell) -> Floats:
    """Equal steps in one direction. It suits a ramp that projects from the high ground or is cut into it."""
    ys, xs = np.mgrid[: ramp.shape[0], : ramp.shape[1]]
    along = xs * uphill[0] + ys * uphill[1]
    before = along[ramp].min() - 1
    after = along[ramp].max() + 1
    return np.asarray(np.clip((along - before) / (after - before), 0, 1))


def _uphill(ramp: Mask, foot: Mask, head: Mask, others: Mask) -> Cell:
    """The way that the ramp faces its head and backs onto its foot.

    Its two sides cancel out, and so does a side that lies opposite the `others`, which are neither foot nor head.
    """

    def contacts(weights: Ints) -> Ints:
        """Totals as [forward or back, axis]."""
        return np.reshape([(beside * ramp).sum() for beside in neighbours(weights, SIDES, outside=0)], (2, 2))

    pulls = np.subtract(*contacts(head.astype(int) - foot))
    across, down = np.sign(pulls) * np.maximum(abs(pulls) - abs(np.subtract(*contacts(others.astype(int)))), 0)
    least = DIAGONAL_RATIO * max(abs(across), abs(down))
    return int(np.sign(across) * (abs(across) >= least)), int(np.sign(down) * (abs(down) >= least))
