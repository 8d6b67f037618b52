"""Carrying a grid of labels along a field of offsets a cell at a time, so that nothing is joined, parted or pinched."""

from collections.abc import Mapping

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from maptools.grid.arrays import Floats, Ints, Mask, is_edge, nonzero
from maptools.grid.components import Components
from maptools.grid.mirror import Mirror

CATCH_UP_SWEEPS = 1  # for cells that had to wait for others
SMOOTHING_SWEEPS = 2
# The rows and the columns of the cells round the middle of a 3x3 window, in turn. The even ones share a side with it.
_RING = np.array([(0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0), (0, 0)]).T


class Warp:
    """Labels whose `free` cells may change, each to a label that began within `reach` cells of it.

    `widths` has sets of labels, as [set, label], under the width that they keep: a set gets no narrower than that, or
    than it was. It keeps its pieces and holes, and no label's patch is cut. One more label stands for off the map.
    """

    def __init__(self, labels: Ints, free: Mask, reach: int, widths: Mapping[int, Mask], mirror: Mirror) -> None:
        self._sets = np.concatenate(list(widths.values()))
        off_map = self._sets.shape[1] - 1
        self._widths = widths
        self._ys, self._xs = nonzero(free & mirror.painted_part(labels.shape) & dilate_disc(is_edge(labels), reach))
        self._in_reach = np.zeros((off_map + 1, len(self._ys)), bool)
        for label in range(off_map):
            self._in_reach[label] = dilate_disc(labels == label, reach)[self._ys, self._xs]
        # Every cell is read through its source, so only the painted part is written.
        self._state = np.append(labels, off_map).astype(np.int16)
        self._swept = np.zeros(labels.size, bool)
        self._sources = mirror.sources(labels.shape)
        self._cells = self._sources[self._ys, self._xs]
        self._windows = {
            radius: sliding_window_view(np.pad(self._sources, radius, constant_values=-1), (2 * radius + 1,) * 2)
            for radius in (1, *widths)
        }

    @property
    def labels(self) -> Ints:
        return self._state.take(self._sources)

    @property
    def swept(self) -> Mask:
        """The cells that an edge has passed over. A thin line may leave them as they were, but on its other side."""
        return self._swept.take(self._sources)

    def follow(self, offsets: Floats) -> None:
        """Move toward the label at each cell's offset, which is [(dy, dx), y, x]."""
        start = self.labels
        offsets = offsets[:, self._ys, self._xs]
        sweeps = int(abs(offsets).max(initial=0)) + 1
        for sweep in range(1, sweeps + CATCH_UP_SWEEPS + 1):
            dy, dx = np.rint(offsets * min(sweep / sweeps, 1)).astype(int)
            self._sweep(start.take(np.ravel_multi_index((self._ys + dy, self._xs + dx), start.shape, mode="clip")))

    def smooth(self) -> None:
        """Blunt teeth and sharp corners: a cell takes the label that most of its 8 neighbours have."""
        rings = self._rings(np.arange(len(self._cells)))
        for _ in range(SMOOTHING_SWEEPS):
            around = np.sort(self._state[rings])
            has_five_alike = (around[:, :4] == around[:, 4:]).any(axis=1)
            self._sweep(np.where(has_five_alike, around[:, 4], self._state[self._cells]))

    def _rings(self, chosen: Ints) -> Ints:
        return np.asarray(self._windows[1][self._ys[chosen, None], self._xs[chosen, None], *_RING])

    def _sweep(self, wanted: Ints) -> None:
        """Give each free cell its wanted label, if that is safe. Those that change in one turn are never neighbours."""
        state = self._state
        cells = self._cells
        unsettled = np.flatnonzero(wanted != state[cells])
        unsettled = unsettled[self._in_reach[wanted[unsettled], unsettled]]
        turns = 2 * (self._ys[unsettled] % 2) + self._xs[unsettled] % 2
        for turn in range(4):
            chosen = unsettled[turns == turn]
            planned = state.copy()
            planned[cells[chosen]] = wanted[chosen]
            rings = self._rings(chosen)
            old, new = state[cells[chosen]], wanted[chosen]
            simple = _is_simple(state[rings], old, new, self._sets)
            on_seam = (state[rings] != planned[rings]).any(axis=1)  # where a cell changes with the image beside it
            if on_seam.any():
                simple[on_seam] &= _is_simple(planned[rings[on_seam]], old[on_seam], new[on_seam], self._sets)
            chosen = chosen[simple]
            for width, sets in self._widths.items():
                left, leavers = nonzero(sets[:, state[cells[chosen]]] & ~sets[:, wanted[chosen]])
                around = self._windows[width][self._ys[chosen[leavers]], self._xs[chosen[leavers]]]
                rows = left[:, None, None] * sets.shape[1]
                stays_in = sets.take(rows + state.take(around)) & sets.take(rows + planned.take(around))
                chosen = np.delete(chosen, leavers[_count_pieces(~stays_in) > 1])
            state[cells[chosen]] = wanted[chosen]
            self._swept[cells[chosen]] = True


def dilate_disc(mask: Mask, radius: float) -> Mask:
    """The cells within a few cells of a mask, many times faster than by `distance_to`.

    >>> dilate_disc(np.array([[1, 0, 0], [0, 0, 0], [0, 0, 0]], bool), 2).astype(int).tolist()
    [[1, 1, 1], [1, 1, 0], [1, 0, 0]]
    """
    grown = np.zeros_like(mask)
    rows = mask.copy()
    across = 1
    for down in range(min(int(radius), len(mask) - 1), -1, -1):
        while across * across + down * down <= radius * radius:
            rows[:, across:] |= mask[:, :-across]
            rows[:, :-across] |= mask[:, across:]
            across += 1
        grown[down:] |= rows[: len(mask) - down]
        grown[: len(mask) - down] |= rows[down:]
    return grown


def _is_simple(rings: Ints, old: Ints, new: Ints, sets: Mask) -> Mask:
    """Which cells can change label and join or part nothing: each set that they enter or leave is one arc of the ring.

    So is the old label, but for cells that touch only at a corner. The new one must share a side with the cell.
    """
    is_old = rings == old[:, None]
    sides = is_old[:, ::2]
    joined_to_next = sides & is_old[:, 1::2] & np.roll(sides, -1, axis=1)
    old_arcs = sides.sum(axis=1) - joined_to_next.sum(axis=1)
    simple: Mask = (old_arcs == 1) & (rings[:, ::2] == new[:, None]).any(axis=1)
    which, cells = nonzero(sets[:, old] != sets[:, new])
    inside = sets[which[:, None], rings[cells]]
    arc_ends = np.count_nonzero(inside != np.roll(inside, 1, axis=1), axis=1)
    simple[cells[arc_ends > 2]] = False
    return simple


def _count_pieces(masks: Mask) -> Ints:
    """The connected pieces in each of a stack of square masks. Two in a window are the two sides of a narrow place.

    >>> _count_pieces(np.array([[[1, 1], [0, 1]], [[1, 0], [0, 1]]], bool)).tolist()
    [1, 2]
    """
    count, side, _ = masks.shape
    spaced = np.zeros((count, side + 1, side), bool)
    spaced[:, :side] = masks
    numbers = Components(spaced.reshape(-1, side)).labels.reshape(spaced.shape)
    return np.asarray(np.diff(numbers.max(axis=(1, 2)), prepend=0))
