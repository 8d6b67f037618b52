"""The shape of the land, with no regard for who can walk on it: plains, hills, foothills and ridges."""

import math

import numpy as np

from maptools.grid.arrays import Mask
from maptools.grid.fields import CoarseGrid, Field, blur, smoothstep, soft_clip
from maptools.landscape.erosion import erode
from maptools.landscape.mirrors import mirror_field
from maptools.landscape.ranges import RangePlanner

PAD_BLEND_CELLS = 10
SHORE_BLEND_CELLS = 8
PLATEAU_BLEND_CELLS = 24
# The rise of a bare slope, in levels for each cell, on a map of the usual size. A larger map's are longer and gentler.
CRAG_STEEPNESS = 1.2
FOOTHILL_STEEPNESS = 0.6
HILL_STEEPNESS = 0.36
PINNACLE_STEEPNESS = 1.1
PINNACLE_WAVELENGTH_CELLS = 13
ROCK_FACE_WAVELENGTH_CELLS = 9


def compute_lift(planner: RangePlanner, ranges: Mask) -> Field:
    """Levels to add to each cell, with peaks on these ranges and on the painted mountains."""
    grid = planner.grid
    scale = planner.scale
    noise = planner.noise
    painted = grid.share(planner.protected.mountains)
    massifs = np.maximum(grid.share(ranges), painted)
    inward = _distance_inside(grid, massifs >= 0.5)
    foothills = grid.blur(massifs, 6 * scale)
    weight = _blend_weight(planner)
    hills = _hills(planner)

    # A new range steepens only well inside its outline, so that spurs and valleys draw the edge of its crags.
    core = np.maximum(smoothstep(inward, scale, 6.5 * scale), grid.blur(painted, 1)) / (1 + inward / (18 * scale))
    gentle = (FOOTHILL_STEEPNESS * foothills * (1 - core / 2) + HILL_STEEPNESS * hills * (1 - foothills)) * weight
    steepness = CRAG_STEEPNESS * core / math.sqrt(math.sqrt(scale)) + gentle / scale
    steepness *= 1 + 0.22 * np.clip(noise.waves("summits", 36 * scale, grid), -2, 2)

    # The initial surface only sets the first flow directions for erosion.
    flanks = soft_clip(inward / scale, 14) * (0.6 + 0.12 * noise.waves("flanks", 16 * scale, grid))
    initial = (3.5 * foothills + 1.6 * hills) * weight + flanks
    land = erode(initial, steepness * grid.step, noise)

    sharpness = 0.2 + 0.6 * core
    land = sharpness * land + (1 - sharpness) * blur(land, 0.7)
    land = grid.fine(land + _pinnacles(planner, inward) * painted * smoothstep(foothills, 1, 0.5))
    if grid.step > 1:  # blocks are too large to give rock any edges
        grain = noise.waves("rock faces", ROCK_FACE_WAVELENGTH_CELLS, CoarseGrid(land.shape, 1))
        land += (0.35 - 0.6 * abs(grain)) * smoothstep(land, 1, 5)
    return mirror_field(np.maximum(land, 0), noise.mirror)


def _pinnacles(planner: RangePlanner, inward: Field) -> Field:
    """A narrow painted wall has no room for valleys, so its crest is broken into summits and notches instead."""
    waves = planner.noise.waves("pinnacles", PINNACLE_WAVELENGTH_CELLS * max(planner.scale, 1), planner.grid)
    tallest = PINNACLE_STEEPNESS * min(planner.scale, 1) * np.minimum(inward, 5 * planner.scale)
    return np.asarray(tallest * smoothstep(waves, -0.8, 1.8))


def _distance_inside(grid: CoarseGrid, massifs: Mask) -> Field:
    """Cells to the nearest open land, which is taken to lie a little way off the map so that crests stay on it."""
    margin = 4
    outside = np.pad(np.pad(~massifs, margin - 1), 1, constant_values=True)
    return grid.blur(grid.distance(outside)[margin:-margin, margin:-margin], 1)


def _blend_weight(planner: RangePlanner) -> Field:
    """0 where the ground keeps its height, rising to 1 far enough away to hide the join."""
    grid = planner.grid
    protected = planner.protected
    stretch = 1 + 0.22 * np.clip(planner.noise.waves("blends", 28, grid), -1.5, 1.5)
    weight = smoothstep(grid.distance(grid.any(protected.fixed)) / stretch, 0, SHORE_BLEND_CELLS * planner.scale)
    weight = np.minimum(weight, smoothstep(grid.distance(grid.any(protected.pads)), 0, PAD_BLEND_CELLS))
    if protected.plateaus.any():
        weight *= smoothstep(grid.distance(grid.any(protected.plateaus)) / stretch, 0, PLATEAU_BLEND_CELLS)
    return np.minimum(weight, grid.blur(weight, 2))


def _hills(planner: RangePlanner) -> Field:
    """The strength of the hills, from 0 to about 1. It falls toward the routes and roads."""
    grid = planner.grid
    scale = planner.scale
    off_route = grid.blur(
        smoothstep(grid.distance(grid.any(planner.route_cells | planner.protected.roads)), 0, 16 * scale), 4
    )
    waves = smoothstep(planner.noise.clouds("hills", 52 * scale, grid, 2), -0.7, 1.5)
    return np.asarray((0.75 + 0.45 * planner.rim) * (0.25 + 0.75 * off_route) * (0.06 + waves), np.float32)
