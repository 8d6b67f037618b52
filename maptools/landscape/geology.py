"""The lie of the land before anything is painted on it: belts of mountain, hills, and the valleys in both.

It comes from the seed, the mirror and the map's size alone, so no edit to the painting changes it.
"""

import math
from functools import cached_property

import numpy as np

from maptools.grid.arrays import Mask, Shape
from maptools.grid.components import Components
from maptools.grid.fields import LEAST_BLUR, CoarseGrid, Field, blur, smoothstep, soft_clip
from maptools.grid.noise import Noise
from maptools.landscape.erosion import erode

USUAL_SIDE_CELLS = 160
MIN_SCALE = 0.65
# These are for a map of the usual side, and are multiplied by `Geology.scale`.
BELT_WAVELENGTH_CELLS = 115
BELT_SPREAD_CELLS = 6
SADDLE_WAVELENGTH_CELLS = 70
SPUR_WAVELENGTH_CELLS = 26
HILL_WAVELENGTH_CELLS = 52
BEND_WAVELENGTH_CELLS = 45
SUMMIT_WAVELENGTH_CELLS = 36
FLANK_WAVELENGTH_CELLS = 16
FOOTHILL_SPREAD_CELLS = 6
CORE_EDGE_CELLS = (1, 6.5)  # a range steepens only well inside its outline, so spurs and valleys draw its crags
HALF_STEEP_CELLS = 18  # this far inside, it is half as steep

# In standard deviations of a noise, from where each is absent to where it is full.
BELT_EDGE = (1.3, 0)
SADDLE_EDGE = (0.5, -1.3)
HILL_EDGE = (-0.7, 1.5)
RIM_EDGE = (0.05, 0.75)  # likewise, in the square of the way from the middle to the edge

SADDLE_DEPTH = 0.65  # a share of a belt's uplift
MIN_BASIN_SHARE = 0.03  # of the map
MIN_HILLINESS = 0.06
# Each term's weight in the uplift.
BELT_UPLIFT = 0.47
RIM_BELT_UPLIFT = 0.38
RIM_UPLIFT = 0.19
SPUR_UPLIFT = 0.07
BEND_UPLIFT = 0.2  # so that routes wind on the plain too

# The rise of a bare slope, in levels for each cell, on a map of the usual size. A larger map's are longer and gentler.
CRAG_STEEPNESS = 1.35
FOOTHILL_STEEPNESS = 0.6
HILL_STEEPNESS = 0.36
STEEPNESS_VARIATION = 0.22  # a share, for each standard deviation of a noise
RIM_HILL_SHARE = 0.4  # of a hill's steepness, which it loses in the middle of the map
# The first surface, which only sets the first flow directions for erosion.
FIRST_FOOTHILL_LEVELS = 3.5
FIRST_HILL_LEVELS = 1.6
FIRST_FLANK_CELLS = 14
FIRST_FLANK_SLOPE = 0.6
FIRST_FLANK_VARIATION = 0.2
PLAIN_SHARPNESS = 0.2  # the share of the eroded land that is left unblurred
CORE_SHARPNESS = 0.8
OFF_MAP_BLOCKS = 4  # open land is taken to lie this far off the map, so that crests stay on it


