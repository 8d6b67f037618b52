"""Surface: bands the ground by elevation and slope, and changes nothing that a player could use."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property

import numpy as np

from maptools.grid.arrays import Codes, Mask, dilate_octagon
from maptools.grid.fields import CoarseGrid, Field, blur, gradient, smoothstep
from maptools.grid.noise import Noise
from maptools.sheet.model import Sheet
from maptools.sheet.records import Biome
from maptools.sheet.tiles import Tile

SNOW_LINE_M = 180
SNOW_LINE_FRAY_M = 30.0
COLD_SNOW_LINE_SHARE = 0.75
# On real ground, which may be thousands of metres high, snow keeps to the top of the relief.
SURVEYED_SNOW_LINE_SHARE = 0.52
SURVEYED_FRAY_SHARE = 0.1
USUAL_RELIEF_LEVELS = 12
PLAIN_STEP_LEVELS = 0.5

CONCAVITY_SPREAD_CELLS = 1.5
MAX_CONCAVITY_LEVELS = 0.1  # a deeper hollow or a sharper crest counts for no more
GRAIN_WAVELENGTH_CELLS = 6
PATCH_WAVELENGTH_CELLS = 42
GRAIN_IN_PATCHES = 0.3

# Slopes are in levels a cell.
BEACH_CELLS = 1.3
BEACH_VARIATION_CELLS = 1.2
MAX_BEACH_CELLS = 4
MAX_BEACH_LEVELS = 0.8
MAX_BEACH_SLOPE = 0.3
BARE_SLOPE = 0.75  # where the soil shows for the slope alone
MAX_WEARING_SLOPE = 0.55  # which is also what a cliff counts as
WEAR_SPREAD_CELLS = 1.2
HIGH_GROUND_WEAR = 0.75
WEAR_RISE_LEVELS = (0.6, 2.8)
SURVEYED_WEAR_RISE_LEVELS = (0, 6)
DESERT_BARE_WEAR = 0.8
OASIS_CELLS = 2.8
PAN_DRAINAGE = -1.1  # in standard deviations of the patches
THAW_CELLS = 0.8
DRIFT_SLOPE = 0.35
MIN_DRIFT_LEVELS = 2
HEAT_CELLS = 14
HEAT_LEVELS = 2.5  # ground beside lava is as burnt as ground this much higher
DIRT_ASH_LEVELS = 0.55
SCORCHED_ASH_LEVELS = 0.9
FLOW_LEVELS = 6.5

Bands = list[tuple[str, Mask]]


def land_span(sheet: Sheet) -> tuple[float, float, float]:
    """The levels of the lowest land, of the plain and of the highest land.

    The plain is the median in whole steps above the lowest, so that an edit seldom moves it.
    """
    land = np.maximum(sheet.levels if sheet.water.all() else sheet.levels[~sheet.water], 0)
    lowest = float(land.min())
    steps = ((land - lowest) / PLAIN_STEP_LEVELS + 0.5).astype(np.int32)
    median = int(np.quantile(steps, 0.5, method="lower"))
    return lowest, lowest + median * PLAIN_STEP_LEVELS, float(land.max())


class TerrainFields:
    """Slope, curvature and height of each cell, and the noise that roughens the edge of every band."""

    def __init__(self, sheet: Sheet, noise: Noise) -> None:
        self.sheet = sheet
        self.noise = noise
        self.grid = CoarseGrid.over(sheet.shape)
        self.cliffs: Mask = sheet.cliffs | sheet.mask("lava")
        levels = np.maximum(sheet.levels, 0).astype(np.float32)
        across, down = gradient(levels)
        self.slope: Field = np.sqrt(across * across + down * down)
        self.concavity: Field = blur(levels, CONCAVITY_SPREAD_CELLS) - levels
        self._levels = levels
        self._lowest, self._plain, self._highest = land_span(sheet)

    @cached_property
    def rise(self) -> Field:
        """Levels above the plain. Where one can drive far higher than on our maps, the relief is scaled to ours."""
        highest_drivable = self._levels[self.sheet.drivable].max(initial=self._lowest)
        if highest_drivable - self._lowest <= self.sheet.game.ground.walk_cap_levels:
            return self._levels - self._lowest
        scale = USUAL_RELIEF_LEVELS / max(self._highest - self._plain, USUAL_RELIEF_LEVELS)
        return np.asarray(np.maximum(self._levels - self._plain, 0) * scale)

    @cached_property
    def hollowness(self) -> Field:
        return np.clip(self.concavity, -MAX_CONCAVITY_LEVELS, MAX_CONCAVITY_LEVELS)

    @cached_property
    def grain(self) -> Field:
        return self.noise.waves("grain", GRAIN_WAVELENGTH_CELLS, CoarseGrid(self.sheet.shape, 1))

    @cached_property
    def patches(self) -> Field:
        broad = self.noise.clouds("patches", PATCH_WAVELENGTH_CELLS, self.grid)
        return self.grid.fine(broad) + GRAIN_IN_PATCHES * self.grain

    def distance_to(self, mask: Mask) -> Field:
        """In cells. It is measured on the coarse grid, so it suits only broad bands."""
        return self.grid.fine(self.grid.distance(self.grid.any(mask)))

    @cached_property
    def beaches(self) -> Mask:
        """Low shores, in stretches that widen into bays and give out."""
        beyond = [~dilate_octagon(self.sheet.water, cells + 1) for cells in range(MAX_BEACH_CELLS)]
        inland_cells = np.add.reduce(beyond, dtype=np.uint8)
        width = np.minimum(BEACH_CELLS + BEACH_VARIATION_CELLS * self.patches, MAX_BEACH_CELLS)
        is_low = self.sheet.levels < MAX_BEACH_LEVELS
        return np.asarray((inland_cells < width) & is_low & (self.slope < MAX_BEACH_SLOPE))

    @cached_property
    def wear(self) -> Field:
        """Over 1 where the soil shows: on slopes, most of all high ones and their spurs."""
        slope = np.where(self.cliffs, MAX_WEARING_SLOPE, np.minimum(self.slope, MAX_WEARING_SLOPE))
        by_slope = blur(slope, WEAR_SPREAD_CELLS) / BARE_SLOPE
        # Further steps wear no more than a plateau does, or bare earth would hide their ramps.
        further_steps = np.maximum(self.sheet.steps, 1) - 1
        rise = self.rise - np.float32(self.sheet.game.ground.step_levels) * further_steps
        rises = SURVEYED_WEAR_RISE_LEVELS if self.sheet.is_dem else WEAR_RISE_LEVELS
        by_height = HIGH_GROUND_WEAR * smoothstep(rise, *rises)
        on_spurs = -1.2 * self.hollowness
        by_chance = 0.2 * self.patches
        return np.asarray(by_slope + by_height + on_spurs + by_chance)

    def snow_caps(self, lowered: float = 1) -> Mask:
        """Snow comes down to the line in the gullies, and slides off the steepest faces."""
        cell_m = self.sheet.cell_m
        line_m = SNOW_LINE_M * lowered
        fray_m = SNOW_LINE_FRAY_M
        if self.sheet.is_dem:
            relief_m = (self._highest - self._lowest) * cell_m
            line_m = self._lowest * cell_m + max(line_m, SURVEYED_SNOW_LINE_SHARE * lowered * relief_m)
            fray_m = max(fray_m, SURVEYED_FRAY_SHARE * relief_m)
        exposure = 0.3 * self.grain + 0.4 * self.slope - 2 * self.concavity
        bare = smoothstep(exposure, low=-0.3, high=1.2)
        return self._levels * cell_m > line_m + fray_m * bare


def _temperate(fields: TerrainFields) -> tuple[Bands, Bands]:
    caps = fields.snow_caps()
    return [("dirt", fields.wear > 1), ("sand", fields.beaches), ("snow", caps)], [("snow", caps)]


def _desert(fields: TerrainFields) -> tuple[Bands, Bands]:
    oasis_cells = OASIS_CELLS - 2 * (fields.patches + fields.rise)
    oasis = fields.distance_to(fields.sheet.water) < oasis_cells
    drainage = fields.patches + 0.5 * fields.rise + 4 * fields.slope
    pans = drainage < PAN_DRAINAGE
    return [("sand", ~oasis), ("dirt", (fields.wear > DESERT_BARE_WEAR) | pans)], []


def _snow(fields: TerrainFields) -> tuple[Bands, Bands]:
    warm = fields.sheet.water | fields.sheet.mask("forest", "lava")
    thaw_cells = THAW_CELLS - 2 * fields.patches - 4 * fields.rise
    thaw = fields.distance_to(warm) < thaw_cells
    exposure = fields.slope + 0.12 * fields.grain - 1.2 * fields.concavity
    grip = DRIFT_SLOPE + 0.07 * fields.rise
    drifts = (exposure < grip) & (fields.rise > MIN_DRIFT_LEVELS)
    caps = fields.snow_caps(COLD_SNOW_LINE_SHARE)
    return [("snow", ~thaw | caps)], [("snow", drifts | caps)]


def _volcanic(fields: TerrainFields) -> tuple[Bands, Bands]:
    heat = HEAT_LEVELS * smoothstep(fields.distance_to(fields.sheet.mask("lava")), HEAT_CELLS, 0)
    ash = fields.rise + heat + 0.4 * fields.patches + 3 * fields.hollowness
    melt = fields.rise + 7 * fields.concavity + 0.5 * fields.grain
    on_grass = [("dirt", ash > DIRT_ASH_LEVELS), ("scorched", (ash > SCORCHED_ASH_LEVELS) | fields.beaches)]
    return on_grass, [("scorched", melt > FLOW_LEVELS)]


# For each biome, what grass becomes and what a cliff becomes. A later band covers an earlier one.
_BANDS: dict[Biome, Callable[[TerrainFields], tuple[Bands, Bands]]] = {
    Biome.TEMPERATE: _temperate,
    Biome.DESERT: _desert,
    Biome.SNOW: _snow,
    Biome.VOLCANIC: _volcanic,
}


def paint_surface(sheet: Sheet, noise: Noise, biome: Biome) -> Sheet:
    """Of walkable ground only grass is repainted, and only with a terrain that plays as grass does."""
    game = sheet.game
    fields = TerrainFields(sheet, noise)
    terrain = sheet.terrain.copy()
    grass = (terrain == game.code("grass")) & (sheet.tiles == Tile.OPEN)
    cliffs = sheet.mask(natural=True, drivable=True) & sheet.cliffs
    free = ~noise.mirror.spread(sheet.zoned)
    on_grass, on_cliffs = _BANDS[biome](fields)
    on_grass = [(name, band) for name, band in on_grass if game.plays_alike(name, "grass")]
    for ground, bands in ((grass & free, on_grass), (cliffs & free, [("rock", cliffs), *on_cliffs])):
        for name, band in bands:
            terrain[ground & band] = game.code(name)
    return sheet.with_fields(terrain=noise.mirror.exact.mirror(terrain))


def changes(before: Codes, after: Codes) -> dict[str, int]:
    """How many cells went from each letter to each other, as {"g>k": 812}, commonest first."""
    changed = before != after
    pairs = Counter(zip(before[changed].tolist(), after[changed].tolist(), strict=True))
    return {f"{chr(old)}>{chr(new)}": count for (old, new), count in pairs.most_common()}
