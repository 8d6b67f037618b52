"""Which of the game's textures and templates stand for our terrain and props."""

from collections.abc import Mapping
from typing import NamedTuple

from maptools.sheet.paints import Biome


class Look(NamedTuple):
    """`textures` are by terrain letter. `minerals` is the game's name for the family of its mines."""

    textures: Mapping[str, str]
    cliff: str
    tree: str
    minerals: str
    sky: str


VOID_TEXTURE = "blackness"
_TEXTURES = {
    "g": "temperate_grass_04",
    "d": "temperate_mud_01",
    "s": "aegean_sand_01",
    "n": "alpine_snow_01",
    "f": "temperate_forestfloor_01",
    "k": "temperate_rocks_dirt_01",
    "o": "savanna_dirt_rocks_a_red",
    "c": "medit_city_pavement",
    "t": "temp_dirt_gravel",
    "r": "temp_road",
    "a": "road1",
    "q": "temperate_paving_03",
    "b": "temperate_paving_01",
    "w": "medit_sand_wet",
    "h": "medit_rocks_wet",
    "l": "LavaTest05",
    "x": "ocean_rock_a",
}
_DESERT = {
    "g": "desert_grass_a",
    "d": "india_sand_01",
    "s": "sahara_dirt_01",
    "f": "desert_forestfloor_palms",
    "k": "desert_dirt_rocks_2",
    "r": "nubia_paving_stones_01",
    "w": "desert_sand_wet",
}
_SNOW = {"g": "alpine_grass_snow_50", "d": "alpine_dirt", "f": "alpine_forrestfloor_snow", "k": "alpine_snow_rocky"}
_VOLCANIC = {"g": "temp_highlands", "d": "dirt_burned", "k": "cliff volcanic light", "w": "ocean_rock_b"}
LOOKS = {
    Biome.TEMPERATE: Look(_TEXTURES, "temperate_cliff_01", "Oak", "temperate", "cumulus"),
    Biome.DESERT: Look(_TEXTURES | _DESERT, "desert_cliff_badlands", "Palm", "desert", "sunny"),
    Biome.SNOW: Look(_TEXTURES | _SNOW, "alpine_cliff", "SnowPine", "alpine", "stratus"),
    Biome.VOLCANIC: Look(_TEXTURES | _VOLCANIC, "cliff volcanic coarse", "Pine", "alpine", "stormy"),
}
TREES = {
    "Oak": "gaia/tree/oak",
    "Birch": "gaia/tree/euro_birch",
    "Pine": "gaia/tree/pine",
    "SnowPine": "gaia/tree/fir_winter",
    "Palm": "gaia/tree/date_palm",
    "DeadTree": "gaia/tree/dead",
}
# An actor is only a picture, and blocks nothing.
ACTORS = {
    "Bush": "actor|props/flora/bush_tempe_me.xml",
    "Tuft": "actor|props/flora/grass_soft_large.xml",
    "Reeds": "actor|props/flora/reeds_pond_lush_a.xml",
    "Cactus": "actor|props/flora/plant_desert_a.xml",
    "Rock": "actor|geology/stone_granite_small.xml",
    "Boulder": "actor|geology/stone_granite_med.xml",
    "Basalt": "actor|geology/gray1.xml",
    "House": "actor|structures/celts/house.xml",
    "Barn": "actor|structures/celts/longhouse.xml",
    "Well": "actor|props/special/eyecandy/well_1_c.xml",
    "Watchtower": "actor|structures/celts/wooden_tower.xml",
    "Bunker": "actor|structures/celts/storehouse.xml",
    "Crate": "actor|props/special/eyecandy/crate_a.xml",
}
