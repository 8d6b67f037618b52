"""Woods, trees, boulders and buildings. Every feature is solid in this game, so each is placed to close no route."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from maptools.export.placing import FreeGround, Square
from maptools.export.targets.warzone2100.tilesets import FEATURES, Tileset
from maptools.export.variation import Variation
from maptools.grid.arrays import Mask, cells_of, dilate, dilate_octagon, steepest_slope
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


def place_features(ground: FreeGround, tileset: Tileset, variation: Variation) -> tuple[list[Feature], int]:
    """The features, and the number of props outside the woods that are shown by neither a feature nor a decal."""
    sheet = ground.sheet
    scenery = _Scenery(ground, variation)
    forest = sheet.mask("forest")
    allowed = sheet.drivable & ~ground.lanes & ~ground.reserved
    allowed &= ~sheet.radius_mask(sheet.starts, BASE_CLEARING_TILES + 0.5, square=True)
    slope = steepest_slope(sheet.levels)
    # Nothing drives here, so features need no gaps.
    closed = ~sheet.drivable & ~sheet.water & ~sheet.mask("lava") & ((slope < MAX_SLOPE_LEVELS) | forest)
    closed &= ~ground.reserved

    missing = 0
    for prop in sorted(sheet.props, key=lambda prop: family_of(prop) is not Family.STRUCTURE):
        x = math.floor(prop.x + 0.5)
        y = math.floor(prop.y + 0.5)
        on_map = sheet.contains(x, y)
        if on_map and forest[y, x] and family_of(prop) is not Family.STRUCTURE:
            continue
        if on_map and (names := _features_for(prop, tileset)):
            scenery.add(names, Square(x, y), *((allowed, GAP_TILES) if sheet.drivable[y, x] else (closed, None)))
        missing += not (on_map and (scenery.taken[y, x] or prop.type in tileset.decals))

    clear_of_walls = ~dilate(dilate(~sheet.drivable, corners=True), corners=True)
    open_wood = forest & allowed & clear_of_walls
    closed_wood = forest & closed
    sizes = [(tileset.groves, 2), (tileset.trees, 1)] if tileset.groves else [(tileset.trees, 1)]
    names, side = sizes[0]
    for x, y in scenery.shuffled(open_wood):
        scenery.add(names, Square(x, y, 2 * side), open_wood, GAP_TILES, feature_side=side)
    for within, gap in ((closed_wood, None), (open_wood, WOOD_GAP_TILES)):
        for names, side in sizes:
            for x, y in scenery.shuffled(within):
                scenery.add(names, Square(x, y, side), within, gap, feature_side=side)
    summits = sheet.cliffs & ~dilate_octagon(~sheet.cliffs, 2) & ~ground.reserved & ~sheet.mask("scorched")
    summits &= slope < 2 * MAX_SLOPE_LEVELS  # peaks are pressed flatter than the sheet has them
    for names, side in sizes:
        for x, y in scenery.shuffled(summits & (variation.uniform(f"summits {side}", sheet.shape) < SUMMIT_TREE_SHARE)):
            scenery.add(names, Square(x, y, side), summits, None, feature_side=side)
    return scenery.features, missing


def _features_for(prop: Prop, tileset: Tileset) -> Sequence[str]:
    if prop.type in FEATURES:
        return (FEATURES[prop.type],)
    return tileset.trees if family_of(prop) is Family.TREE else tileset.boulders * (prop.type in ("Boulder", "Basalt"))


class _Scenery:
    """The features so far. Each is added with all its mirror images, or not at all."""

    def __init__(self, ground: FreeGround, variation: Variation) -> None:
        self.ground = ground
        self.shape = ground.sheet.shape
        self.features: list[Feature] = []
        self.taken = np.zeros(self.shape, bool)
        self._order, self._choice, self._turn = np.moveaxis(variation.uniform("scenery", (*self.shape, 3)), -1, 0)

    def shuffled(self, mask: Mask) -> list[list[int]]:
        """The mask's cells in the painted part of the map, as (x, y)."""
        mask = mask & self.ground.symmetry.painted_part(self.shape)
        cells: list[list[int]] = cells_of(mask)[np.argsort(self._order[mask], kind="stable")].tolist()
        return cells

    def add(
        self, names: Sequence[str], square: Square, within: Mask, gap: int | None, *, feature_side: int = 1
    ) -> None:
        """Fill a square with the named features, if it fits. `gap` is None on ground that is impassable already."""
        if len(self.features) >= MAX_FEATURES or self.taken[square.y, square.x]:
            return
        images = {square.image(transform, self.shape): transform for transform in self.ground.symmetry.transforms}
        for image in images:
            area = image.window()
            overlaps = any(0 < max(abs(image.x - x), abs(image.y - y)) < square.side for x, y, _ in images)
            if overlaps or np.count_nonzero(within[area] & ~self.taken[area]) < square.side**2:
                return
        if gap is not None and not self.ground.claim(list(images), gap):
            return
        for dx, dy in product(range(0, square.side, feature_side), repeat=2):
            part = Square(square.x + dx, square.y + dy, feature_side)
            name = names[int(self._choice[part.y, part.x] * len(names))]
            yaw_deg = 90 * int(self._turn[part.y, part.x] * 4)
            for transform in images.values():
                image = part.image(transform, self.shape)
                self.taken[image.window()] = True
                self.features.append(Feature(name, image, transform.heading(yaw_deg)))
