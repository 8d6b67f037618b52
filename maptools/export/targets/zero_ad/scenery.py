"""Actors, which are only pictures. Positions are in the sheet's cells."""

from collections.abc import Sequence

import numpy as np

from maptools.export.targets.zero_ad.biomes import Look
from maptools.grid.arrays import dilate, mask_of
from maptools.grid.fields import CoarseGrid
from maptools.grid.noise import Noise
from maptools.grid.scatter import scatter
from maptools.placement.timber import BASE_CLEARING_CELLS
from maptools.sheet.model import Sheet
from maptools.sheet.props import props_at
from maptools.sheet.records import Prop

MAX_ACTORS_OF_A_KIND = 2500
ACTOR_STRAY_CELLS = 0.45
MEADOW_WAVELENGTH_CELLS = 8
PLANT_SHARE = 0.4  # of a wood's cells between its trees, and of a lush meadow's
STONE_SHARE = 0.35  # of the cells along a cliff
# In standard deviations of lushness. Where the two overlap, a shore has both.
MIN_REED_LUSHNESS = -0.5
MAX_SHINGLE_LUSHNESS = -0.3


def scatter_actors(sheet: Sheet, trees: Sequence[Prop], look: Look) -> list[Prop]:
    """Undergrowth, meadows, stones and reeds. Their templates are their types."""
    wild = sheet.mask(natural=True) & ~sheet.water & ~sheet.ramps & ~sheet.barricaded
    wild &= ~sheet.radius_mask(sheet.starts, BASE_CLEARING_CELLS) & ~sheet.radius_mask(sheet.pins, 1)
    wooded = mask_of(map(sheet.cell_under, trees), sheet.shape)
    shore = sheet.drivable & dilate(sheet.water)
    noise = Noise(sheet.seed, sheet.mirror)
    lushness = noise.clouds("meadows", MEADOW_WAVELENGTH_CELLS, CoarseGrid(sheet.shape, 1))
    layers = {
        "undergrowth": (look.undergrowth, np.maximum(wooded, PLANT_SHARE * sheet.mask("forest"))),
        "meadow": (look.meadow, PLANT_SHARE * lushness * (sheet.drivable & ~sheet.mask("rock"))),
        "stones": (look.stones, STONE_SHARE * (dilate(sheet.cliffs) & dilate(sheet.drivable))),
        "reeds": (look.reeds, shore & (lushness > MIN_REED_LUSHNESS)),
        "shingle": (look.stones, shore & (lushness < MAX_SHINGLE_LUSHNESS)),
    }
    actors = []
    for purpose, (templates, density) in layers.items():
        spots = scatter(noise, purpose, wild, density, stray_cells=ACTOR_STRAY_CELLS).at_most(MAX_ACTORS_OF_A_KIND)
        actors += props_at(spots, spots.choose(templates))
    return actors
