"""Gateways: lines across the chokes, where the game's computer players build their defences."""

import numpy as np

from maptools.grid.arrays import Cell, Mask, Window, dilate
from maptools.grid.gaps import Gap
from maptools.grid.mirror import Mirror
from maptools.movement.chokes import MAX_CHOKE_CELLS
from maptools.movement.measurements import Measurements
from maptools.sheet.model import Sheet

Gateway = tuple[Cell, Cell]


def find_gateways(sheet: Sheet, symmetry: Mirror) -> list[Gateway]:
    """The two end cells of each, the top or left one first. The game takes only lines along a row or a column."""
    gateways: dict[Gateway, None] = {}
    covered = np.zeros(sheet.shape, bool)
    for gap in Measurements(sheet.cleared()).chokes:
        line = _straighten(gap, sheet.drivable)
        if line and not dilate(covered)[_window(line)].any():
            for transform in symmetry.transforms:
                first, last = sorted(transform.point(x, y, sheet.shape) for x, y in line)
                gateways[first, last] = None
                covered[_window((first, last))] = True
    return list(gateways)


def _straighten(gap: Gap, drivable: Mask) -> Gateway | None:
    """The shorter of the open row and the open column through a gap's middle, at most as long as the widest choke."""
    cells = [(x, y) for x, y in gap.cells() if drivable[y, x]]
    if not cells:
        return None
    x, y = cells[len(cells) // 2]
    left, right = _open_span(drivable[y], x)
    top, bottom = _open_span(drivable[:, x], y)
    reach = MAX_CHOKE_CELLS // 2
    if right - left <= bottom - top:
        return (max(left, x - reach), y), (min(right, x + reach), y)
    return (x, max(top, y - reach)), (x, min(bottom, y + reach))


def _open_span(line: Mask, at: int) -> tuple[int, int]:
    """The first and last index of the run of open cells that includes `at`."""
    blocked = np.flatnonzero(~np.pad(line, 1)) - 1
    return int(blocked[blocked < at].max()) + 1, int(blocked[blocked > at].min()) - 1


def _window(gateway: Gateway) -> Window:
    (left, top), (right, bottom) = gateway
    return np.s_[top : bottom + 1, left : right + 1]
