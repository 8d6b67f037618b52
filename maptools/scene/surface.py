"""The fine surface: a sheet's ground at any number of samples a cell, exactly as symmetric as the sheet."""

import math
from functools import cached_property

import numpy as np
from PIL import Image

from maptools.grid.arrays import Codes, Mask, Window, widen
from maptools.grid.fields import Field, gradient, smoothstep
from maptools.grid.noise import Noise
from maptools.scene.albedo import Albedo
from maptools.scene.lattice import Lattice, Raster, linstep
from maptools.scene.materials import Materials, Weights, composite
from maptools.scene.outlines import MARGIN, smooth_outline
from maptools.scene.relief import Relief
from maptools.sheet.model import Sheet

MAX_SAMPLES_A_CELL = 10
MIN_WHOLE_SAMPLES_A_CELL = 4  # from this many up, a cell has a whole number of samples
BARE_SLOPES = (0.7, 1.5)  # times the steepest drivable slope, over which soil gives way to rock
SNOW_GRIP = 1.3  # snow lies on slopes this much steeper than soil does
# In the units of an outline's field, from where the rock is absent to where it is full.
LIP_INNER_EDGE = (0.32, 0.26)
LIP_OUTER_EDGE = (0, 0.05)
LIP_CLIFF_EDGE = (-0.05, 0.05)
DRY_EDGE = (0, -0.03)


def lattice_within(sheet: Sheet, max_samples: int) -> Lattice:
    """The finest lattice from edge to edge of the map that has no more than about so many samples."""
    density = min(math.sqrt(max_samples / sheet.tiles.size), MAX_SAMPLES_A_CELL)
    if density >= MIN_WHOLE_SAMPLES_A_CELL:
        density = math.floor(density)
    return Lattice.spanning(tuple(max(round(side * density), 1) + 1 for side in sheet.shape), sheet.shape)


def has_dry_depression(sheet: Sheet) -> bool:
    """Whether some land lies under the water level, as in a sheet from elsewhere it may."""
    return bool((sheet.levels < 0).any(where=~sheet.water))


