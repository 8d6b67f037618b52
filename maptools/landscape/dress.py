"""Dress: scatters trees in woods, rocks below crags and tufts between them."""

from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Ints, Mask
from maptools.grid.fields import Coarse, Field, eased
from maptools.grid.noise import Noise
from maptools.landscape.marks import around, widened
from maptools.rules.ruler import settings_for
from maptools.sheet.high_ground import Landform
from maptools.sheet.model import Sheet
from maptools.sheet.paints import Biome, Tile, among
from maptools.sheet.props import with_images
from maptools.sheet.records import Prop

MOST_PROPS = 3500
JITTER_CELLS = 0.38  # under half a cell, so that a prop and its images stay in their cells
PIN_CLEARING_CELLS = 3
BASE_CLEARING_CELLS = 7
TREE_LINE_LEVELS = 3.6
# The shares of the budget that trees, rocks and plants may take when it is short.
TREE_SHARE, ROCK_SHARE, PLANT_SHARE = 0.7, 0.12, 0.18
WOODED_SHARE, WOOD_DENSITY, FOREST_DENSITY = 0.13, 0.4, 0.5


class Flora(NamedTuple):
    """Trees and plants are listed from the low ground to the high. `soil` says how well each ground bears trees.

    `scrub` multiplies the plants and stones of open country, which have to fill a land without woods.
    """

    trees: tuple[str, ...]
    plants: tuple[str, ...]
    rocks: tuple[str, ...]
    soil: dict[str, float]
    scrub: float = 1


FLORA = {
    Biome.TEMPERATE: Flora(
        ("Oak", "Oak", "Birch", "Pine", "Pine"), ("Tuft", "Bush", "Tuft"), ("Rock", "Boulder"), {"g": 1, "d": 0.25}
    ),
    Biome.DESERT: Flora(
        ("Palm",), ("Tuft", "Cactus", "Cactus"), ("Rock", "Boulder"), {"g": 1, "d": 0.03, "s": 0.01}, 4
    ),
    Biome.SNOW: Flora(("Birch", "Pine", "Pine"), ("Tuft", "Bush"), ("Rock", "Boulder"), {"g": 1, "n": 0.8, "d": 0.3}),
    Biome.VOLCANIC: Flora(
        ("Pine", "Pine", "DeadTree"),
        ("Tuft", "Bush"),
        ("Basalt", "Basalt", "Boulder"),
        {"g": 0.8, "d": 0.4, "x": 0.12},
        2,
    ),
}


class _Plots:
    """The cells of the painted part that may take a prop. Each measure is one value for each of them."""

    def __init__(self, sheet: Sheet, noise: Noise) -> None:
        self.sheet, self.noise, self.grid = sheet, noise, Coarse.over(sheet.shape)
        clearings = (
            around(sheet, (*sheet.objects, *sheet.units), PIN_CLEARING_CELLS, square=True)
            | around(sheet, sheet.starts, BASE_CLEARING_CELLS)
            | around(sheet, sheet.props, 1.5)
        )
        ways = among(sheet.paint, "raqtbu") | among(sheet.terrain, "raqtb") | (sheet.tiles == Tile.ROAD)
        barred = widened(ways | (sheet.landforms == Landform.RAMP), 1) | sheet.water | noise.symmetry.spread(clearings)
        bare = among(sheet.terrain, "gdsnfkx") & ~among(sheet.paint, "wehl")
        self.cells: Ints = np.flatnonzero(bare & ~barred & noise.symmetry.painted_part(sheet.shape))
        self.terrain, self.drivable = sheet.terrain.take(self.cells), sheet.drivable.take(self.cells)
        levels = sheet.levels.take(self.cells).astype(np.float32)
        levels -= levels.min(initial=np.inf)
        # Real mountains are far higher than ours, and have trees half way up.
        tree_line = max(TREE_LINE_LEVELS, 0.6 * float(levels.max(initial=0)) * sheet.surveyed)
        self.altitude: Field = levels / tree_line

    def clouds(self, purpose: str, wavelength_cells: float) -> Field:
        return self.grid.fine(self.noise.clouds(purpose, wavelength_cells, self.grid, 2)).take(self.cells)

    def near(self, mask: Mask, spread_cells: float) -> Field:
        """About a half beside a broad patch of the mask, fading to nothing."""
        return self.grid.fine(self.grid.blurred(self.grid.share(mask), spread_cells)).take(self.cells)

    def sown(self, purpose: str, density: Field, most: int) -> Ints:
        """Plots picked each by its own chance, and thinned evenly if there are too many."""
        draw = self.noise.uniform(purpose, density.shape)
        picked = np.flatnonzero(draw < density)
        return np.sort(picked[np.argsort(draw[picked] / density[picked], kind="stable")[:most]])


