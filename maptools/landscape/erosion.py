"""Fluvial erosion by the steady-state stream power law: slope falls with the square root of the drainage area.

Each round routes flow to one of 8 neighbours (D8), accumulates it, and rebuilds the heights upstream from the plain by
that law. A few rounds give branching valleys with sharp spurs between them.
"""

import numpy as np

from maptools.grid.arrays import Floats, Ints
from maptools.grid.fields import Field
from maptools.grid.noise import Noise
from maptools.grid.travel import DIAGONAL_COST, STEPS

ROUNDS = 10
MIN_STEEPNESS = 0.02
# The land that a slope drains before it is a stream, in cells of the grid.
HILLSIDE_CELLS = 6
# The random weight on each flow direction. With none, valleys would run along the grid.
FLOW_JITTER = 0.75


def erode(land: Field, steepness: Field, noise: Noise) -> Field:
    """The land with valleys in it. `steepness` is the rise for each cell of a bare hillside, and is 0 on the plain."""
    symmetry = noise.mirror.exact
    height, width = land.shape
    cells = np.flatnonzero(symmetry.painted_part(land.shape) & (steepness > MIN_STEEPNESS))
    if not len(cells):
        return land
    # Water that crosses a seam comes back in at its image, so the painted part is all that needs working on.
    sources = symmetry.sources(land.shape)
    ys, xs = np.divmod(cells, width)
    adjacent = np.stack([sources[np.clip(ys + dy, 0, height - 1), np.clip(xs + dx, 0, width - 1)] for dx, dy in STEPS])
    lengths = np.repeat(np.array([1, DIAGONAL_COST], np.float32), 4)
    weights = (1 - FLOW_JITTER * noise.uniform("streams", adjacent.shape)) / lengths[:, None]
    own = np.arange(len(cells))
    outlet = len(cells)
    numbers = np.full(land.size, outlet)
    numbers[cells] = own
    ground = land.copy().ravel()
    bare = steepness.take(cells)
    for _ in range(ROUNDS):
        here = ground.take(cells)
        slopes = (here - ground.take(adjacent)) * weights
        direction = slopes.argmax(axis=0)
        receivers = adjacent[direction, own]
        flows = slopes[direction, own] > 0
        hops = _jump_pointers(np.append(np.where(flows, numbers.take(receivers), outlet), outlet))
        rise = (
            bare
            * lengths.take(direction)
            * np.sqrt(HILLSIDE_CELLS / (HILLSIDE_CELLS - 1 + _flow_accumulation(hops)[:-1]))
        )
        rise = np.where(flows, rise + ground.take(receivers) * (hops[0][:-1] == outlet), here - rise)
        ground[cells] = (here + _sum_downstream(np.append(rise, 0), hops)[:-1]) / 2
    return symmetry.mirror(ground.reshape(land.shape))


def _jump_pointers(receivers: Ints) -> list[Ints]:
    """The cell 1, 2, 4... steps downstream of each, until all have reached the outlet, which is the last."""
    hops = [receivers]
    while (further := hops[-1].take(hops[-1])).min() < len(receivers) - 1:
        hops.append(further)
    return hops


def _flow_accumulation(hops: list[Ints]) -> Floats:
    """How many cells drain through each. They are whole numbers, so the order of adding does not matter."""
    cells = np.ones(len(hops[0]))
    for hop in hops:
        cells += np.bincount(hop, cells, len(cells))
    return cells


def _sum_downstream(rise: Floats, hops: list[Ints]) -> Floats:
    for hop in hops:
        rise = rise + rise.take(hop)
    return rise
