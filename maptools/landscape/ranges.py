"""Where new mountains may stand: along winding belts, toward the rim, and clear of all that must stay open."""

import math
from functools import cached_property

import numpy as np

from maptools.grid.arrays import Ints, Mask, dilate_octagon
from maptools.grid.components import Components
from maptools.grid.fields import CoarseGrid, Field, smoothstep
from maptools.grid.noise import Noise
from maptools.landscape.mirrors import large_patches, mirror_field
from maptools.landscape.reserves import ProtectedGround
from maptools.landscape.valleys import Routes, lanes
from maptools.movement.chokes import MIN_OBSTACLE_CELLS
from maptools.movement.fairness import teams_are_images
from maptools.movement.network import Network
from maptools.sheet.model import Sheet

USUAL_SIDE_CELLS = 160
# Lengths are for a map of the usual side, and grow with the side to the power of 3/4.
BELT_WAVELENGTH_CELLS = 115
VALLEY_SIDE_CELLS = 11
MIN_RANGE_CELLS = 90
FILLED_POCKET_CELLS = 450  # land that a range encloses joins it, unless it is larger and so gets a pass
# These do not grow.
VERGE_CELLS = 3
MAX_FRESH_LAYOUTS = 3
MIN_SUITABILITY = 0.07
GROUND_PAINT_SHARE = 0.35


