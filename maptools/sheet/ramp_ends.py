"""Which of the grounds round a ramp are its foot and its head. The layout slopes it by these, and a rule checks it."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Cell, Codes, Ints, Mask, Window, cells_of, dilate, side_contacts
from maptools.grid.components import Components

MAX_SPECK_CELLS = 8
MAX_GRAZE_CELLS = 2
DIAGONAL_RATIO = 0.6  # a slope faces along the grid unless its two components are at least this near to equal


class Ramp(NamedTuple):
    """One ramp, as masks of the window `area`.

    `verge` is all the land beside it. `ends` is the part of that which it joins, on one step or on two.
    """

    number: int
    area: Window
    cells: Mask
    verge: Mask
    ends: Mask


def find_ends(ramps: Components, wanted: Mask, steps: Codes, land: Mask) -> Iterator[Ramp]:
    """The ramps whose numbers are `wanted`. `land` is the ground that a ramp can lead to, ramps aside."""
    numbers = (np.flatnonzero(wanted[1:]) + 1).tolist()
    specks = _specks(steps, land) if numbers else land
    for number in numbers:
        area = ramps.window(number, margin=1)
        cells = ramps.labels[area] == number
        verge = dilate(cells) & land[area]
        solid = verge & ~specks[area]
        yield Ramp(number, area, cells, verge, _ends(cells, solid if solid.any() else verge, steps[area]))


def uphill(ramp: Mask, foot: Mask, head: Mask, others: Mask | None = None) -> Cell:
    """The step (dx, dy) by which a ramp faces its head and backs onto its foot. It may be diagonal, or (0, 0).

    Its two sides cancel out, and so does a side that lies opposite the `others`, which are neither foot nor head.

    >>> grid = np.array([list("gggp"), list("guup"), list("gggp")])
    >>> uphill(grid == "u", foot=grid == "g", head=grid == "p")
    (1, 0)
    """
    pull = _pull(ramp, head) - _pull(ramp, foot)
    strength = abs(pull)
    if others is not None:
        strength = np.maximum(strength - abs(_pull(ramp, others)), 0)
    counts = (strength > 0) & (strength >= DIAGONAL_RATIO * strength.max())
    dx, dy = (np.sign(pull) * counts).tolist()
    return dx, dy


def _pull(ramp: Mask, ground: Mask) -> Ints:
    """How many more of a ramp's cells have the ground to their east than to their west, and south than north."""
    east, south, west, north = side_contacts(ramp, ground)
    return np.array([east - west, south - north])


def _specks(steps: Codes, land: Mask) -> Mask:
    """Patches of one step that are too small to be where a ramp leads."""
    specks = np.zeros_like(land)
    for step in range(int(steps.max()) + 1):
        patches = Components(land & (steps == step))
        small = patches.sizes <= MAX_SPECK_CELLS
        if small[1:].any():
            specks |= patches.select(small)
    return specks


def _ends(ramp: Mask, verge: Mask, steps: Codes) -> Mask:
    grounds = {int(step): _without_grazes(ramp, verge & (steps == step)) for step in np.unique(steps[verge])}
    grounds = {step: cells for step, cells in grounds.items() if cells.any()}
    if len(grounds) < 2:
        return next(iter(grounds.values()), verge)
    *lower, top = grounds.values()
    if _is_causeway(top, np.logical_or.reduce(lower)):
        return top

    def merit(pair: tuple[int, int]) -> tuple[float, int, int]:
        low, high = pair
        return _facing_length(ramp, grounds[low], grounds[high], high - low), low - high, -low

    low, high = max(combinations(grounds, 2), key=merit) if len(grounds) > 2 else grounds
    return grounds[low] | grounds[high]


def _without_grazes(ramp: Mask, ground: Mask) -> Mask:
    """One ground's cells beside a ramp, less those that touch its side for only a cell or two."""
    pieces = Components(ground, corners=True)
    small = pieces.sizes <= MAX_GRAZE_CELLS
    if not small.all():
        return ground & ~small.take(pieces.labels)
    # With no broader contact, they count unless they are part way along a ramp that is plainly longer than wide.
    ys, xs = np.nonzero(ramp)
    grid_y, grid_x = np.indices(ramp.shape)
    for along, across, place in ((xs, ys, grid_x), (ys, xs, grid_y)):
        if 2 * (np.ptp(along) + 1) >= 3 * (np.ptp(across) + 1):
            return np.asarray(ground & ((place <= along.min()) | (place >= along.max())))
    return ground


def _is_causeway(high: Mask, low: Mask) -> bool:
    """Whether a ramp with these grounds beside it runs from one piece of `high` to another, past the `low`."""
    pieces = Components(high, corners=True)
    if pieces.count != 2:
        return False
    first = pieces.cells(1)
    second = pieces.cells(2)
    axis = second.sum(axis=0) * len(first) - first.sum(axis=0) * len(second)
    highs = cells_of(high) @ axis
    lows = np.sort(cells_of(low) @ axis)
    # The middle half of the low ground must lie in the gap between the two pieces.
    before = highs < lows[len(lows) // 4]
    after = highs > lows[-1 - len(lows) // 4]
    return bool(before.any() and after.any() and (before | after).all())


def _facing_length(ramp: Mask, first: Mask, second: Mask, rise: int) -> float:
    """The ramp's length for each step of rise, weighed by the squared share of its width on which two grounds face."""
    widths = side_contacts(ramp, ~ramp, outside=True)
    facing = np.minimum(side_contacts(ramp, first), np.roll(side_contacts(ramp, second), 2))
    return float((facing**2 * ramp.sum() / (widths**3 * rise)).max())
