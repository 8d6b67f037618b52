"""What each paint and pin is. Grids of paint or terrain hold the ASCII code of each cell's letter."""

from enum import IntEnum, StrEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Codes, Mask


class Tile(IntEnum):
    OPEN = 0
    WATER = 1
    ROAD = 2
    CLIFF = 3


class Biome(StrEnum):
    TEMPERATE = "temperate"
    DESERT = "desert"
    SNOW = "snow"
    VOLCANIC = "volcanic"


class Paint(NamedTuple):
    name: str
    letter: str
    terrain: str
    meaning: str


PAINTS = (
    Paint("grass", "g", "g", "open ground; transparent pixels too"),
    Paint("dirt", "d", "d", "a track, not a road"),
    Paint("sand", "s", "s", "open ground"),
    Paint("snow", "n", "n", "open ground"),
    Paint("forest", "f", "f", "drivable, no building"),
    Paint("rock", "k", "k", "drivable: flat rock is no wall"),
    Paint("ore", "o", "o", "drivable, no building"),
    Paint("concrete", "c", "c", "open ground"),
    Paint("rail", "t", "t", "drivable, no building"),
    Paint("road", "r", "r", "a road"),
    Paint("asphalt", "a", "a", "a road"),
    Paint("cobble", "q", "q", "a road"),
    Paint("bridge", "b", "b", "3 to 6 wide, with road at both ends"),
    Paint("water", "w", "w", "deepens from the shore"),
    Paint("deep", "e", "w", "a shipping lane, 15 m or more"),
    Paint("shallow", "h", "h", "a ford: infantry only"),
    Paint("lava", "l", "l", "impassable"),
    Paint("mountain", "m", "k", "the wall"),
    Paint("hill", "i", "g", "a drivable mound"),
    Paint("plateau", "p", "g", "high ground with a cliff rim"),
    Paint("ramp", "u", "d", "the way up a plateau, 2 or more long"),
)
PAINT_LETTERS = "".join(paint.letter for paint in PAINTS)
NAMES = {paint.letter: paint.name for paint in PAINTS} | {"x": "scorched"}
TERRAIN_LETTERS = "".join(dict.fromkeys(paint.terrain for paint in PAINTS)) + "x"

ROADS = "raq"
WATERS = "weh"
BUILDABLE = "gdsncraqx"
IMPASSABLE = "wehlm"

START, OIL, SUPPLY, STRATEGIC, DOCK = "Start", "Oil", "Supply", "Strategic", "Dock"
PIN_TYPES = {"start": START, "oil": OIL, "supply": SUPPLY, "strategic": STRATEGIC, "dock": DOCK}
OBJECTIVES = (OIL, SUPPLY, STRATEGIC)


def among(grid: Codes, letters: str) -> Mask:
    """Where a grid of paint or terrain holds one of these letters."""
    return _membership(letters).take(grid)


def codes(letters: str) -> Codes:
    return np.frombuffer(letters.encode("ascii"), np.uint8)


def terrain_of(paint: Codes) -> Codes:
    """The ground that each paint starts as."""
    table = np.arange(256, dtype=np.uint8)
    table[codes(PAINT_LETTERS)] = codes("".join(entry.terrain for entry in PAINTS))
    return table.take(paint)


@cache
def _membership(letters: str) -> Mask:
    table = np.zeros(256, bool)
    table[codes(letters)] = True
    return table