class Geology:
    """Each field has a value for each block of `grid`."""

    def __init__(self, noise: Noise, shape: Shape) -> None:
        self.noise = noise
        self.grid = CoarseGrid.over(shape)
        # Shapes grow with the map's side to the power of 3/4. `pow` does not round alike on every machine.
        root = math.sqrt(math.sqrt(math.prod(shape)) / USUAL_SIDE_CELLS)
        self.scale = max(root * math.sqrt(root), MIN_SCALE)

    def waves(self, purpose: str, wavelength_cells: float) -> Field:
        """Noise that keeps within 2 of 0."""
        return np.clip(self.noise.waves(purpose, wavelength_cells, self.grid), -2, 2)

    def _clouds(self, purpose: str, wavelength_cells: float) -> Field:
        return self.noise.clouds(purpose, wavelength_cells * self.scale, self.grid, octaves=2)

    @cached_property
    def _rim(self) -> Field:
        """0 in the middle of the map, and 1 in a broad band along its edges."""
        down, across = (np.square((2 * np.arange(side) + 1) / side - 1) for side in self.grid.shape)
        outward = down[:, None] + across
        if not self.noise.mirror.is_radial:
            outward -= down[:, None] * across  # which squares the circle
        return smoothstep(outward, *RIM_EDGE)

    @cached_property
    def _uplift(self) -> Field:
        """From about 0 to 1: highest along winding belts, and toward the rim."""
        off_belt = abs(self._clouds("belts", BELT_WAVELENGTH_CELLS))
        belts = self.grid.blur(smoothstep(off_belt, *BELT_EDGE), BELT_SPREAD_CELLS * self.scale)
        saddles = smoothstep(self.waves("saddles", SADDLE_WAVELENGTH_CELLS * self.scale), *SADDLE_EDGE)
        belts *= 1 - SADDLE_DEPTH * saddles
        spurs = self._clouds("spurs", SPUR_WAVELENGTH_CELLS)
        belts *= BELT_UPLIFT + RIM_BELT_UPLIFT * self._rim
        return np.asarray(belts + RIM_UPLIFT * self._rim + SPUR_UPLIFT * spurs)

    def _ranges(self, share: float) -> Mask:
        """A small basin among them joins them, since no stream could leave it."""
        if not share:
            return np.zeros(self.grid.shape, bool)
        covered = self.noise.mirror.covered(self.grid.shape)
        ranges = self._uplift > np.quantile(self._uplift[covered], 1 - share, method="lower")
        basins = Components(~ranges)
        return ranges | basins.select(basins.sizes < MIN_BASIN_SHARE * ranges.size)

    def land(self, range_share: float) -> Field:
        """Levels above the plain on an empty map, of which ranges take about this share."""
        scale = self.scale
        ranges = self._ranges(range_share)
        inward = self.grid.blur(distance_inside(ranges, self.grid), 1) / scale
        core = smoothstep(inward, *CORE_EDGE_CELLS) / (1 + inward / HALF_STEEP_CELLS)
        foothills = self.grid.blur(ranges, FOOTHILL_SPREAD_CELLS * scale)
        hills = MIN_HILLINESS + smoothstep(self._clouds("hills", HILL_WAVELENGTH_CELLS), *HILL_EDGE)
        hills *= 1 - RIM_HILL_SHARE * (1 - self._rim)

        gentle = FOOTHILL_STEEPNESS * foothills * (1 - core / 2) + HILL_STEEPNESS * hills * (1 - foothills)
        steepness = CRAG_STEEPNESS * core / math.sqrt(scale) + gentle / scale
        steepness *= 1 + STEEPNESS_VARIATION * self.waves("summits", SUMMIT_WAVELENGTH_CELLS * scale)
        flanks = FIRST_FLANK_SLOPE * soft_clip(inward, FIRST_FLANK_CELLS)
        flanks *= 1 + FIRST_FLANK_VARIATION * self.waves("flanks", FLANK_WAVELENGTH_CELLS * scale)
        first = FIRST_FOOTHILL_LEVELS * foothills + FIRST_HILL_LEVELS * hills + flanks
        land = erode(first, steepness * self.grid.step, self.noise)

        sharpness = PLAIN_SHARPNESS + (CORE_SHARPNESS - PLAIN_SHARPNESS) * core
        softened = sharpness * land + (1 - sharpness) * blur(land, LEAST_BLUR)
        return np.asarray(np.maximum(softened, 0))

    @cached_property
    def toil(self) -> Field:
        """From 0 to 1: how much a route would rather go round."""
        bends = self.waves("bends", BEND_WAVELENGTH_CELLS * self.scale)
        return smoothstep(self._uplift + BEND_UPLIFT * bends, low=-0.1, high=0.8)


def distance_inside(blocks: Mask, grid: CoarseGrid) -> Field:
    """Cells from each block of a mountain to the nearest open land."""
    outside = np.pad(np.pad(~blocks, OFF_MAP_BLOCKS - 1), 1, constant_values=True)
    on_map = np.s_[OFF_MAP_BLOCKS:-OFF_MAP_BLOCKS]
    return grid.distance(outside)[on_map, on_map]
