"""The way through barriers that takes least paint, by Dijkstra's algorithm.

Each cell is two nodes, for travel along its row and along its column. That lets a step cost the paint of the whole
width of the way, and lets a turn inside a barrier cost extra, since decks and ramps are straight.
"""

from collections.abc import Sequence

import numpy as np
import scipy
from scipy import ndimage

from maptools.grid.arrays import Cell, Floats, Mask, dilate, dilate_octagon, neighbours
from maptools.grid.dijkstra import trace_back
from maptools.repaint.trial import Trial

# Costs are whole numbers, so that equal ways tie exactly. A cell less to cross is worth 24 cells of detour.
WALK_COST = 16
PAINT_COST = 128
ROAD_REACH_CELLS = 4
# In cells of paint: a ford or a road shows where the author meant the crossing to be, and a cliff takes a whole ramp.
FORD_SHARE = 0.25
ROAD_SHARE = 0.375
RIM_SHARE = 5
AVOIDED_SHARE = 32
OPEN_SIDES_SHARE = 1 / 8  # on open ground the sides need no paint, but the way keeps a little off barriers
BARRIER_TURN_COST = 24 * PAINT_COST
MAX_OFFSET_COST = 48
FORBIDDEN_COST = 1 << 30


def cheapest_way(
    trial: Trial, open_cells: Mask, origin: Cell, goals: Sequence[Cell], avoided: Mask, *, widen_only: bool
) -> list[Cell]:
    """The side-by-side cells from `origin` to the goal that is cheapest to reach. It keeps off `avoided` barriers."""
    steps = _step_costs(trial, open_cells, avoided, _offsets(open_cells.shape, origin, goals))
    if widen_only:
        steps[:, ~trial.sheet.drivable] = FORBIDDEN_COST
    turns = np.select([~open_cells, dilate(~open_cells)], [BARRIER_TURN_COST, PAINT_COST], 1)

    # A node has three moves: back, forth, and a turn to its cell's other node. One off the map leads to itself.
    nodes = np.arange(steps.size, dtype=np.int32).reshape(steps.shape)
    heads = np.repeat(nodes[..., None], 3, axis=-1)
    heads[0, :, 1:, 0] = nodes[0, :, :-1]
    heads[0, :, :-1, 1] = nodes[0, :, 1:]
    heads[1, 1:, :, 0] = nodes[1, :-1]
    heads[1, :-1, :, 1] = nodes[1, 1:]
    heads[..., 2] = nodes[::-1]
    # A step is paid half in each of its two cells. To keep to whole numbers, all costs are doubled.
    costs = steps.take(heads) + steps[..., None]
    costs[..., 2] = 2 * turns
    rows = np.arange(0, heads.size + 1, 3, dtype=np.int32)
    graph = scipy.sparse.csr_array((costs.ravel(), heads.ravel(), rows), shape=(nodes.size, nodes.size))
    distance = scipy.sparse.csgraph.dijkstra(graph, indices=nodes[:, origin[1], origin[0]], min_only=True)

    goal = min((node for x, y in goals for node in nodes[:, y, x].tolist()), key=distance.__getitem__)
    way = [goal, *graph.indices[list(trace_back(graph, distance, goal))].tolist()]
    _, ys, xs = np.unravel_index(way[::-1], nodes.shape)
    return list(dict.fromkeys(zip(xs.tolist(), ys.tolist(), strict=True)))


def _step_costs(trial: Trial, open_cells: Mask, avoided: Mask, offsets: Floats) -> Floats:
    """The cost of passing each cell along its row and along its column, as [axis, y, x]."""
    paint = _paint_costs(trial, avoided & ~open_cells)
    east, south, west, north = neighbours(paint, outside=AVOIDED_SHARE * PAINT_COST)
    sides = np.stack([south + north, east + west])
    # Of equal crossings, as all along a straight river, the one nearest to the straight line wins.
    tie_break = np.minimum(offsets, MAX_OFFSET_COST) + PAINT_COST / 2
    through_barrier = paint + sides + tie_break
    beside_barrier = np.minimum(OPEN_SIDES_SHARE * sides, WALK_COST)
    return np.where(open_cells, beside_barrier, through_barrier).round() + WALK_COST


def _paint_costs(trial: Trial, avoided: Mask) -> Floats:
    """What it costs to make each cell drivable."""
    sheet = trial.sheet
    rims = sheet.cliffs & ~sheet.painted("mountain")
    bases = sheet.radius_mask(sheet.starts, trial.context.thresholds.base_radius(sheet.cell_m) + 2)
    crowded = dilate_octagon(trial.dots | sheet.ramps | sheet.painted("bridge"), 2) | bases | ~trial.paintable
    crowded = (crowded & ~sheet.drivable) | avoided
    shares = np.select([crowded, sheet.drivable, rims, sheet.fords], [AVOIDED_SHARE, 0, RIM_SHARE, FORD_SHARE], 1)
    roads = sheet.painted("road")
    if roads.any():
        in_line = [ndimage.maximum_filter1d(roads, 2 * ROAD_REACH_CELLS + 1, axis) for axis in (0, 1)]
        shares[np.logical_or(*in_line) & ~crowded] *= ROAD_SHARE
    return np.asarray(shares * float(PAINT_COST))


def _offsets(shape: tuple[int, ...], origin: Cell, goals: Sequence[Cell]) -> Floats:
    """Each cell's distance from the straight line through the origin and its nearest goal."""
    dx, dy = min(np.subtract(goals, origin).tolist(), key=lambda step: step[0] ** 2 + step[1] ** 2)
    ys, xs = np.ogrid[: shape[0], : shape[1]]
    cross_product = (xs - origin[0]) * dy - (ys - origin[1]) * dx
    steps = max(abs(dx), abs(dy), 1)
    return np.asarray(abs(cross_product) // steps, float)
