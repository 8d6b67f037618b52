"""Choosing each tile's texture. The game blends neighbouring textures itself."""

import numpy as np

from maptools.export.targets.zero_ad.biomes import VOID_TEXTURE, Look
from maptools.export.variation import Variation
from maptools.game.model import Game
from maptools.grid.arrays import Codes, Ints, Mask, dilate, neighbours
from maptools.grid.corners import cells_to_tiles

# For each further texture of a terrain: the wavelength of its patches in tiles, and the standard deviations of noise
# above which they lie.
PATCHES = ((22, 0.3), (12, 0.8), (7, 1.2))


def choose_textures(
    game: Game, terrain: Codes, water: Mask, cliff: Mask, void: Mask, look: Look, variation: Variation
) -> tuple[Ints, list[str]]:
    """For grids of cells: an index for each of their 2x2 tiles, and the texture names that it points into."""
    stony = cliff & ~game.mask(terrain, "lava", "snow") & ~game.mask(terrain, "forest", drivable=False)
    terrain = _double_smoothly(np.where(water & ~game.mask(terrain, "shallow"), game.code("water"), terrain))
    water, stony, void = (cells_to_tiles(mask, 2) for mask in (water, stony, void))

    variant = np.zeros(terrain.shape, np.int64)
    for number, (wavelength_tiles, threshold) in enumerate(PATCHES, 1):
        variant[variation.clouds(f"patch {number}", wavelength_tiles, terrain.shape) > threshold] = number

    # The edges lie over wild ground, and under all that is built.
    wild = [name for name in look.textures if game.terrains[name].natural or game.is_like(name, "water")]
    names = [texture for name in wild for texture in look.textures[name]]
    names += [look.verge, look.bank, look.scree, *look.cliffs]
    names += [texture for name in look.textures if name not in wild for texture in look.textures[name]]
    names = [*dict.fromkeys(names), VOID_TEXTURE]

    def variants(textures: tuple[str, ...]) -> list[int]:
        return [names.index(textures[number % len(textures)]) for number in range(len(PATCHES) + 1)]

    by_terrain = {name: variants(textures) for name, textures in look.textures.items()}
    textures: Ints = game.table(by_terrain, by_terrain["grass"], np.int64)[terrain, variant]
    bare = game.mask(terrain, natural=True) & ~game.mask(terrain, "dirt", "rock", "sand") & ~water
    ragged = variation.clouds("edges", 6, terrain.shape)
    edges = ((game.mask(terrain, "road", "dirt"), look.verge), (water, look.bank), (stony, look.scree))
    for source, texture in edges:
        near = dilate(source, corners=True)
        textures[bare & ((near & (ragged > -0.8)) | (dilate(near) & (ragged > 0.4)))] = names.index(texture)
    textures[stony] = np.take(variants(look.cliffs), variant[stony])
    textures[void] = names.index(VOID_TEXTURE)
    return textures, names


def _double_smoothly(cells: Codes) -> Codes:
    """Twice the size by the Scale2x rule, which turns a staircase into a diagonal."""
    tiles = cells_to_tiles(cells, 2)
    for dx in (-1, 1):
        for dy in (-1, 1):
            beside, above, far_side, below = neighbours(cells, ((dx, 0), (0, dy), (-dx, 0), (0, -dy)))
            cut = (beside == above) & (beside != below) & (above != far_side)
            tiles[(dy + 1) // 2 :: 2, (dx + 1) // 2 :: 2][cut] = beside[cut]
    return tiles
