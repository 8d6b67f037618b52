"""Turning the wedge of a radial map into all its copies: labels with their topology kept, and smooth values."""

from types import EllipsisType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import CORNERS, Codes, Floats, Ints, Mask, dilate, is_edge, neighbours, nonzero
from maptools.grid.downsample import LostLine, downsample
from maptools.grid.mirror import Mirror
from maptools.grid.wedges import ONE, half_cell_offsets

PIXELS_A_CELL = 5  # odd, so that a pixel lies at each cell's centre
_CELLS_AT_ONCE = 1 << 12
_CELL = 2 * PIXELS_A_CELL * ONE
_SEAM_STEPS = 10  # to a cell, along a seam
_STITCH_REACH_STEPS = 6
_THIN_STEPS = 30


def turn_labels(labels: Codes, radial: Mirror, passable: Mask) -> tuple[Codes, tuple[LostLine, ...]]:
    """The wedge of a square grid in every copy, so that what it joins or parts for a mover, each copy does.

    `passable[mover, label]` says who can enter what, the most important mover first. The turned wedges are drawn at
    `PIXELS_A_CELL`, and reduced by `downsample`. The wedge's outer cells run on past the circle. Also returns the
    strokes that there was no room for.

    >>> wedge = np.zeros((9, 9), np.uint8)
    >>> wedge[4, 2] = 1  # two cells left of the middle
    >>> turned, lost = turn_labels(wedge, Mirror.radial(4), passable=np.array([[True, False]]))
    >>> np.argwhere(turned).tolist()
    [[2, 4], [4, 2], [4, 6], [6, 4]]
    """
    extended = labels.take(radial.wedges.nearest_painted(labels.shape))
    if radial.copies == radial.exact.copies:
        return radial.make_exact(extended), ()
    result = downsample(_supersample(extended, radial, passable), labels.shape, passable, all_wide=True)
    cells = result.cells
    if radial.exact.copies > 1:
        # Repairs break their ties one way, so along the cut between exact copies those of both sides are kept.
        part = radial.wedges.copy_of_cells(labels.shape) // (radial.copies // radial.exact.copies)
        cells = cells.copy()
        free = is_edge(part) & ~result.repaired
        for transform in radial.exact.transforms[1:]:
            np.copyto(cells, transform.grid(result.cells), where=free & transform.grid(result.repaired))
    return radial.make_exact(cells), result.lost


def turn_values(values: Floats, radial: Mirror, where: Mask | EllipsisType = ...) -> Floats:
    """The wedge of a square grid in every copy, or in the cells of `where` alone, by bilinear interpolation."""
    dx, dy = np.broadcast_arrays(*half_cell_offsets(len(values)))
    turned = radial.wedges.turn(dx[where], dy[where], -radial.wedges.copy_of_cells(values.shape)[where])
    return _bilinear(values.take(radial.wedges.nearest_painted(values.shape)), *turned)


def cross_fade_turned(
    values: NDArray[Any], radial: Mirror, band_cells: float, *, margin: int = 0, keep_variance: bool = False
) -> Floats:
    """`turn_values` for a field that goes on past the wedge, cross-faded within `band_cells` of each seam.

    The mean of two independent noises is fainter than either, which `keep_variance` makes up for.
    The result leaves off `margin` cells on every side.
    """
    side = len(values) - 2 * margin
    dx, dy = np.broadcast_arrays(*half_cell_offsets(side))
    copy = radial.wedges.copy_of_cells((side, side))
    xs, ys = radial.wedges.turn(dx, dy, -copy)
    result = _bilinear(values, xs, ys)
    cos, sin = radial.wedges.half_angle
    half_width = -xs * (sin / (2 * ONE * ONE))
    inward = half_width - abs(ys) * (cos / (2 * ONE * ONE))
    near = (inward < band_cells) & (half_width > 0)
    share = (1 - inward[near] / np.minimum(band_cells, half_width[near])) / 2
    other = _bilinear(values, *radial.wedges.turn(dx[near], dy[near], np.sign(ys[near]) - copy[near]))
    result[near] += (other - result[near]) * share
    if keep_variance:
        result[near] /= np.sqrt(share * share + (1 - share) * (1 - share))
    return result


