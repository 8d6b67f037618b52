"""Scenery for a game in which every tree, boulder and building fills its cells. It is placed to close no route."""

from collections.abc import Sequence

import numpy as np
from msgspec import structs

from maptools.grid.arrays import Mask, cells_of, dilate, dilate_octagon, is_edge, mask_of, values_at
from maptools.grid.components import Components
from maptools.grid.distance import nearest, room_for
from maptools.grid.fields import CoarseGrid, Field
from maptools.grid.noise import Noise
from maptools.placement.ground import FreeGround
from maptools.placement.plots import Plot, nearest_exact
from maptools.sheet.model import Sheet
from maptools.sheet.props import WOOD_TREES, Family, family_of, with_mirror_images
from maptools.sheet.records import Biome, Prop

FLAT_TYPES = ("Bush", "Tuft", "Reeds", "Rock")  # at most pictures on the ground
MAX_FEATURES = 4000
BASE_CLEARING_CELLS = 7
GAP_CELLS = 2  # round a prop that stands alone, and between a wood and a wall
STAND_CELLS = 110  # the mean area of a stand of trees, with its share of the trails
RAGGED_SHARE = 0.3  # of the trees at the edge of a stand are left out
SUMMIT_TREE_SHARE = 0.3  # in a drift that is one standard deviation thick
DRIFT_WAVELENGTH_CELLS = 10


def solid_scenery(ground: FreeGround, props: Sequence[Prop]) -> list[Prop]:
    """The sheet's own props that have room, each in the middle of a cell, and the trees of woods and summits."""
    sheet = ground.sheet
    forest = sheet.mask("forest")
    clear = ground.free & ~ground.lanes & ~ground.reserved
    clear &= ~sheet.radius_mask(sheet.starts, BASE_CLEARING_CELLS + 0.5, square=True)
    closed = ~sheet.drivable & ~sheet.water
    summits = room_for(closed, 3) & ~sheet.mask("lava")  # nearer the edge, a prop would hang over the cliff
    impassable = (summits | (closed & forest)) & ~ground.reserved

    # Buildings go first, then the woods, and other props take the room that is left.
    placed: dict[Plot, Prop] = {}
    _stand_alone(ground, placed, [prop for prop in props if family_of(prop) is Family.STRUCTURE], clear, impassable)
    noise = Noise(sheet.id, sheet.mirror)
    chances = sheet.mirror.mirror(noise.uniform("scenery", sheet.shape))
    drifts = noise.clouds("summits", DRIFT_WAVELENGTH_CELLS, CoarseGrid(sheet.shape, 1), octaves=1)
    summits &= ~sheet.mask("scorched") & (chances < SUMMIT_TREE_SHARE * sheet.mirror.mirror(drifts))
    wooded = _stands(ground, forest & clear, chances) | ((forest | summits) & impassable)
    wooded &= ~mask_of([plot[:2] for plot in placed], sheet.shape) & sheet.choices.props
    ground.free &= ~wooded
    others = [prop for prop in props if family_of(prop) is not Family.STRUCTURE and prop.type not in FLAT_TYPES]
    _stand_alone(ground, placed, others, clear, impassable & ~wooded)
    flat = [prop for prop in props if prop.type in FLAT_TYPES]
    return [*placed.values(), *_plant(sheet, wooded, noise, MAX_FEATURES - len(placed)), *flat]


def _stand_alone(
    ground: FreeGround, placed: dict[Plot, Prop], props: Sequence[Prop], clear: Mask, impassable: Mask
) -> None:
    """Add each prop with all its images, if they have a gap round them or are on impassable ground."""
    sheet = ground.sheet
    for prop in props:
        plot = Plot(*sheet.cell_under(prop))
        is_open = plot.fits(ground.free, GAP_CELLS)
        within = clear if is_open else impassable
        if plot in placed or not plot.fits(within) or len(placed) >= MAX_FEATURES // 2:
            continue
        images = {plot.image(turn, sheet.shape): nearest_exact(turn) for turn in sheet.mirror.transforms}
        fits = all(image.fits(within) and image not in placed for image in images)
        if fits and (not is_open or ground.claim(list(images), GAP_CELLS)):
            for image, turn in images.items():
                yaw_deg = turn.heading(90 * round(prop.yaw_deg / 90))
                placed[image] = structs.replace(prop, x=image.x, y=image.y, yaw_deg=yaw_deg)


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
    """Groves of 2x2 cells where they fit, in courses like bricks, and single trees on the other cells."""
    mirror = sheet.mirror.exact
    wooded = ~mirror.spread(~wooded) & mirror.painted_part(sheet.shape)
    stands = Components(wooded)
    ys, xs = np.indices(sheet.shape)
    groves = (
        room_for(wooded & sheet.mask("forest"), 2)
        & (ys % 2 == 1)
        & ((xs + ys // 2) % 2 == 1)
        & (sheet.biome is not Biome.DESERT)
    )
    for x, y in cells_of(groves).tolist():
        wooded[y - 1 : y + 1, x - 1 : x + 1] = False
    cells = cells_of(groves | wooded)
    # If there are too many, whole stands are left out, from all over the map.
    ranks = noise.uniform("stands", (stands.count + 1,)).take(values_at(stands.labels, cells))
    cells = cells[np.argsort(ranks, kind="stable")]
    kinds = WOOD_TREES[sheet.biome]
    trees = []
    chances, sizes = (noise.chances(purpose, cells).tolist() for purpose in ("trees", "sizes"))
    for (x, y), chance, size in zip(cells.tolist(), chances, sizes, strict=True):
        kind, quarters = divmod(int(chance * 4 * len(kinds)), 4)
        side = 2 if groves[y, x] else 1
        reach = (side - 1) / 2
        scale = round(side + size / 10, 2)
        trees.append(Prop(type=kinds[kind], x=x - reach, y=y - reach, yaw_deg=90 * quarters, scale=scale))
    return with_mirror_images(trees[: most // mirror.copies], mirror, sheet.shape)
