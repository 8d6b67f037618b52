"""The height of the ground at any point, in levels above the water.

Open ground interpolates the sheet, and is never steeper for it. Wherever the sheet jumps, the two sides are
interpolated apart and joined along a smooth outline: by a bank at a shore, and by a face inside the cliff cells.
Mountains are rebuilt as ridges, with gullies that run down the fall line.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from maptools.grid.arrays import Mask, dilate, neighbours
from maptools.grid.distance import distance_to
from maptools.grid.fields import FAR_CELLS, LEAST_BLUR, Field, blur, gradient, limit_slope, smoothstep, streak_downhill
from maptools.grid.noise import Noise
from maptools.scene.lattice import Lattice, Raster, linstep
from maptools.scene.outlines import MARGIN, OUTLINE_LIMIT, deepen, fill_from_nearest, smooth_outline
from maptools.sheet.model import Sheet

# in the units of an outline's field
FACE_WIDTH = 0.19
FACE_FRAY = 0.07
SEA_CLIFF_WIDTH = 0.16
BEACH_WIDTH = 0.48
LOW_BANK_LEVELS = 0.12  # a plain that is higher above the water than this slopes down to it
CRAG_FOOT_LEVELS = 0.5  # the band of rock at the foot of a mountain, which no gully cuts
FLANK_CELLS = 5.0  # the sheet's sheer wall round a painted mountain is spread over this much of its side
FLANK_SLOPE = 1.7
RILL_DEPTH_LEVELS = 0.17
LEDGES_A_LEVEL = 0.9
LEDGE_LEVELS = 0.05
RILL_WAVELENGTH_CELLS = 2.5
RILL_EDGE = (0.2, 0.45)  # of the cliffs' outline, over which rills reach their full depth
LEVEL_GROUND_SLOPE = 0.02  # levels a cell, under which a streak has no direction
MIN_CARVED_SHARE = 0.15  # of a mountain's height, which no gully cuts away
HEART_SPREAD_CELLS = 6
HEART_CARVING_SHARE = 0.3  # the heart of a broad range has valleys of its own, and needs fewer of ours
CREST_WINDOW_CELLS = 7
PEAK_WINDOW_CELLS = 11
SUMMIT_WAVELENGTH_CELLS = 11
SUMMIT_SHARE = 0.17  # of a mountain's wall, by which its summits rise and fall
BEACH_DROP_SHARE = 0.9  # of the plain's height above the water
LEVEL_WITHIN_LEVELS = 0.1


class _Gully(NamedTuple):
    wavelength_cells: float
    depth_share: float  # of the mountain's height
    max_depth_levels: float

    def depth(self, body: Field) -> Field:
        """It grows with a low mountain, and levels off on a high one."""
        unlimited = body * self.depth_share
        return unlimited * self.max_depth_levels / (unlimited / 2 + self.max_depth_levels)


GULLIES = (_Gully(12.0, 0.5, 2.2), _Gully(5.5, 0.36, 0.8))  # between spurs, and then down their sides


@dataclass(frozen=True)
class _Step:
    outline: Raster
    top: Raster


def _ridged(crease: Field) -> Field:
    """The size of some noise, folded so that both crests and valleys are sharp."""
    fold = 1.5
    mean = 0.8
    return np.asarray(np.minimum(abs(crease - fold), fold) - mean)


def _smooth_maximum(field: Field, window_cells: int, spread_cells: float) -> Field:
    return blur(ndimage.maximum_filter(field, window_cells), spread_cells)


class Relief:
    """`shore`, `cliffs` and `mountains` are outlines, positive inside. `streaks` is noise drawn out downhill."""

    def __init__(self, sheet: Sheet, noise: Noise) -> None:
        self._sheet = sheet
        self._noise = noise
        self._max_slope = sheet.game.ground.max_slope
        self._symmetry = noise.mirror.exact
        levels = sheet.levels.astype(np.float32)
        cap = sheet.game.ground.walk_cap_levels
        self.massifs: Mask = sheet.cliffs & (levels > cap) & sheet.has_walk_cap  # real ground is not ours to reshape
        self.shore = Raster(smooth_outline(sheet.water, ~sheet.drivable))
        self.cliffs = Raster(smooth_outline(self.continue_offshore(sheet.cliffs), ~sheet.drivable))
        self.mountains = Raster(self._face_outline(self.continue_offshore(self.massifs)))
        self._bed = Raster(self._extend(levels, sheet.water))
        self._bank = Raster(np.where(sheet.drivable, np.float32(MARGIN), np.float32(SEA_CLIFF_WIDTH)))
        self._beach = Raster(self._beach_drop(levels) if sheet.has_walk_cap else np.zeros((1, 1)))

        land = ~sheet.water & ~self.massifs
        self._plain, self.steps = self._split_into_steps(levels, land)
        self.streaks: list[Raster] = []
        self._body = self._carving = Raster(np.zeros((1, 1)))
        if self.massifs.any():
            foot = self._interpolate_steps(Raster(levels).lattice, np.zeros(sheet.shape, np.float32))
            self._body = Raster(self._mountain_body(levels, foot))
            heart = smoothstep(blur(self.massifs, HEART_SPREAD_CELLS), low=0.65, high=1)
            self._carving = Raster(1 - (1 - HEART_CARVING_SHARE) * heart)
        # Each size of gully runs down the sides of the larger ones.
        for wavelength_cells in (*(gully.wavelength_cells for gully in GULLIES), RILL_WAVELENGTH_CELLS):
            self.streaks.append(self._streaks(wavelength_cells))

    def sample(self, lattice: Lattice) -> Field:
        """Levels above the water as [y, x]. Under water it is the bed."""
        on_cliffs = self.cliffs.values_near(lattice).max() > 0
        creases = [abs(streaks.sample(lattice)) for streaks in self.streaks] if on_cliffs else []
        fray = np.minimum(creases[-1], 2) / 2 if creases else np.zeros(lattice.shape, np.float32)
        levels = self._interpolate_steps(lattice, fray)
        if self.mountains.values_near(lattice).max() > 0:
            levels += self._mountain_height(lattice, creases, fray)
        if creases:
            levels += RILL_DEPTH_LEVELS * _ridged(creases[-1]) * linstep(self.cliffs.sample(lattice), *RILL_EDGE)
        if self.shore.values_near(lattice).max() > -OUTLINE_LIMIT:
            levels = self._with_shores(levels, lattice)
        return levels

    def _mountain_height(self, lattice: Lattice, creases: list[Field], fray: Field) -> Field:
        """Levels above the foot, with gullies and ledges."""
        body = np.maximum(self._body.sample(lattice), 0)
        gullies = np.zeros_like(body)
        for crease, gully in zip(creases, GULLIES, strict=False):
            gullies += _ridged(crease) * gully.depth(body)
        crags = np.maximum(body + gullies * self._carving.sample(lattice), MIN_CARVED_SHARE * body)
        beds = (crags + fray / 2) * LEDGES_A_LEVEL
        if creases:
            beds += 0.4 * creases[0]  # so that the ledges of two spurs do not line up
        zigzag = (4 * abs(beds - np.rint(beds)) - 1) / 2
        ledges = LEDGE_LEVELS * zigzag * np.minimum(crags, 1)
        inside = smoothstep(self.mountains.sample(lattice, np.inf) - FACE_FRAY / 2 * fray, 0, FACE_WIDTH)
        return inside * (CRAG_FOOT_LEVELS + crags + ledges)

    def _with_shores(self, levels: Field, lattice: Lattice) -> Field:
        """The land sloping to a beach and rounded off in a bank, and the bed beyond it."""
        offshore = self.shore.sample(lattice, np.inf)
        beach_drop = self._beach.sample(lattice, 0) * linstep(offshore, -BEACH_WIDTH, 0)
        levels = levels - np.minimum(beach_drop, np.maximum(levels, 0))
        up_the_bank = np.minimum(-offshore / self._bank.sample(lattice, 0), 1)
        land = np.where(levels > 0, levels * up_the_bank * (2 - up_the_bank), levels)
        bed = self._bed.sample(lattice, np.inf) * linstep(offshore, 0, MARGIN)
        return np.where(offshore > 0, bed, land)

    def continue_offshore(self, mask: Mask) -> Mask:
        """A mask of land, continued under the water so that its outline leaves no strip of beach."""
        if not mask.any():
            return mask
        water = self._sheet.water
        return fill_from_nearest(mask, ~water, self._symmetry) | (dilate(mask) & water)

    @cached_property
    def at_cells(self) -> Field:
        return self.sample_all(self.shore.lattice)

    def sample_all(self, lattice: Lattice) -> Field:
        return lattice.evaluate(lambda _, tile: self.sample(tile), self._symmetry)

    def _extend(self, levels: Field, known: Mask) -> Field:
        return np.where(known, levels, blur(fill_from_nearest(levels, known, self._symmetry), 1))

    def _face_outline(self, high: Mask) -> Field:
        """An outline with room inside it for a whole face, even in a wall one cell thick."""
        return deepen(smooth_outline(high, ~self._sheet.drivable), FACE_WIDTH + FACE_FRAY, self._symmetry)

    def _beach_drop(self, levels: Field) -> Field:
        """How far level ground sinks toward the water. Small cells need it, or a ford's bank would be a wall."""
        drivable = self._sheet.drivable
        freeboard = float(levels[drivable].min(initial=np.inf))
        if not LOW_BANK_LEVELS < freeboard < self._max_slope:
            return np.zeros((1, 1), np.float32)
        sloping = drivable & (levels > freeboard + LEVEL_WITHIN_LEVELS) & (self._sheet.steps == 0)
        kept = dilate(sloping | self._sheet.mask("bridge"), corners=True)
        return limit_slope(np.where(kept, 0, BEACH_DROP_SHARE * freeboard), self._max_slope / 4)

    def _split_into_steps(self, levels: Field, land: Mask) -> tuple[Raster, list[_Step]]:
        """The plain, and each step of high ground, with their heights continued past their outlines."""
        sheet = self._sheet
        if not land.any():
            return Raster(np.zeros((1, 1))), []
        numbers = fill_from_nearest(sheet.steps, land, self._symmetry)
        grounds = []
        outlines = []
        # Where a way leads from one step to another, as at the head of a ramp, every step has the sheet's heights.
        numbered = np.where(sheet.drivable, numbers.astype(np.int16), -1)
        is_other_step = [(beside >= 0) & (beside != numbered) for beside in neighbours(numbered)]
        joins = sheet.drivable & np.logical_or.reduce(is_other_step)
        ways = dilate(joins) & sheet.drivable
        for number in np.unique(numbers):
            above = numbers >= number
            grounds.append(Raster(self._extend(levels, ((numbers == number) & land) | ways)))
            clear = above & sheet.drivable & ~joins
            outline = self._face_outline(above)
            outlines.append(Raster(np.where(clear, np.maximum(outline, FACE_WIDTH + FACE_FRAY), outline)))
        return grounds[0], [_Step(outline, top) for outline, top in zip(outlines[1:], grounds[1:], strict=True)]

    def _interpolate_steps(self, lattice: Lattice, fray: Field) -> Field:
        levels = self._plain.sample(lattice, self._max_slope)
        for step in self.steps:
            if step.outline.values_near(lattice).max() > 0:
                face = smoothstep(step.outline.sample(lattice, np.inf) - FACE_FRAY * fray, 0, FACE_WIDTH)
                levels += (step.top.sample(lattice, self._max_slope) - levels) * face
        return levels

    def _mountain_body(self, levels: Field, foot: Field) -> Field:
        """Levels above the foot of each mountain, with sloping flanks that meet in a crest."""
        depth = np.clip(distance_to(~self.massifs) - 0.5, 0, FAR_CELLS).astype(np.float32)
        inward = np.minimum(depth, FLANK_CELLS)
        crest = np.maximum(_smooth_maximum(inward, CREST_WINDOW_CELLS, spread_cells=1.5), 0.5)
        up_the_flank = np.minimum(inward / crest, 1)
        wall = np.maximum(self._sheet.game.ground.walk_cap_levels - foot, 0)
        above_wall = np.maximum(levels - foot - wall, 0) * self.massifs
        sloped = above_wall * (0.55 + 0.45 * up_the_flank) + wall * up_the_flank
        steepest = FLANK_SLOPE * (depth + 0.4)
        body = np.minimum(sloped, steepest)
        # Flanks that steepen toward the summit make a peak, where the sheet has a dome.
        peak = np.maximum(_smooth_maximum(body, PEAK_WINDOW_CELLS, spread_cells=2.5), body) + 1e-3
        body *= 0.3 + 0.8 * body / peak
        summits = Raster.of_noise(self._noise, "summits", SUMMIT_WAVELENGTH_CELLS, levels.shape)
        body += SUMMIT_SHARE * np.clip(summits.sample(Raster(levels).lattice), -2, 2) * np.minimum(body, wall)
        return np.asarray((2 * body + blur(body, LEAST_BLUR)) / 3)

    def _streaks(self, wavelength_cells: float) -> Raster:
        """Line integral convolution of noise along the slope of the ground as it is so far."""
        waves = Raster.of_noise(self._noise, f"gullies {wavelength_cells}", wavelength_cells, self._sheet.shape)
        coarse = Lattice.centred(self._sheet.shape, (1, 1))
        ground = Raster(blur(self.sample_all(coarse), wavelength_cells / 5))
        across, down = gradient(ground.sample(waves.lattice))
        streaks = streak_downhill(waves.values, across, down, LEVEL_GROUND_SLOPE * waves.step)
        return Raster(streaks, waves.step)