def _bilinear(values: NDArray[Any], dx: Ints, dy: Ints) -> Floats:
    """A square grid's values at offsets from its middle, in half cells times `ONE`. The edge repeats."""
    side = len(values)
    xs, ys = (np.clip((offset / ONE + (side - 1)) / 2, 0, side - 1) for offset in (dx, dy))
    left, top = xs.astype(np.int32), ys.astype(np.int32)
    across = xs - left
    index = top * (side + 1) + left
    padded = np.pad(values, (0, 1), mode="edge")
    upper, lower = (
        (near := padded.take(start)) + (padded.take(start + 1) - near) * across for start in (index, index + side + 1)
    )
    return np.asarray(upper + (lower - upper) * (ys - top))


class _Wedge:
    """The wedge as a continuous picture. Positions are integer offsets from the middle, `_CELL` to a cell.

    Its cells end in a staircase, and the slivers between that and a seam continue them at right angles to the seam.
    """

    def __init__(self, labels: Codes, radial: Mirror, passable: Mask) -> None:
        self.labels = labels
        self.inside = radial.wedges.copy_of_cells(labels.shape) == 0
        self.corners = _corner_labels(labels, self.inside, passable)
        self.cos, self.sin = radial.wedges.half_angle
        along = np.arange(len(labels) * _SEAM_STEPS // 2) * (_CELL // _SEAM_STEPS) + _CELL // _SEAM_STEPS // 2
        inward = np.arange(_SEAM_STEPS + 1)[:, None] * (_CELL // _SEAM_STEPS)
        dx = (-along * self.cos - inward * self.sin) // ONE
        dy = (along * self.sin - inward * self.cos) // ONE
        found, inside = self._look_up(np.array([dx, dx]), np.array([-dy, dy]))
        self.edges = np.take_along_axis(found, inside.argmax(axis=1, keepdims=True), axis=1)[:, 0]
        self.stitches = _find_stitches(self.edges, passable)

    def _look_up(self, dx: Ints, dy: Ints) -> tuple[Codes, Mask]:
        """The label at each position, and whether that is on a cell of the wedge."""
        size = len(self.labels) * _CELL
        xs, ys = (np.clip(offset + size // 2, 0, size - 1) for offset in (dx, dy))
        columns, rows = xs // (_CELL // 2), ys // (_CELL // 2)  # in half cells
        in_corner = abs(xs - (columns | 1) * (_CELL // 2)) + abs(ys - (rows | 1) * (_CELL // 2)) > _CELL // 2
        corner = rows * len(self.corners) + columns
        cell = (rows >> 1) * len(self.labels) + (columns >> 1)
        return np.where(in_corner, self.corners.take(corner), self.labels.take(cell)), self.inside.take(cell)

    def at(self, dx: Ints, dy: Ints) -> Codes:
        return self._look_up(dx, dy)[0]

    def at_seam(self, dx: Ints, dy: Ints) -> Codes:
        """`at`, for positions that may be near a seam."""
        along = (abs(dy) * self.sin - dx * self.cos) // ONE
        inward = (-dx * self.sin - abs(dy) * self.cos) // ONE
        step = np.clip(along * _SEAM_STEPS // _CELL, 0, len(self.stitches) - 1)
        found, inside = self._look_up(dx, dy)
        found = np.where(inside, found, self.edges[(dy > 0).astype(int), step])
        is_stitched = (self.stitches[step] >= 0) & (inward * _SEAM_STEPS <= _STITCH_REACH_STEPS * _CELL)
        return np.where(is_stitched, self.stitches[step], found).astype(np.uint8)


def _find_stitches(edges: Codes, passable: Mask) -> Ints:
    """The label to draw across the seam at each step along it, or -1. `edges` is the wedge's two edges, [edge, step].

    A stroke that leaves by one edge comes back by the other up to a cell out of line. Where that pinches a wall or a
    way, the grid would decide differently at each seam, so it is decided here: for the thinner of the two, which is
    the one that was painted as a line.
    """
    stitches = np.full(edges.shape[1], -1)
    for mover in _distinct(passable)[::-1]:
        is_open = mover.take(edges)
        bounds = [np.flatnonzero(np.diff(edge, prepend=~edge[0], append=~edge[-1])) for edge in is_open]
        for one, other in np.argwhere(abs(bounds[0][1:-1, None] - bounds[1][1:-1]) < _SEAM_STEPS) + 1:
            first = bounds[0][one]
            second = bounds[1][other]
            opens = is_open[0, first]
            if opens == is_open[1, second]:
                continue
            runs = np.minimum(
                [np.diff(bounds[0][one - 1 : one + 2]), np.diff(bounds[1][other - 1 : other + 2])], _THIN_STEPS
            )
            wall, way = (runs[0] + runs[1, ::-1])[:: 1 if opens else -1]
            gap = second - first if opens else first - second
            keeps_way = way < wall if way != wall else 2 * gap >= _SEAM_STEPS
            middle = (first + second) // 2
            stitch = np.s_[max(middle - _STITCH_REACH_STEPS, 0) : middle + _STITCH_REACH_STEPS]
            stitches[stitch] = edges[0, first - (keeps_way != opens)]
    return stitches


def _supersample(labels: Codes, radial: Mirror, passable: Mask) -> Codes:
    """The turned wedges as an image. Only the cells near an edge or a seam are sampled pixel by pixel."""
    side = len(labels)
    scale = PIXELS_A_CELL
    wedge = _Wedge(labels, radial, passable)
    copies = radial.wedges.copy_of_cells(labels.shape)
    coarse = radial.wedges.nearest_turned(labels.shape)
    image = labels.take(coarse).repeat(scale, axis=1).repeat(scale, axis=0)
    blocks = image.reshape(side, scale, side, scale)
    pixel = 2 * np.arange(scale) + 1
    on_seam = is_edge(copies)
    near_disc = dilate(radial.covered(labels.shape), corners=True)
    detailed = dilate(is_edge(labels), corners=True).take(coarse)
    for is_seam, cells in ((False, detailed & ~on_seam), (True, on_seam)):
        all_rows, all_columns = nonzero(cells & near_disc)
        for start in range(0, len(all_rows), _CELLS_AT_ONCE):
            rows = all_rows[start : start + _CELLS_AT_ONCE]
            columns = all_columns[start : start + _CELLS_AT_ONCE]
            dx = (2 * columns[:, None, None] - side) * scale + pixel  # in half pixels
            dy = (2 * rows[:, None, None] - side) * scale + pixel[:, None]
            copy = radial.wedges.copy_at(dx, dy) if is_seam else copies[rows, columns, None, None]
            blocks[rows, :, columns] = (wedge.at_seam if is_seam else wedge.at)(*radial.wedges.turn(dx, dy, -copy))
    return image


def _distinct(passable: Mask) -> Mask:
    return passable[np.sort(np.unique(passable, axis=0, return_index=True)[1])]


def _corner_labels(labels: Codes, inside: Mask, passable: Mask) -> Codes:
    """The label of each corner of each cell, as a grid of twice the size.

    Two cells of wall that touch only at a corner take the corners between them, as in marching squares. That gives a
    diagonal wall a width. A wall that touches the outside of the wedge at a corner does likewise.
    Where two movers' walls cross, as diagonal water does with its banks, the earlier mover's is kept.
    """
    movers = _distinct(passable)
    bits = (np.uint64(1) << np.arange(len(movers), dtype=np.uint64)) @ movers
    can_enter = bits.astype(np.min_scalar_type(bits.max())).take(labels) * inside
    corners = labels.repeat(2, axis=1).repeat(2, axis=0)
    for dx, dy in CORNERS:
        steps = (dx, 0), (0, dy), (dx, dy)
        across, down, opposite = neighbours(can_enter, steps)
        cut = can_enter & opposite & ~across & ~down
        crossing = across & down & ~can_enter & ~opposite
        pinched = cut & (crossing ^ (crossing - 1)) > 0  # by a mover before the first whose wall crosses that one
        corners[(dy + 1) // 2 :: 2, (dx + 1) // 2 :: 2][pinched] = np.where(
            neighbours(inside, steps[:1])[0], *neighbours(labels, steps[:2])
        )[pinched]
    return corners
