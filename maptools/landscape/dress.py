"""Dress: scatters trees in woods, rocks below crags and tufts between them.

A density is the chance of a prop on a cell. It depends on the ground nearby and on the map's size.
"""

import numpy as np

from maptools.grid.arrays import Mask, dilate_octagon
from maptools.grid.fields import CoarseGrid, Field, smoothstep
from maptools.grid.noise import Noise
from maptools.grid.scatter import Spots, scatter
from maptools.landscape.flora import FLORA, Flora
from maptools.landscape.surface import land_span
from maptools.rules.ruler import settings_for
from maptools.rules.settings import Thresholds
from maptools.sheet.model import Sheet
from maptools.sheet.props import props_at
from maptools.sheet.records import Biome, Prop
from maptools.sheet.tiles import Tile

MAX_PROPS = Thresholds().most_props
WAYS = ("road", "rail", "bridge")
BARREN = ("rock", "snow", "scorched")
STRAY_CELLS = 0.38
PIN_CLEARING_CELLS = 3
BASE_CLEARING_CELLS = 7
PROP_CLEARING_CELLS = 1.5
SCALES = (0.8, 1.3)

# A map with more cells than this for each prop of its budget has fewer woods, and less of all that lies outside them.
CELLS_A_PROP = 14
# What is expected must fit these shares of the budget. Painted forest takes what the wild leaves.
WILD_SHARE = 0.7
FULL_SHARE = 0.95
THINNING_STEP = 0.8
_DENSITY_UNITS = 2**16

# Props for each cell, where there are most.
FOREST_DENSITY = 0.5
WOOD_DENSITY = 0.4
STRAY_TREE_DENSITY = 0.002
SCREE_DENSITY = 0.075
ROCKY_GROUND_DENSITY = 0.1
STRAY_ROCK_DENSITY = 0.004
WOOD_EDGE_PLANT_DENSITY = 0.05
SHORE_PLANT_DENSITY = 0.15
STRAY_PLANT_DENSITY = 0.035

MIN_WOOD_WAVELENGTH_CELLS = 34
WOODS_A_SIDE = 6
CLUMP_WAVELENGTH_CELLS = 14
DAMP_SPREAD_CELLS = 3
FOREST_SPREAD_CELLS = 4
SCREE_SPREAD_CELLS = 2.5
# In standard deviations of a noise: what each adds to the wish for a wood, and the edges of woods and clumps.
SOIL_PULL = 1.5
FOREST_PULL = 2
DAMP_PULL = 1.2
WOOD_EDGE = (-0.3, 0.3)
ROCK_CLUMP_EDGE = (0.3, -1.5)
PLANT_CLUMP_EDGE = (0, 1.6)
REED_DAMPNESS = 0.25

TREE_LINE_LEVELS = 3.6
SURVEYED_TREE_LINE_SHARE = 0.6  # of the relief: real mountains are far higher than ours, and have trees half way up
# An altitude is a share of the tree line.
TREE_ALTITUDES = (1.05, 0.25)  # from where no tree grows to where all do
HIGH_TREE_SHRINKAGE = 0.2
# What each adds to a tree's place in its flora's list, from 0 for the first kind to 1 for the last.
KIND_AT_LEAST = 0.05
KIND_BY_ALTITUDE = 0.7
KIND_BY_CLUMP = 0.15
KIND_BY_CHANCE = 0.4


class _Habitat:
    """Where props would stand. Masks and densities have a value for each cell, and the rest for each block."""

    def __init__(self, sheet: Sheet, noise: Noise, flora: Flora, budget: int) -> None:
        self.sheet = sheet
        self.noise = noise
        self.flora = flora
        self.grid = CoarseGrid.over(sheet.shape)
        self.allowed = _ground_for_props(sheet)
        self.level = ~sheet.cliffs
        self.plenty = min(CELLS_A_PROP * budget / sheet.tiles.size, 1)
        self.soil: Field = sheet.game.table(flora.soil, 0, np.float32).take(sheet.terrain) * self.level
        self.altitude = self._altitude()
        self.damp = self._near(sheet.water, DAMP_SPREAD_CELLS)
        self.clumps = noise.clouds("clumps", CLUMP_WAVELENGTH_CELLS, self.grid, octaves=2)
        self.woods = self._woods()

    def _near(self, mask: Mask, spread_cells: float) -> Field:
        """The mask's Gaussian blur: about 0.5 beside a broad patch, and 0 far from it."""
        return self.grid.blur(self.grid.share(mask), spread_cells)

    def _altitude(self) -> Field:
        lowest, _, highest = land_span(self.sheet)
        tree_line = TREE_LINE_LEVELS
        if self.sheet.is_dem:
            tree_line = max(tree_line, SURVEYED_TREE_LINE_SHARE * (highest - lowest))
        levels = self.grid.maximum(self.sheet.levels).astype(np.float32)
        return np.asarray(np.maximum(levels - lowest, 0) / tree_line)

    def _woods(self) -> Field:
        """1 in the heart of a wood, and 0 outside. A large map has fewer woods, since thinner ones would be none."""
        wavelength_cells = max(MIN_WOOD_WAVELENGTH_CELLS, min(self.sheet.shape) / WOODS_A_SIDE)
        luck = self.noise.clouds("woods", wavelength_cells, self.grid, octaves=2)
        outline = np.quantile(luck, 1 - self.flora.wooded_share * self.plenty, method="lower")
        wish = luck - outline - self.altitude + SOIL_PULL * (self.grid.maximum(self.soil) - 1)
        wish += FOREST_PULL * self._near(self.sheet.mask("forest"), FOREST_SPREAD_CELLS) + DAMP_PULL * self.damp
        return smoothstep(wish, *WOOD_EDGE)

    def tree_density(self) -> Field:
        if not self.sheet.game.terrains["forest"].drivable:  # where woods block, no other tree may be taken for one
            return np.zeros_like(self.soil)
        density = WOOD_DENSITY * self.woods + STRAY_TREE_DENSITY * self.plenty
        return self.grid.fine(density * smoothstep(self.altitude, *TREE_ALTITUDES)) * self.soil

    def rock_density(self) -> Field:
        scree = _edges(self._near(self.sheet.cliffs, SCREE_SPREAD_CELLS))
        rocky = self.grid.share(self.sheet.mask("rock") & self.level)
        density = SCREE_DENSITY * scree + ROCKY_GROUND_DENSITY * rocky + STRAY_ROCK_DENSITY * self.flora.scrub
        return self.grid.fine(self.plenty * density * smoothstep(self.clumps, *ROCK_CLUMP_EDGE))

    def plant_density(self) -> Field:
        """Thickest along the edges of woods and water."""
        wood_edges = WOOD_EDGE_PLANT_DENSITY * _edges(self.woods) * self.grid.maximum(self.soil)
        elsewhere = SHORE_PLANT_DENSITY * self.damp + STRAY_PLANT_DENSITY * self.flora.scrub
        density = (wood_edges + self.plenty * elsewhere) * smoothstep(self.clumps, *PLANT_CLUMP_EDGE)
        return self.grid.fine(density) * (self.level & ~self.sheet.mask(*BARREN))

    def at(self, spots: Spots, blocks: Field) -> Field:
        columns, rows = self.grid.block_of(*spots.cells.T)
        return np.asarray(blocks[rows, columns])


