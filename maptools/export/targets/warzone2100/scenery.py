"""Woods, trees, boulders and buildings. Every feature is solid in this game, so each is placed to close no route."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from maptools.export.placing import FreeGround, Square, nearest_exact
from maptools.export.targets.warzone2100.tilesets import FEATURES, Tileset
from maptools.grid.arrays import Mask, cell_under, dilate, dilate_octagon, steepest_slope
from maptools.grid.noise import Noise
from maptools.grid.scatter import scatter
from maptools.sheet.props import Family, family_of
from maptools.sheet.records import Prop

MAX_FEATURES = 4000
BASE_CLEARING_TILES = 7
# The free tiles round a feature, or a thicket of four. In a wood, single ones fill the spaces left more closely.
GAP_TILES = 2
WOOD_GAP_TILES = 1
SUMMIT_TREE_SHARE = 0.08
MAX_SLOPE_LEVELS = 0.9  # on a steeper cliff a feature would hang in the air


class Feature(NamedTuple):
    name: str
    square: Square
    yaw_deg: float


class Kind(NamedTuple):
    """Features to choose from, the side of each in tiles, and how many stand along each side of a block of them."""

    names: Sequence[str]
    side: int = 1
    abreast: int = 1


def place_features(ground: FreeGround, tileset: Tileset) -> tuple[list[Feature], int]:
    """The features, and the number of props outside the woods that are shown by neither a feature nor a decal."""
    sheet = ground.sheet
    forest = sheet.mask("forest")
    slope = steepest_slope(sheet.levels)
    clear = sheet.drivable & ~ground.lanes & ~ground.reserved
    clear &= ~sheet.radius_mask(sheet.starts, BASE_CLEARING_TILES + 0.5, square=True)
    impassable = ~sheet.drivable & ~sheet.water & ~sheet.mask("lava") & ~ground.reserved
    impassable &= (slope < MAX_SLOPE_LEVELS) | forest
    scenery = _Scenery(ground)

    # Buildings go first. In a wood, the thickets stand for all other props.
    props = [prop for prop in sheet.props if sheet.contains(prop.x, prop.y)]
    buildings = [prop for prop in props if family_of(prop) is Family.STRUCTURE]
    others = [prop for prop in props if family_of(prop) is not Family.STRUCTURE]
    wanted = buildings + [prop for prop in others if not forest[sheet.cell_under(prop)[::-1]]]
    shown = set()
    for prop in wanted:
        x, y = sheet.cell_under(prop)
        names = _features_for(prop, tileset)
        within = clear if sheet.drivable[y, x] else impassable
        if names and (x, y) not in shown and scenery.add(Kind(names), x, y, within, GAP_TILES):
            shown |= {cell_under(*image) for image in sheet.mirror.orbit(prop.x, prop.y, sheet.shape)}
    missing = sum(sheet.cell_under(prop) not in shown and prop.type not in tileset.decals for prop in wanted)

    kinds = [kind for kind in (Kind(tileset.groves, side=2), Kind(tileset.trees)) if kind.names]
    near_walls = dilate(dilate(~sheet.drivable, corners=True), corners=True)
    open_wood = forest & clear & ~near_walls
    summits = sheet.cliffs & ~dilate_octagon(~sheet.cliffs, 2) & ~ground.reserved & ~sheet.mask("scorched")
    summits &= slope < 2 * MAX_SLOPE_LEVELS  # peaks are pressed flatter than the sheet has them
    scenery.fill([kinds[0]._replace(abreast=2)], open_wood, GAP_TILES)
    scenery.fill(kinds, forest & impassable)
    scenery.fill(kinds, open_wood, WOOD_GAP_TILES)
    scenery.fill(kinds, summits, share=SUMMIT_TREE_SHARE)
    return scenery.features, missing + len(sheet.props) - len(props)


def _features_for(prop: Prop, tileset: Tileset) -> Sequence[str]:
    if prop.type in FEATURES:
        return (FEATURES[prop.type],)
    if family_of(prop) is Family.TREE:
        return tileset.trees
    return tileset.boulders if prop.type in ("Boulder", "Basalt") else ()


class _Scenery:
    """The features so far. Each is added with all its mirror images, or not at all."""

    def __init__(self, ground: FreeGround) -> None:
        self.features: list[Feature] = []
        self._ground = ground
        self._sheet = ground.sheet
        self._noise = Noise(ground.sheet.id, ground.sheet.mirror)
        self._vacant = np.ones(ground.sheet.shape, bool)
        self._chances = self._noise.uniform("scenery", (*ground.sheet.shape, 2))

    def fill(self, kinds: Sequence[Kind], within: Mask, gap: int = 0, share: float = 1) -> None:
        """Try each kind in turn at a share of the mask's cells."""
        for kind in kinds:
            for x, y in scatter(self._noise, f"scenery {kind.side}", within, share).cells.tolist():
                self.add(kind, x, y, within, gap)

    def add(self, kind: Kind, x: int, y: int, within: Mask, gap: int) -> bool:
        """Add a block of features by its top-left tile, if it fits. On impassable ground it needs no `gap`."""
        block = Square(x, y, kind.side * kind.abreast)
        if len(self.features) >= MAX_FEATURES or not block.fits(self._vacant):
            return False
        transforms = self._sheet.mirror.transforms
        images = {block.image(transform, self._sheet.shape): nearest_exact(transform) for transform in transforms}
        if not all(image.fits(within) and image.fits(self._vacant) for image in images) or _overlap(list(images)):
            return False
        if self._sheet.drivable[y, x] and not self._ground.claim(list(images), gap):
            return False
        chances = self._chances[block.window()][:: kind.side, :: kind.side]
        for image, transform in images.items():
            self._vacant[image.window()] = False
            for row, column in np.ndindex(kind.abreast, kind.abreast):
                name_chance, yaw_chance = transform.grid(chances)[row, column]
                name = kind.names[int(name_chance * len(kind.names))]
                square = Square(image.x + column * kind.side, image.y + row * kind.side, kind.side)
                self.features.append(Feature(name, square, transform.heading(90 * int(4 * yaw_chance))))
        return True


def _overlap(squares: Sequence[Square]) -> bool:
    """Whether any two of these squares, which are of one size, share a cell."""
    return any(max(abs(a.x - b.x), abs(a.y - b.y)) < a.side for a, b in combinations(squares, 2))
