"""A sheet's things as the game's structures, droids and features."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from maptools.export.bundle import left_out
from maptools.export.frame import Frame
from maptools.export.targets.warzone2100.tilesets import BARRICADE_FEATURE, BOULDERS, Tileset
from maptools.export.things import EngineThings, scenario_left_out, starts_by_slot, variants
from maptools.game.model import OIL, SUPPLY
from maptools.game.schema import Role
from maptools.grid.arrays import Cell
from maptools.movement.units import unit_yaw
from maptools.placement.ground import start_yaws
from maptools.placement.solid_scenery import is_flat
from maptools.sheet.footprints import footprint, footprint_middle
from maptools.sheet.model import Sheet
from maptools.sheet.props import WOOD_TREES, Family, family_of
from maptools.sheet.records import Item, Prop
from maptools.sheet.scenario import GATEWAY_ROLE
from maptools.warzone.things import FULL_TURN, UNITS_PER_TILE
from maptools.wording import plural

ENGINE = "warzone2100"


class Objects(NamedTuple):
    structures: list[dict[str, Any]]
    droids: list[dict[str, Any]]
    features: list[dict[str, Any]]
    remarks: list[str]


def place_objects(sheet: Sheet, frame: Frame, tileset: Tileset) -> Objects:
    """`sheet` is from `as_played`."""
    things = EngineThings(sheet, {OIL: "OilResource", SUPPLY: "OilDrum"}, BARRICADE_FEATURE)

    def at(x: float, y: float, yaw_deg: float | None) -> dict[str, Any]:
        """The game's angles run anticlockwise from the south."""
        position = [round((tile + 0.5) * UNITS_PER_TILE) for tile in (frame.left + x, frame.top + y)]
        rotation = 0 if yaw_deg is None else round((180 - yaw_deg) / 360 * FULL_TURN) % FULL_TURN
        return {"position": position, "rotation": rotation}

    def owner(item: Item) -> dict[str, Any]:
        slot = things.slots[item.player]
        return {"player": "scavenger" if slot is None else slot}

    structures = []
    features = []
    # A module needs its building to be there already.
    for name, item in sorted(things.objects, key=lambda pair: sheet.game.object_type(pair[1].type).role is Role.MODULE):
        record = {"name": name, **at(*_middle(sheet, item), item.yaw_deg)}
        if sheet.game.object_type(item.type).structure:
            structures.append(record | owner(item) | ({"modules": item.modules} if item.modules else {}))
        else:
            features.append(record)
    # Of a player's headquarters, the last is the start.
    yaws = start_yaws(sheet)
    for slot, start in enumerate(starts_by_slot(sheet)):
        structures.append(
            {"name": "A0CommandCentre", **at(*footprint_middle(sheet, start), yaws[start]), "player": slot}
        )
    droids = [
        {"template": name, **at(unit.x, unit.y, unit_yaw(sheet, unit)), **owner(unit)} for name, unit in things.units
    ]
    props = [prop for prop in sheet.props if not is_flat(prop, sheet)]
    scenery = variants(props, lambda prop: _features_for(prop, sheet, tileset))
    features += [{"name": name, **at(prop.x, prop.y, prop.yaw_deg)} for name, prop in scenery]

    unknown_props = [prop for prop in props if not _features_for(prop, sheet, tileset)]
    unused = scenario_left_out(sheet)
    unused["zone"] -= sum(zone.role == GATEWAY_ROLE for zone in sheet.zones)
    remarks = left_out("with no counterpart", things.unmatched + unknown_props, **unused) + things.remarks
    moved = sum(_middle(sheet, item) != (item.x, item.y) for item in set(sheet.pins) - set(things.unmatched))
    if moved:
        remarks.append(f"Moved {plural(moved, 'pin')} by half a cell, from between two tiles onto one.")
    return Objects(structures, droids, features, remarks)


def _features_for(prop: Prop, sheet: Sheet, tileset: Tileset) -> Sequence[str]:
    if prop.x % 1 and family_of(prop) is Family.TREE:  # only a grove stands between cells
        return tileset.groves
    if prop.type in tileset.features and prop.type not in WOOD_TREES[sheet.biome]:
        return tileset.features[prop.type].split()
    if family_of(prop) is Family.TREE:
        return tileset.trees
    return BOULDERS if family_of(prop) is Family.ROCK else ()


def _middle(sheet: Sheet, item: Item) -> tuple[float, float]:
    """The middle of a tile along an odd side, and the line between two along an even one."""
    width, height = sheet.game.object_type(item.type).size(item.yaw_deg)
    rows, columns = footprint(sheet, item)
    x, y = tile_of(sheet, item)
    middle_x = x if width % 2 else columns.stop - (width + 1) / 2
    middle_y = y if height % 2 else rows.stop - (height + 1) / 2
    return middle_x, middle_y


def tile_of(sheet: Sheet, item: Item) -> Cell:
    """A pin between tiles moves clockwise round the map's middle, so that its images move alike."""
    across = item.x - (sheet.width - 1) / 2
    down = item.y - (sheet.height - 1) / 2

    def clockwise_then_inward(cell: Cell) -> tuple[float, float]:
        dx = cell[0] - item.x
        dy = cell[1] - item.y
        return across * dy - down * dx, -across * dx - down * dy

    return max(sheet.cells_under(item), key=clockwise_then_inward)
