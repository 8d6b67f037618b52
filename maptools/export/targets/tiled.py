"""Tiled: a `.tmx` with layers of terrain, tile classes and cliff levels, and of objects, props and zones."""

import string
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from PIL import Image

from maptools.export.bundle import BLANK_SIGNATURE, Bundle, Request, Target, left_out
from maptools.export.containers import element, xml_bytes
from maptools.export.names import credits_of
from maptools.export.things import Thing, scenario_left_out, things_by_group
from maptools.game.load import default_game
from maptools.game.model import Game
from maptools.game.resolve import FREE_LETTERS
from maptools.grid.arrays import Ints, Mask
from maptools.sheet.scenario import Zone
from maptools.sheet.tiles import Tile

TILE_PX = 16
COLUMNS = 7
_PROPERTY_TYPES = {bool: "bool", int: "int", float: "float", str: "string"}
MAX_INT = 2**31 - 1  # of Tiled's `int` properties
# pytmx refuses a map in which a property has the name of one of its object's attributes.
RESERVED_NAMES = {
    *("id", "name", "type", "x", "y", "width", "height", "rotation", "gid", "visible", "template", "image", "parent"),
    *("properties", "closed", "points", "as_points", "apply_transformations", "allow_duplicate_names"),
    *("custom_types", "from_xml_string", "parse_xml"),
}
RESERVED_PREFIX = "field:"
# Engines rely on tile ids, so each has a fixed place, in this order: the standard terrains, the tile classes, the usual
# steps, the ramp, any higher steps, and one for each letter that a terrain of the game's own can have.
FIRST_CLASS_ID = 17
STEP_IDS = (21, 22, 23, 25, 26, 27, 28, 29, 30, 31)
RAMP_ID = 24
FIRST_OWN_TERRAIN_ID = 32
OWN_LETTERS = FREE_LETTERS + string.ascii_lowercase
MAX_VEIL_ALPHA = 200


class TileType(NamedTuple):
    """Its picture is one colour, as RGBA, on the pixels of a pattern."""

    name: str
    properties: dict[str, str | float]
    colour: tuple[int, ...]
    pattern: Mask | bool = True


def make(request: Request) -> Bundle:
    sheet = request.sheet
    image_name = f"{request.stem}.tileset.png"
    things = things_by_group(sheet)
    numbers = count(1)
    step_count = max(int(sheet.steps.max()), *(terrain.step for terrain in sheet.game.terrains.values())) + 1
    terrain_ids = _terrain_ids(sheet.game)
    tile_types = _tile_types(sheet.game, step_count)
    image = _tileset_image(tile_types)
    pins = things["starts"] + things["objects"] + things["units"]
    facts = {"id": sheet.id, "name": sheet.name, "biome": sheet.biome.value, "theatre": sheet.theatre}
    notes = credits_of(sheet) | {"briefing": sheet.mission.briefing}
    facts |= {name: text for name, text in notes.items() if text}
    groups = [
        element("objectgroup", *_objects(pins, numbers), id=3, name="objects"),
        element("objectgroup", *_objects(things["props"], numbers), id=4, name="props", visible=0),
    ]
    if sheet.zones:
        groups.append(element("objectgroup", *_zones(sheet.zones, numbers), id=6, name="zones"))
    root = element(
        "map",
        _properties(facts | {"metresPerCell": sheet.cell_m, "symmetry": sheet.symmetry.value}),
        _tileset(image_name, image, tile_types),
        _layer(1, "terrain", sheet.game.table(terrain_ids, 0, np.uint8).take(sheet.terrain)),
        _layer(2, "tiles", FIRST_CLASS_ID + sheet.tiles),
        _layer(5, "cliffLevels", np.where(sheet.ramps, RAMP_ID, np.take(STEP_IDS, sheet.steps)), visible=0),
        *groups,
        version="1.8",
        orientation="orthogonal",
        renderorder="right-down",
        width=sheet.width,
        height=sheet.height,
        tilewidth=TILE_PX,
        tileheight=TILE_PX,
        infinite=0,
        nextlayerid=7,
        nextobjectid=next(numbers),
    )
    remarks = [
        "Left out: the heights, which Tiled does not have; `tiles` marks every cliff, and `cliffLevels` each step."
    ]
    remarks += left_out("with no counterpart", (), **scenario_left_out(sheet, zones=False) | {"briefing": 0})
    return Bundle({request.filename: xml_bytes(root, BLANK_SIGNATURE), image_name: image}, remarks)


def _terrain_ids(game: Game) -> dict[str, int]:
    standard = {name: number for number, name in enumerate(default_game().surfaces)}
    by_letter = {letter: number for number, letter in enumerate(OWN_LETTERS, FIRST_OWN_TERRAIN_ID)}
    return {name: standard.get(name, by_letter[game.terrains[name].letter]) for name in game.surfaces}


