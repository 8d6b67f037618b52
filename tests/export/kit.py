"""Maps to export, and readers of the exports that share no code with the writers."""

import io
import json
import struct
import zipfile
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
from scipy import ndimage

from maptools import Options
from maptools.export.targets.warzone2100.tilesets import FEATURES
from maptools.jobs.export import download
from maptools.project.conversion import Conversion
from maptools.sheet.tiles import Tile
from tests.kit import ROOT, build_landscape, sheet_of, west_half

EXAMPLES = {"two-bridges": {"mirror": "rot180"}, "four-mesas": {"mirror": "rot90", "biome": "desert"}}
WARZONE_CLASSES = {6: Tile.ROAD, 7: Tile.WATER, 8: Tile.CLIFF}
RIVER = (
    ("w", 36, 0, 39, 63),
    ("r", 30, 30, 35, 33),
    ("b", 36, 30, 39, 33),
    ("h", 36, 8, 39, 11),
    ("h", 36, 52, 39, 55),
)
LAND = (("f", 14, 38, 30, 56), ("m", 18, 2, 28, 12), ("p", 2, 2, 12, 12), ("l", 2, 50, 8, 58), ("U", 24, 20))


@cache
def example(name):
    """One of the examples, with its relief, surfaces and props."""
    conversion = Conversion.prepare(ROOT / "examples" / f"{name}.png", Options(**EXAMPLES[name]))
    return build_landscape(conversion.sheet(conversion.read()))


@cache
def valley(biome="temperate"):
    """A small built map with a bridge, fords, woods, mountains, plateaus, lava and every other kind of ground."""
    samples = [(letter, 14 + 2 * index, 16, 15 + 2 * index, 17) for index, letter in enumerate("dsnkoctaq")]
    return build_landscape(sheet_of(west_half(*RIVER, *LAND, *samples), mirror="rot180", biome=biome, id="valley"))


def on_disk(sheet, path="map.json"):
    Path(path).write_bytes(sheet.encoded)
    return Path(path)


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def files_of(sheet, target, **options):
    """The files of an export that has several, by their paths within its folder."""
    return {name.partition("/")[2]: data for name, data in unzipped(download(sheet, target, **options).data).items()}


def ending(files, suffix):
    (name,) = (name for name in files if name.endswith(suffix))
    return name


def glb_document(data):
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def classes_of(terrain_types):
    return np.select([np.equal(terrain_types, kind) for kind in WARZONE_CLASSES], list(WARZONE_CLASSES.values()), 0)


def has_tiles_of(classes, sheet):
    """Whether a Warzone map has a sheet's tiles, but for open ground in the midst of closed ground."""
    walled_in = ndimage.binary_erosion(sheet.tiles == Tile.CLIFF, np.ones((3, 3)), border_value=1)
    inner = middle(classes, sheet)
    return np.array_equal(np.where(walled_in & (inner == Tile.OPEN), Tile.CLIFF, inner), sheet.tiles)


def read_warzone(data):
    files = unzipped(data)
    ground = files[ending(files, "game.map")]
    width, height = struct.unpack_from("<2I", ground, 8)
    tiles, heights = np.frombuffer(ground, "<u2", width * height * 2, 16).reshape(height, width, 2).transpose(2, 0, 1)
    types = np.frombuffer(files[ending(files, "ttypes.ttp")], "<u2", offset=12)
    gateways = np.frombuffer(ground, np.uint8, offset=24 + 4 * width * height).reshape(-1, 4)
    lists = {"structures": "struct.json", "droids": "droid.json", "features": "feature.json"}
    things = {key: json.loads(files[ending(files, name)])[key] for key, name in lists.items()}
    for thing in (thing for listed in things.values() for thing in listed):
        x, y = thing["tile"] = tuple(units // 128 for units in thing["position"])
        # An even side is centred on the line between two tiles, and only the factory and the towers have 3.
        odd = 3 if thing.get("name") in ("A0LightFactory", *FEATURES["Highrise"].split()) else 1
        width, height = (2 if units % 128 == 0 else odd for units in thing["position"])
        thing["tiles"] = [(x - width // 2 + dx, y - height // 2 + dy) for dx in range(width) for dy in range(height)]
    return SimpleNamespace(
        level=files[ending(files, ".lev")].decode(),
        gateways=gateways.tolist(),
        turns=(tiles >> 12 & 3).astype(int),
        numbers=tiles & 0x1FF,
        classes=classes_of(types[tiles & 0x1FF]),
        heights=heights.astype(int),
        **things,
    )


def read_zero_ad(files):
    """Grids have north at the top, as a sheet has. `blocked` applies the game's limits of slope and depth to tiles."""
    ground, scenario = files[ending(files, ".pmp")], ElementTree.fromstring(files[ending(files, ".xml")])
    length, patches = struct.unpack_from("<2I", ground, 8)
    assert length == len(ground) - 12
    side = 16 * patches
    heights = np.frombuffer(ground, "<u2", (side + 1) ** 2, 16).reshape(side + 1, -1)[::-1] / 92
    rest = io.BytesIO(ground[16 + 2 * heights.size :])
    names = [rest.read(*struct.unpack("<I", rest.read(4))).decode() for _ in range(*struct.unpack("<I", rest.read(4)))]
    numbers = np.frombuffer(rest.read(), "<u2")[::4].reshape(patches, patches, 16, 16).swapaxes(1, 2)
    water = float(scenario.findtext("Environment/Water/WaterBody/Height"))
    corners = np.lib.stride_tricks.sliding_window_view(heights, (2, 2))
    low, high = corners.min(axis=(2, 3)), corners.max(axis=(2, 3))
    entities = [
        (entity.findtext("Template"), int(entity.findtext("Player", "0")), float(place.get("x")), float(place.get("z")))
        for entity in scenario.iter("Entity")
        for place in entity.iter("Position")
    ]
    return SimpleNamespace(
        side_cells=side // 2,
        heights=heights,
        water=water,
        blocked=(high - low > 4) | (high < water - 2),
        wet=low < water,
        textures=np.array(names)[numbers.reshape(side, side)[::-1]],
        entities=entities,
        settings=json.loads(scenario.findtext("ScriptSettings")),
        sky=scenario.findtext("Environment/SkySet"),
    )


def middle(grid, sheet, tiles_a_cell=1):
    """The part of a padded grid that is the sheet."""
    top, left = ((side // tiles_a_cell - own) // 2 for side, own in zip(grid.shape, sheet.shape, strict=True))
    return grid[top * tiles_a_cell :, left * tiles_a_cell :][
        : sheet.height * tiles_a_cell, : sheet.width * tiles_a_cell
    ]


def cell_at(x_m, z_m, sheet, side_cells):
    """Where a position in 0 A.D. is on the sheet."""
    left, top = (side_cells - sheet.width) // 2, (side_cells - sheet.height) // 2
    return round(x_m / 8 - 0.5 - left, 3), round(side_cells - z_m / 8 - 0.5 - top, 3)
