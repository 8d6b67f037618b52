"""Downsampling of a label image that preserves its topology: what is joined stays joined, and what is parted, parted.

A majority vote alone breaks thin features: a river that lies between two cells wins neither. So after the vote, two
neighbouring cells that a mover can both enter (or both not) must also be joined in the image, close by. If a stroke
runs between them instead, the cell nearer to it takes the stroke's label. This repeats until no such pair is left.

Movers step to the 4 side neighbours, so ways are 4-connected and walls are 8-connected.

>>> image = np.zeros((12, 16), np.uint8)
>>> image[:, 7:9] = 1  # a wall half a cell wide, between two columns of cells
>>> downsample(image, (3, 4), passable=np.array([[True, False]])).cells.tolist()
[[0, 1, 0, 0], [0, 1, 0, 0], [0, 1, 0, 0]]
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from maptools.grid.arrays import Codes, Ints, Mask, Shape, cells_of, dilate, dilate_octagon, nonzero
from maptools.grid.components import Components
from maptools.grid.resize import nearest_indices, resize_nearest
from maptools.limits import require_at_most

# strokes this wide are always kept
MIN_WALL_CELLS = 0.5
MIN_WAY_CELLS = 1.0
MIN_AREA_CELLS = 9  # a smaller area is not worth a report when it is joined to or parted from another
CENTRE_BONUS = 0.5  # the extra weight of a cell's centre in the vote, since its edges may be blurred
ANCHOR_REACH_CELLS = 0.75  # how far from a cell's centre the stroke that it takes may lie
MAX_ROUNDS = 8
MAX_PIXELS_A_CELL = 96  # along each axis; a finer image is point-sampled first, to bound the size of a window
# repairs of this many cells a round that do not halve will never settle
NOISE_FROM_SHARE = 0.02
NOISE_FROM_CELLS = 500
MAX_MOVERS = 63  # that differ in what they can enter; each takes a bit
SAME_STROKE_WITHIN_CELLS = 3
_WEIGHT_STEPS = 64
_PIXELS_AT_ONCE = 1 << 20

Bits = NDArray[np.unsignedinteger[Any]]


class LostLine(NamedTuple):
    """A stroke too thin to keep, whose loss joins or parts two areas. `cells` are rows of (x, y) along it."""

    label: int
    is_wall: bool
    cells: Ints


@dataclass(frozen=True)
class Downsampled:
    """Each cell's label; the cells that hold more than one label; those that took a stroke against their vote."""

    cells: Codes
    mixed: Mask
    repaired: Mask
    lost: tuple[LostLine, ...] = ()


def downsample(
    image: Codes,
    shape: Shape,
    passable: Mask,
    rectangular: Mask | None = None,
    *,
    blurred: bool = False,
    all_wide: bool = False,
) -> Downsampled:
    """Reduce a [y, x] image of labels to `shape`, which need not divide its size.

    `passable[mover, label]` says who can enter what. For every mover, walls `MIN_WALL_CELLS` wide stay unbroken and
    ways `MIN_WAY_CELLS` wide stay open. Labels marked in `rectangular[label]` keep their square corners.
    In a `blurred` image a gap of one pixel is no way, however few pixels a cell has. If the strokes are
    `all_wide`, the slow search for lost ones is made only when the repair does not settle.
    """
    kept = tuple(min(side, MAX_PIXELS_A_CELL * count) for side, count in zip(image.shape, shape, strict=True))
    if kept != image.shape:
        image = resize_nearest(image, kept)
    grid = _Grid(image.shape, shape)
    centres = resize_nearest(image, shape)
    cells = centres.copy()
    mixed = grid.varying_bits(image) > 0
    if not mixed.any():
        return Downsampled(cells, mixed, np.zeros(shape, bool))
    cells[mixed] = _vote(image, mixed, passable.shape[1])
    if rectangular is not None:  # a vote rounds corners off, and point sampling does not
        cells = np.where(dilate(rectangular[centres], corners=True) | rectangular[cells], centres, cells)
    topology = _Topology(image, grid, passable)
    if all(topology.agrees(cells, mover) for mover in topology.movers):
        return Downsampled(cells, mixed, np.zeros(shape, bool))
    repaired, settled = topology.repair(cells, min_way_pixels=2 if blurred else 1)
    return Downsampled(cells, mixed, repaired, () if all_wide and settled else tuple(topology.find_lost(cells)))


