"""What grows, and what lies about, in each biome."""

from typing import NamedTuple

from maptools.sheet.records import Biome


class Flora(NamedTuple):
    """Trees are listed from the low ground to the high, and a name that is repeated is commoner."""

    trees: tuple[str, ...]
    plants: tuple[str, ...]
    rocks: tuple[str, ...]
    soil: dict[str, float]  # how well each terrain bears trees
    only_tree: dict[str, str]  # the terrains that bear only one kind
    scrub: float = 1  # multiplies the plants and stones of open country, which must fill a land without woods
    wooded_share: float = 0.24  # of low ground with the best soil


FLORA = {
    Biome.TEMPERATE: Flora(
        trees=("Oak", "Oak", "Birch", "Pine", "Pine"),
        plants=("Tuft", "Tuft", "Bush"),
        rocks=("Rock", "Boulder"),
        soil={"grass": 1, "dirt": 0.25, "snow": 0.15},
        only_tree={"snow": "SnowPine"},
    ),
    Biome.DESERT: Flora(
        trees=("Palm",),
        plants=("Tuft", "Cactus", "Cactus"),
        rocks=("Rock", "Boulder"),
        soil={"grass": 1, "dirt": 0.03, "sand": 0.01},
        only_tree={"dirt": "DeadTree"},
        scrub=4,
        wooded_share=0.6,
    ),
    Biome.SNOW: Flora(
        trees=("Birch", "Pine", "Pine"),
        plants=("Tuft", "Bush"),
        rocks=("Rock", "Boulder"),
        soil={"grass": 1, "snow": 0.8, "dirt": 0.3},
        only_tree={"snow": "SnowPine", "forest": "SnowPine"},
    ),
    Biome.VOLCANIC: Flora(
        trees=("Pine", "Pine", "DeadTree"),
        plants=("Tuft", "Bush"),
        rocks=("Basalt", "Basalt", "Boulder"),
        soil={"grass": 0.8, "dirt": 0.4, "scorched": 0.12},
        only_tree={"scorched": "DeadTree"},
        scrub=2,
        wooded_share=0.4,
    ),
}
