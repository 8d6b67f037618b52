"""The middle lines of the roads that would join a map's starts, and its oil to them."""

import math
from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import Floats, Ints, Mask, as_cells, cells_of, line_cells, mask_of, values_at
from maptools.grid.components import Components
from maptools.grid.distance import distance_to
from maptools.grid.fields import gradient
from maptools.grid.travel import TravelGraph, is_clear
from maptools.movement.network import Network, Pin
from maptools.sheet.model import Sheet

# What a cell costs beside level, open ground, which costs 1.
ROAD_COST = 0.25
STEEPEST_COST = 12
EDGE_COST = 2
CLEARING_COST = 0.5
DETOUR_COST = 6
BARRICADE_COST = 512  # so that a road goes round one if it can
EDGE_CELLS = 3
# Costs are binary fractions, so that they add up exactly.
COST_STEPS = 16
# A straight stretch may cost this much more than the steps that it replaces.
STRAIGHTNESS_ALLOWANCE = 1.02
MAX_SEARCHES = 24


def plan_roads(sheet: Sheet) -> tuple[Mask, list[Pin]]:
    """The cells of the lines, mirror images included, and the pins that no road can join to another start."""
    ground = Network(sheet.cleared())
    cost = _cell_costs(sheet)
    graph = TravelGraph(sheet.drivable, cost)
    lines = np.zeros(sheet.shape, bool)
    first_starts = {ground.land_of(start): start for start in reversed(sheet.starts) if ground.land_of(start)}
    roots = mask_of((ground.entry_cells(start)[0] for start in first_starts.values()), sheet.shape)
    mirror = sheet.declared_mirror
    for pins in (sheet.starts, sheet.resources):
        goals = np.array([ground.entry_cells(pin)[0] for pin in pins if ground.land_of(pin) in first_starts], int)
        xs, ys = goals.reshape(-1, 2).T
        # The network grows to its nearest pin, or with very many pins to several at once.
        while True:
            joined = Components(lines | roots, corners=True).holding(roots)
            waiting = np.flatnonzero(~joined[ys, xs])
            if not len(waiting):
                break
            search = graph.search(as_cells(cells_of(joined)))
            waiting = waiting[np.argsort(search.distance[ys, xs][waiting], kind="stable")]
            # Of mirror images only one is routed, and the others are its images.
            _, firsts = np.unique(mirror.sources(sheet.shape)[ys, xs][waiting], return_index=True)
            nearest = waiting[np.sort(firsts)][: math.ceil(len(goals) / MAX_SEARCHES)]
            for x, y in goals[nearest].tolist():
                for stretch in _straighten(np.array(search.path_to(x, y)), cost, sheet.drivable):
                    lines[stretch[:, 1], stretch[:, 0]] = True
            lines = mirror.spread(lines)
    home = ground.land_of(sheet.starts[0]) if sheet.starts else 0
    stranded: list[Pin] = [start for start in sheet.starts if not home or ground.land_of(start) != home]
    return lines, stranded + [oil for oil in sheet.resources if ground.land_of(oil) not in first_starts]


def _cell_costs(sheet: Sheet) -> Floats:
    """What a road costs on each cell: more on slopes, beside obstacles and through woods, and less on a road."""
    across, down = np.divide(gradient(np.maximum(sheet.levels, 0)), sheet.game.ground.max_slope)
    cost = 1 + STEEPEST_COST * np.minimum(across * across + down * down, 1)
    cost += EDGE_COST * np.clip((EDGE_CELLS - distance_to(~sheet.drivable)) / (EDGE_CELLS - 1), 0, 1)
    cost += CLEARING_COST * sheet.mask(natural=True, buildable=False)
    cost += DETOUR_COST * sheet.mask(natural=False, drivable=True)
    cost[sheet.mask("road", "bridge")] = ROAD_COST
    cost[sheet.barricaded] = BARRICADE_COST
    return np.asarray(np.rint(cost * COST_STEPS) / COST_STEPS)


def _straighten(path: Ints, cost: Floats, open_cells: Mask) -> Iterator[Ints]:
    """Straight stretches in place of an 8-direction path: it is split at its furthest bend until a line is as cheap."""
    pending = [path]
    while pending:
        steps = pending.pop()
        offset = steps[-1] - steps[0]
        line = line_cells(steps[0], steps[-1])
        clear = is_clear(open_cells, line)
        if len(steps) <= 2 or (clear and _path_cost(line, cost) <= STRAIGHTNESS_ALLOWANCE * _path_cost(steps, cost)):
            yield line
        else:
            away = steps[1:-1] - steps[0]
            aside = abs(away[:, 0] * offset[1] - away[:, 1] * offset[0])
            bend = 1 + int(aside.argmax())
            pending += [steps[: bend + 1], steps[bend:]]


def _path_cost(steps: Ints, cost: Floats) -> float:
    cell_costs = values_at(cost, steps)
    lengths = np.sqrt(abs(np.diff(steps, axis=0)).sum(axis=1))
    return math.fsum(lengths * (cell_costs[1:] + cell_costs[:-1]) / 2)
