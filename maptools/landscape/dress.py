"""Dress: scatters trees in woods, rocks below crags and tufts between them."""

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Ints, Mask, dilate_octagon
from maptools.grid.fields import CoarseGrid, Field, smoothstep
from maptools.grid.noise import Noise
from maptools.landscape.flora import FLORA, Flora
from maptools.landscape.mirrors import in_any_copy
from maptools.rules.ruler import settings_for
from maptools.rules.settings import Thresholds
from maptools.sheet.model import Sheet
from maptools.sheet.props import with_mirror_images
from maptools.sheet.records import Biome, Prop
from maptools.sheet.tiles import Tile

MAX_PROPS = Thresholds().most_props
WAYS = ("road", "rail", "bridge")
BARREN = ("rock", "snow", "scorched")
JITTER_CELLS = 0.38  # under half a cell, so that a prop and its images stay in their cells
PIN_CLEARING_CELLS = 3
BASE_CLEARING_CELLS = 7
TREE_LINE_LEVELS = 3.6
# When the budget is short, trees may take this share of it, and rocks this share of the rest.
TREE_SHARE = 0.75
ROCK_SHARE = 0.4
WOODED_SHARE = 0.13
# trees for each cell
WOOD_DENSITY = 0.4
FOREST_DENSITY = 0.5
STRAY_TREE_DENSITY = 0.002


class _Candidates:
    """The cells of the painted part that may take a prop. Each measure is one value for each of them."""

    def __init__(self, sheet: Sheet, noise: Noise, flora: Flora) -> None:
        self.sheet = sheet
        self.noise = noise
        self.flora = flora
        self.grid = CoarseGrid.over(sheet.shape)
        clearings = (
            sheet.radius_mask((*sheet.objects, *sheet.units), PIN_CLEARING_CELLS, square=True)
            | sheet.radius_mask(sheet.starts, BASE_CLEARING_CELLS)
            | sheet.radius_mask(sheet.props, 1.5)
            | sheet.zoned
        )
        ways = sheet.painted(*WAYS, "ramp") | sheet.mask(*WAYS) | (sheet.tiles == Tile.ROAD)
        barred = dilate_octagon(ways | sheet.ramps, 1) | sheet.water | noise.mirror.spread(clearings)
        bare = sheet.mask(natural=True) & ~sheet.painted("water", "lava")
        self.cells: Ints = np.flatnonzero(
            ~in_any_copy(barred | ~bare, noise.mirror) & noise.mirror.painted_part(sheet.shape)
        )
        self.terrain = sheet.terrain.take(self.cells)
        self.level = ~in_any_copy(sheet.cliffs, noise.mirror).take(self.cells)
        levels = sheet.levels.take(self.cells).astype(np.float32)
        levels -= levels.min(initial=np.inf)
        # Real mountains are far higher than ours, and have trees half way up.
        tree_line = max(TREE_LINE_LEVELS, 0.6 * float(levels.max(initial=0)) * sheet.is_dem)
        self.altitude: Field = levels / tree_line
        soil = sheet.game.table(flora.soil, 0, np.float32)
        self.fertile: Field = soil.take(self.terrain) * self.level
        self.damp = self.near(sheet.water, 3)
        self.clumps = self.clouds("clumps", 14)
        self._free = np.ones(len(self.cells), bool)

    def mask(self, *terrains: str) -> Mask:
        return self.sheet.game.mask(self.terrain, *terrains)

    def clouds(self, purpose: str, wavelength_cells: float) -> Field:
        return self.grid.fine(self.noise.clouds(purpose, wavelength_cells, self.grid, 2)).take(self.cells)

    def near(self, mask: Mask, spread_cells: float) -> Field:
        """The mask's Gaussian blur: about 0.5 beside a broad patch, and 0 far from it."""
        return self.grid.fine(self.grid.blur(self.grid.share(mask), spread_cells)).take(self.cells)

    def pick(self, purpose: str, density: Field, max_count: int) -> Ints:
        """Free cells, each sampled with its `density` as probability, and thinned evenly to `max_count`."""
        draw = self.noise.uniform(purpose, density.shape)
        picked = np.flatnonzero((draw < density) & self._free)
        picked = np.sort(picked[np.argsort(draw[picked] / density[picked], kind="stable")[:max_count]])
        self._free[picked] = False
        return picked


def scatter_props(sheet: Sheet, noise: Noise, biome: Biome) -> list[Prop]:
    """New props, as many as leave the sheet within its budget."""
    budget = min(MAX_PROPS, settings_for(sheet).thresholds.most_props) - len(sheet.props)
    candidates = _Candidates(sheet, noise, FLORA[biome])
    max_count = budget // noise.mirror.copies
    if max_count <= 0 or not len(candidates.cells):
        return []
    woods = _wood_density(candidates, int(max_count * TREE_SHARE))
    props = _place_trees(candidates, woods, int(max_count * TREE_SHARE))
    props += _place_rocks(candidates, int((max_count - len(props)) * ROCK_SHARE))
    props += _place_plants(candidates, woods, max_count - len(props))
    return with_mirror_images(props, noise.mirror, sheet.shape)


