"""A small Warzone map in each of the game's layouts, packed by code of its own."""

import json
import struct
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np

from maptools.warzone.package import read_package
from tests.kit import run

WIDTH, HEIGHT = 48, 40
# Not the usual table, in which 17 is water and 46 is cliff.
GRASS, ROAD, WATER, CLIFF = 0, 59, 46, 17
TYPES = {ROAD: 6, WATER: 7, CLIFF: 8}
LOW, HIGH = 40, 240
LEVEL = {
    "name": "Two Floors",
    "players": 2,
    "tileset": "rockies",
    "author": {"name": "A"},
    "additional-authors": [{"name": "B"}],
    "spdx-license-id": "CC0-1.0",
    "created-date": "2012-06-13 09:28:01",
}
LEV = """// Date: 2012-06-13 09:28:01\r\n// Author: A, B\r\n// License: CC0\r\n/* level Not\r\n */
level Two-T1\r\nplayers 2\r\ntype 14\r\ndataset MULTI_CAM_3\r\ngame "multiplay/maps/2c-Two.gam"
level Two-T2\r\nplayers 2\r\ntype 18\r\ndataset MULTI_T2_C3\r\ngame "multiplay/maps/2c-Two.gam"
"""
SCAVENGER = "scavenger"
# (name, owner, x, y), in half tiles, so that odd numbers are the middles of tiles
STRUCTURES = [
    ("A0CommandCentre", 1, 16, 24),
    ("A0CommandCentre", 0, 60, 60),
    ("A0CommandCentre", 0, 80, 56),
    ("A0LightFactory", 1, 25, 25),
    ("A0FacMod1", 1, 25, 25),
    ("A0FacMod1", 1, 25, 25),
    ("A0CyborgFactory", 0, 71, 56),
    ("A0ResourceExtractor", SCAVENGER, 21, 61),
    ("A0BaBaBunker", SCAVENGER, 47, 11),
    ("FromAMod", 0, 1, 79),
    *(("A0HardcreteMk1Wall", 1, 31, y) for y in range(17, 31, 2)),
]
DROIDS = [("ConstructionDroid", 1, 17, 31), ("ConstructionDroid", 0, 81, 63), ("ModTank", SCAVENGER, 47, 13)]
FEATURES = [
    *(("OilResource", None, x, y) for x, y in [(9, 9), (11, 9), (85, 71), (85, 69), (47, 21), (3, 41), (21, 41)]),
    ("Wall", None, 61, 9),
    ("Tree3", None, 61, 9),
]


def ground():
    """A low west and a high east, each with its lake, and a cliff between that has one ramp, on the road."""
    words = np.full((HEIGHT, WIDTH), GRASS)
    words[:, 23] = CLIFF | 0x1000
    words[18:23] = ROAD | 0x8800
    words[33:36, 4:8] = words[4:7, 40:44] = WATER
    heights = np.where(np.arange(WIDTH) > 23, HIGH, LOW) + 2 * (np.arange(HEIGHT)[:, None] // 8 % 4)
    return words, heights


def files(layout="flat"):
    words, heights = ground()
    is_old = layout == "bjo"
    tiles = b"".join(
        struct.pack("<HB", word, height // 2) if is_old else struct.pack("<HH", word, height)
        for word, height in zip(words.flat, heights.flat, strict=True)
    )
    header = struct.pack("<4s3I", b"map ", 10 if is_old else 40, WIDTH, HEIGHT)
    made = {
        "game.map": header + tiles + struct.pack("<2I4B", 1, 1, 23, 22, 23, 20),
        "ttypes.ttp": struct.pack("<4s2I60H", b"ttyp", 8, 60, *(TYPES.get(number, 0) for number in range(60))),
    }
    if is_old:
        made["struct.bjo"] = bjo(b"stru", STRUCTURES, 56)
        made["dinit.bjo"] = bjo(b"dint", DROIDS, 12)
        made["feat.bjo"] = bjo(b"feat", FEATURES, 12)
    else:
        for key, things in (("structures", STRUCTURES), ("droids", DROIDS), ("features", FEATURES)):
            listed = [entry("template" if key == "droids" else "name", *thing, layout) for thing in things]
            tree = {"version": 2, key: listed} if layout == "flat" else dict(enumerate(listed))
            made[key.removesuffix("s").replace("structure", "struct") + ".json"] = json.dumps(tree).encode()
    if layout == "flat":
        return made | {"level.json": json.dumps(LEVEL).encode()}
    return {"2c-Two.XPlayers.lev": LEV.encode()} | {f"multiplay/maps/2c-Two/{name}": made[name] for name in made}


def entry(key, name, owner, x, y, layout):
    is_flat = layout == "flat"
    place = {"position": [64 * x, 64 * y, 0][: 2 if is_flat else 3], "rotation": 32768 if is_flat else [32768, 0, 0]}
    return {key: name} | place | ({} if owner is None else {"player" if owner == SCAVENGER else "startpos": owner})


def bjo(magic, things, rest):
    records = [
        struct.pack(f"<40s6I{rest}x", name.encode() + b"\0junk", 1, 64 * x, 64 * y, 0, 180, slot)
        for name, owner, x, y in things
        for slot in [7 if owner == SCAVENGER else owner or 0]
    ]
    return struct.pack("<4s2I", magic, 8, len(records)) + b"".join(records)


def packed(contents, path="in.wz", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
    return Path(path)


def exported(source="a.png"):
    run("export", source, "--to", "warzone2100", "-o", "out.wz")
    return read_package(Path("out.wz"))


def census(package):
    """Every thing, with its owner and tile. Oil counts once a tile, since a derrick implies it."""

    def owner(kind, thing):
        if kind.key == "features":
            return None
        return SCAVENGER if thing.slot == max(package.level.players, 7) else thing.slot

    things = Counter(
        (kind.key, thing.template or thing.name, owner(kind, thing), *thing.tile, thing.modules)
        for kind, listed in package.things.items()
        for thing in listed
    )
    oil = {thing[3:5] for thing in things if thing[1] in ("OilResource", "A0ResourceExtractor")}
    return {thing: count for thing, count in things.items() if thing[1] != "OilResource"}, oil


def assert_same_map(copy, original):
    for name in ("words", "heights", "tile_types"):
        assert np.array_equal(getattr(copy.ground, name), getattr(original.ground, name)), name
    ours, theirs = (np.sort(side.ground.gateways, axis=1).tolist() for side in (copy, original))
    assert sorted(ours) == sorted(theirs)
    assert census(copy) == census(original)
