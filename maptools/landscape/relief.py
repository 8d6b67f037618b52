"""The shape of the land, with no regard for who can walk on it: plains, foothills, ridges and the gullies between."""

import numpy as np

from maptools.grid.arrays import Mask
from maptools.grid.distance import distance_to
from maptools.grid.fields import Coarse, Field, blurred, eased, gradient, levelled_off
from maptools.landscape.ranges import Site

PAD_BLEND_CELLS = 10
SHORE_BLEND_CELLS = 8
PLATEAU_BLEND_CELLS = 24
HILL_LEVELS = 1.5
FOOTHILL_LEVELS = 4.6
FLANK_LEVELS_A_CELL = 0.75
PEAK_LEVELS = 8
# Wavelength in cells, and depth as a share of the fall over one wavelength.
GULLIES = ((15, 0.2), (7, 0.16))


def lift(site: Site, ranges: Mask) -> Field:
    """Levels to add to each cell."""
    grid, massifs = site.grid, ranges | site.reserves.mountains
    calm = _calm(site)
    land = grid.fine(_lowland(site, massifs) * calm)
    if massifs.any():
        land = land + _peaks(site, massifs)
    for wavelength, depth in GULLIES:
        land = _gullied(site, land, wavelength * np.sqrt(site.scale).item(), depth)
    return site.noise.symmetry.mirror(land)


def _calm(site: Site) -> Field:
    """0 where the ground keeps its height, rising to 1 far enough away to hide the join."""
    grid, reserves = site.grid, site.reserves
    stretch = 1 + 0.22 * np.clip(site.noise.waves("blends", 28, grid), -1.5, 1.5)
    calm = eased(grid.distance(grid.any(reserves.fixed)) / stretch, 0, SHORE_BLEND_CELLS * site.scale)
    calm = np.minimum(calm, eased(grid.distance(grid.any(reserves.pads)), 0, PAD_BLEND_CELLS))
    if reserves.plateaus.any():
        calm *= eased(grid.distance(grid.any(reserves.plateaus)) / stretch, 0, PLATEAU_BLEND_CELLS)
    return np.minimum(calm, grid.blurred(calm, 2))


def _lowland(site: Site, massifs: Mask) -> Field:
    """Rolling hills that sink toward the routes, and the foothills that each massif has by its bulk."""
    grid, scale = site.grid, site.scale
    bulk = grid.share(massifs)
    foothills = FOOTHILL_LEVELS * grid.blurred(bulk, 5 * scale) + 1.5 * grid.blurred(bulk, 12 * scale)
    aside = grid.blurred(eased(grid.distance(grid.any(site.routes.cells | site.reserves.roads)), 0, 16 * scale), 4)
    swell = eased(site.noise.clouds("hills", 48 * scale, grid), -1.2, 2)
    hills = HILL_LEVELS * (0.55 + 0.75 * site.rim) * (0.25 + 0.75 * aside) * (0.08 + swell)
    return np.asarray(foothills + hills * (1 - eased(foothills, 0, 6)), np.float32)


def _peaks(site: Site, massifs: Mask) -> Field:
    """Flanks that climb from each massif's outline and meet in ridges, which rise to summits and dip to saddles."""
    grid, scale = site.grid, site.scale
    inward = blurred(np.minimum(distance_to(~massifs), max(massifs.shape)), 0.7)
    crests = 1 - eased(abs(site.noise.clouds("crests", 44 * scale, grid, 2)), -0.4, 1.5)
    summits = site.noise.waves("summits", 30 * scale, grid)
    stature = grid.fine(np.asarray(0.5 + 0.7 * crests + 0.13 * summits, np.float32))
    flank = FLANK_LEVELS_A_CELL * inward
    return np.asarray(stature * levelled_off(flank, PEAK_LEVELS * scale), np.float32)


def _gullied(site: Site, land: Field, wavelength: float, depth: float) -> Field:
    """Land with gullies and spurs down its slopes, made by smearing noise along the fall line as water would run."""
    height, width = land.shape
    across, down = gradient(blurred(land, wavelength / 8))
    slope = np.sqrt(across * across + down * down)
    cells = np.flatnonzero(site.noise.symmetry.painted_part(land.shape) & (slope > 0.02))
    fall = slope.take(cells)
    grain = site.noise.waves(f"gullies {depth}", wavelength, Coarse(land.shape, 1))
    ys, xs = (place.astype(np.float32) for place in np.divmod(cells, width))
    stride = 0.3 * wavelength / (fall + 0.06)
    step_x, step_y, smear = across.take(cells) * stride, down.take(cells) * stride, grain.take(cells)
    for steps in (-2, -1, 1, 2):
        columns = np.clip(np.rint(xs + steps * step_x), 0, width - 1).astype(np.int32)
        rows = np.clip(np.rint(ys + steps * step_y), 0, height - 1).astype(np.int32)
        smear += grain.take(rows * width + columns) * (1 - abs(steps) / 4)
    cut = np.zeros_like(land)
    cut.ravel()[cells] = (0.45 - levelled_off(abs(smear) / 3, 1.3)) * (fall - 0.02) * (depth * wavelength)
    cut = blurred(site.noise.symmetry.mirror(cut), 0.7)
    return np.asarray(np.maximum(land + cut * eased(land, 0, 3), 0), np.float32)
