"""Finding the strokes that the cells hide: a wall between two open cells, or a way between two shut ones.

All movers are handled in one array. Each is one bit, and a `mover` here is the number with only that bit set.
"""

import math
from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import Codes, Ints, Mask, batches, distinct_rows
from maptools.grid.downsample.cell_layout import PIXELS_AT_ONCE, Bits, CellLayout, windows
from maptools.grid.downsample.vote import tally
from maptools.limits import require_at_most

MAX_MOVERS = 63  # that differ in what they can enter


class Topology:
    """Who can enter each pixel of an image: a mover's bit is set in `open` where it can, and in `shut` where not.

    `varying` has the cells with both kinds of pixel, for each mover that has any.
    """

    def __init__(self, image: Codes, layout: CellLayout, passable: Mask) -> None:
        self.image = image
        self.layout = layout
        distinct = distinct_rows(passable)
        require_at_most(len(distinct), MAX_MOVERS, "kinds of mover")
        bits = 1 << np.arange(len(distinct))
        self._entrants: Bits = (bits @ distinct).astype(np.min_scalar_type(bits.sum()))  # by label
        self.open = np.empty(image.shape, self._entrants.dtype)
        for rows in batches(len(image), PIXELS_AT_ONCE // image.shape[1]):
            self._entrants.take(image[rows], out=self.open[rows], mode="clip")
        self.shut = ~self.open
        varying = layout.varying_bits(self.open)
        self.varying = {mover: (varying & mover) > 0 for mover in bits.tolist() if (varying & mover).any()}

    def can_enter(self, labels: Codes, mover: int) -> Mask:
        return (self._entrants.take(labels) & mover) > 0

    def has_hidden_stroke(self, cells: Codes, mover: int) -> bool:
        """Whether a wall or a way of any width runs between two cells that do not show it."""
        near = self.varying[mover]
        walls = self.parted_pairs(cells, near, self.shut, mover, is_wall=True)
        ways = self.parted_pairs(cells, near, self.open, mover, is_wall=False)
        return any(pairs.size for found in (walls, ways) for pairs in found)

    def parted_pairs(self, cells: Codes, near: Mask, strokes: Bits, mover: int, *, is_wall: bool) -> Iterator[Ints]:
        """In batches, the pairs of open cells that a wall parts, or of shut cells that a way parts.

        `strokes` are the pixels of those walls or ways. Only pairs with a cell that is `near` are looked at.
        """
        members = self.can_enter(cells, mover) == is_wall  # the open cells for a wall, and the shut ones for a way
        pairs = self.layout.pairs(members, near, corners=not is_wall)
        if not pairs.size:
            return
        pairs = pairs[:, (self._bits_between(pairs, strokes) & mover) > 0]  # a quick test, which clears most pairs
        # A window this far each way from the middle of a pair holds both its cells and their anchors.
        half_cell = [int(scale / 2) for scale in self.layout.scale]
        reach = np.add(self.layout.reach, half_cell) + 1
        for batch in batches(pairs.shape[1], PIXELS_AT_ONCE // (4 * reach.prod())):
            some = pairs[:, batch]
            parted = self._has_no_detour(some, strokes, mover, half_cell, reach, is_wall=is_wall)
            if parted.any():
                yield some[:, parted]

    def _bits_between(self, pairs: Ints, strokes: Bits) -> Bits:
        """For each pair, the bits that are set anywhere on the straight line between its two centres."""
        (first_y, last_y), (first_x, last_x) = self.layout.centres(pairs)
        dy = last_y - first_y
        dx = last_x - first_x
        steps = math.ceil(max(self.layout.scale))
        met = np.zeros(pairs.shape[1], strokes.dtype)
        for step in range(steps + 1):
            ys = first_y + dy * step // steps
            xs = first_x + dx * step // steps
            met |= strokes.take(ys * strokes.shape[1] + xs)
        return met

    def _has_no_detour(
        self, pairs: Ints, strokes: Bits, mover: int, half_cell: list[int], reach: Ints, *, is_wall: bool
    ) -> Mask:
        """For each pair, whether no path off the `strokes` joins its two anchors inside the box round both cells.

        A longer detour does not count, or every stroke would be worn away from its ends. With anchors A and B:

            . . # .                  . . . .
            A . # B   is parted      A . # B   is not
            . # . .   by a wall      . # . .
        """
        from scipy import ndimage  # slow to load, and many pictures never get here

        centres = np.array(self.layout.centres(pairs))  # [y or x, end, pair]
        anchors = np.reshape(self.layout.anchors(strokes, mover, pairs.ravel()), centres.shape)
        middles = centres.sum(axis=1) // 2  # [y or x, pair]
        top_lefts = middles - reach[:, None]
        free = (windows(strokes, *middles, *reach) & mover) == 0  # [pair, y, x]

        # The box covers both cells, and a pixel to spare round each anchor.
        for axis, half in enumerate(half_cell):
            places = top_lefts[axis, :, None] + np.arange(free.shape[axis + 1])
            box_first = np.minimum(centres[axis] - half, anchors[axis] - 1).min(axis=0)
            box_last = np.maximum(centres[axis] + half - 1, anchors[axis] + 1).max(axis=0)
            in_box = (box_first[:, None] <= places) & (places <= box_last[:, None])
            free &= in_box[:, :, None] if axis == 0 else in_box[:, None, :]

        # Every window is labelled in one call, with no links from one to the next.
        links = np.zeros((3, 3, 3), bool)
        links[1] = ndimage.generate_binary_structure(2, 1 if is_wall else 2)
        patches, _ = ndimage.label(free, links)
        anchor_ys, anchor_xs = anchors - top_lefts[:, None]
        one, other = patches[np.arange(len(free)), anchor_ys, anchor_xs]
        return np.asarray((one != other) & (one > 0) & (other > 0))

    def measure_stroke(self, pairs: Ints, mover: int, *, is_wall: bool) -> tuple[Ints, Ints]:
        """For each cell of the pairs, the commonest label of wall (or of way) within reach, and the amount of all such.

        Pixels count for more the closer they are to the cell's centre.
        """
        cells = pairs.ravel()
        label_count = len(self._entrants)
        commonest, amounts = np.empty((2, len(cells)), np.int64)
        for batch in batches(len(cells), PIXELS_AT_ONCE // max(self.layout.closeness.size, label_count)):
            labels = self.layout.within_reach(self.image, cells[batch])
            in_stroke = self.can_enter(labels, mover) != is_wall
            votes = tally(labels, in_stroke * self.layout.closeness, label_count)
            commonest[batch] = votes.argmax(axis=1)
            amounts[batch] = votes.sum(axis=1)
        return commonest.reshape(pairs.shape), amounts.reshape(pairs.shape)
