"""The game's three tilesets, and which of its tiles and features stand for our terrain and props.

The game names a ground, such as grass or rock, at each corner of a tile. Here each such ground has a capital letter,
which has nothing to do with the letters of our terrains.
"""

from collections.abc import Mapping
from typing import NamedTuple

from maptools.sheet.records import Biome
from maptools.warzone import ground

WATER_TILE = 17
RAMP_TILE = 51  # wheel ruts that run north to south, or slabs in the urban tileset
WATER = "W"
PAVING = "P"
OTHERS = ""
BARRICADE_FEATURE = "WallCorner"  # it fills its tile, and can be shot down as the boulders cannot
# A prop becomes one of the features that are named. Other trees are the tileset's.
FEATURES = {
    "SnowPine": "TreeSnow3",
    "Palm": "arizonatree1",
    "DeadTree": "arizonabush2",
    "Cactus": "arizonatree5 arizonatree6",
    "House": "LogCabin1 LogCabin2 LogCabin4 LogCabin5",
    "Barn": "LogCabin3",
    "Well": "WaterTower",
    "Watchtower": "OilTower",
    "Bunker": "BarbHUT",
    "Highrise": "building1 building2 building3 building11 building1 building2 building3 building8 WreckedBuilding16",
    "Ruin": "WreckedBuilding9 WreckedBuilding17 OldFactory",
    "Wreck": "Ruin1 Ruin3 Ruin4 Ruin5 Ruin7 Pylon Pylon Crane WaterTower Chevy Pickup",
}
SNOWLESS_FEATURES = FEATURES | {"House": "Ruin1 Ruin3 Ruin4 BarbHUT", "Barn": "BarbWarehouse3"}
BOULDERS = ("Boulder1", "Boulder2", "Boulder3")


class Lanes(NamedTuple):
    """Asphalt that runs east to west. `end` is its east end."""

    straight: tuple[int, ...]
    end: int
    crossing: int


class Tileset(NamedTuple):
    """How one biome is drawn.

    The game tells its tilesets apart by `signature`, the types of their first three tiles. `open` and `shores` give
    the grounds at the north-west, north-east, south-west and south-east corners of each tile. `cliffs` give which
    of those corners are high (H) and low (L), in two sets to choose from. `grounds` is by terrain, with `OTHERS` for
    the rest. `overlap` lists the grounds so that each spreads over those before it.
    """

    dataset: str
    signature: tuple[int, int, int]
    open: Mapping[int, str]
    shores: Mapping[int, str]
    overlap: str
    grounds: Mapping[str, str]
    steps: str  # bare ground on odd and on even steps
    patches: Mapping[str, str]  # the grounds that break up another: in its hollows, on its crests, and in spots
    scree: str
    beaches: str  # the usual ground of a shore, and another
    summits: str  # the ground on low, middling and high terraces
    cliffs: tuple[Mapping[int, str], ...]
    saddle: int  # the cliff tile for any other corners
    paving: int
    lanes: Lanes
    decals: Mapping[str, tuple[int, ...]]  # flat pictures for props that are too small for a feature
    litter: tuple[int, ...]  # decals for any wild ground, such as gravel and craters; 0 is none
    trees: tuple[str, ...]
    groves: tuple[str, ...] = ()  # 2x2 tiles each
    features: Mapping[str, str] = SNOWLESS_FEATURES
    streets: Lanes | None = None  # those of a ruined city, which are no faster than open ground
    swell_units: int = 110  # from a hollow of open ground to a crest
    snowy: str = ""  # the grounds that have `snowy_cliffs`
    snowy_cliffs: tuple[Mapping[int, str], ...] = ()

    @property
    def types(self) -> dict[int, int]:
        """The terrain type of each tile that is not earth. That alone decides where a unit can go and how fast."""
        cliffs = [self.saddle, *(tile for tiles in self.cliffs + self.snowy_cliffs for tile in tiles)]
        return (
            dict.fromkeys(cliffs, ground.CLIFF)
            | dict.fromkeys((self.paving, self.lanes.end, self.lanes.crossing, *self.lanes.straight), ground.ROAD)
            | dict.fromkeys(self.shores, ground.WATER)
        )


