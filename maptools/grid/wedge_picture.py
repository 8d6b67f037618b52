"""The wedge of a radial map as a continuous picture, which can be sampled at any slant.

Plain squares would not survive a turn. Two things are added so that a wall or a way one cell wide does:

- Where two cells of a wall touch only at a corner, the corners between them are filled (`_corner_labels`).
- Where a stroke leaves the wedge by one edge and comes back by the other, the two ends are joined (`_find_stitches`).

Throughout, `passable[mover, label]` says who can enter what, with the most important mover first.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import CORNERS, Cell, Codes, Ints, Mask, distinct_rows, neighbours
from maptools.grid.wedges import ONE, Wedges

PIXELS_A_CELL = 5  # odd, so that a pixel lies at each cell's centre
UNITS_A_CELL = 2 * PIXELS_A_CELL * ONE  # `Wedges.turn` takes half pixels, and multiplies them by `ONE`
STEPS_A_CELL = 10  # a seam is sampled in steps, outward from the middle of the map
UNITS_A_STEP = UNITS_A_CELL // STEPS_A_CELL
STITCH_REACH_STEPS = 6  # along the seam, and to either side of it
WIDE_STEPS = 30  # strokes as wide as this all count as equally wide
NO_STITCH = -1


class WedgePicture:
    """Positions are whole offsets from the middle of the map, `UNITS_A_CELL` to a cell. The wedge points left."""

    def __init__(self, labels: Codes, wedges: Wedges, passable: Mask) -> None:
        movers = distinct_rows(passable)
        self._labels = labels
        self._wedges = wedges
        self._inside = wedges.copy_of_cells(labels.shape) == 0
        self._corners = _corner_labels(labels, self._inside, movers)
        self._edges = self._sample_edges()
        self._stitches = _find_stitches(self._edges, movers)

    def sample(self, dx: Ints, dy: Ints) -> Codes:
        """The label at positions that are well inside the wedge."""
        return self._look_up(dx, dy)[0]

    def sample_near_seam(self, dx: Ints, dy: Ints) -> Codes:
        """The label at any positions in the wedge.

        The wedge's cells end in a staircase. The slivers between that and the straight seam take the edge's label.
        """
        along, inward = self._wedges.from_seam(dx, dy)  # which multiplies them by `ONE` once more
        step = np.clip(along // ONE // UNITS_A_STEP, 0, len(self._stitches) - 1)
        edge = (dy > 0).astype(int)
        found, inside = self._look_up(dx, dy)
        found = np.where(inside, found, self._edges[edge, step])
        stitch = self._stitches[step]
        is_stitched = (stitch != NO_STITCH) & (inward // ONE <= STITCH_REACH_STEPS * UNITS_A_STEP)
        return np.where(is_stitched, stitch, found).astype(np.uint8)

    def _look_up(self, dx: Ints, dy: Ints) -> tuple[Codes, Mask]:
        """The label at each position, and whether that is on a cell of the wedge.

        A cell is a diamond of its own label, and four corners that may have others.
        """
        side = len(self._labels)
        size = side * UNITS_A_CELL
        half = UNITS_A_CELL // 2
        xs = np.clip(dx + size // 2, 0, size - 1)
        ys = np.clip(dy + size // 2, 0, size - 1)
        cell = (ys // UNITS_A_CELL) * side + xs // UNITS_A_CELL
        corner = (ys // half) * 2 * side + xs // half
        in_diamond = abs(xs % UNITS_A_CELL - half) + abs(ys % UNITS_A_CELL - half) <= half
        return np.where(in_diamond, self._labels.take(cell), self._corners.take(corner)), self._inside.take(cell)

    def _sample_edges(self) -> Codes:
        """The first label of the wedge that lies inward from each step of its upper and lower seam, as [edge, step]."""
        cos, sin = self._wedges.half_angle
        along = np.arange(len(self._labels) * STEPS_A_CELL // 2) * UNITS_A_STEP + UNITS_A_STEP // 2
        inward = np.arange(STEPS_A_CELL + 1)[:, None] * UNITS_A_STEP
        # The inverse of `Wedges.from_seam`. The upper seam is the reflection of the lower.
        dx = (-along * cos - inward * sin) // ONE
        lower_dy = (along * sin - inward * cos) // ONE
        edges = []
        for dy in (-lower_dy, lower_dy):
            found, inside = self._look_up(dx, dy)
            edges.append(found[inside.argmax(axis=0), np.arange(len(along))])
        return np.array(edges)


def _corner_labels(labels: Codes, inside: Mask, passable: Mask) -> Codes:
    """The label of each corner of each cell, as a grid of twice the size.

    Two cells of wall that touch only at a corner take the corners between them, as in marching squares. That gives a
    diagonal wall a width. All that is not `inside` counts as wall. Here label 1 is a wall:

    >>> labels = np.array([[1, 0], [0, 1]], np.uint8)
    >>> print(_corner_labels(labels, inside=np.ones((2, 2), bool), passable=np.array([[True, False]])))
    [[1 1 0 0]
     [1 1 1 0]
     [0 1 1 1]
     [0 0 1 1]]
    """
    can_enter = [mover.take(labels) & inside for mover in passable]
    corners = labels.repeat(2, axis=1).repeat(2, axis=0)
    for dx, dy in CORNERS:
        across, down = neighbours(labels, ((dx, 0), (0, dy)))
        (across_is_inside,) = neighbours(inside, ((dx, 0),))
        wall = np.where(across_is_inside, across, down)  # both are wall, but only one inside has a wall's label
        these_corners = corners[int(dy > 0) :: 2, int(dx > 0) :: 2]
        np.copyto(these_corners, wall, where=_is_pinched(can_enter, (dx, dy)))
    return corners


def _is_pinched(can_enter: list[Mask], corner: Cell) -> Mask:
    """The cells that have a diagonal wall across this corner. `can_enter` has a grid for each mover.

    Two movers' walls may cross, as a diagonal stream (a wall to tanks) does with its banks (a wall to ships).
    Only one can have the corners, so the first mover who has a wall on either diagonal decides.
    """
    dx, dy = corner
    pinched = np.zeros_like(can_enter[0])
    crossed = np.zeros_like(pinched)
    for here in can_enter:
        across, down, opposite = neighbours(here, ((dx, 0), (0, dy), (dx, dy)))
        pinched |= here & opposite & ~across & ~down & ~crossed
        crossed |= across & down & ~here & ~opposite
    return pinched


class _Bank(NamedTuple):
    """A step along an edge at which a wall ends and a way `opens`, or the reverse, and how wide the two are."""

    step: int
    opens: bool
    wall_steps: int
    way_steps: int


def _find_banks(is_open: Mask) -> list[_Bank]:
    """
    >>> _find_banks(np.array([0, 0, 1, 1, 1], bool))
    [_Bank(step=2, opens=True, wall_steps=2, way_steps=3)]
    """
    changes = np.flatnonzero(is_open[1:] != is_open[:-1]) + 1
    widths = np.minimum(np.diff([0, *changes, len(is_open)]), WIDE_STEPS).tolist()
    banks = []
    for step, before, after in zip(changes.tolist(), widths, widths[1:], strict=False):
        if is_open[step]:
            banks.append(_Bank(step, opens=True, wall_steps=before, way_steps=after))
        else:
            banks.append(_Bank(step, opens=False, wall_steps=after, way_steps=before))
    return banks


def _find_stitches(edges: Codes, passable: Mask) -> Ints:
    """The label to draw across the seam at each step, or `NO_STITCH`. `edges` is [edge, step].

    At each seam one copy's upper edge meets the next copy's lower edge. A stroke that crosses may be out of line there:

        upper edge   ....####........
        lower edge   ........####....
                            ^ one edge opens just where the other closes

    Whether the wall or the way gets through would then depend on how the grid falls at each seam. So it is decided
    here, once for all the seams.
    """
    stitches = np.full(edges.shape[1], NO_STITCH)
    for mover in passable[::-1]:  # the most important draws last
        upper_is_open, lower_is_open = mover.take(edges)
        for upper, lower in product(_find_banks(upper_is_open), _find_banks(lower_is_open)):
            if upper.opens == lower.opens or abs(upper.step - lower.step) >= STEPS_A_CELL:
                continue
            before, after = edges[0, upper.step - 1 : upper.step + 1]
            wall, way = (before, after) if upper.opens else (after, before)
            middle = (upper.step + lower.step) // 2
            first = max(middle - STITCH_REACH_STEPS, 0)
            stitches[first : middle + STITCH_REACH_STEPS] = way if _way_gets_through(upper, lower) else wall
    return stitches


def _way_gets_through(upper: _Bank, lower: _Bank) -> bool:
    """The thinner of wall and way wins, as it was painted as a line. On a tie, a way half a cell wide stays open."""
    wall_steps = upper.wall_steps + lower.wall_steps
    way_steps = upper.way_steps + lower.way_steps
    if way_steps != wall_steps:
        return way_steps < wall_steps
    opening, closing = (upper, lower) if upper.opens else (lower, upper)
    open_on_both_edges = closing.step - opening.step
    return open_on_both_edges >= STEPS_A_CELL / 2
