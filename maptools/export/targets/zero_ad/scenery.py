"""Trees, which are solid and give wood, and actors, which are only pictures. Positions are in the sheet's cells."""

from collections.abc import Sequence

import numpy as np

from maptools.export.placing import FreeGround
from maptools.export.targets.zero_ad.biomes import ACTORS, TREES, Look
from maptools.grid.arrays import dilate, mask_of, steepest_slope
from maptools.grid.fields import CoarseGrid
from maptools.grid.noise import Noise
from maptools.grid.scatter import scatter
from maptools.sheet.model import Sheet
from maptools.sheet.props import props_at
from maptools.sheet.records import Prop

MAX_TREES = 6000
MAX_ACTORS_OF_A_KIND = 2500
# A tree strays this far from the centre of its cell, which leaves a walker room between any two.
TREE_STRAY_CELLS = 0.15
ACTOR_STRAY_CELLS = 0.45
BASE_CLEARING_CELLS = 4
HOME_WOOD_TREES = 30
HOME_WOOD_BEHIND_CELLS = 9
MAX_TREE_SLOPE_LEVELS = 0.8
MEADOW_WAVELENGTH_CELLS = 8
PLANT_SHARE = 0.4  # of a wood's cells between its trees, and of a lush meadow's
STONE_SHARE = 0.35  # of the cells along a cliff
# In standard deviations of lushness. Where the two overlap, a shore has both.
MIN_REED_LUSHNESS = -0.5
MAX_SHINGLE_LUSHNESS = -0.3


def plant_trees(ground: FreeGround, look: Look) -> tuple[list[Prop], int]:
    """Trees with their templates as types, one a cell at most, and how many of the sheet's own found no cell."""
    sheet = ground.sheet
    # Off the lanes, which a siege engine needs, and with nothing solid in any cell beside.
    clear = ~dilate(~ground.free, corners=True) & ~ground.lanes & ~ground.reserved
    clear &= ~sheet.radius_mask(sheet.starts, BASE_CLEARING_CELLS + 0.5, square=True)
    forest = sheet.mask("forest")
    impassable = ~sheet.drivable & ~sheet.water & (forest | (steepest_slope(sheet.levels) < MAX_TREE_SLOPE_LEVELS))

    noise = Noise(sheet.id, sheet.mirror)
    sites = scatter(noise, "trees", clear, stray_cells=TREE_STRAY_CELLS)
    # Only a site has room in every copy, so a wood that keeps to them has all its trees.
    has_room = mask_of(sites.cells, sheet.shape) | (clear & ~sheet.mirror.painted_part(sheet.shape))
    woods = ground.place_solids(-HOME_WOOD_BEHIND_CELLS, 0, HOME_WOOD_TREES, gap=0, within=has_room)
    home_wood = mask_of([(x, y) for squares in woods.values() for x, y, _ in squares], sheet.shape)
    own = [prop for prop in sheet.props if prop.type in TREES and sheet.contains(prop.x, prop.y)]
    own_templates = {sheet.cell_under(prop): TREES[prop.type] for prop in own}
    has_own = mask_of(own_templates, sheet.shape)

    # If there are too many, the woods at home come first, then those that block, then the sheet's own.
    priority = 4 * home_wood + 2 * impassable + has_own
    wanted = forest | has_own | home_wood
    spots = scatter(noise, "trees", clear | impassable, wanted, stray_cells=TREE_STRAY_CELLS, priority=priority)
    spots = spots.at_most(MAX_TREES)
    usual = zip(spots.cells.tolist(), spots.choose(look.trees), strict=True)
    templates = {(x, y): own_templates.get((x, y), template) for (x, y), template in usual}
    planted = sum(sheet.cell_under(prop) in templates for prop in own) * sheet.mirror.copies
    return props_at(spots, templates.values()), max(len(own) - planted, 0)


def scatter_actors(sheet: Sheet, trees: Sequence[Prop], look: Look) -> list[Prop]:
    """The sheet's own small props, then undergrowth, meadows, stones and reeds. Their templates are their types."""
    actors = [
        Prop(type=ACTORS[prop.type], x=prop.x, y=prop.y, yaw_deg=prop.yaw_deg)
        for prop in sheet.props
        if prop.type in ACTORS and sheet.contains(prop.x, prop.y)
    ]
    wild = sheet.mask(natural=True) & ~sheet.water & ~sheet.ramps & ~sheet.barricaded
    wild &= ~sheet.radius_mask(sheet.starts, BASE_CLEARING_CELLS) & ~sheet.radius_mask(sheet.pins, 1)
    wooded = mask_of(map(sheet.cell_under, trees), sheet.shape)
    shore = sheet.drivable & dilate(sheet.water)
    noise = Noise(sheet.id, sheet.mirror)
    lushness = noise.clouds("meadows", MEADOW_WAVELENGTH_CELLS, CoarseGrid(sheet.shape, 1))
    layers = {
        "undergrowth": (look.undergrowth, np.maximum(wooded, PLANT_SHARE * sheet.mask("forest"))),
        "meadow": (look.meadow, PLANT_SHARE * lushness * (sheet.drivable & ~sheet.mask("rock"))),
        "stones": (look.stones, STONE_SHARE * (dilate(sheet.cliffs) & dilate(sheet.drivable))),
        "reeds": (look.reeds, shore & (lushness > MIN_REED_LUSHNESS)),
        "shingle": (look.stones, shore & (lushness < MAX_SHINGLE_LUSHNESS)),
    }
    for purpose, (templates, density) in layers.items():
        spots = scatter(noise, purpose, wild, density, stray_cells=ACTOR_STRAY_CELLS).at_most(MAX_ACTORS_OF_A_KIND)
        actors += props_at(spots, spots.choose(templates))
    return actors
