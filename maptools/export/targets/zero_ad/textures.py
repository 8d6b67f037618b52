"""Choosing each tile's texture. The game blends neighbouring textures itself."""

import numpy as np
from numpy.typing import NDArray

from maptools.export.cover import GroundCover
from maptools.export.targets.zero_ad.biomes import VOID_TEXTURE, Look
from maptools.grid.arrays import Ints, Mask, Scalar, neighbours
from maptools.grid.corners import cells_to_tiles
from maptools.sheet.model import Sheet

# For each further texture of a terrain: the wavelength of its patches in cells, and the standard deviations of noise
# above which they lie.
PATCHES = ((11, 0.3), (6, 0.8), (3.5, 1.2))


def choose_textures(sheet: Sheet, void: Mask, look: Look, cover: GroundCover) -> tuple[Ints, list[str]]:
    """For a sheet that has its border: an index for each of a cell's 2x2 tiles, and the names that it points into."""
    game = sheet.game
    terrain = _double_smoothly(np.where(sheet.water & ~sheet.fords, game.code("water"), sheet.terrain))
    water = cells_to_tiles(sheet.water, 2)
    keeps_its_look = sheet.water | sheet.mask("lava", "snow") | sheet.mask("forest", drivable=False)
    stony = _double_smoothly(~sheet.drivable & ~keeps_its_look)
    names = _in_order_of_spread(sheet, look)

    def variants(textures: tuple[str, ...]) -> list[int]:
        return [names.index(textures[number % len(textures)]) for number in range(len(PATCHES) + 1)]

    variant = np.zeros(terrain.shape, np.int64)
    for number, patch in enumerate(cover.patches(PATCHES), 1):
        variant[patch] = number
    by_terrain = {name: variants(textures) for name, textures in look.textures.items()}
    textures: Ints = game.table(by_terrain, by_terrain["grass"], np.int64)[terrain, variant]

    wild = game.mask(terrain, natural=True) & ~game.mask(terrain, "dirt", "rock", "sand") & ~water
    textures[wild & cover.verge(game.mask(terrain, "road", "dirt"))] = names.index(look.verge)
    textures[wild & cover.fringe(water)] = names.index(look.bank)
    textures[wild & cover.fringe(stony)] = names.index(look.scree)
    textures[stony] = np.take(variants(look.cliffs), variant[stony])
    textures[cells_to_tiles(void, 2)] = names.index(VOID_TEXTURE)
    return textures, names


def _in_order_of_spread(sheet: Sheet, look: Look) -> list[str]:
    """Each texture spreads over those before it. So the fringes lie over wild ground, and under all that is built."""
    wild: list[str] = []
    built: list[str] = []
    for terrain, textures in look.textures.items():
        if sheet.game.terrains[terrain].natural or sheet.game.is_like(terrain, "water"):
            wild += textures
        else:
            built += textures
    return list(dict.fromkeys([*wild, look.verge, look.bank, look.scree, *look.cliffs, *built, VOID_TEXTURE]))


def _double_smoothly(cells: NDArray[Scalar]) -> NDArray[Scalar]:
    """Twice the size by the Scale2x rule, which turns a staircase into a diagonal."""
    tiles = cells_to_tiles(cells, 2)
    for dx in (-1, 1):
        for dy in (-1, 1):
            beside, above, far_side, below = neighbours(cells, ((dx, 0), (0, dy), (-dx, 0), (0, -dy)))
            cut = (beside == above) & (beside != below) & (above != far_side)
            quarter = tiles[max(dy, 0) :: 2, max(dx, 0) :: 2]
            quarter[cut] = beside[cut]
    return tiles
