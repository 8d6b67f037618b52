"""A Warzone map as a sheet, with a cell for each of its tiles. The ground follows the paint, as in any other map."""

from contextlib import suppress
from functools import cache, partial
from typing import Any

import numpy as np

from maptools.errors import InputError
from maptools.export.containers import zip_bytes
from maptools.game.load import load_game
from maptools.game.model import OIL, Game
from maptools.grid.arrays import Codes, values_at
from maptools.grid.components import Components
from maptools.grid.distance import room_for
from maptools.grid.mirror import Mirror
from maptools.layout.land import Draft, lay_land
from maptools.layout.scenario import add_scenario
from maptools.options import Options
from maptools.project.recorded import with_credits, with_record
from maptools.sheet.compose import compose_sheet
from maptools.sheet.landforms import landforms
from maptools.sheet.model import Sheet
from maptools.sheet.records import NEUTRAL, Biome, Item, Start
from maptools.sheet.tiles import tiles_for
from maptools.warzone.ground import CLIFF, NUMBER, ROAD, WATER
from maptools.warzone.original import Original, with_original
from maptools.warzone.package import TILESETS, Package
from maptools.warzone.things import DROIDS, FEATURES, STRUCTURES, Kind
from maptools.wording import one_line

ENGINE = "warzone2100"
HEADQUARTERS = "A0CommandCentre"
OIL_FEATURE = "OilResource"
DERRICK = "A0ResourceExtractor"
FIRST_SCAVENGER_SLOT = 7
BIOMES = {"arizona": Biome.DESERT, "urban": Biome.VOLCANIC, "rockies": Biome.TEMPERATE}
# The tile numbers that look like each paint. Other open ground is dirt: painted rock would be taken for a wall.
LOOKS = {
    "arizona": {
        "sand": (0, 1, 2, 4, 9, 10, 11, 12, 27, 28, 38, 40, 42, 55),
        "grass": (23, 24, 25, 31, 32, 62),
        "concrete": (19, 21, 22, 77),
    },
    "urban": {"grass": (37, 45, 50, 79), "concrete": (19, 20, 21, 27, 28, 30, 48, 51, 52, 56, 59, 61, 74, 75)},
    "rockies": {
        "grass": (0, 1, 3, 15, 23, 24, 25, 26, 34, 35, 47, 58, 73, 74),
        "snow": (10, 12, 41, 48, 64, 65, 66, 67, 70, 75),
        "concrete": (19, 21, 22, 79),
    },
}
# A type with one of these prefixes passes any name to the engine.
PREFIXES = {STRUCTURES: "structure", DROIDS: "template", FEATURES: "feature"}


def package_sheet(package: Package, map_id: str) -> Sheet:
    """Its options are those that keep an export from adding anything."""
    game = load_game(ENGINE)
    starts, oil, tables = _read_things(package, game)
    paint = _paint(package, starts, game)
    level = package.level
    options = Options(
        id=map_id,
        name=one_line(level.name),
        author=one_line(level.authors),
        licence=one_line(level.spdx_license_id),
        game=ENGINE,
        biome=BIOMES[level.tileset],
        oil_fields=True,
        relief=False,
        props=False,
        border=0,
        base="none",
        gateways=False,
        naval=_is_naval(paint, starts, game),
    )
    with suppress(InputError):
        options = options.updated(date=level.created_date)
    cell_m = options.cell_m
    heights = lay_land(Draft(paint, landforms(paint, game), starts, []), Mirror.NONE, cell_m, 0, game).heights
    sheet = compose_sheet(
        map_id=map_id,
        name=options.name or map_id,
        theatre=options.biome,
        biome=Biome(options.biome),
        cell_m=cell_m,
        tiles=tiles_for(heights / cell_m, paint, game),
        heights=heights,
        paint=paint,
        # A headquarters' tile is its lower right one, which would put every start nearer to that side.
        starts=[Start(start.player, start.team, start.x - 0.5, start.y - 0.5) for start in starts],
        objects=oil,
        game=game,
    )
    tables["zones"] = [
        {"id": f"gateway-{number}", "role": "gateway", "from": first, "to": last}
        for number, (first, last) in enumerate(np.sort(package.ground.gateways, axis=1).tolist(), 1)
    ]
    sheet = with_record(sheet, options).with_provenance(rules={"naval": options.naval})
    sheet = with_credits(sheet, options)
    sheet = add_scenario(sheet, Options(**tables))
    return with_original(sheet, original_bytes(package, paint))


