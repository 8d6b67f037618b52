"""Fluvial erosion by the steady-state stream power law: slope falls with the square root of the drainage area.

Each round routes flow to one of 8 neighbours (D8), accumulates it, and rebuilds the heights upstream from the plain by
that law. A few rounds give branching valleys with sharp spurs between them.

A stream carries any change far and wide, so nothing that is painted may go into this.
"""

import numpy as np

from maptools.grid.arrays import Floats, Ints, Shape
from maptools.grid.fields import Field
from maptools.grid.mirror import Mirror
from maptools.grid.noise import Noise
from maptools.grid.travel import STEP_LENGTHS, STEPS

ROUNDS = 8
MIN_STEEPNESS = 0.02
# The land that a slope drains before it is a stream, in cells of the grid.
HILLSIDE_CELLS = 6
# The random weight on each flow direction. With none, valleys would run along the grid.
FLOW_JITTER = 0.75


def erode(land: Field, steepness: Field, noise: Noise) -> Field:
    """The land with valleys in it. `steepness` is the rise for each cell of a bare hillside, and is 0 on the plain."""
    symmetry = noise.mirror.exact
    cells = np.flatnonzero(symmetry.painted_part(land.shape) & (steepness > MIN_STEEPNESS))
    adjacent = _adjacent_cells(cells, land.shape, symmetry)
    lengths = STEP_LENGTHS.astype(np.float32)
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
        downstream = np.where(flows, numbers.take(receivers), outlet)
        hops = _jump_pointers(np.append(downstream, outlet))
        drained = _flow_accumulation(hops)[:-1]
        rise = bare * lengths.take(direction) * np.sqrt(HILLSIDE_CELLS / (HILLSIDE_CELLS - 1 + drained))
        # A stream's last cell adds the height of the plain that it runs out on, and the floor of a pit sinks.
        mouths = ground.take(receivers) * (downstream == outlet)
        rise = np.where(flows, rise + mouths, here - rise)
        rebuilt = _sum_downstream(np.append(rise, 0), hops)[:-1]
        ground[cells] = (here + rebuilt) / 2
    return symmetry.mirror(ground.reshape(land.shape))


def _adjacent_cells(cells: Ints, shape: Shape, symmetry: Mirror) -> Ints:
    """Flat indices as [step, cell]. Water that crosses a seam comes back in at its image in the painted part."""
    height, width = shape
    sources = symmetry.sources(shape)
    ys, xs = np.divmod(cells, width)
    return np.stack([sources[np.clip(ys + dy, 0, height - 1), np.clip(xs + dx, 0, width - 1)] for dx, dy in STEPS])


def _jump_pointers(receivers: Ints) -> list[Ints]:
    """The cell 1, 2, 4... steps downstream of each, until all have reached the outlet, which is the last."""
    outlet = len(receivers) - 1
    hops = [receivers]
    while True:
        further = hops[-1].take(hops[-1])
        if further.min() == outlet:
            return hops
        hops.append(further)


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