def scatter_props(sheet: Sheet, noise: Noise, biome: Biome) -> list[Prop]:
    """New props, as many as leave the sheet within its budget."""
    max_props = min(MAX_PROPS, settings_for(sheet).thresholds.most_props)
    budget = max_props - len(sheet.props)
    if budget <= 0:
        return []
    habitat = _Habitat(sheet, noise, FLORA[biome], max_props)
    usable = habitat.allowed & noise.mirror.covered(sheet.shape)
    wild = [habitat.tree_density(), habitat.rock_density(), habitat.plant_density()]
    forest = np.float32(FOREST_DENSITY) * (sheet.mask("forest") & habitat.level)
    wild_count = sum(_expected_count(density, usable) for density in wild)
    wild_thinning = _thinning(wild_count, WILD_SHARE * budget)
    forest_thinning = _thinning(_expected_count(forest, usable), FULL_SHARE * budget - wild_thinning * wild_count)
    trees, rocks, plants = (density * wild_thinning for density in wild)
    trees += forest * forest_thinning

    props: list[Prop] = []
    free = np.ones(sheet.shape, bool)
    for purpose, density, place in (("trees", trees, _trees), ("rocks", rocks, _rocks), ("plants", plants, _plants)):
        spots = scatter(noise, purpose, habitat.allowed, density * free, stray_cells=STRAY_CELLS)
        spots = spots.at_most(budget - len(props))
        free[spots.cells[:, 1], spots.cells[:, 0]] = False
        props += place(habitat, spots)
    return props


def _ground_for_props(sheet: Sheet) -> Mask:
    clearings = (
        sheet.radius_mask((*sheet.objects, *sheet.units), PIN_CLEARING_CELLS, square=True)
        | sheet.radius_mask(sheet.starts, BASE_CLEARING_CELLS)
        | sheet.radius_mask(sheet.props, PROP_CLEARING_CELLS)
        | sheet.zoned
    )
    ways = sheet.painted(*WAYS, "ramp") | sheet.mask(*WAYS) | (sheet.tiles == Tile.ROAD) | sheet.ramps
    barred = clearings | dilate_octagon(ways, 1) | sheet.water | sheet.painted("water", "lava")
    return sheet.mask(natural=True) & ~barred


def _edges(share: Field) -> Field:
    """1 where a share is a half, and 0 where it is none or all."""
    return 4 * share * (1 - share)


def _expected_count(density: Field, cells: Mask) -> float:
    """It is summed in whole numbers, so the order of adding does not matter."""
    return int((density[cells] * _DENSITY_UNITS).astype(np.int32).sum(dtype=np.int64)) / _DENSITY_UNITS


def _thinning(count: float, room: float) -> float:
    """The share of the props to keep. It falls in steps, so that an edit seldom changes it."""
    share = 1.0
    while share * count > room:
        share *= THINNING_STEP
    return share


def _trees(habitat: _Habitat, spots: Spots) -> list[Prop]:
    """Kinds stand together, and change with the altitude."""
    altitude = np.minimum(habitat.at(spots, habitat.altitude), 1)
    places = KIND_AT_LEAST + KIND_BY_ALTITUDE * altitude + KIND_BY_CHANCE * spots.chances("kind")
    places += KIND_BY_CLUMP * habitat.at(spots, habitat.clumps)
    kinds = spots.choose(habitat.flora.trees, places)
    for terrain, kind in habitat.flora.only_tree.items():
        kinds[spots.values(habitat.sheet.mask(terrain))] = kind
    return props_at(spots, kinds, spots.between("size", *SCALES) * (1 - HIGH_TREE_SHRINKAGE * altitude))


def _rocks(habitat: _Habitat, spots: Spots) -> list[Prop]:
    return props_at(spots, spots.choose(habitat.flora.rocks), spots.between("size", *SCALES))


def _plants(habitat: _Habitat, spots: Spots) -> list[Prop]:
    kinds = spots.choose(habitat.flora.plants)
    kinds[habitat.at(spots, habitat.damp) > REED_DAMPNESS] = "Reeds"
    return props_at(spots, kinds, spots.between("size", *SCALES))
