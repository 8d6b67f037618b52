"""The ways into a base, and gateways: lines across those and the chokes, where computer players build defences."""

import math

import numpy as np

from maptools.grid.arrays import Cell, Mask, Window, cell_under, widen
from maptools.grid.gaps import Gap
from maptools.movement.measurements import Measurements
from maptools.movement.network import Network
from maptools.placement.plots import orbits_of
from maptools.sheet.model import Sheet
from maptools.sheet.records import Start
from maptools.sheet.scenario import GATEWAY_ROLE

MAX_ENTRANCE_CELLS = 20
MIN_LEG_CELLS = 8  # room for an opening, and a wall on each side
BASE_RADII_CELLS = (14, 22, 36)
MAX_BASE_SHARE = 0.45  # of the way to an enemy

Gateway = tuple[Cell, Cell]


def find_gateways(sheet: Sheet) -> list[Gateway]:
    """The two end cells of each, the top or left one first. Zones that are gateways take the place of ours."""
    given = [((z.x_min, z.y_min), (z.x_max, z.y_max)) for z in sheet.zones if z.role == GATEWAY_ROLE]
    if given or not sheet.choices.gateways:
        return given
    measurements = Measurements(sheet.cleared())
    entrances = [gap for first in orbits_of(sheet) for gap in ways_in(measurements.ground, first)]
    gateways = []
    covered = np.zeros(sheet.shape, bool)
    for gap in entrances + measurements.chokes:
        images = _in_every_copy(gap, sheet) if gap.width <= MAX_ENTRANCE_CELLS else []
        if images and not covered[widen(_window(images[0]), 1 + sheet.mirror.slack_cells)].any():
            gateways += images
            for image in images:
                covered[_window(image)] = True
    return list(dict.fromkeys(gateways))


def ways_in(ground: Network, start: Start) -> list[Gap]:
    """The gaps whose closing would shut a start's enemies out; none on open ground.

    They are the nearest ring in which all are narrow enough for entrances, or else the narrowest ring in reach.
    """
    gaps = ground.gaps
    search = ground.search([start])
    found = []
    for enemy in ground.sheet.starts:
        route = ground.path(search, enemy) if enemy.team != start.team else []
        if len(route) > 1:
            crossed = gaps.crossed(route)
            for radius in np.minimum(BASE_RADII_CELLS, MAX_BASE_SHARE * len(route)):
                ring = gaps.wall(crossed, gaps.near((start.x, start.y), radius))
                if ring and all(gap.width <= MAX_ENTRANCE_CELLS for gap in ring):
                    break
            found += ring
    return [leg for gap in dict.fromkeys(found) for leg in _legs(gap, start)]


def _legs(gap: Gap, start: Start) -> list[Gap]:
    """No row or column closes an entrance at a slant. One of each does, from its walls to a corner outside it."""
    (ax, ay), (bx, by) = gap.a, gap.b
    if min(abs(ax - bx), abs(ay - by)) < MIN_LEG_CELLS or gap.width > MAX_ENTRANCE_CELLS:
        return [gap]
    corner = max((ax, by), (bx, ay), key=lambda cell: math.dist(cell, (start.x, start.y)))
    return [Gap(wall, corner, math.dist(wall, corner)) for wall in (gap.a, gap.b)]


def _in_every_copy(gap: Gap, sheet: Sheet) -> list[Gateway]:
    """A gap's gateway and then its images, or none if a copy has no open ground there.

    A radial turn takes a row to a slant, so each turned gap is straightened by itself. A gateway is one cell thick,
    so a gap on a seam between two cells gets one on each side, which keeps the mirror.
    """
    mirror = sheet.mirror
    images = []
    for turn in mirror.transforms[: mirror.distinct_copies]:
        turned = [cell_under(*turn.point(x, y, sheet.shape)) for x, y in gap.cells()]
        open_cells = [(x, y) for x, y in turned if sheet.contains(x, y) and sheet.drivable[y, x]]
        if not open_cells:
            return []
        line = line_through(*open_cells[len(open_cells) // 2], sheet.drivable, gap.width)
        for transform in mirror.exact.transforms:
            first, last = sorted(transform.point(x, y, sheet.shape) for x, y in line)
            images.append((first, last))
    return images


def line_through(x: int, y: int, drivable: Mask, gap_cells: float) -> Gateway:
    """The shorter of the open row and the open column through a cell of a gap."""
    left, right = _open_span(drivable[y], x)
    top, bottom = _open_span(drivable[:, x], y)
    if right - left <= bottom - top:
        return (_end(x, left, gap_cells), y), (_end(x, right, gap_cells), y)
    return (x, _end(y, top, gap_cells)), (x, _end(y, bottom, gap_cells))


def _end(middle: int, wall: int, gap_cells: float) -> int:
    """At the wall, or at the edge of the gap if the line misses that, as it may where the gap is at a slant."""
    if abs(wall - middle) <= gap_cells:
        return wall
    return middle + int(math.copysign(gap_cells / 2, wall - middle))


def _open_span(line: Mask, at: int) -> tuple[int, int]:
    """The first and last index of the run of open cells that includes `at`."""
    blocked = np.flatnonzero(~np.pad(line, 1)) - 1
    return int(blocked[blocked < at].max()) + 1, int(blocked[blocked > at].min()) - 1


def _window(gateway: Gateway) -> Window:
    (left, top), (right, bottom) = gateway
    return np.s_[top : bottom + 1, left : right + 1]
