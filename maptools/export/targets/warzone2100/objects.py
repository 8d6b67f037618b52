"""The structures, droids and features of a map: bases, units, oil, barricades and scenery."""

from typing import Any, NamedTuple

from maptools.errors import InputError
from maptools.export.bundle import left_out
from maptools.export.frame import Frame
from maptools.export.placing import FreeGround, Square
from maptools.export.targets.warzone2100.scenery import place_features
from maptools.export.targets.warzone2100.tilesets import BARRICADE_FEATURE, Tileset
from maptools.export.things import EngineThings, remark_on_lack, scenario_left_out
from maptools.game.model import OIL, SUPPLY
from maptools.grid.arrays import Cell
from maptools.movement.solids import footprint
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start
from maptools.wording import plural

ENGINE = "warzone2100"
UNITS_PER_TILE = 128
FULL_TURN = 65536
TRUCKS = 4
TRUCKS_AHEAD_TILES = 3


class Building(NamedTuple):
    """`ahead` and `aside` are its best place, in tiles from the start: toward the middle, and to the right."""

    title: str
    name: str
    side: int
    ahead: float
    aside: float


BUILDINGS = (
    Building("factory", "A0LightFactory", 3, 1, 5),
    Building("generator", "A0PowerGenerator", 2, -4, 0),
    Building("research centre", "A0ResearchFacility", 2, 0, -4),
)


class Objects(NamedTuple):
    structures: list[dict[str, Any]]
    droids: list[dict[str, Any]]
    features: list[dict[str, Any]]
    remarks: list[str]


def place_objects(sheet: Sheet, starts: list[Start], frame: Frame, tileset: Tileset) -> Objects:
    def at(x: float, y: float, yaw_deg: float = 180) -> dict[str, Any]:
        """The game's angles run anticlockwise from the south."""
        position = [round((tile + 0.5) * UNITS_PER_TILE) for tile in (frame.left + x, frame.top + y)]
        return {"position": position, "rotation": round((180 - yaw_deg) / 360 * FULL_TURN) % FULL_TURN}

    things = EngineThings(sheet, ENGINE, {OIL: "OilResource", SUPPLY: "OilDrum"})
    ground = FreeGround(sheet, things.unit_cells)
    trucks = ground.place_units(TRUCKS_AHEAD_TILES, TRUCKS)
    if not all(trucks.values()):
        raise InputError("a start has no room for a truck beside its headquarters; leave two free cells round each")
    plots = {
        building: ground.place_solids(building.ahead, building.aside, side=building.side, within=sheet.buildable)
        for building in BUILDINGS
    }
    remarks = remark_on_lack(sheet, [building.title for building, plot in plots.items() if not all(plot.values())])

    structures = []
    droids = []
    for player, start in enumerate(starts):
        rows, columns = footprint(sheet, start)
        built = [("A0CommandCentre", Square(columns.start, rows.start, 2))]
        built += [(building.name, square) for building in BUILDINGS for square in plots[building][start]]
        yaw_deg = ground.facings[start]
        structures += [{"name": name, **at(*square.middle, yaw_deg), "player": player} for name, square in built]
        droids += [
            {"template": "ConstructionDroid", **at(x, y, yaw_deg), "player": player} for x, y, _ in trucks[start]
        ]
    droids += [
        {"template": unit.name, **at(unit.x, unit.y, unit.yaw_deg), "player": unit.seat} for unit in things.units
    ]

    # A tile holds one feature, so a pin replaces a barricade.
    by_tile = {cell: name or BARRICADE_FEATURE for cell, name in things.barricades.items()}
    by_tile |= {tile_of(sheet, item): name for item, name in things.pins.items()}
    scenery, missing_props = place_features(ground, tileset)
    features = [{"name": name, **at(*cell)} for cell, name in by_tile.items()]
    features += [{"name": feature.name, **at(*feature.square.middle, feature.yaw_deg)} for feature in scenery]

    remarks += left_out("with no counterpart", things.unmatched, **scenario_left_out(sheet))
    if missing_props:
        remarks.append(
            f"Thinned the scenery by {plural(missing_props, 'prop')}, as it is solid in this game and must not narrow "
            "a route. That is usual, and needs no change."
        )
    remarks += things.remarks
    moved = sum(len(sheet.cells_under(item)) > 1 for item in things.pins)
    if moved:
        remarks.append(f"Moved {plural(moved, 'pin')} by half a cell, from between two tiles onto one.")
    return Objects(structures, droids, features, remarks)


def tile_of(sheet: Sheet, item: Item) -> Cell:
    """A pin between tiles moves clockwise round the map's middle, so that its images move alike."""
    across = item.x - (sheet.width - 1) / 2
    down = item.y - (sheet.height - 1) / 2

    def clockwise_then_inward(cell: Cell) -> tuple[float, float]:
        dx = cell[0] - item.x
        dy = cell[1] - item.y
        return across * dy - down * dx, -across * dx - down * dy

    return max(sheet.cells_under(item), key=clockwise_then_inward)