class RangePlanner:
    """Chooses where a map's new ranges stand. Fields are on the blocks of `grid`, and masks on the map's cells."""

    def __init__(self, sheet: Sheet, noise: Noise, protected: ProtectedGround) -> None:
        self.sheet = sheet
        self.noise = noise
        self.protected = protected
        self.grid = CoarseGrid.over(sheet.shape)
        self.ground = Network(sheet.cleared())
        # The map must play as it was painted both after its barricades fall and before.
        self._networks = [self.ground, Network(sheet)] if sheet.barricades else [self.ground]
        root = math.sqrt(math.sqrt(sheet.width * sheet.height) / USUAL_SIDE_CELLS)
        self.scale = max(root * math.sqrt(root), 0.65)
        self._area_scale = self.scale * self.scale

    @cached_property
    def reach(self) -> Mask:
        return self.noise.mirror.exact.spread(self.ground.reach(self.sheet.starts))

    @cached_property
    def rim(self) -> Field:
        """0 in the middle of the map, and 1 in a broad band along its edges."""
        down, across = (np.square((2 * np.arange(side) + 1) / side - 1) for side in self.grid.shape)
        is_round = self.noise.mirror.is_radial
        return smoothstep(down[:, None] + across if is_round else 1 - (1 - down[:, None]) * (1 - across), 0.05, 0.75)

    @cached_property
    def uplift(self) -> Field:
        """How suitable each block is for a mountain, from 0 to about 1, before routes are taken out."""
        grid = self.grid
        noise = self.noise
        scale = self.scale
        distance_off_belt = abs(noise.clouds("belts", BELT_WAVELENGTH_CELLS * scale, grid, 2))
        belts = grid.blur(smoothstep(distance_off_belt, 1.3, 0), 6 * scale)
        belts *= 0.35 + 0.65 * smoothstep(noise.waves("saddles", 70 * scale, grid), -1.3, 0.5)
        painted = grid.blur(grid.share(self.protected.mountains), 6 * scale)
        spurs = noise.clouds("spurs", 26 * scale, grid, 2)
        wanted = (0.55 + 0.45 * self.rim) * (0.15 + 0.85 * belts) + 0.12 * self.rim + 0.6 * painted + 0.08 * spurs
        return np.asarray(wanted * smoothstep(grid.blur(grid.share(self._features), 2), 0.35, 0), np.float32)

    @property
    def _features(self) -> Mask:
        """Woods, tracks and the like, which ranges avoid. A paint that covers much of the land is only its ground."""
        sheet = self.sheet
        game = self.sheet.game
        features = np.zeros(256, bool)
        features[[game.code(name) for name in game.select(natural=True, relief="any") if name in game.surfaces]] = True
        features &= np.bincount(sheet.paint.ravel(), minlength=256) < GROUND_PAINT_SHARE * sheet.drivable.sum()
        features[game.code("grass")] = False
        return features.take(sheet.paint)

    @cached_property
    def _routes(self) -> list[Routes]:
        avoided = self.uplift + 0.2 * self.noise.waves("bends", 45 * self.scale, self.grid)
        high = self.grid.fine(smoothstep(avoided, -0.1, 0.8))
        return [Routes(network, self.noise.mirror, high) for network in self._networks]

    @cached_property
    def route_cells(self) -> Mask:
        cells: Mask = np.logical_or.reduce([routes.cells for routes in self._routes])
        return cells

    def ranges(self, share: float) -> Mask:
        """Cells that can be closed with all routes and protected ground still in reach: about `share` of the land."""
        if not share or not self.reach.any():
            return np.zeros(self.sheet.shape, bool)
        ways = self.route_cells
        ranges = self.reach
        for attempt in range(MAX_FRESH_LAYOUTS + 1):
            # In the end the ranges may only give way, which cannot cut off anything new.
            ranges = self._lay_out(ways, share) & (self.reach if attempt < MAX_FRESH_LAYOUTS else ranges)
            pockets = Components(self.cut_off(ranges))
            wanted = (pockets.total(self.protected.open) > 0) | (pockets.sizes > FILLED_POCKET_CELLS * self._area_scale)
            if not wanted.any():
                break
            ways = np.logical_or.reduce([ways, *(routes.connect(pockets, wanted) for routes in self._routes)])
        return ranges | pockets.select(~wanted)

    def cut_off(self, closed: Mask) -> Mask:
        """The land that the starts reach now, but would not if these cells were closed."""
        lost = np.zeros_like(closed)
        starts = self.sheet.starts
        spread = self.noise.mirror.exact.spread
        for network in self._networks:
            before = self.reach if network is self.ground else spread(network.reach(starts))
            lost |= before & ~spread(Network(self.sheet, open_cells=network.open_cells & ~closed).reach(starts))
        return lost & ~closed

    @cached_property
    def _lanes(self) -> Mask:
        least = MIN_OBSTACLE_CELLS * 2 * self._area_scale
        return self.noise.mirror.spread(lanes(self.sheet.drivable, self.grid, least))

    def _clearance(self, ways: Mask) -> Field:
        """0 on the ways and protected ground, and 1 well away from them. Valleys widen and narrow as they go."""
        grid = self.grid
        clear = grid.distance(grid.any(ways | self.protected.open) | self._lanes) - VERGE_CELLS
        width = 1 + 0.3 * np.clip(self.noise.waves("valleys", 30 * self.scale, grid), -1.5, 1.5)
        return smoothstep(clear / width, -1, VALLEY_SIDE_CELLS * self.scale) * (clear > 0)

    @cached_property
    def _regions(self) -> Ints:
        """Each block's land or, where no mirror makes the teams equal, the team that gets there first; else 0."""
        sheet = self.sheet
        mirror = self.noise.mirror
        if len(sheet.teams) < 2 or mirror.is_radial or teams_are_images(sheet, mirror):
            return self.grid.maximum(self.ground.lands.labels * self.reach)
        return self.grid.maximum(self.ground.territory(list(sheet.teams.values())) + 1)

    def _threshold(self, suitability: Field, share: float) -> Field:
        """The suitability above which ground is a mountain, such that each region gives up the same share of itself."""
        owned = self._regions > 0
        thresholds = np.full(self._regions.max() + 1, MIN_SUITABILITY, np.float32)
        for region in np.unique(self._regions[owned]):
            ranked = np.sort(suitability[self._regions == region])
            thresholds[region] = max(ranked[int((len(ranked) - 1) * (1 - share))], MIN_SUITABILITY)
        thresholds[0] = thresholds.max()
        return self.grid.blur(thresholds.take(self._regions), 4)

    def _lay_out(self, ways: Mask, share: float) -> Mask:
        suitability = self.uplift * self._clearance(ways)
        fit = mirror_field(self.grid.fine(suitability - self._threshold(suitability, share)), self.noise.mirror) > 0
        fit &= self.reach & ~dilate_octagon(ways | self.protected.open, VERGE_CELLS)
        return large_patches(fit, MIN_RANGE_CELLS * self._area_scale, self.noise.mirror)
