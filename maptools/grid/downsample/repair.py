"""Giving cells back to the wide strokes that the vote dropped."""

import math

import numpy as np

from maptools.grid.arrays import Codes, Ints, batches, erode
from maptools.grid.downsample.cell_layout import PIXELS_AT_ONCE, Bits
from maptools.grid.downsample.topology import Topology

MIN_WALL_CELLS = 0.5  # a wall this wide is always kept
MIN_WAY_CELLS = 1.0  # and so is a way this wide
# Added to the side of the square that a stroke must hold, before that is rounded down to whole pixels. A wall need hold
# its square only here and there, so that errs large. A way must hold it all along, so that errs small.
WALL_SLACK_PIXELS = 0.25
WAY_SLACK_PIXELS = -0.1
MAX_ROUNDS = 8
# A round that changes more than both of these, and over half as many cells as the last, is chasing noise.
NOISE_FROM_SHARE = 0.02
NOISE_FROM_CELLS = 500


def repair(topology: Topology, cells: Codes, min_way_pixels: int) -> bool:
    """Wherever a wide stroke parts two cells, give one of them to it, in place. Returns whether none is left.

    A changed cell makes new pairs with its neighbours, so each further round looks again beside the last one's changes.
    """
    walls, ways = _wide_strokes(topology, min_way_pixels)
    times_changed = np.zeros(cells.shape, np.int16)
    pending = topology.varying
    last_count = math.inf
    for _ in range(MAX_ROUNDS):
        before = times_changed.copy()
        for mover in topology.varying:
            for is_wall, strokes in ((True, walls), (False, ways)):
                near = pending[mover] | (times_changed > before)
                parted = list(topology.parted_pairs(cells, near, strokes, mover, is_wall=is_wall))
                if parted:
                    pairs = np.hstack(parted)
                    labels, amounts = topology.measure_stroke(pairs, mover, is_wall=is_wall)
                    _yield_to_stroke(cells.ravel(), times_changed.ravel(), pairs, labels, amounts)
        changed = times_changed > before
        count = int(np.count_nonzero(changed))
        if count == 0 or count > max(last_count / 2, NOISE_FROM_SHARE * cells.size, NOISE_FROM_CELLS):
            break
        last_count = count
        pending = dict.fromkeys(topology.varying, changed)
    return count == 0


def _yield_to_stroke(cells: Codes, times_changed: Ints, pairs: Ints, labels: Ints, amounts: Ints) -> None:
    """Give one cell of each pair its label of the stroke, in place. A cell with none of it in reach never yields.

    It is the cell that has changed less often, since a changed one is needed as it is. On a tie it is the one that has
    more of the stroke.
    """
    reluctance = np.where(amounts > 0, times_changed[pairs], np.iinfo(times_changed.dtype).max)
    first_yields = np.where(reluctance[0] == reluctance[1], amounts[0] >= amounts[1], reluctance[0] < reluctance[1])
    yields = np.array([first_yields, ~first_yields]) & (amounts > 0)
    chosen = pairs.T[yields.T]  # pair by pair, so that a cell in several takes its label from the last
    cells[chosen] = labels.T[yields.T]
    times_changed[chosen] += 1


def _wide_strokes(topology: Topology, min_way_pixels: int) -> tuple[Bits, Bits]:
    """The pixels of the walls, and of the ways, that must be kept.

    A stroke of some width holds a square of that width over root 2, whatever its slant. So it is wide where that fits.
    `~erode(~pixels)` is a dilation, which grows those places back into the stroke. A way is given only as its middle,
    which is enough to part two cells. Only wide walls narrow it, so a speck or a hairline in it does not.
    """
    scales = topology.layout.scale
    wall_square = [max(int(MIN_WALL_CELLS * scale / math.sqrt(2) + WALL_SLACK_PIXELS), 1) for scale in scales]
    way_square = [max(int(MIN_WAY_CELLS * scale / math.sqrt(2) + WAY_SLACK_PIXELS), min_way_pixels) for scale in scales]
    cell_square = [2 * int(scale / 2) + 1 for scale in scales]
    walls = np.empty_like(topology.shut)
    ways = np.empty_like(topology.shut)
    halo = math.ceil(scales[0]) + 1  # the rows beyond a batch that bear on it
    for rows in batches(len(walls), PIXELS_AT_ONCE // len(walls[0])):
        top = max(rows.start - halo, 0)
        own_rows = np.s_[rows.start - top : rows.stop - top]
        shut = topology.shut[top : rows.stop + halo]
        wall_cores = erode(shut, wall_square)
        off_wide_walls = erode(~wall_cores, wall_square, flip=True)
        # A wall may narrow for a short stretch. A way may not, or a blurred diagonal wall would be full of them.
        near_wide_walls = ~erode(off_wide_walls, cell_square)
        walls[rows] = (shut & near_wide_walls)[own_rows]
        ways[rows] = erode(off_wide_walls, way_square)[own_rows]
    return walls, ways