def _wood_density(candidates: _Candidates, max_trees: int) -> Field:
    """1 in the heart of a wood, and 0 outside. A large map has fewer woods, since thinner ones would be none."""
    suitability = (
        candidates.clouds("woods", max(34, min(candidates.sheet.shape) / 6))
        + 1.5 * candidates.fertile
        - candidates.altitude
    )
    suitability += 2 * candidates.near(candidates.sheet.mask("forest"), 4) + 1.2 * candidates.damp
    spare = max(max_trees - FOREST_DENSITY * int(candidates.mask("forest").sum()), max_trees / 4)
    wooded = min(int(min(WOODED_SHARE * len(suitability), spare / WOOD_DENSITY)) + 1, len(suitability))
    edge = float(np.partition(suitability, -wooded)[-wooded])
    return smoothstep(suitability, edge - 0.3, edge + 0.3)


def _place_trees(candidates: _Candidates, woods: Field, max_count: int) -> list[Prop]:
    strays = min(STRAY_TREE_DENSITY, 0.07 * max_count / len(candidates.cells))
    wild = (WOOD_DENSITY * woods + strays) * candidates.fertile * smoothstep(candidates.altitude, 1.05, 0.25)
    wild *= candidates.sheet.game.terrains["forest"].drivable  # where woods block, no other tree may be taken for one
    picked = candidates.pick("trees", wild + FOREST_DENSITY * (candidates.mask("forest") & candidates.level), max_count)
    # Kinds stand together, and change with the altitude.
    altitude = np.minimum(candidates.altitude[picked], 1)
    chance = candidates.noise.uniform("kinds of tree", picked.shape)
    kinds = _choose_kinds(
        candidates.flora.trees, 0.05 + 0.7 * altitude + 0.15 * candidates.clumps[picked] + 0.4 * chance
    )
    for terrain, kind in candidates.flora.only_tree.items():
        kinds[candidates.mask(terrain)[picked]] = kind
    return _make_props(candidates, "trees", picked, kinds, 1 - 0.2 * altitude)


def _place_rocks(candidates: _Candidates, max_count: int) -> list[Prop]:
    scree = candidates.near(candidates.sheet.cliffs, 2.5)
    stony = (
        0.3 * scree * (1 - scree) + 0.1 * (candidates.mask("rock") & candidates.level) + 0.004 * candidates.flora.scrub
    )
    picked = candidates.pick("rocks", stony * smoothstep(candidates.clumps, 0.3, -1.5), max_count)
    return _make_props(
        candidates,
        "rocks",
        picked,
        _choose_kinds(candidates.flora.rocks, candidates.noise.uniform("kinds", picked.shape)),
    )


def _place_plants(candidates: _Candidates, woods: Field, max_count: int) -> list[Prop]:
    """Thickest along the edges of woods and water."""
    lush = 0.2 * woods * (1 - woods) * candidates.fertile + 0.15 * candidates.damp + 0.035 * candidates.flora.scrub
    open_ground = candidates.level & ~candidates.mask(*BARREN)
    picked = candidates.pick("plants", lush * smoothstep(candidates.clumps, 0, 1.6) * open_ground, max_count)
    kinds = _choose_kinds(candidates.flora.plants, candidates.noise.uniform("kinds", picked.shape))
    kinds[candidates.damp[picked] > 0.25] = "Reeds"
    return _make_props(candidates, "plants", picked, kinds)


def _choose_kinds(names: tuple[str, ...], share: Field) -> NDArray[np.object_]:
    return np.array(names, object).take((share * len(names)).astype(int), mode="clip")


def _make_props(
    candidates: _Candidates, purpose: str, picked: Ints, kinds: NDArray[np.object_], scale: Field | float = 1
) -> list[Prop]:
    across, down, turn, size = candidates.noise.uniform(f"placing {purpose}", (4, len(picked))).astype(float)
    ys, xs = np.divmod(candidates.cells[picked], candidates.sheet.width)
    xs = xs + JITTER_CELLS * (2 * across - 1)
    ys = ys + JITTER_CELLS * (2 * down - 1)
    yaws = np.floor(360 * turn)
    scales = np.round((0.8 + 0.5 * size) * scale, 2)
    rows = zip(*(column.tolist() for column in (kinds, xs, ys, yaws, scales)), strict=True)
    return [Prop(type=kind, x=x, y=y, yaw_deg=yaw, scale=scale) for kind, x, y, yaw, scale in rows]