class FineSurface:
    """The ground on one lattice. Each layer is [y, x] or [channel, y, x], and is computed when it is first read."""

    def __init__(self, sheet: Sheet, lattice: Lattice) -> None:
        self.sheet = sheet
        self.lattice = lattice
        self.symmetry = sheet.mirror.exact
        self.noise = Noise(sheet.seed, sheet.mirror)
        self.relief = Relief(sheet, self.noise)
        self.materials = Materials(sheet, self.noise, self.relief.shore)

    @cached_property
    def levels(self) -> Field:
        """Cell lengths above the water. Under water it is the bed."""
        return self.levels_on(self.lattice)

    def levels_on(self, lattice: Lattice) -> Field:
        return self.relief.sample_all(lattice)

    @cached_property
    def visible_levels(self) -> Field:
        """`levels`, but 0 where there is water."""
        return self._flooded(self.levels, self.lattice)

    def visible_levels_on(self, lattice: Lattice) -> Field:
        return self._flooded(self.levels_on(lattice), lattice)

    def _flooded(self, levels: Field, lattice: Lattice) -> Field:
        if not has_dry_depression(self.sheet):
            return np.maximum(levels, 0)
        is_wet = lattice.evaluate(lambda _, tile: self.relief.shore.sample(tile) > 0, self.symmetry)
        return np.where(is_wet, np.float32(0), levels)

    @cached_property
    def colours(self) -> Codes:
        """sRGB with shade in the hollows, but no sunlight. Water is as it looks from above."""
        albedo = Albedo(self.sheet, self.noise, self.relief, self.materials)

        def paint(area: Window, tile: Lattice) -> Codes:
            slope = self._slope(area)
            grain = self.materials.grain.sample(tile)
            colours = albedo.sample(tile, self.levels[area], slope, self._weights(tile, slope, grain), grain)
            return np.clip(colours, 0, 255, out=colours).astype(np.uint8)

        return self.lattice.evaluate(paint, self.symmetry)

    def picture(self) -> Image.Image:
        return rgb_image(self.colours)

    def normal_map(self) -> Image.Image:
        """Unit normals as RGB: red to the east, green to the north, and blue up."""
        channels = np.empty((3, *self.lattice.shape), np.uint8)
        for area, _ in self.lattice.tiles(*self.lattice.shape):
            across, down = slopes(self.levels, self.lattice, area)
            scale = 127 / np.sqrt(1 + across * across + down * down)
            channels[:, *area] = 128 + np.rint([-across * scale, down * scale, scale])
        return rgb_image(channels)

    def masks(self) -> dict[str, Codes]:
        """The weight of each terrain that shows. At every sample they sum to 255."""
        names = list(dict.fromkeys([*self.materials.names, "rock"]))

        def running_totals(area: Window, tile: Lattice) -> Codes:
            weights = self._weights(tile, self._slope(area), self.materials.grain.sample(tile))
            totals = np.cumsum([weights.get(name, np.zeros(tile.shape, np.float32)) for name in names], axis=0)
            return np.asarray(np.rint(totals / totals[-1] * 255), np.uint8)

        shares = self.lattice.evaluate(running_totals, self.symmetry)
        for index in range(len(names) - 1, 0, -1):
            shares[index] -= shares[index - 1]
        return {name: shares[index] for index, name in enumerate(names) if shares[index].any()}

    def coverage(self, cells: Mask) -> Codes:
        """A mask of land cells with a smooth outline, from 0 to 255."""
        outline = Raster(smooth_outline(self.relief.continue_offshore(cells & ~self.sheet.water), ~self.sheet.drivable))

        def cover(_: Window, tile: Lattice) -> Codes:
            inside = np.minimum(outline.sample(tile), -self.relief.shore.sample(tile, np.inf))
            return np.asarray(np.rint(255 * smoothstep(inside, -MARGIN, MARGIN)), np.uint8)

        return self.lattice.evaluate(cover, self.symmetry)

    def _slope(self, area: Window) -> Field:
        across, down = slopes(self.levels, self.lattice, area)
        return np.sqrt(across * across + down * down)

    def _weights(self, tile: Lattice, slope: Field, grain: Field) -> Weights:
        """The terrains' weights, with bare rock wherever a cliff is too steep to hold anything else."""
        weights = self.materials.sample(tile, grain)
        if self.relief.cliffs.values_near(tile).max() <= 0:
            return weights
        limit = self.sheet.game.ground.max_slope
        cliffs = self.relief.cliffs.sample(tile)
        steepness = slope + 0.08 * grain - SNOW_GRIP * weights.get("snow", np.float32(0))
        soil_slope, rock_slope = (share * limit for share in BARE_SLOPES)
        bare = linstep(steepness, soil_slope, rock_slope) * linstep(cliffs, -MARGIN, 0)
        for step in self.relief.steps:  # a lip of rock, which shows the edge from behind too
            if step.outline.values_near(tile).max() > 0:
                edge = step.outline.sample(tile)
                lip = linstep(edge + 0.02 * grain, *LIP_INNER_EDGE) * linstep(edge, *LIP_OUTER_EDGE)
                bare = np.maximum(bare, lip * linstep(cliffs, *LIP_CLIFF_EDGE))
        bare *= linstep(self.relief.shore.sample(tile), *DRY_EDGE)
        return composite(weights, {"rock": np.ones_like(bare)}, bare)


def slopes(levels: Field, lattice: Lattice, area: Window | None = None) -> tuple[Field, Field]:
    """The rise for each cell across and down, within an area of a lattice's levels, by central differences."""
    area = area or np.s_[0 : levels.shape[0], 0 : levels.shape[1]]
    wider = widen(area, 1)
    own = tuple(
        slice(part.start - outer.start, part.stop - outer.start) for part, outer in zip(area, wider, strict=True)
    )
    across, down = gradient(levels[wider])
    return across[own] * np.float32(1 / lattice.step[1]), down[own] * np.float32(1 / lattice.step[0])


def rgb_image(channels: Codes) -> Image.Image:
    """From 8-bit values as [channel, y, x]."""
    return Image.merge("RGB", [Image.fromarray(channel) for channel in channels])
