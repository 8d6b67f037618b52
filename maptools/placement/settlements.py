"""The buildings that a biome adds to a map's scenery: hamlets, or the blocks of a ruined city."""

from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Mask, Shape
from maptools.grid.fields import CoarseGrid
from maptools.grid.noise import Noise
from maptools.grid.scatter import scatter
from maptools.sheet.model import Sheet
from maptools.sheet.props import props_at
from maptools.sheet.records import Biome, Prop

STREET, KERB, LOT = "=", "'", "#"
# The rows of a city, and its columns, from the map's middle outward. A lot is the middle of a building.
CITY_PLAN = "='.#....#.'='.#....#.'="
DISTRICT_WAVELENGTH_CELLS = 30
BASE_CLEARING_CELLS = 12  # a base needs room to grow
SCALES = (1, 1.1)


class Buildings(NamedTuple):
    """They stand where the rows and the columns of the plan have one of the `marks`.

    `share` of those places have one in a district, which is where a noise exceeds `district` standard deviations, and
    `in_woods` of those in a forest or on a mountain.
    """

    kinds: tuple[str, ...]
    share: float
    district: float
    in_woods: float = 0
    marks: str = CITY_PLAN


_HAMLETS = Buildings(("House", "House", "House", "Barn"), share=0.16, district=1.3)
SETTLEMENTS = {
    Biome.TEMPERATE: [_HAMLETS],
    Biome.SNOW: [_HAMLETS],
    Biome.DESERT: [],
    Biome.VOLCANIC: [
        Buildings(("Highrise",) * 6 + ("Ruin",), share=0.85, district=0, in_woods=1, marks=LOT),
        Buildings(("Wreck",), share=0.3, district=-1, marks=KERB),
    ],
}


def plan_lines(shape: Shape, marks: str) -> tuple[Mask, Mask]:
    """The rows, as [y, 1], and the columns that have one of the marks. They have every exact mirror."""
    is_marked = np.isin(list(CITY_PLAN), list(marks))
    rows, columns = (is_marked.take(abs(2 * np.arange(side) - side + 1) // 2, mode="wrap") for side in shape)
    return rows[:, None], columns


def settle(sheet: Sheet, noise: Noise) -> list[Prop]:
    """The buildings that would stand, if all had room. A map that was not dressed gets none."""
    if "dress" not in sheet.provenance.passes or not sheet.choices.props:
        return []
    districts = noise.clouds("districts", DISTRICT_WAVELENGTH_CELLS, CoarseGrid(sheet.shape, 1), octaves=2)
    allowed = sheet.mask(natural=True) & ~sheet.radius_mask(sheet.starts, BASE_CLEARING_CELLS)
    woods = sheet.mask("forest") | sheet.cliffs
    props = []
    for buildings in SETTLEMENTS[sheet.biome]:
        rows, columns = plan_lines(sheet.shape, buildings.marks)
        density = np.where(woods, buildings.in_woods, buildings.share * (districts > buildings.district))
        spots = scatter(noise, buildings.kinds[0], allowed, density * (rows & columns))
        props += props_at(spots, spots.choose(buildings.kinds), spots.between("size", *SCALES))
    return props