def _tile_types(game: Game, step_count: int) -> dict[int, TileType]:
    """By id: a colour for each terrain, a pattern for each tile class, a veil for each step, and one for ramps."""
    y, x = np.indices((TILE_PX, TILE_PX))
    waves = (y % 8 == 3) & ((x + y // 8 * 8) % 16 < 6)
    dots = (x % 8 == 3) & (y % 8 == 3)
    hatching = (x + y) % 4 < 2
    stripes = (x + y) % 8 < 4
    class_pictures: dict[Tile, tuple[tuple[int, ...], Mask | bool]] = {
        Tile.OPEN: ((0, 0, 0, 0), False),
        Tile.WATER: ((225, 242, 252, 255), waves),
        Tile.ROAD: ((120, 108, 84, 255), dots),
        Tile.CLIFF: ((74, 62, 54, 255), hatching),
    }
    types = {RAMP_ID: TileType("ramp", {"ramp": True}, (*game.look("ramp"), MAX_VEIL_ALPHA), stripes)}
    for name, number in _terrain_ids(game).items():
        types[number] = TileType(name, _traits(game, name), (*game.look(name), 255))
    for tile, picture in class_pictures.items():
        drivable = tile in (Tile.OPEN, Tile.ROAD)
        types[FIRST_CLASS_ID + tile] = TileType(tile.name.lower(), {"tile": tile.value, "drivable": drivable}, *picture)
    for step in range(step_count):
        veil = (255, 255, 255, MAX_VEIL_ALPHA * step // step_count)
        types[STEP_IDS[step]] = TileType(f"level{step}", {"cliffLevel": step}, veil, step > 0)
    return dict(sorted(types.items()))


def _tileset_image(tile_types: Mapping[int, TileType]) -> Image.Image:
    rows = max(tile_types) // COLUMNS + 1
    pixels = np.zeros((rows, TILE_PX, COLUMNS, TILE_PX, 4), np.uint8)
    for number, tile in tile_types.items():
        row, column = divmod(number, COLUMNS)
        pixels[row, :, column][tile.pattern] = tile.colour
    return Image.fromarray(pixels.reshape(rows * TILE_PX, COLUMNS * TILE_PX, 4))


def _tileset(image_name: str, image: Image.Image, tile_types: Mapping[int, TileType]) -> Element:
    # Tiled takes a name with a colon for a web address, unless it starts with a folder.
    source = f"./{image_name}" if ":" in image_name else image_name
    return element(
        "tileset",
        element("image", source=source, width=image.width, height=image.height),
        *(
            element("tile", _properties(tile.properties), id=number, type=tile.name)
            for number, tile in tile_types.items()
        ),
        firstgid=1,
        name="maptools",
        tilewidth=TILE_PX,
        tileheight=TILE_PX,
        tilecount=max(tile_types) + 1,
        columns=COLUMNS,
    )


def _traits(game: Game, name: str) -> dict[str, str | float]:
    """A terrain's letter, what the game changes of it, and the movers that cross it or have a cost for it."""
    terrain = game.terrains[name]
    standard = default_game().terrains.get(name)
    traits: dict[str, str | float] = {"terrain": terrain.letter}
    if terrain != standard:
        traits |= {"like": terrain.like, "drivable": terrain.drivable, "buildable": terrain.buildable}
    if not terrain.drivable:
        traits |= {f"crosses:{domain}": True for domain in game.crossers(name)}
    costs = {f"cost:{domain}": game.lookup(mover.cost, name, 1.0) for domain, mover in game.movers.items()}
    return traits | {key: cost for key, cost in costs.items() if cost != 1}


def _layer(number: int, name: str, tile_ids: Ints, **attributes: int) -> Element:
    rows = ",\n".join(",".join(map(str, row)) for row in (tile_ids + 1).tolist())
    data = element("data", f"\n{rows}\n", encoding="csv")
    return element("layer", data, id=number, name=name, width=tile_ids.shape[1], height=tile_ids.shape[0], **attributes)


def _objects(things: list[Thing], numbers: Iterator[int]) -> list[Element]:
    return [
        element(
            "object",
            _properties(
                {_unreserved(name): value for name, value in thing.properties.items()}
                | {"cellX": thing.x, "cellY": thing.y}
            ),
            element("point"),
            id=next(numbers),
            name=thing.name,
            type=thing.type,
            x=(thing.x + 0.5) * TILE_PX,
            y=(thing.y + 0.5) * TILE_PX,
        )
        for thing in things
    ]


def _zones(zones: Sequence[Zone], numbers: Iterator[int]) -> list[Element]:
    return [
        element(
            "object",
            _properties({"role": zone.role}),
            id=next(numbers),
            name=zone.id,
            type="Zone",
            x=zone.x_min * TILE_PX,
            y=zone.y_min * TILE_PX,
            width=(zone.x_max - zone.x_min + 1) * TILE_PX,
            height=(zone.y_max - zone.y_min + 1) * TILE_PX,
        )
        for zone in zones
    ]


def _unreserved(name: str) -> str:
    """A name that has the prefix already gains it again, so that two fields never share a property."""
    return RESERVED_PREFIX + name if name in RESERVED_NAMES or name.startswith(("_", RESERVED_PREFIX)) else name


def _properties(values: Mapping[str, str | float]) -> Element:
    def type_of(value: str | float) -> str:
        return "string" if isinstance(value, int) and abs(value) > MAX_INT else _PROPERTY_TYPES[type(value)]

    listed = [element("property", name=name, type=type_of(value), value=value) for name, value in values.items()]
    return element("properties", *listed)


TARGET = Target("tiled", "Tiled", ".tmx", make)
