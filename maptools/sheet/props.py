"""The kinds of prop that maptools places, and their mirror images."""

from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from maptools.grid.arrays import Shape
from maptools.grid.mirror import Mirror
from maptools.sheet.records import Biome, Prop, positions_of

if TYPE_CHECKING:  # converting needs neither
    from maptools.grid.fields import Field
    from maptools.grid.scatter import Spots


class Family(StrEnum):
    TREE = "tree"
    PLANT = "plant"
    ROCK = "rock"
    STRUCTURE = "structure"


_TYPES = {
    Family.TREE: ("Oak", "Birch", "Pine", "SnowPine", "Palm", "DeadTree"),
    Family.PLANT: ("Bush", "Tuft", "Reeds", "Cactus"),
    Family.ROCK: ("Rock", "Boulder", "Basalt"),
    Family.STRUCTURE: ("House", "Barn", "Well", "Watchtower", "Bunker", "Crate", "Highrise", "Ruin", "Wreck"),
}
FAMILIES = {prop_type: family for family, types in _TYPES.items() for prop_type in types}
WOOD_TREES = {
    Biome.TEMPERATE: ("Oak", "Oak", "Pine"),
    Biome.DESERT: ("Palm",),
    Biome.SNOW: ("SnowPine",),
    Biome.VOLCANIC: ("Pine",),
}


def family_of(prop: Prop) -> Family:
    """A type that is not ours is taken for a structure."""
    return FAMILIES.get(prop.type, Family.STRUCTURE)


def props_at(spots: "Spots", types: Iterable[str], scales: "Field | float" = 1) -> list[Prop]:
    """A prop of the given type at each spot, facing any way, and then its images."""
    yaws = np.floor(360 * spots.chances("yaw")).tolist()
    sizes = np.round(np.full(len(spots), scales, float), 2).tolist()
    props = [
        Prop(type=prop_type, x=x, y=y, yaw_deg=yaw, scale=size)
        for prop_type, (x, y), yaw, size in zip(types, spots.positions.tolist(), yaws, sizes, strict=True)
    ]
    return with_mirror_images(props, spots.noise.mirror, spots.shape)


def with_mirror_images(props: Iterable[Prop], mirror: Mirror, shape: Shape) -> list[Prop]:
    """Each prop and then its images, at hundredths of a cell so that the file holds them exactly mirrored."""
    if mirror.is_radial:
        props = _turned(list(props), mirror, shape)
    placed: dict[tuple[str, float, float], Prop] = {}
    for prop in props:
        for transform in mirror.exact.transforms:
            x, y = (round(value, 2) for value in transform.point(round(prop.x, 2), round(prop.y, 2), shape))
            yaw = round(transform.heading(prop.yaw_deg), 1)
            placed.setdefault((prop.type, x, y), Prop(type=prop.type, x=x, y=y, yaw_deg=yaw, scale=prop.scale))
    return list(placed.values())


def _turned(props: list[Prop], radial: Mirror, shape: Shape) -> list[Prop]:
    """Each prop in every copy that is not an exact image of an earlier one, unless a turn takes it off the map."""
    positions = positions_of(props)
    xs, ys = radial.images(positions[:, 0], positions[:, 1], shape)
    return [
        structs.replace(prop, x=x[copy], y=y[copy], yaw_deg=round(prop.yaw_deg + 360 * copy / radial.copies, 1))
        for prop, x, y in zip(props, xs.T.tolist(), ys.T.tolist(), strict=True)
        if min(*x, *y) >= -0.5 and max(*x, *y) <= shape[0] - 0.5
        for copy in range(radial.distinct_copies)
    ]
