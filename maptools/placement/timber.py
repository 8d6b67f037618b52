"""Scenery for a game whose trees give wood, and let walkers pass between them. Other props block nothing."""

from collections.abc import Sequence

from maptools.grid.arrays import dilate, mask_of, steepest_slope
from maptools.grid.noise import Noise
from maptools.grid.scatter import scatter
from maptools.placement.ground import FreeGround
from maptools.placement.plan import plan_for
from maptools.sheet.props import WOOD_TREES, Family, family_of, props_at
from maptools.sheet.records import Prop

MAX_TREES = 6000
# A tree strays this far from the centre of its cell, which leaves a walker room between any two.
TREE_STRAY_CELLS = 0.15
TREE_SCALES = (0.85, 1.2)
BASE_CLEARING_CELLS = 4
HOME_WOOD_TREES = 30
HOME_WOOD_BEHIND_CELLS = 9
MAX_TREE_SLOPE_LEVELS = 0.8


def timber(ground: FreeGround, props: Sequence[Prop]) -> list[Prop]:
    """A tree a cell at most: the sheet's own, those of its woods, and a wood behind each automatic base."""
    sheet = ground.sheet
    # Off the lanes, which a siege engine needs, and with nothing solid in any cell beside.
    clear = ~dilate(~ground.free, corners=True) & ~ground.lanes & ~ground.reserved
    clear &= ~sheet.radius_mask(sheet.starts, BASE_CLEARING_CELLS + 0.5, square=True)
    forest = sheet.mask("forest") & sheet.choices.props
    impassable = ~sheet.drivable & ~sheet.water & (forest | (steepest_slope(sheet.levels) < MAX_TREE_SLOPE_LEVELS))

    noise = Noise(sheet.seed, sheet.mirror)
    sites = scatter(noise, "trees", clear, stray_cells=TREE_STRAY_CELLS)
    # Only a site has room in every copy, so a wood that keeps to them has all its trees.
    has_room = mask_of(sites.cells, sheet.shape) | (clear & ~sheet.mirror.painted_part(sheet.shape))
    woods = ground.place((0, -HOME_WOOD_BEHIND_CELLS), has_room, HOME_WOOD_TREES, gap=0) if plan_for(sheet) else {}
    home_wood = mask_of([plot[:2] for plots in woods.values() for plot in plots], sheet.shape)
    own_types = {sheet.cell_under(prop): prop.type for prop in props if family_of(prop) is Family.TREE}
    has_own = mask_of(own_types, sheet.shape)

    # If there are too many, the woods at home come first, then those that block, then the sheet's own.
    priority = 4 * home_wood + 2 * impassable + has_own
    wanted = forest | has_own | home_wood
    spots = scatter(noise, "trees", clear | impassable, wanted, stray_cells=TREE_STRAY_CELLS, priority=priority)
    spots = spots.at_most(MAX_TREES)
    usual = zip(spots.cells.tolist(), spots.choose(WOOD_TREES[sheet.biome]), strict=True)
    kinds = (own_types.get((x, y), kind) for (x, y), kind in usual)
    trees = props_at(spots, kinds, spots.between("size", *TREE_SCALES))
    return trees + [prop for prop in props if family_of(prop) is not Family.TREE]
