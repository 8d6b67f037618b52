"""Scenery for a game in which every tree, boulder and building fills its cells. It is placed to close no route."""

from collections.abc import Sequence

import numpy as np
from msgspec import structs

from maptools.grid.arrays import Mask, cells_of, dilate, dilate_octagon, is_edge, values_at
from maptools.grid.components import Components
from maptools.grid.distance import nearest, room_for
from maptools.grid.fields import CoarseGrid, Field
from maptools.grid.noise import Noise
from maptools.placement.ground import FreeGround
from maptools.placement.plots import Plot, nearest_exact
from maptools.placement.settlements import STREET, plan_lines, settle
from maptools.sheet.model import Sheet
from maptools.sheet.props import WOOD_TREES, Family, family_of, with_mirror_images
from maptools.sheet.records import Biome, Prop

MAX_FEATURES = 4000
BASE_CLEARING_CELLS = 7
GAP_CELLS = 2  # round a prop that stands alone, and between a wood and a wall
STAND_CELLS = 110  # the mean area of a stand of trees, with its share of the trails
RAGGED_SHARE = 0.3  # of the trees at the edge of a stand are left out
GROVE_SHARE = 0.7  # of the places that have room: more would stand in rows
SUMMIT_TREE_SHARE = 0.3  # in a drift that is one standard deviation thick
DRIFT_WAVELENGTH_CELLS = 10
SIDE_CELLS = {"Highrise": 3, "Ruin": 2}
MAX_LONE_TREE_SCALE = 1  # a larger tree becomes a grove
# What fills one cell of a wood, and what fills 2x2. In Warzone a volcanic map is a ruined city.
SINGLES = WOOD_TREES | {Biome.VOLCANIC: ("Wreck", "Wreck", "Pine")}
GROVES = WOOD_TREES | {Biome.DESERT: (), Biome.VOLCANIC: ("Ruin",)}


def solid_scenery(ground: FreeGround, props: Sequence[Prop]) -> list[Prop]:
    """The sheet's own props and the biome's buildings where they have room, and the trees of woods and summits."""
    sheet = ground.sheet
    forest = sheet.mask("forest")
    clear = ground.free & ~ground.lanes & ~ground.reserved
    clear &= ~sheet.radius_mask(sheet.starts, BASE_CLEARING_CELLS + 0.5, square=True)
    # None stands on the rim of closed ground: the game opens a cliff tile once what stood on it is shot down.
    summits = room_for(~sheet.drivable & ~sheet.water, 3) & ~sheet.mask("lava")
    impassable = summits & ~ground.reserved

    # Buildings go first, then the woods, and other props take the room that is left.
    noise = Noise(sheet.seed, sheet.mirror)
    placed: list[Prop] = []
    buildings = [prop for prop in props if family_of(prop) is Family.STRUCTURE]
    _stand_alone(ground, placed, buildings + settle(sheet, noise), clear, impassable)
    chances = sheet.mirror.mirror(noise.uniform("scenery", sheet.shape))
    drifts = noise.clouds("summits", DRIFT_WAVELENGTH_CELLS, CoarseGrid(sheet.shape, 1), octaves=1)
    summits &= ~sheet.mask("scorched") & (chances < SUMMIT_TREE_SHARE * sheet.mirror.mirror(drifts))
    rows, columns = plan_lines(sheet.shape, STREET if sheet.biome is Biome.VOLCANIC else "")
    wooded = _stands(ground, forest & clear & ~rows & ~columns, chances) | ((forest | summits) & impassable)
    wooded &= sheet.choices.props
    ground.free &= ~wooded
    others = [prop for prop in props if family_of(prop) is not Family.STRUCTURE and not is_flat(prop, sheet)]
    _stand_alone(ground, placed, others, clear, impassable & ~wooded)
    flat = [prop for prop in props if is_flat(prop, sheet)]
    return [*placed, *_plant(sheet, wooded, noise, MAX_FEATURES - len(placed)), *flat]


def is_flat(prop: Prop, sheet: Sheet) -> bool:
    """Whether a prop is at most a picture on the ground. The game's boulders are red, and suit only a desert."""
    if prop.type in ("Boulder", "Basalt"):
        return sheet.biome is not Biome.DESERT
    return prop.type in ("Bush", "Tuft", "Reeds", "Rock")


