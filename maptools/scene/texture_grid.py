"""The sheet's optional grid of textures: the terrain at several texels a cell, with smooth outlines."""

import math

import numpy as np

from maptools.grid.arrays import Codes, Window
from maptools.grid.noise import Noise
from maptools.scene.lattice import Lattice, Raster
from maptools.scene.materials import Materials
from maptools.scene.outlines import smooth_outline
from maptools.sheet.model import Sheet

TEXEL_M = 4
MAX_TEXELS = 1_100_000


def with_texture_grid(sheet: Sheet) -> Sheet:
    """The sheet with `textures`, `textureGrid` and `textureGridScale` made afresh from its terrain."""
    scale = max(min(round(sheet.cell_m / TEXEL_M), math.isqrt(MAX_TEXELS // sheet.tiles.size)), 1)
    codes = sheet.terrain if scale == 1 else _texel_codes(sheet, scale)
    present = np.bincount(codes.ravel(), minlength=256) > 0
    names = [name for name in sheet.game.terrains if present[sheet.game.code(name)]]
    indices = sheet.game.table({name: index for index, name in enumerate(names)}, 0, np.uint8)
    # Lists, as a sheet's reader gives them, so that the checksum is the same before and after writing.
    return sheet.with_fields(textures=names, textureGridScale=scale, textureGrid=indices.take(codes).tolist())


def _texel_codes(sheet: Sheet, scale: int) -> Codes:
    """The terrain that has the most weight at the centre of each texel."""
    symmetry = sheet.mirror.exact
    shore = Raster(smooth_outline(sheet.water, ~sheet.drivable))
    materials = Materials(sheet, Noise(sheet.seed, symmetry), shore, rocky_rims=True)

    def heaviest(_: Window, tile: Lattice) -> Codes:
        weights = materials.sample(tile, materials.grain.sample(tile))
        codes = np.array([sheet.game.code(name) for name in weights])
        return np.asarray(codes.take(np.argmax(list(weights.values()), axis=0)))

    texels = Lattice.centred((sheet.height * scale, sheet.width * scale), (1 / scale, 1 / scale))
    return texels.evaluate(heaviest, symmetry)
