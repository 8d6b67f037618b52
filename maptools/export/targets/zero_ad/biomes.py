"""Which of the game's textures, templates and lighting stand for our terrain and props in each biome."""

from collections.abc import Mapping
from typing import NamedTuple

from maptools.sheet.records import Biome

LightColour = tuple[float, float, float]
Names = tuple[str, ...]


class Weather(NamedTuple):
    sky: str
    sun: LightColour
    ambient: LightColour
    haze: LightColour
    water: LightColour
    water_tint: LightColour


class Look(NamedTuple):
    """How one biome is drawn.

    `textures` are by terrain: the usual one, then any that lie on it in patches. Where two meet, the later spreads
    over the earlier. `verge` is wild ground beside a road or a track, `scree` beside a cliff and `bank` beside water.
    `trees` grow in woods. `undergrowth`, `meadow`, `stones` and `reeds` are actors, which block nothing.
    `minerals` is the game's name for the family of its mines.
    """

    textures: Mapping[str, Names]
    cliffs: Names
    verge: str
    scree: str
    bank: str
    trees: Names
    undergrowth: Names
    meadow: Names
    stones: Names
    reeds: Names
    minerals: str
    weather: Weather


def _actors(folder: str, *names: str) -> Names:
    return tuple(f"actor|{folder}/{name}.xml" for name in names)


def _trees(*names: str) -> Names:
    return tuple(f"gaia/tree/{name}" for name in names)