def _stand_alone(ground: FreeGround, placed: list[Prop], props: Sequence[Prop], clear: Mask, impassable: Mask) -> None:
    """Add each prop with all its images, if they have a gap round them or are on impassable ground.

    Their cells are taken out of `clear` or `impassable`.
    """
    sheet = ground.sheet
    for prop in props:
        is_grove = prop.type in GROVES[sheet.biome] and prop.scale > MAX_LONE_TREE_SCALE
        side = SIDE_CELLS.get(prop.type, 1 + is_grove)
        left, top = (middle - (side - 1) // 2 for middle in sheet.cell_under(prop))
        plot = Plot(left, top, side, side)
        is_open = plot.fits(ground.free, GAP_CELLS)
        within = clear if is_open else impassable
        if not plot.fits(within) or len(placed) >= MAX_FEATURES // 2:
            continue
        images = {plot.image(turn, sheet.shape): nearest_exact(turn) for turn in sheet.mirror.transforms}
        covered = np.zeros_like(within)
        for image in images:
            covered[image.window()] = image.fits(within)
        fits = np.count_nonzero(covered) == len(images) * side**2
        if fits and (not is_open or ground.claim(list(images), GAP_CELLS)):
            within &= ~covered
            for image, turn in images.items():
                x, y = image.middle
                yaw_deg = turn.heading(90 * round(prop.yaw_deg / 90))
                placed.append(structs.replace(prop, x=x, y=y, yaw_deg=yaw_deg, scale=prop.scale + side - 1))


def _stands(ground: FreeGround, wood: Mask, chances: Field) -> Mask:
    """The trees of woods that can be driven through. A large one is parted by trails into stands.

    A stand that would cut any ground off is left out.
    """
    sheet = ground.sheet
    mirror = sheet.mirror
    seeds = chances > 1 - 1 / STAND_CELLS
    if not (wood.any() and seeds.any()):
        return wood & False
    trails = is_edge(np.ravel_multi_index(nearest(seeds), sheet.shape))
    woods = Components(wood)
    trails &= woods.select(woods.sizes > 2 * STAND_CELLS)
    near_walls = dilate_octagon(~ground.free, GAP_CELLS)
    trees = wood & mirror.covered(sheet.shape) & ~mirror.spread(trails | near_walls | ~wood)
    trees &= ~(dilate(~trees) & (chances < RAGGED_SHARE))
    stands = Components(trees, corners=True)
    parts = Components(ground.free & ~trees)
    lands = Components(ground.free)
    sizes = parts.sizes.take(parts.labels) * parts.mask
    cut_off = parts.mask & (sizes < lands.maximum(sizes).take(lands.labels))
    return trees & ~stands.select(stands.touching(mirror.spread(cut_off)))


def _plant(sheet: Sheet, wooded: Mask, noise: Noise, most: int) -> list[Prop]:
    """A grove of 2x2 cells on most places where one fits in a wood, and single trees on the other cells."""
    mirror = sheet.mirror.exact
    painted = mirror.painted_part(sheet.shape)
    wooded = ~mirror.spread(~wooded) & painted
    off_seam = painted.copy()  # a grove on a seam would overlap its own image
    for transform in mirror.transforms[1:]:
        off_seam &= ~transform.grid(painted)
    # If there are too many, whole stands are left out, from all over the map.
    stands = Components(wooded)
    cells = cells_of(wooded)
    ranks = noise.uniform("stands", (stands.count + 1,)).take(values_at(stands.labels, cells))
    cells = cells[np.argsort(ranks, kind="stable")]
    trees: list[Prop] = []
    chances = np.column_stack([noise.chances(quality, cells) for quality in ("kind", "yaw", "size")])
    for (x, y), (kind, yaw, size) in zip(cells.tolist(), chances.tolist(), strict=True):
        if wooded[y, x] and len(trees) < most // mirror.copies:
            grove = Plot(x, y, 2, 2)
            has_room = grove.fits(wooded) and grove.fits(off_seam)
            side = 2 if GROVES[sheet.biome] and size < GROVE_SHARE and has_room else 1
            kinds = (GROVES if side == 2 else SINGLES)[sheet.biome]
            plot = Plot(x, y, side, side)
            wooded[plot.window()] = False
            x, y = plot.middle
            scale = round(side + size / 10, 2)
            trees.append(Prop(type=kinds[int(kind * len(kinds))], x=x, y=y, yaw_deg=90 * int(4 * yaw), scale=scale))
    return with_mirror_images(trees, mirror, sheet.shape)
