"""What stands on a map: all of it in one form for the editors, and as much as a game has names for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from maptools.errors import InputError
from maptools.export.bundle import left_out
from maptools.game.model import START
from maptools.grid.arrays import Cell, cells_of
from maptools.movement.solids import solid_cells
from maptools.movement.units import stranded_units, unit_yaw
from maptools.rules.ruler import Ruler
from maptools.rules.settings import Settings
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start, Unit
from maptools.wording import plural

MIN_PLAYERS = 2
_PLACE_FIELDS = ("type", "x", "y")


class Thing(NamedTuple):
    """`properties` are those of its own fields, and of its type's, that are text, numbers or booleans."""

    name: str
    type: str
    x: float
    y: float
    properties: dict[str, str | float]


def things_by_group(sheet: Sheet) -> dict[str, list[Thing]]:
    """Starts, objects, units and props. Each is named by its type and a number, which for a start is its player."""
    counts = Counter({START: max((start.player for start in sheet.starts), default=0)})

    def properties(pin: Start | Item, given: Mapping[str, Any], field: str) -> dict[str, str | float]:
        inherited = type_fields(sheet, pin.type) if field in ("starts", "objects") else {}
        fields = sorted((inherited | dict(given) | pin.to_json()).items())
        return {
            name: value for name, value in fields if name not in _PLACE_FIELDS and isinstance(value, str | int | float)
        }

    def numbered(items: Sequence[Item], field: str) -> list[Thing]:
        things = []
        for item, given in zip(items, sheet.field(field, []), strict=True):
            kind = item.type or "Object"
            counts[kind] += 1
            things.append(Thing(f"{kind}_{counts[kind]}", kind, item.x, item.y, properties(item, given, field)))
        return things

    starts = [
        Thing(f"{START}_{start.player}", START, start.x, start.y, properties(start, given, "starts"))
        for start, given in zip(sheet.starts, sheet.field("starts"), strict=True)
    ]
    others: dict[str, Sequence[Item]] = {"objects": sheet.objects, "units": sheet.units, "props": sheet.props}
    return {"starts": starts} | {field: numbered(items, field) for field, items in others.items()}


def type_fields(sheet: Sheet, type_name: str) -> dict[str, Any]:
    """What the game says of every object of a type: the author's own fields, and a resource's `value`."""
    kind = sheet.game.object_type(type_name)
    return kind.fields | ({"value": float(kind.value)} if kind.resource else {})


def checked_starts(sheet: Sheet) -> list[Start]:
    """The starts in the order of their players. Refuses a map that the game could not load, whatever rules are off."""
    game = sheet.game.title
    for violation in Ruler(sheet, Settings()).violations("game-limit"):
        raise InputError(violation.message)
    if len(sheet.starts) < MIN_PLAYERS:
        raise InputError(f"{game} needs {MIN_PLAYERS} players, and the map has {plural(len(sheet.starts), 'start')}")
    for start in sheet.starts:
        if not any(sheet.drivable[y, x] for x, y in sheet.cells_under(start)):
            raise InputError(f"{game} cannot stand a base at ({start.x:g}, {start.y:g}); move it to open ground")
    return sorted(sheet.starts, key=lambda start: start.player)


def remark_on_lack(sheet: Sheet, lacking: Sequence[str]) -> list[str]:
    """A remark on the parts of a base that found no room, if there are any."""
    whose = "a base that has" if sheet.has_unequal_starts else "every base alike, as one has"
    return [f"Left out of {whose} no room beside its routes: {', '.join(lacking)}."] if lacking else []


class EngineUnit(NamedTuple):
    """A unit as an engine takes it. `seat` is its owner's place among the players, from 0."""

    name: str
    seat: int
    x: float
    y: float
    yaw_deg: float
    cells: list[Cell]


class EngineThings:
    """The sheet's things that a game gets, with its names for them.

    `usual` names the objects, by the type that they are like, for which the game file has no name. `barricades` has the
    cells that no cliff or solid pin blocks already, each with the game file's name or else an empty one. `unmatched` is
    what has no name or no mover there, or cannot stand.
    """

    def __init__(self, sheet: Sheet, engine: str, usual: Mapping[str, str]) -> None:
        game = sheet.game
        solid = solid_cells(sheet)

        def name_of(item: Item) -> str:
            likes = (name for kind, name in usual.items() if game.object_is_like(item.type, kind))
            return game.object_type(item.type).engine_names.get(engine) or next(likes, "")

        self.pins = {item: name_of(item) for item in sheet.pins if name_of(item) and _is_on_open_ground(sheet, item)}
        blocks = {cell: name_of(item) for item in sheet.barricades for cell in sheet.cells_under(item)}
        shut = sheet.barricaded & sheet.drivable
        self.barricades = {(x, y): blocks[x, y] for x, y in cells_of(shut & ~solid).tolist()}
        units, rest = engine_units(sheet, engine)
        self.units = [unit for unit in units if not any(solid[y, x] for x, y in unit.cells)]
        self.unit_cells = [cell for unit in self.units for cell in unit.cells]
        self.unmatched = [*(item for item in sheet.pins if item not in self.pins), *rest]
        self.remarks = left_out(
            "from under a base or a resource", unit=len(units) - len(self.units), barricade=int((shut & solid).sum())
        )


def _is_on_open_ground(sheet: Sheet, item: Item) -> bool:
    cells = sheet.cells_under(item)
    return bool(cells) and all(sheet.drivable[y, x] for x, y in cells)


def engine_units(sheet: Sheet, engine: str) -> tuple[list[EngineUnit], list[Unit]]:
    """The units that an engine gets, and the rest. One that is given no heading faces the middle of the map."""
    players = sorted(start.player for start in sheet.starts)
    seats: dict[object, int] = {player: seat for seat, player in enumerate(players)}
    stranded = set(stranded_units(sheet))
    game = sheet.game
    taken = []
    rest = []
    for unit in sheet.units:
        name = game.unit_mover(unit.type) and game.unit_type(unit.type).engine_names.get(engine)
        cells = sheet.cells_under(unit)
        if name and cells and unit.player in seats and unit not in stranded:
            taken.append(EngineUnit(name, seats[unit.player], unit.x, unit.y, unit_yaw(sheet, unit), cells))
        else:
            rest.append(unit)
    return taken, rest


def scenario_left_out(sheet: Sheet, *, zones: bool = True) -> dict[str, int]:
    """Counts for `left_out`, for a target that has no place for a mission, nor for `zones` unless that is false."""
    listed = sheet.field("zones")
    mission = sheet.mission
    return {
        "zone": (len(listed) if isinstance(listed, list) else 0) - (0 if zones else len(sheet.zones)),
        "objective": len(mission.objectives),
        "trigger": len(mission.triggers),
        "briefing": int(bool(mission.briefing)),
    }