class _Grid:
    """Where the cells lie on the image. Cells are named by their flat index, and a pair of cells by two such rows."""

    def __init__(self, image_shape: Shape, shape: Shape) -> None:
        self.shape = shape
        self.scale = image_shape[0] / shape[0], image_shape[1] / shape[1]
        self.row_of, self.column_of = nearest_indices(shape, image_shape)
        self.centre_ys, self.centre_xs = nearest_indices(image_shape, shape)
        self.anchor_reach = down, across = [max(int(ANCHOR_REACH_CELLS * scale), 1) for scale in self.scale]
        dy, dx = np.ogrid[-down : down + 1, -across : across + 1]
        squares = (dy * across) ** 2 + (dx * down) ** 2
        self.closeness = squares.max() + 2 - squares  # weights for a window, which fall from its centre to 2

    def centres(self, cells: Ints) -> tuple[Ints, Ints]:
        rows, columns = np.divmod(cells, self.shape[1])
        return self.centre_ys[rows], self.centre_xs[columns]

    def varying_bits(self, values: Bits) -> Bits:
        """For each cell, the bits that differ among its pixels. It is 0 where they all have one value."""
        tops, lefts = (np.flatnonzero(np.diff(owners, prepend=-1)) for owners in (self.row_of, self.column_of))
        bands = np.split(values, tops[1:])
        some, every = (
            combine.reduceat(np.array([combine.reduce(band) for band in bands]), lefts, axis=1)
            for combine in (np.bitwise_or, np.bitwise_and)
        )
        return np.asarray(some ^ every)

    def pairs(self, members: Mask, near: Mask, *, corners: bool) -> Ints:
        """Neighbouring `members` of which one is `near`. With `corners`, also those that touch only at a corner."""
        width = self.shape[1]
        west = np.s_[:, :-1]
        east = np.s_[:, 1:]
        north = np.s_[:-1]
        south = np.s_[1:]
        steps = [
            (members[west] & members[east] & (near[west] | near[east]), (0, 1)),
            (members[north] & members[south] & (near[north] | near[south]), (0, width)),
        ]
        if corners:
            nw, ne, sw, se = (members[rows][columns] for rows in (north, south) for columns in (west, east))
            either = near[north] | near[south]
            either = either[west] | either[east]
            steps += [(either & nw & se & ~ne & ~sw, (0, width + 1)), (either & ne & sw & ~nw & ~se, (1, width))]
        found = [np.add.outer(ends, np.ravel_multi_index(nonzero(mask), self.shape)) for mask, ends in steps]
        return np.concatenate(found, axis=1)

    def windows(self, values: NDArray[Any], cells: Ints) -> NDArray[Any]:
        """The values of an image within `anchor_reach` of each cell's centre, as [cell, y, x]."""
        return _windows(values, *self.centres(cells), *self.anchor_reach)

    def anchors(self, blocked: Bits, mover: int, cells: Ints) -> tuple[Ints, Ints]:
        """The y and x of the pixel nearest each cell's centre that is not `blocked`, or of the centre if none is."""
        ys, xs = self.centres(cells)
        moved = np.flatnonzero(blocked[ys, xs] & mover)
        down, across = self.anchor_reach
        for batch in _batches(len(moved), self.closeness.size):
            weights = np.where(self.windows(blocked, cells[moved[batch]]) & mover, 0, self.closeness)
            weights[:, down, across] = 1
            dy, dx = np.divmod(weights.reshape(len(weights), -1).argmax(axis=1), 2 * across + 1)
            ys[moved[batch]] += dy - down
            xs[moved[batch]] += dx - across
        return ys, xs