def original_bytes(package: Package, paint: Codes) -> bytes:
    return zip_bytes(Original(package.ground, paint, TILESETS[package.level.tileset]).files())


def _paint(package: Package, starts: list[Start], game: Game) -> Codes:
    """The game shuts the outermost ring of tiles, and lets a headquarters stand on anything."""
    ground = package.ground
    types = ground.tile_types
    paint = np.full(types.shape, game.code("dirt"), np.uint8)
    for name, numbers in LOOKS[package.level.tileset].items():
        paint[np.isin(ground.words & NUMBER, numbers)] = game.code(name)
    ring = ~room_for(np.ones(types.shape, bool), 3)
    paint[types == ROAD] = game.code("road")
    paint[(types == CLIFF) | ring] = game.code("mountain")
    paint[types == WATER] = game.code("water")
    for start in starts:
        x, y = int(start.x), int(start.y)
        if not (0 <= x < types.shape[1] and 0 <= y < types.shape[0]):
            raise InputError(f"the headquarters of player {start.player} is off the map")
        if ring[y, x] or types[y, x] in (WATER, CLIFF):
            paint[max(y - 1, 0) : y + 1, max(x - 1, 0) : x + 1] = game.code("dirt")
    return paint


def _is_naval(paint: Codes, starts: list[Start], game: Game) -> bool:
    """Whether hovercraft join starts that the land does not."""
    cells = np.array([(start.x, start.y) for start in starts], int).reshape(-1, 2)
    land = game.mask(paint, drivable=True)
    grounds = (land, land | game.mask(paint, "water"))
    by_land, by_hover = (len(set(values_at(Components(ground).labels, cells))) for ground in grounds)
    return by_hover < by_land


def count_strays(package: Package) -> int:
    """How many things are left out, because the map has no such player as their owner."""
    owners = _owners(package.level.players)
    return sum(thing.slot not in owners for kind in (STRUCTURES, DROIDS) for thing in package.things[kind])


def _owners(players: int) -> dict[object, int | str]:
    scavengers = dict.fromkeys(("scavenger", max(players, FIRST_SCAVENGER_SLOT)), NEUTRAL)
    return {**scavengers, **{slot: slot + 1 for slot in range(players)}}


def _read_things(package: Package, game: Game) -> tuple[list[Start], list[Item], dict[str, Any]]:
    """The starts, the oil, and the map file's entries for the rest. A player's last headquarters is the start."""
    players = package.level.players
    owners = _owners(players)
    homes = {thing.slot: thing for thing in package.things[STRUCTURES] if thing.name == HEADQUARTERS}
    for slot in range(players):
        if slot not in homes:
            raise InputError(f"player {slot + 1} has no headquarters, so there is no telling where they start")
    starts = [Start(slot + 1, slot + 1, *homes[slot].tile) for slot in range(players)]

    tables: dict[str, Any] = {"objects": [], "units": []}
    oil = {}
    type_name = cache(partial(_type_name, game=game))
    for kind, things in package.things.items():
        for thing in things:
            owner = None if kind is FEATURES else owners.get(thing.slot)
            is_start = owner != NEUTRAL and thing is homes.get(thing.slot)
            x, y = thing.tile
            if thing.name in (OIL_FEATURE, DERRICK):
                oil[x, y] = Item(type=OIL, x=x, y=y)
            if is_start or thing.name == OIL_FEATURE or (owner is None and kind is not FEATURES):
                continue
            name = type_name(kind, thing.template or thing.name)
            entry = {"type": name, "player": owner, "at": [x, y], "facing": thing.facing}
            if kind is STRUCTURES and thing.modules:
                entry["modules"] = thing.modules
            tables["units" if kind is DROIDS else "objects"].append(entry)
    return starts, list(oil.values()), tables


def _type_name(kind: Kind, engine_name: str, game: Game) -> str:
    """The plain name if there is one. What the catalogue lacks, or has as another kind of thing, takes a prefix."""
    groups = game.catalogue.units if kind is DROIDS else game.catalogue.objects
    for group in groups:
        if engine_name in group.names.split() and getattr(group, "structure", False) == (kind is STRUCTURES):
            name = next((plain for plain, its in group.plain_names.items() if its == engine_name), engine_name)
            traits = game.unit_type(name) if kind is DROIDS else game.object_type(name)
            if traits.engine_names.get(ENGINE) == engine_name:
                return name
    return f"{PREFIXES[kind]}:{one_line(engine_name)}"
