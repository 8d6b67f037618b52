"""Gateways: lines across the chokes, where the game's computer players build their defences."""

import numpy as np

from maptools.grid.arrays import Cell, Mask, Window, cell_under, widen
from maptools.grid.gaps import Gap
from maptools.movement.chokes import MAX_CHOKE_CELLS
from maptools.movement.measurements import Measurements
from maptools.sheet.model import Sheet

Gateway = tuple[Cell, Cell]


def find_gateways(sheet: Sheet) -> list[Gateway]:
    """The two end cells of each, the top or left one first. The game takes only lines along a row or a column."""
    gateways = []
    covered = np.zeros(sheet.shape, bool)
    for gap in Measurements(sheet.cleared()).chokes:
        images = _in_every_copy(gap, sheet)
        if images and not covered[widen(_window(images[0]), 1 + sheet.mirror.slack_cells)].any():
            gateways += images
            for image in images:
                covered[_window(image)] = True
    return list(dict.fromkeys(gateways))


def _in_every_copy(gap: Gap, sheet: Sheet) -> list[Gateway]:
    """A gap's gateway and then its images, or none if a copy has no open ground there.

    A radial turn takes a row to a slant, so each turned gap is straightened by itself.
    """
    mirror = sheet.mirror
    images = []
    for turn in mirror.transforms[: mirror.copies // mirror.exact.copies]:
        turned = [cell_under(*turn.point(x, y, sheet.shape)) for x, y in gap.cells()]
        open_cells = [(x, y) for x, y in turned if sheet.contains(x, y) and sheet.drivable[y, x]]
        if not open_cells:
            return []
        line = _line_through(*open_cells[len(open_cells) // 2], sheet.drivable)
        for transform in mirror.exact.transforms:
            first, last = sorted(transform.point(x, y, sheet.shape) for x, y in line)
            images.append((first, last))
    return images


def _line_through(x: int, y: int, drivable: Mask) -> Gateway:
    """The shorter of the open row and the open column through a cell, at most as long as the widest choke."""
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