class _Topology:
    """Compares the connectivity of the cells with the image's. Each mover is one bit, set where it can pass."""

    def __init__(self, image: Codes, grid: _Grid, passable: Mask) -> None:
        self.image = image
        self.grid = grid
        movers = passable[np.sort(np.unique(passable, axis=0, return_index=True)[1])]
        require_at_most(len(movers), MAX_MOVERS, "kinds of mover")
        bits = 1 << np.arange(len(movers))
        self.label_bits: Bits = (bits @ movers).astype(np.min_scalar_type(bits.sum()))
        self.open = np.empty(image.shape, self.label_bits.dtype)
        for rows in _batches(*image.shape):
            self.label_bits.take(image[rows], out=self.open[rows], mode="clip")
        self.shut = ~self.open
        self.varying = grid.varying_bits(self.open)
        self.movers = [bit for bit in bits.tolist() if (self.varying & bit).any()]

    def agrees(self, cells: Codes, mover: int) -> bool:
        """Whether no stroke of any width runs between two cells that are alike to the mover."""
        return all(next(self._parted_by_any(cells, mover, is_wall=wall), None) is None for wall in (True, False))

    def _parted_by_any(self, cells: Codes, mover: int, *, is_wall: bool) -> Iterator[Ints]:
        members = (self.label_bits.take(cells) & mover > 0) == is_wall
        pairs = self.grid.pairs(members, self.varying & mover > 0, corners=not is_wall)
        return self._parted(pairs, self.shut if is_wall else self.open, mover, is_wall=is_wall)

    def repair(self, cells: Codes, min_way_pixels: int) -> tuple[Mask, bool]:
        """Give cells to the wide strokes that run between them, in place.

        Returns the cells that changed, and whether no such stroke is left.
        """
        voted = cells.copy()
        changes = np.zeros(cells.shape, np.int16)
        pending = self.varying
        walls, ways = self._wide_strokes(min_way_pixels)
        last_count = 2 * cells.size
        for _ in range(MAX_ROUNDS):
            before = changes.copy()
            for mover in self.movers:
                for is_wall, strokes in ((True, walls), (False, ways)):
                    members = (self.label_bits.take(cells) & mover > 0) == is_wall
                    pairs = self.grid.pairs(members, (pending & mover > 0) | (changes > before), corners=not is_wall)
                    parted = list(self._parted(pairs, strokes, mover, is_wall=is_wall))
                    if parted:
                        self._take_stroke(cells, changes, np.hstack(parted), mover, is_wall=is_wall)
            count = int(np.count_nonzero(changes > before))
            if count == 0 or count > max(last_count / 2, NOISE_FROM_SHARE * cells.size, NOISE_FROM_CELLS):
                break
            last_count = count
            pending = (changes > before) * pending.dtype.type(sum(self.movers))
        return np.asarray(cells != voted), count == 0

    def _wide_strokes(self, min_way_pixels: int) -> tuple[Bits, Bits]:
        """The walls and the ways that must be kept. Each has room for the largest square that fits at 45 degrees."""
        scales = self.grid.scale
        wall_sides = [max(int(MIN_WALL_CELLS * scale / math.sqrt(2) + 0.25), 1) for scale in scales]
        way_sides = [max(int(MIN_WAY_CELLS * scale / math.sqrt(2) - 0.1), min_way_pixels) for scale in scales]
        walls = np.empty_like(self.shut)
        ways = np.empty_like(self.shut)
        halo = math.ceil(scales[0]) + 1
        for rows in _batches(*self.image.shape):
            top = max(rows.start - halo, 0)
            shut = self.shut[top : rows.stop + halo]
            own = np.s_[rows.start - top : rows.stop - top]
            clear = _erode(~_erode(shut, wall_sides), wall_sides, flip=True)  # all but the walls' opening
            # A wall may narrow for a short stretch. A way may not, or a blurred diagonal wall would be full of them.
            walls[rows] = (shut & ~_erode(clear, [2 * int(scale / 2) + 1 for scale in scales]))[own]
            ways[rows] = _erode(clear, way_sides)[own]
        return walls, ways

    def _parted(self, pairs: Ints, strokes: Bits, mover: int, *, is_wall: bool) -> Iterator[Ints]:
        """In batches, the pairs of cells whose anchors the `strokes` separate within the box round both cells."""
        if not pairs.size:
            return
        ys, xs = self.grid.centres(pairs)
        steps = math.ceil(max(self.grid.scale))
        crossed = np.zeros(pairs.shape[1], strokes.dtype)
        dy = ys[1] - ys[0]
        dx = xs[1] - xs[0]
        for step in range(steps + 1):  # most pairs have a clear line between their centres
            crossed |= strokes.take((ys[0] + dy * step // steps) * strokes.shape[1] + xs[0] + dx * step // steps)
        pairs = pairs[:, crossed & mover > 0]
        if not pairs.size:
            return
        from scipy import ndimage  # slow to load, and many pictures never get here

        half_cell = [int(scale / 2) for scale in self.grid.scale]
        down, across = np.add(self.grid.anchor_reach, half_cell) + 1
        in_plane = np.zeros((3, 3, 3), bool)
        in_plane[1] = ndimage.generate_binary_structure(2, 1 if is_wall else 2)
        for batch in _batches(pairs.shape[1], 4 * down * across):
            centres = np.array(self.grid.centres(pairs[:, batch]))  # [y or x, end, pair]
            anchors = np.reshape(self.grid.anchors(strokes, mover, pairs[:, batch].ravel()), centres.shape)
            corner = centres.sum(axis=1) // 2 - [[down], [across]]
            free = _windows(strokes, corner[0] + down, corner[1] + across, down, across) & mover == 0
            for axis, half in enumerate(half_cell):  # a detour outside the two cells would shorten every stroke
                places = corner[axis, :, None] + np.arange(free.shape[axis + 1])
                lowest = np.minimum(centres[axis] - half, anchors[axis] - 1).min(axis=0)
                highest = np.maximum(centres[axis] + half - 1, anchors[axis] + 1).max(axis=0)
                free &= np.expand_dims((lowest[:, None] <= places) & (places <= highest[:, None]), 2 - axis)
            one, other = ndimage.label(free, in_plane)[0][np.arange(len(free)), *(anchors - corner[:, None])]
            parted = (one != other) & (one > 0) & (other > 0)
            if parted.any():
                yield pairs[:, batch][:, parted]

    def _measure_stroke(self, pairs: Ints, mover: int, *, is_wall: bool) -> tuple[Ints, Ints]:
        """The commonest label of the wall or way round each cell's centre, and a weight of how much of it is there."""
        cells = pairs.ravel()
        found, amounts = np.empty((2, len(cells)), np.int64)
        for batch in _batches(len(cells), max(self.grid.closeness.size, len(self.label_bits))):
            labels = self.grid.windows(self.image, cells[batch])
            weights = ((self.label_bits[labels] & mover == 0) == is_wall) * self.grid.closeness
            votes = _tally(labels, weights, len(self.label_bits))
            found[batch] = votes.argmax(axis=1)
            amounts[batch] = votes.sum(axis=1)
        return found.reshape(pairs.shape), amounts.reshape(pairs.shape)

    def _take_stroke(self, cells: Codes, changes: Ints, pairs: Ints, mover: int, *, is_wall: bool) -> None:
        """Give one cell of each pair to the stroke between them."""
        labels, amounts = self._measure_stroke(pairs, mover, is_wall=is_wall)
        # A cell that has changed before is needed as it is, so the other one yields if the stroke is in its reach.
        turns = np.where(amounts > 0, changes.ravel()[pairs], np.iinfo(changes.dtype).max)
        first = np.where(turns[0] == turns[1], amounts[0] >= amounts[1], turns[0] < turns[1])
        chosen, label, amount = (np.where(first, ends[0], ends[1]) for ends in (pairs, labels, amounts))
        cells.ravel()[chosen[amount > 0]] = label[amount > 0]
        changes.ravel()[chosen[amount > 0]] += 1

    def find_lost(self, cells: Codes) -> Iterator[LostLine]:
        """The strokes that still run between cells, where that changes which areas a mover can reach."""
        from scipy import ndimage  # which, unlike `Components`, labels a large image without copies of it

        seen = np.zeros(cells.shape, bool)  # one mover's wall is another's way, and the first mover names it
        for mover in self.movers:
            if self.agrees(cells, mover):
                continue  # which spares the labelling of the whole image
            is_open = self.label_bits[cells] & mover > 0
            near = self.varying & mover > 0
            regions = np.zeros(cells.shape, np.int64)
            anchors = self.grid.anchors(self.shut, mover, np.flatnonzero(is_open))
            regions[is_open] = ndimage.label(self.open & mover)[0][anchors]
            cuts = _false_cuts(regions, is_open, self._parted_by_any(cells, mover, is_wall=False))
            for is_wall, pairs in ((True, self._false_joins(regions, near)), (False, cuts)):
                labels, amounts = self._measure_stroke(pairs, mover, is_wall=is_wall)
                nearer = (amounts > 0) & (amounts >= amounts[::-1])
                lost = np.full(cells.shape, -1, np.int16)
                lost.ravel()[pairs[nearer]] = labels[nearer]
                strokes = Components(dilate_octagon(lost >= 0, SAME_STROKE_WITHIN_CELLS))
                for number in (np.flatnonzero(strokes.total(seen)[1:] == 0) + 1).tolist():
                    area = strokes.window(number)
                    own = (lost[area] >= 0) & (strokes.labels[area] == number)
                    yield LostLine(int(np.bincount(lost[area][own]).argmax()), is_wall, cells_of(own, area))
                seen |= lost >= 0

    def _false_joins(self, regions: Ints, near: Mask) -> Ints:
        """The pairs of neighbouring cells that lie in two large `regions` of the image."""
        is_large = (np.bincount(regions.ravel()) >= MIN_AREA_CELLS)[regions] & (regions > 0)
        pairs = self.grid.pairs(is_large, near, corners=False)
        return pairs[:, regions.ravel()[pairs[0]] != regions.ravel()[pairs[1]]]


def _false_cuts(regions: Ints, is_open: Mask, ways: Iterator[Ints]) -> Ints:
    """Of the pairs of shut cells with a way between them, those that link two large areas in one of the `regions`."""
    pieces = Components(is_open)
    areas = Components(pieces.select(pieces.sizes >= MIN_AREA_CELLS))
    region_of = areas.maximum(regions)
    is_cut = (np.bincount(region_of) > 1)[region_of] & (region_of > 0)
    if not is_cut.any() or not (batches := list(ways)):
        return np.empty((2, 0), np.intp)
    pairs = np.hstack(batches)
    beside = np.zeros(is_open.shape, bool)
    # Two areas that touch at a corner have no stroke between them: blur opens such a gap in any diagonal wall.
    rows, columns = np.divmod(pairs, is_open.shape[1])
    pairs = pairs[:, ~areas.mask[rows, columns[::-1]].all(axis=0)]
    beside.ravel()[pairs] = True
    links = Components((dilate(beside, corners=True) | is_open) & ~areas.mask, corners=True)
    lowest, highest = links.met(areas)
    return pairs[:, ((lowest != highest) & (is_cut[lowest] | is_cut[highest]))[links.labels.ravel()[pairs[0]]]]


def _vote(image: Codes, voting: Mask, label_count: int) -> Codes:
    """The label that covers most of each `voting` cell. A tie goes to the lowest."""
    (ys, row_weights), (xs, column_weights) = map(_coverage, image.shape, voting.shape)
    rows, columns = nonzero(voting)
    winners = np.empty(len(rows), np.uint8)
    for batch in _batches(len(rows), max(ys.shape[1] * xs.shape[1], label_count)):
        row, column = rows[batch], columns[batch]
        weights = row_weights[row, :, None] * column_weights[column, None]
        winners[batch] = _tally(image[ys[row, :, None], xs[column, None]], weights, label_count).argmax(axis=1)
    return winners


def _coverage(side: int, cells: int) -> tuple[Ints, Ints]:
    """Along one axis, the pixels under each cell and their weights in its vote, both as [cell, pixel]."""
    starts = np.arange(cells)[:, None] * side
    pixels = starts // cells + np.arange(-(-side // cells) + (side % cells > 0))
    overlaps = (np.minimum((pixels + 1) * cells, starts + side) - np.maximum(pixels * cells, starts)).clip(0) / cells
    off_centre = np.abs((2 * pixels + 1) * cells - 2 * starts - side) / side
    weights = np.rint(_WEIGHT_STEPS * overlaps * (1 + CENTRE_BONUS * (1 - off_centre)))
    return np.minimum(pixels, side - 1), weights.astype(np.int64)


def _tally(labels: Codes, weights: Ints, label_count: int) -> NDArray[Any]:
    """The total weight of each label in each of a stack of windows, as [window, label]."""
    slots = np.arange(len(labels))[:, None, None] * label_count + labels
    return np.bincount(slots.ravel(), weights.ravel(), len(labels) * label_count).reshape(-1, label_count)


def _windows(values: NDArray[Any], ys: Ints, xs: Ints, down: int, across: int) -> NDArray[Any]:
    """The values within `down` rows and `across` columns of each pixel, as [pixel, y, x]. The edge repeats."""
    height, width = values.shape
    size = 2 * down + 1, 2 * across + 1
    inside = (ys >= down) & (ys < height - down) & (xs >= across) & (xs < width - across)
    windows = np.empty((len(ys), *size), values.dtype)
    if inside.any():  # several times faster than an index for each pixel
        windows[inside] = sliding_window_view(values, size)[ys[inside] - down, xs[inside] - across]
    rows = (ys[~inside, None] + np.arange(-down, down + 1)).clip(0, height - 1)
    columns = (xs[~inside, None] + np.arange(-across, across + 1)).clip(0, width - 1)
    windows[~inside] = values[rows[:, :, None], columns[:, None]]
    return windows


def _erode(bits: Bits, sides: list[int], *, flip: bool = False) -> Bits:
    """Binary erosion of every bit plane by a rectangle of this height and width in pixels. The edge repeats.

    An even side has one more pixel before its origin than after it, or the reverse with `flip`.
    """
    if max(sides) <= 1:
        return bits
    bits = np.pad(bits, [((side - flip) // 2, (side - 1 + flip) // 2) for side in sides], mode="edge")
    for axis, side in enumerate(sides):
        done = 1
        while done < side:
            step = min(done, side - done)
            lines = bits.swapaxes(0, axis)
            bits = (lines[:-step] & lines[step:]).swapaxes(0, axis)
            done = done + step
    return bits


def _batches(count: int, pixels_each: int) -> Iterator[slice]:
    step = max(_PIXELS_AT_ONCE // pixels_each, 1)
    return (slice(start, start + step) for start in range(0, count, step))
