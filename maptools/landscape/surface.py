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
USUAL_RELIEF_LEVELS = 12
BEACH_CELLS = 2.2

Bands = list[tuple[str, Mask]]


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
        self.concavity: Field = blur(levels, 1.5) - levels
        self._levels = levels
        self._land = levels[~sheet.water] if not sheet.water.all() else levels

    @cached_property
    def rise(self) -> Field:
        """Levels above the plain. Where one can drive far higher than on our maps, the relief is scaled to ours."""
        lowest = float(self._land.min())
        if self._levels[self.sheet.drivable].max(initial=lowest) - lowest <= self.sheet.game.ground.walk_cap_levels:
            return self._levels - lowest
        plain = float(np.quantile(self._land, 0.5, method="lower"))
        scale = USUAL_RELIEF_LEVELS / max(float(self._land.max()) - plain, USUAL_RELIEF_LEVELS)
        return np.asarray(np.maximum(self._levels - plain, 0) * scale)

    @cached_property
    def fine_noise(self) -> Field:
        return self.noise.waves("grain", 6, CoarseGrid(self.sheet.shape, 1))

    @cached_property
    def patches(self) -> Field:
        return self.grid.fine(self.noise.clouds("patches", 42, self.grid)) + 0.3 * self.fine_noise

    def distance_to(self, mask: Mask) -> Field:
        """In cells. It is measured on the coarse grid, so it suits only broad bands."""
        return self.grid.fine(self.grid.distance(self.grid.any(mask)))

    @cached_property
    def beaches(self) -> Mask:
        """Low shores, in stretches that widen into bays and give out."""
        water = self.sheet.water
        inland = np.add.reduce([~dilate_octagon(water, cells) for cells in (1, 2, 3, 4)], dtype=np.uint8)
        width = BEACH_CELLS * (0.6 + 0.55 * self.patches)
        low = self.sheet.levels < 0.8
        return np.asarray((inland < np.minimum(width, 4)) & low & (self.slope < 0.3))

    @cached_property
    def bare_soil(self) -> Field:
        """Over 1 where the soil shows: on slopes, most of all high ones and their spurs."""
        slope = blur(np.minimum(self.slope * ~self.cliffs + 0.55 * self.cliffs, 0.55), 1.2)
        # Further steps wear no more than a plateau does, or bare earth would hide their ramps.
        rise = self.rise - np.float32(self.sheet.game.ground.step_levels) * (np.maximum(self.sheet.steps, 1) - 1)
        scree = 0.75 * smoothstep(rise, *((0, 6) if self.sheet.is_dem else (0.6, 2.8)))
        return np.asarray(slope / 0.75 + scree - 1.2 * np.clip(self.concavity, -0.1, 0.1) + 0.2 * self.patches)

    def snow_caps(self, lowered: float = 1) -> Mask:
        """Snow comes down to the line in the gullies, and slides off the steepest faces."""
        cell_m = self.sheet.cell_m
        line_m = SNOW_LINE_M * lowered
        fray_m = SNOW_LINE_FRAY_M
        if self.sheet.is_dem:
            lowest_m = float(self._land.min()) * cell_m
            relief_m = float(np.ptp(self._land)) * cell_m
            line_m = lowest_m + max(line_m, SURVEYED_SNOW_LINE_SHARE * lowered * relief_m)
            fray_m = max(fray_m, relief_m / 10)
        bare = smoothstep(0.3 * self.fine_noise + 0.4 * self.slope - 2 * self.concavity, -0.3, 1.2)
        return np.asarray(self._levels * cell_m > line_m + fray_m * bare)


def _temperate(fields: TerrainFields) -> tuple[Bands, Bands]:
    caps = fields.snow_caps()
    return [("dirt", fields.bare_soil > 1), ("sand", fields.beaches), ("snow", caps)], [("snow", caps)]


def _desert(fields: TerrainFields) -> tuple[Bands, Bands]:
    oasis = fields.distance_to(fields.sheet.water) + 2 * fields.rise < 2.8 - 2 * fields.patches
    pans = fields.patches + 0.5 * fields.rise + 4 * fields.slope < -1.1
    return [("sand", ~oasis), ("dirt", (fields.bare_soil > 0.8) | pans)], []


def _snow(fields: TerrainFields) -> tuple[Bands, Bands]:
    thaw = (
        fields.distance_to(fields.sheet.water | fields.sheet.mask("forest", "lava")) + 4 * fields.rise
        < 0.8 - 2 * fields.patches
    )
    drifts = fields.slope + 0.12 * fields.fine_noise - 1.2 * fields.concavity < 0.35 + 0.07 * fields.rise
    caps = fields.snow_caps(COLD_SNOW_LINE_SHARE)
    return [("snow", ~thaw | caps)], [("snow", (drifts & (fields.rise > 2)) | caps)]


def _volcanic(fields: TerrainFields) -> tuple[Bands, Bands]:
    heat = 2.5 * smoothstep(fields.distance_to(fields.sheet.mask("lava")), 16, 0)
    ash = fields.rise + heat + 0.4 * fields.patches + 3 * np.clip(fields.concavity, -0.1, 0.1)
    flows = fields.rise + 7 * fields.concavity + 0.5 * fields.fine_noise > 6.5
    return [("dirt", ash > 0.55), ("scorched", (ash > 0.9) | fields.beaches)], [("scorched", flows)]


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
    pairs, counts = np.unique((before.astype(np.uint16) << 8 | after)[before != after], return_counts=True)
    names = (f"{chr(pair >> 8)}>{chr(pair & 255)}" for pair in pairs.tolist())
    return dict(Counter(dict(zip(names, counts.tolist(), strict=True))).most_common())
