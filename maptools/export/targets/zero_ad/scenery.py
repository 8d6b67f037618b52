"""Trees, which are solid and give wood, and actors, which are only pictures. Positions are in the sheet's cells."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from maptools.export.placing import FreeGround
from maptools.export.targets.zero_ad.biomes import ACTORS, TREES, Look
from maptools.export.variation import Variation
from maptools.grid.arrays import Cell, Floats, Mask, cells_of, dilate, mask_of, steepest_slope
from maptools.sheet.props import with_mirror_images
from maptools.sheet.records import Prop

MAX_TREES = 6000
MAX_ACTORS_OF_A_KIND = 2500
# A tree strays this far from the centre of its cell, which leaves a walker room between any two.
TREE_STRAY_CELLS = 0.15
BASE_CLEARING_CELLS = 4
HOME_WOOD_CELLS = 30
MAX_TREE_SLOPE_LEVELS = 0.8


def plant_trees(ground: FreeGround, look: Look, variation: Variation) -> tuple[list[Prop], int]:
    """Trees with their templates as types, one a cell at most, and how many of the sheet's own found no cell."""
    sheet = ground.sheet
    allowed = _cells_for_trees(ground)
    home_wood = np.zeros(sheet.shape, bool)
    for squares in ground.place_solids(-9, 0, HOME_WOOD_CELLS, gap=0, within=allowed).values():
        for square in squares:
            home_wood[square.window()] = True

    own = [(round(prop.x), round(prop.y), prop.type) for prop in sheet.props if prop.type in TREES]
    templates = {(x, y): TREES[kind] for x, y, kind in own if sheet.contains(x, y)}
    has_prop = mask_of(templates, sheet.shape)
    forest = sheet.mask("forest")
    blocked = (
        ~sheet.drivable & ~sheet.water & (forest | (has_prop & (steepest_slope(sheet.levels) < MAX_TREE_SLOPE_LEVELS)))
    )
    wanted = ((forest | has_prop) & allowed) | home_wood | blocked
    # If there are too many, the woods at home come first, then those that block, then the sheet's own.
    priority = 4.0 * home_wood + 2 * blocked + has_prop
    trees = _scatter(look.trees, wanted, TREE_STRAY_CELLS, variation, "trees", MAX_TREES, priority, templates)
    planted = {(round(tree.x), round(tree.y)) for tree in trees}
    return trees, sum((x, y) not in planted for x, y, _ in own)


def scatter_actors(ground: FreeGround, trees: Sequence[Prop], look: Look, variation: Variation) -> list[Prop]:
    """The sheet's own small props, then undergrowth, meadows, stones and reeds. Their templates are their types."""
    sheet = ground.sheet
    actors = [
        Prop(type=ACTORS[prop.type], x=prop.x, y=prop.y, yaw_deg=prop.yaw_deg)
        for prop in sheet.props
        if prop.type in ACTORS and sheet.contains(prop.x, prop.y)
    ]
    wooded = mask_of(((round(tree.x), round(tree.y)) for tree in trees), sheet.shape)
    wild = sheet.mask(natural=True) & ~sheet.water & ~sheet.ramps & ~sheet.barricaded
    wild &= ~sheet.radius_mask(sheet.starts, BASE_CLEARING_CELLS) & ~sheet.radius_mask(sheet.pins, 1)
    patches = variation.clouds("meadows", 8, sheet.shape)
    chance = variation.uniform("actors", sheet.shape)
    shore = wild & sheet.drivable & dilate(sheet.water)
    layers = {
        "undergrowth": (look.undergrowth, wild & (wooded | (sheet.mask("forest") & (chance < 0.4)))),
        "meadow": (look.meadow, wild & sheet.drivable & ~sheet.mask("rock") & (chance < 0.4 * patches)),
        "stones": (look.stones, wild & dilate(sheet.cliffs) & dilate(sheet.drivable) & (chance > 0.65)),
        "reeds": (look.reeds, shore & (patches > -0.5)),
        "shingle": (look.stones, shore & (patches < -0.3)),
    }
    for purpose, (names, cells) in layers.items():
        actors += _scatter(names, cells, 0.45, variation, purpose, MAX_ACTORS_OF_A_KIND)
    return actors


def _cells_for_trees(ground: FreeGround) -> Mask:
    """Off the lanes, which a siege engine needs, and with nothing solid in any cell beside."""
    sheet = ground.sheet
    taken = dilate(~ground.free, corners=True) | ground.lanes | ground.reserved
    taken |= sheet.radius_mask(sheet.starts, BASE_CLEARING_CELLS + 0.5, square=True)
    return ~ground.symmetry.spread(taken)


def _scatter(
    names: Sequence[str],
    cells: Mask,
    stray_cells: float,
    variation: Variation,
    purpose: str,
    limit: int,
    priority: Floats | float = 0,
    chosen: Mapping[Cell, str] | None = None,
) -> list[Prop]:
    """One of `names`, or the `chosen` one, near the centre of each cell, with its mirror images; `limit` at most."""
    symmetry = variation.symmetry
    shape = cells.shape
    across, down, turn, pick, order = np.moveaxis(variation.uniform(purpose, (*shape, 5)).astype(float), -1, 0)
    cells = cells & symmetry.painted_part(shape)
    listed = cells_of(cells)[np.argsort((order - priority)[cells], kind="stable")]

    def prop(x: int, y: int) -> Prop:
        on_a_seam = len(symmetry.orbit(x, y, shape)) < symmetry.copies
        stray = 0 if on_a_seam else 2 * stray_cells
        return Prop(
            type=(chosen or {}).get((x, y)) or names[int(pick[y, x] * len(names))],
            x=x + float(across[y, x] - 0.5) * stray,
            y=y + float(down[y, x] - 0.5) * stray,
            yaw_deg=math.floor(turn[y, x] * 360),
        )

    return with_mirror_images((prop(x, y) for x, y in listed[: limit // symmetry.copies].tolist()), symmetry, shape)