def scattered(sheet: Sheet, noise: Noise, biome: Biome) -> list[Prop]:
    """New props, as many as leave the sheet within its budget."""
    budget = min(MOST_PROPS, settings_for(sheet).thresholds.most_props) - len(sheet.props)
    plots, flora, most = _Plots(sheet, noise), FLORA[biome], budget // len(noise.symmetry.transforms)
    if most <= 0 or not len(plots.cells):
        return []
    soil = np.zeros(256, np.float32)
    soil[[ord(letter) for letter in flora.soil]] = list(flora.soil.values())
    fertile, damp = soil.take(plots.terrain) * plots.drivable, plots.near(sheet.water, 3)
    woods, clumps = _woods(plots, fertile, damp, int(most * TREE_SHARE)), plots.clouds("clumps", 14)
    forest = among(plots.terrain, "f") & plots.drivable
    strays = min(0.002, 0.05 * most / len(plots.cells))
    thinning = eased(plots.altitude, 1.05, 0.25)
    tree_density = (WOOD_DENSITY * woods + strays) * fertile * thinning + FOREST_DENSITY * forest
    scree = plots.near((sheet.tiles == Tile.CLIFF) & ~among(sheet.terrain, "l"), 2.5)
    stony = 0.3 * scree * (1 - scree) + 0.1 * (among(plots.terrain, "k") & plots.drivable) + 0.004 * flora.scrub
    rock_density = stony * eased(clumps, 0.3, -1.5)
    open_ground = plots.drivable & ~among(plots.terrain, "knx")
    plant_density = (
        (0.2 * woods * (1 - woods) * fertile + 0.15 * damp + 0.035 * flora.scrub) * eased(clumps, 0, 1.6) * open_ground
    )

    trees = plots.sown("trees", tree_density, int(most * TREE_SHARE))
    rock_density[trees] = plant_density[trees] = 0
    rocks = plots.sown("rocks", rock_density, int((most - len(trees)) * ROCK_SHARE / (ROCK_SHARE + PLANT_SHARE)))
    plant_density[rocks] = 0
    plants = plots.sown("plants", plant_density, most - len(trees) - len(rocks))

    chosen = np.concatenate([trees, rocks, plants])
    pick, *dice = noise.uniform("props", (5, len(chosen))).astype(float)
    # Kinds stand together, and change with the altitude.
    stand = 0.25 + 0.7 * plots.altitude[chosen] + 0.15 * clumps[chosen] + 0.4 * (pick - 0.5)
    counts = [len(trees), len(rocks), len(plants)]
    kinds = np.select(
        [np.repeat(np.arange(3), counts) == family for family in range(3)],
        [_one_of(flora.trees, stand), _one_of(flora.rocks, pick), _one_of(flora.plants, pick)],
        "",
    ).astype(object)
    is_tree, ground = np.arange(len(chosen)) < len(trees), plots.terrain[chosen]
    kinds[is_tree & among(ground, "x" if biome is not Biome.DESERT else "xd")] = "DeadTree"
    kinds[is_tree & among(ground, "nf" if biome is Biome.SNOW else "n")] = "SnowPine"
    kinds[(np.arange(len(chosen)) >= len(trees) + len(rocks)) & (damp[chosen] > 0.25)] = "Reeds"
    ys, xs = np.divmod(plots.cells[chosen], sheet.width)
    xs, ys = xs + JITTER_CELLS * (2 * dice[0] - 1), ys + JITTER_CELLS * (2 * dice[1] - 1)
    scales = np.round(0.8 + 0.5 * dice[3] - 0.2 * np.minimum(plots.altitude[chosen], 1) * is_tree, 2)
    columns = (values.tolist() for values in (kinds, xs, ys, np.floor(360 * dice[2]), scales))
    props = (Prop(type=kind, x=x, y=y, yaw_deg=yaw, scale=size) for kind, x, y, yaw, size in zip(*columns, strict=True))
    return with_images(props, noise.symmetry, sheet.shape)


def _woods(plots: _Plots, fertile: Field, damp: Field, most_trees: int) -> Field:
    """1 in the heart of a wood, and 0 outside. A large map has fewer woods, since thinner ones would be none."""
    forest = among(plots.sheet.terrain, "f")
    favour = (
        plots.clouds("woods", max(34, min(plots.sheet.shape) / 6))
        + 2 * plots.near(forest, 4)
        + 1.2 * damp
        + 1.5 * fertile
        - plots.altitude
    )
    spare = max(most_trees - FOREST_DENSITY * int(among(plots.terrain, "f").sum()), most_trees / 4)
    wooded = min(int(min(WOODED_SHARE * len(favour), spare / WOOD_DENSITY)) + 1, len(favour))
    edge = float(np.partition(favour, -wooded)[-wooded])
    return eased(favour, edge - 0.3, edge + 0.3)


def _one_of(names: tuple[str, ...], share: "np.typing.NDArray[np.floating]") -> "np.typing.NDArray[np.str_]":
    return np.array(names).take((share * len(names)).astype(int), mode="clip")