VOID_TEXTURE = "blackness"
_TEMPERATE = Look(
    textures={
        "water": ("temperate_mud_01",),
        "shallow": ("steppe_river_rocks_wet",),
        "grass": ("temperate_grass_04", "temperate_grass_01", "temperate_grass_dirt_04", "temperate_grass_dirt_02"),
        "forest": ("temperate_forestfloor_01", "india_grass_dirt_01", "alpine_forestfloor_01"),
        "dirt": ("temperate_grass_mud_01", "temperate_mud_01", "steppe_grass_mud_01"),
        "sand": ("aegean_sand_01_wet", "aegean_sand_02_wet"),
        "snow": ("alpine_snow_01", "alpine_snow_02", "polar_snow_a"),
        "rock": ("temperate_rocks_dirt_01", "steppe_rocks_dirt_01", "alpine_forestfloor_01"),
        "scorched": ("ocean_rock_a", "cliff volcanic light"),
        "ore": ("savanna_dirt_rocks_a_red",),
        "lava": ("LavaTest04", "LavaTest05", "LavaTest03"),
        "concrete": ("medit_city_pavement",),
        "rail": ("temp_dirt_gravel",),
        "road": ("temp_road", "temp_road_overgrown"),
        "asphalt": ("road1",),
        "cobble": ("temperate_paving_03",),
        "bridge": ("temperate_paving_01",),
    },
    cliffs=("temperate_cliff_01", "temperate_cliff_02"),
    verge="temperate_grass_dirt_01",
    scree="alpine_forestfloor_01",
    bank="temperate_grass_mud_01",
    trees=_trees("oak", "oak_new", "euro_beech", "oak_large", "pine"),
    undergrowth=_actors("props/flora", "bush_tempe_la", "bush_tempe_me", "ferns", "bush_tempe_underbrush"),
    meadow=_actors("props/flora", "grass_soft_large", "grass_soft_large_tall", "grass_field_bloom_short"),
    stones=_actors("geology", "stone_granite_med", "stone_granite_large", "highland1_moss", "stone_granite_small"),
    reeds=_actors("props/flora", "reeds_pond_lush_a", "reeds_pond_lush_b", "cattails"),
    minerals="temperate",
    weather=Weather(
        "cumulus", (0.82, 0.78, 0.68), (0.33, 0.35, 0.4), (0.8, 0.85, 0.9), (0.16, 0.32, 0.38), (0.35, 0.58, 0.55)
    ),
)
LOOKS = {
    Biome.TEMPERATE: _TEMPERATE,
    Biome.DESERT: Look(
        textures={
            **_TEMPERATE.textures,
            "water": ("sahara_sand_04_wet",),
            "grass": ("sahara_grass_dirt_02", "sahara_grass_dirt_01", "sahara_grass_dirt_03"),
            "forest": ("sahara_forestfloor_01", "sahara_grass_dirt_01"),
            "dirt": ("sahara_dirt_02", "sahara_dirt_cracks_01", "sahara_rocks_dirt_02"),
            "sand": ("sahara_sand_01", "sahara_sand_02", "sahara_sand_01_dunes", "sahara_sand_03"),
            "rock": ("sahara_rocks_dirt_01", "sahara_rocks_dirt_02"),
            "road": ("sahara_paving_stones_00", "sahara_paving_stones_01"),
        },
        cliffs=("sahara_rock_01", "sahara_rock_03"),
        verge="sahara_dirt_02",
        scree="sahara_rocks_dirt_01",
        bank="sahara_grass_dirt_01",
        trees=_trees("date_palm", "cretan_date_palm_tall", "cretan_date_palm_short", "senegal_date_palm"),
        undergrowth=_actors("props/flora", "bush_desert_a", "shrub_fanpalm", "bush_medit_me_dry"),
        meadow=_actors("props/flora", "bush_desert_dry_a", "grass_soft_dry_small", "bush_dry_a"),
        stones=_actors("geology", "stone_desert_med"),
        reeds=_actors("props/flora", "papyrus", "reeds_pond_lush_a"),
        minerals="desert",
        weather=Weather(
            "sunny", (0.8, 0.72, 0.62), (0.27, 0.29, 0.35), (0.95, 0.9, 0.8), (0.1, 0.3, 0.36), (0.35, 0.65, 0.6)
        ),
    ),
    Biome.SNOW: _TEMPERATE._replace(
        textures={
            **_TEMPERATE.textures,
            "water": ("alpine_rocks_dirt_01",),
            "grass": ("alpine_grass_snow_50", "alpine_snow_02"),
            "forest": ("alpine_forrestfloor_snow", "alpine_forestfloor_02"),
            "dirt": ("alpine_forestfloor_02", "alpine_rocks_dirt_01"),
            "rock": ("polar_snow_rocks", "alpine_rocks_dirt_01"),
            "road": ("alpine_paving_stones_02", "alpine_paving_stones_01"),
        },
        cliffs=("alpine_rock_01", "alpine_rock_02"),
        verge="alpine_forrestfloor_snow",
        scree="polar_snow_rocks",
        bank="alpine_rocks_dirt_01",
        trees=_trees("fir_winter", "pine_w"),
        undergrowth=_actors("flora/trees", "temperate_bush_biome_winter"),
        meadow=_actors("props/flora", "bush_desert_dry_a"),
        reeds=_actors("props/flora", "reeds_pond_dry"),
        stones=_actors("geology", "stone_granite_med", "stone_granite_large"),
        minerals="alpine",
        weather=Weather(
            "stratus", (0.74, 0.74, 0.74), (0.3, 0.35, 0.44), (0.8, 0.87, 0.95), (0.08, 0.2, 0.33), (0.4, 0.6, 0.7)
        ),
    ),
    Biome.VOLCANIC: _TEMPERATE._replace(
        textures={
            **_TEMPERATE.textures,
            "water": ("ocean_rock_b",),
            "grass": ("steppe_grass_04", "steppe_grass_dirt_03", "alpine_forestfloor_01"),
            "dirt": ("dirt_burned", "alpine_forestfloor_02"),
            "rock": ("cliff volcanic light", "ocean_rock_b"),
        },
        cliffs=("cliff volcanic light", "cliff volcanic coarse"),
        verge="alpine_forestfloor_02",
        scree="ocean_rock_b",
        bank="ocean_rock_a",
        trees=_trees("pine", "pine_black", "pine_black_dead"),
        meadow=_actors("props/flora", "grass_soft_dry_small", "bush_dry_a"),
        stones=_actors("geology", "gray1", "stone_granite_med"),
        minerals="alpine",
        weather=Weather(
            "stormy", (1, 0.87, 0.74), (0.42, 0.4, 0.42), (0.6, 0.55, 0.52), (0.1, 0.18, 0.2), (0.3, 0.42, 0.42)
        ),
    ),
}
TREES = {
    "Oak": "gaia/tree/oak",
    "Birch": "gaia/tree/euro_birch",
    "Pine": "gaia/tree/pine",
    "SnowPine": "gaia/tree/fir_winter",
    "Palm": "gaia/tree/date_palm",
    "DeadTree": "gaia/tree/dead",
}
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
