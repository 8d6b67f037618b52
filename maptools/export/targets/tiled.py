"""Tiled: a `.tmx` with layers of terrain, tile classes and cliff levels, and of objects, props and zones."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from xml.etree.ElementTree import Element

import numpy as np
from PIL import Image

from maptools.export.bundle import BLANK_SIGNATURE, Bundle, Request, Target, left_out
from maptools.export.containers import element, xml_bytes
from maptools.export.names import credits_of
from maptools.export.things import Thing, scenario_left_out, things_by_group
from maptools.game.load import default_game
from maptools.game.model import Game
from maptools.grid.arrays import Codes, Ints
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


def make(request: Request) -> Bundle:
    sheet = request.sheet
    image_name = f"{request.stem}.tileset.png"
    things = things_by_group(sheet)
    numbers = count(1)
    surfaces = sheet.game.surfaces
    step_count = max(int(sheet.steps.max()), *(terrain.step or 0 for terrain in sheet.game.terrains.values())) + 1
    image = tileset_image(sheet.game, step_count)
    terrain_ids = sheet.game.table({name: number for number, name in enumerate(surfaces)}, 0, np.uint8)
    pins = things["starts"] + things["objects"] + things["units"]
    facts = {"id": sheet.id, "name": sheet.name, "biome": sheet.biome.value, "theatre": sheet.theatre}
    notes = credits_of(sheet) | {"briefing": sheet.mission.briefing}
    facts |= {name: text for name, text in notes.items() if text}
    levels = np.where(sheet.ramps, step_count, sheet.steps.astype(np.int64)) + len(surfaces) + len(Tile)
    root = element(
        "map",
        _properties(facts | {"metresPerCell": sheet.cell_m, "symmetry": sheet.symmetry.value}),
        _tileset(image_name, image, sheet.game, step_count),
        _layer(1, "terrain", terrain_ids.take(sheet.terrain)),
        _layer(2, "tiles", sheet.tiles + np.uint8(len(surfaces))),
        _layer(5, "cliffLevels", levels, visible=0),
        element("objectgroup", *_objects(pins, numbers), id=3, name="objects"),
        element("objectgroup", *_objects(things["props"], numbers), id=4, name="props", visible=0),
        *[element("objectgroup", *_zones(sheet.zones, numbers), id=6, name="zones")] * bool(sheet.zones),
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


def tileset_image(game: Game, step_count: int) -> Image.Image:
    """A colour for each terrain, a see-through pattern for each tile class, a veil for each step, and one for ramps."""
    y, x = np.indices((TILE_PX, TILE_PX))
    patterns = {
        Tile.WATER: ((y % 8 == 3) & ((x + y // 8 * 8) % 16 < 6), (225, 242, 252, 255)),
        Tile.ROAD: ((x % 8 == 3) & (y % 8 == 3), (120, 108, 84, 255)),
        Tile.CLIFF: ((x + y) % 4 < 2, (74, 62, 54, 255)),
    }
    first_step = len(game.surfaces) + len(Tile)
    tiles = np.zeros((-(-(first_step + step_count + 1) // COLUMNS) * COLUMNS, TILE_PX, TILE_PX, 4), np.uint8)
    for number, name in enumerate(game.surfaces):
        tiles[number] = (*game.look(name), 255)
    for tile, (pattern, colour) in patterns.items():
        tiles[len(game.surfaces) + tile][pattern] = colour
    for step in range(1, step_count):
        tiles[first_step + step] = (255, 255, 255, 200 * step // step_count)
    tiles[first_step + step_count][(x + y) % 8 < 4] = (*game.look("ramp"), 200)
    rows = tiles.reshape(-1, COLUMNS, TILE_PX, TILE_PX, 4).swapaxes(1, 2)
    return Image.fromarray(rows.reshape(-1, COLUMNS * TILE_PX, 4))


def _tileset(image_name: str, image: Image.Image, game: Game, step_count: int) -> Element:
    meanings: list[tuple[str, dict[str, str | float]]] = [(name, _traits(game, name)) for name in game.surfaces]
    meanings += [(tile.name.lower(), {"tile": tile.value, "drivable": tile in (Tile.OPEN, Tile.ROAD)}) for tile in Tile]
    meanings += [(f"level{step}", {"cliffLevel": step}) for step in range(step_count)]
    meanings.append(("ramp", {"ramp": True}))
    return element(
        "tileset",
        # Tiled takes a name with a colon for a web address, unless it starts with a folder.
        element(
            "image",
            source=f"./{image_name}" if ":" in image_name else image_name,
            width=image.width,
            height=image.height,
        ),
        *(element("tile", _properties(values), id=number, type=name) for number, (name, values) in enumerate(meanings)),
        firstgid=1,
        name="maptools",
        tilewidth=TILE_PX,
        tileheight=TILE_PX,
        tilecount=len(meanings),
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


def _layer(number: int, name: str, tile_ids: Codes | Ints, **attributes: int) -> Element:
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
