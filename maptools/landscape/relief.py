"""The geology fitted to a painting: how far to lift each cell, with no regard for who can walk on it.

What is painted scales the geology only within `FADE_CELLS` of itself, whatever the map's size. That keeps an edit
local, with some cells to spare for the slope limit, the surface and the props.
"""

import math
from functools import cache, cached_property

import numpy as np

from maptools.grid.arrays import Mask
from maptools.grid.fields import CoarseGrid, Field, blur, gradient, smoothstep, soft_clip, streak_downhill
from maptools.landscape.geology import Geology, distance_inside
from maptools.landscape.mirrors import mirror_field
from maptools.landscape.reserves import ProtectedGround

FADE_CELLS = 14
LEVEL_BLEND_CELLS = 10  # from ground that keeps its height
PLATEAU_BLEND_CELLS = 18
FOOTHILL_SPREAD_CELLS = 5
FEATURE_SPREAD_CELLS = 2.5
FEATURE_EDGE = (0.3, 0.05)  # the share of the ground nearby that is a feature, from no range to a full one
MAX_FADE_SHRINKAGE = 0.3  # a fade is shorter in places, so that valleys widen and narrow as they go
FADE_WAVELENGTH_CELLS = 28
LOWLAND_LEVELS = 1.6  # the geology's lift up to about this is hills, and the rest is ranges
WAYSIDE_HILL_SHARE = 0.45  # of a hill's height, which it loses beside open ground

# What is added to a painted mountain.
FOOTHILL_LEVELS = 3.4
PEAK_LEVELS = 8.5
CREST_WAVELENGTH_CELLS = 44
VALLEY_SHARE = 0.8  # of the peaks' height, which the valleys between the crests lack
VALLEY_DEVIATIONS = 1.6
GULLY_SPREAD_CELLS = 1.6  # gullies follow the slope of land that is blurred by this much
GULLY_WAVELENGTH_CELLS = 7
GULLY_LENGTH = 5  # as `streak_downhill` counts it
GULLY_DEPTH_CELLS = 0.6  # as deep as the slope falls in this distance
MAX_GULLY_LEVELS = 0.35
LEVEL_GROUND_SLOPE = 0.004  # levels a cell
PINNACLE_LEVELS = 5
PINNACLE_WALL_CELLS = 4  # half the thickness of a wall that has pinnacles of the full height
PINNACLE_WAVELENGTH_CELLS = 15
PINNACLE_EDGE = (-0.8, 1.8)  # in standard deviations of a noise
ROCK_FACE_WAVELENGTH_CELLS = 9
ROCK_FACE_LEVELS = 0.6
ROCK_FACE_LIFT_LEVELS = (1, 5)  # over which the faces come to show


class Relief:
    """Fields are on the blocks of the geology's grid."""

    def __init__(self, geology: Geology, protected: ProtectedGround) -> None:
        self._geology = geology
        self._grid = geology.grid
        self._protected = protected
        self._land = cache(geology.land)

    def lift(self, range_share: float, kept_clear: Mask) -> Field:
        """Levels to add to each cell, with ranges on about this share of the land but off the cells `kept_clear`."""
        natural = self._land(range_share)
        lowland = soft_clip(natural, LOWLAND_LEVELS)
        clearance = self._fade(kept_clear, FADE_CELLS)
        ranges = (natural - lowland) * clearance * self._off_features
        hills = lowland * (1 - WAYSIDE_HILL_SHARE * (1 - clearance)) * self._freedom
        land = self._grid.fine(ranges + hills + self._painted_mountains)
        if self._grid.step > 1:  # blocks are too large to give rock any edges
            land += self._rock_faces * smoothstep(land, *ROCK_FACE_LIFT_LEVELS)
        return mirror_field(np.maximum(land, 0), self._geology.noise.mirror)

    def _with_gullies(self, land: Field) -> Field:
        """Spurs and gullies run straight down every slope, and are deeper the steeper it is."""
        across, down = gradient(blur(land, GULLY_SPREAD_CELLS))
        waves = self._geology.waves("gullies", GULLY_WAVELENGTH_CELLS)
        streaks = streak_downhill(waves, across, down, LEVEL_GROUND_SLOPE, GULLY_LENGTH)
        slope = np.sqrt(across * across + down * down)
        depth = soft_clip(GULLY_DEPTH_CELLS * slope, MAX_GULLY_LEVELS)
        return land + depth * streaks

    def _fade(self, cells: Mask, length_cells: float) -> Field:
        """0 on the cells, and 1 at this distance from them or somewhat less."""
        return smoothstep(self._grid.distance(self._grid.any(cells)) / self._fade_share, 0, length_cells)

    @cached_property
    def _fade_share(self) -> Field:
        shrinkage = smoothstep(self._geology.waves("fades", FADE_WAVELENGTH_CELLS), low=-1.5, high=1.5)
        return 1 - MAX_FADE_SHRINKAGE * shrinkage

    @cached_property
    def _freedom(self) -> Field:
        """0 where the ground keeps its height, rising to 1 far enough away to hide the join."""
        blend_cells = min(LEVEL_BLEND_CELLS * max(self._geology.scale, 1), FADE_CELLS)
        freedom = self._fade(self._protected.fixed, blend_cells)
        return freedom * self._fade(self._protected.plateaus, PLATEAU_BLEND_CELLS)

    @cached_property
    def _off_features(self) -> Field:
        nearby = self._grid.blur(self._grid.share(self._protected.features), FEATURE_SPREAD_CELLS)
        return smoothstep(nearby, *FEATURE_EDGE)

    @cached_property
    def _painted_mountains(self) -> Field:
        """Their foothills, and peaks along winding crests."""
        grid = self._grid
        geology = self._geology
        painted = grid.share(self._protected.mountains)
        if not painted.any():
            return painted
        growth = max(geology.scale, 1)
        foothills = FOOTHILL_LEVELS * grid.blur(painted, FOOTHILL_SPREAD_CELLS) * self._freedom
        inward = np.minimum(distance_inside(painted >= 0.5, grid), FADE_CELLS)
        depth = inward / FADE_CELLS
        off_crest = abs(geology.noise.clouds("crests", CREST_WAVELENGTH_CELLS * math.sqrt(growth), grid))
        crests = 1 - VALLEY_SHARE * soft_clip(off_crest / VALLEY_DEVIATIONS, 1)
        peaks = PEAK_LEVELS * crests * depth * (2 - depth)
        # Crests are broken into summits and notches, most of all on a narrow wall, which has no room for valleys.
        summits = smoothstep(geology.waves("pinnacles", PINNACLE_WAVELENGTH_CELLS * growth), *PINNACLE_EDGE)
        pinnacles = PINNACLE_LEVELS * summits * np.minimum(inward / PINNACLE_WALL_CELLS, 1) * (1 - depth / 2)
        land = foothills + (peaks + pinnacles) * painted
        # On larger blocks, the slope that gullies follow would carry an edit too far.
        return self._with_gullies(land) if grid.step == 1 else np.asarray(land)

    @cached_property
    def _rock_faces(self) -> Field:
        cells = CoarseGrid(self._grid.fine_shape, 1)
        grain = self._geology.noise.waves("rock faces", ROCK_FACE_WAVELENGTH_CELLS, cells)
        return ROCK_FACE_LEVELS * (0.5 - abs(grain))
