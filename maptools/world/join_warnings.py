"""Warnings about the joins. They never hold a world back."""

import math
from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import Floats, Mask, Window, as_cells, cells_of, halfway_cell, reduce_neighbours
from maptools.rules.findings import MAX_CELLS_A_FINDING, Finding, Ring, Severity
from maptools.sheet.tiles import Tile
from maptools.world.plan import Plan
from maptools.world.stitching import WorldGrids

OVERSHOOT_TOLERANCE_M = 1.0


def join_warnings(plan: Plan, grids: WorldGrids) -> Iterator[Finding]:
    seas = np.where(grids.tiles == Tile.WATER, plan.water_levels(), -np.inf)
    below_sea = grids.heights < reduce_neighbours(np.maximum, seas)
    for patch, area in plan.patches.items():
        if patch.kind == "source":
            continue
        name = f"The {patch.kind} between {', '.join(patch.between[:-1])} and {patch.between[-1]}"
        excess = _overshoot(grids.heights, area, plan)
        over = excess > OVERSHOOT_TOLERANCE_M
        if over.any():
            message = (
                f"{name} swings up to {excess.max():.1f} m beyond the heights at its edges, as it carries their "
                "slopes on. Level the ground at those edges, or lower gap_cells."
            )
            yield _warning("join-overshoot", message, over, area)
        cliffs = grids.steep[area]
        if cliffs.any():
            message = (
                f"{name} is too steep in {cliffs.sum()} of its {cliffs.size} cells, which are cliffs. "
                "Raise gap_cells, or bring the heights at its edges closer."
            )
            yield _warning("join-steep", message, cliffs, area)
        sunken = below_sea[area]
        if plan.policy.mode == "preserve" and sunken.any():
            message = (
                f"{name} is dry, though lower than the water beside it, since the policy is preserve. "
                "Normalize to flood it, or keep water off that edge."
            )
            yield _warning("join-below-water", message, sunken, area)


def _overshoot(heights: Floats, area: Window, plan: Plan) -> Floats:
    """Metres above the highest, or below the lowest, of the cells that each cell's curves run between."""
    ys, xs = area
    edges = []
    if ys in plan.rows[1::2]:
        edges += [heights[ys.start - 1, xs], heights[ys.stop, xs]]
    if xs in plan.columns[1::2]:
        edges += [heights[ys, xs.start - 1, None], heights[ys, xs.stop, None]]
    ends = np.array(np.broadcast_arrays(*edges))
    return np.asarray(np.maximum(heights[area] - ends.max(axis=0), ends.min(axis=0) - heights[area]))


def _warning(rule: str, message: str, mask: Mask, area: Window) -> Finding:
    cells = cells_of(mask, area)
    listed = as_cells(cells[:: math.ceil(len(cells) / MAX_CELLS_A_FINDING)])
    return Finding(rule, Severity.WARNING, message, tuple(listed), (Ring(*halfway_cell(cells), 0),))