# G grass, B brown earth, R rock, F frosted grass, K snowy rock, S snow
_ROCKIES = Tileset(
    "MULTI_CAM_3",
    (0, 0, 2),
    open={0: "GGGG", 5: "RRRR", 23: "FFFF", 41: "KKKK", 53: "BBBB", 64: "SSSS"}
    | {2: "RGRG", 3: "RGGG", 4: "RRRG", 34: "GBGB", 35: "GGGB", 36: "GBBB", 38: "BRBR", 39: "BBBR", 40: "BRRR"}
    | {10: "KKKR", 11: "KRRR", 12: "KKRR", 24: "FFFG", 25: "FGGG", 26: "FFGG", 65: "SSSK", 66: "SKKK", 67: "SSKK"}
    | {19: "PPPB", 20: "PBBB", 21: "PBPB"},
    shores={WATER_TILE: "WWWW", 14: "WWGG", 15: "GWGG", 16: "WWGW", 31: "RRWW", 32: "RWWW", 33: "RRRW"},
    overlap="WGSFKRBP",
    grounds={OTHERS: "B", "grass": "G", "forest": "G", "snow": "S"}
    | dict.fromkeys(("rock", "ore", "concrete", "scorched"), "R"),
    steps="RF",
    patches={"G": "GFB", "B": "GBG", "S": "FSK", "F": "GSK", "R": "GKG", "K": "RSF"},
    scree="R",
    beaches="GR",
    summits="RKS",
    cliffs=({46: "HHLL", 45: "LHLL", 18: "LHHH"}, {71: "HHLL", 18: "HLLL", 45: "HLHH"}),
    saddle=30,
    snowy="KS",
    snowy_cliffs=({29: "HHLL", 42: "LHLL", 63: "LHHH"}, {68: "HHLL", 9: "HLLL", 63: "LHHH"}),
    paving=22,
    lanes=Lanes((59, 59, 59, 59, 37), end=60, crossing=13),
    decals={"Rock": (27, 28, 1), "Boulder": (27, 28), "Bush": (55,), "Tuft": (55, 57), "Reeds": (55,)},
    litter=(1, 27, 28, 28, 55, 55, 56, 58),
    trees=("Tree3",),
    groves=("Tree1", "Tree2"),
    features=FEATURES,
)
# R red earth, Y yellow scrub, S sand, M cracked mud, G green mud
_ARIZONA = Tileset(
    "MULTI_CAM_1",
    (1, 0, 2),
    open={48: "RRRR", 9: "YYYY", 12: "SSSS", 5: "MMMM", 23: "GGGG", 77: "PPPP"}
    | {0: "YYYS", 1: "YSSS", 10: "YSYS", 2: "SMSM", 3: "MMMS", 4: "MSSS", 24: "GMGM", 26: "GMMM"}
    | {27: "YRYR", 28: "YYYR", 29: "YRRR", 34: "RMRM", 35: "RRRM", 36: "RMMM", 38: "YMYM", 39: "MMMY", 40: "MYYY"}
    | {41: "RRRS", 42: "RSSS", 43: "RSRS", 19: "PPPR", 20: "PRRR", 21: "PRPR"},
    shores={WATER_TILE: "WWWW", 14: "WWSS", 15: "SWSS", 16: "WWSW", 31: "GGWW", 32: "GGGW", 33: "GWWW"},
    overlap="WSYGMRP",
    grounds={OTHERS: "R", "grass": "G", "forest": "G", "sand": "S", "snow": "S", "ore": "Y", "concrete": PAVING}
    | dict.fromkeys(("rock", "scorched"), "M"),
    steps="YM",
    patches={"S": "RSY", "R": "MSY", "G": "GYM", "Y": "RSM", "M": "GYR"},
    scree="R",
    beaches="SG",
    summits="RRM",
    cliffs=({46: "HHLL", 45: "LHLL", 75: "LHHH"}, {71: "HHLL", 75: "HLLL", 45: "HLHH"}),
    saddle=18,
    paving=22,
    lanes=Lanes((59,), end=47, crossing=57),
    decals={},
    litter=(*[0] * 14, 55, 56),
    trees=("arizonatree1", "arizonatree2", "arizonatree3", "arizonatree4"),
)
# B brown rubble, A ash, R grey rubble, G green rubble
_URBAN = Tileset(
    "MULTI_CAM_2",
    (2, 2, 2),
    open={22: "BBBB", 0: "AAAA", 78: "RRRR", 50: "GGGG", 51: "PPPP"}
    | {3: "RAAA", 4: "RRRA", 6: "ARAR", 33: "BABA", 34: "BBBA", 35: "BAAA", 37: "GGGB", 38: "GBBB", 39: "BGBG"}
    | {58: "RRGR", 77: "RGRG", 60: "BRBR", 72: "RRRB", 73: "RBBB", 9: "RPRP", 10: "RPRR", 30: "PPRP"}
    | {71: "BPBP", 75: "BPPP", 76: "BBBP"},
    shores={WATER_TILE: "WWWW", 24: "RRWW", 25: "RWWW", 26: "RRRW", 14: "WWPP", 15: "PWPP", 16: "WWPW"},
    overlap="WGARBP",
    grounds={OTHERS: PAVING, "dirt": "B", "scorched": "A", "lava": "A"}
    | dict.fromkeys(("grass", "forest", "rock", "sand", "snow"), "R"),
    steps="BR",
    patches={"A": "ARR", "B": "RPR", "R": "GPB"},
    scree="R",
    beaches="RR",
    summits="RRB",
    cliffs=({69: "HHLL", 68: "LHLL"}, {70: "HHLL", 68: "HLHH"}),
    saddle=69,
    paving=18,
    lanes=Lanes((42,), end=41, crossing=18),
    streets=Lanes((40, 40, 40, 40, 40, 40, 47, 53, 53, 62), end=43, crossing=49),
    swell_units=40,  # more would bend the streets
    decals={"Rock": (21, 52), "Boulder": (1, 48), "Basalt": (1, 48), "Bush": (36,), "Tuft": (36,)},
    litter=(1, 20, 21, 28, 48, 52, 55, 56, 59),
    trees=("Tree3",),
)
TILESETS = {
    Biome.TEMPERATE: _ROCKIES,
    Biome.SNOW: _ROCKIES._replace(
        grounds={**_ROCKIES.grounds, "grass": "F", "forest": "F", "rock": "K"},
        steps="KR",
        patches={**_ROCKIES.patches, "B": "GRG", "R": "GKB"},
        scree="K",
        summits="RKS",
        beaches="RR",
        litter=(0, 1, 8, 8, 27, 28, 57, 57),
        trees=("TreeSnow3",),
        groves=("TreeSnow1", "TreeSnow2"),
    ),
    Biome.DESERT: _ARIZONA,
    Biome.VOLCANIC: _URBAN,
}
