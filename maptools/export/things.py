"""What stands on a map: all of it in one form for the editors, and as much as a game has names for."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import structs

from maptools.errors import InputError
from maptools.export.bundle import left_out
from maptools.game.model import START
from maptools.movement.solids import solid_cells
from maptools.placement.bases import base_remarks, with_bases
from maptools.placement.plan import plan_for
from maptools.placement.scenery import with_scenery
from maptools.rules.ruler import Ruler, for_engine
from maptools.rules.settings import Settings
from maptools.sheet.model import Sheet
from maptools.sheet.records import NEUTRAL, Item, PlacedObject, Prop, Start, Unit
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


def as_played(sheet: Sheet, engine: str) -> Sheet:
    """The sheet with an engine's game, bases and scenery. Refuses a map that it cannot play, whatever rules are off."""
    sheet = for_engine(sheet, engine)
    game = sheet.game.title
    for violation in Ruler(sheet, Settings()).violations("game-limit"):
        raise InputError(violation.message)
    if len(sheet.starts) < MIN_PLAYERS:
        raise InputError(f"{game} needs {MIN_PLAYERS} players, and the map has {plural(len(sheet.starts), 'start')}")
    for start in sheet.starts:
        if not any(sheet.drivable[y, x] for x, y in sheet.cells_under(start)):
            raise InputError(f"{game} cannot stand a base at ({start.x:g}, {start.y:g}); move it to open ground")
    sheet = with_bases(sheet)
    if plan_for(sheet) and {start.player for start in sheet.starts} - {unit.player for unit in sheet.units}:
        raise InputError("a start has no room for a builder beside it; leave two free cells round each")
    return with_scenery(sheet)


def starts_by_slot(sheet: Sheet) -> list[Start]:
    """Team by team and then by player, so that allies sit together in a lobby."""
    starts = sorted(sheet.starts, key=lambda start: start.player)
    teams = [start.team for start in starts]
    return sorted(starts, key=lambda start: teams.index(start.team))


class EngineThings:
    """The sheet's objects and units that a game gets, each with its name there.

    `usual` names the objects, by the type that they are like, for which the game has no name, and `barricade` those
    that block. `slots` has each owner's slot, from 0, or None for what is neutral.
    """

    def __init__(self, sheet: Sheet, usual: Mapping[str, str], barricade: str) -> None:
        game = sheet.game
        self.slots: dict[object, int | None] = {None: None, NEUTRAL: None}
        self.slots |= {start.player: slot for slot, start in enumerate(starts_by_slot(sheet))}
        self.unmatched: list[Item] = []
        self.objects: list[tuple[str, Item]] = []
        self.units: list[tuple[str, Unit]] = []

        # Paint is under whatever else stands on its cell.
        covered = solid_cells(sheet.cleared()) | sheet.radius_mask(sheet.pins, 0.5, square=True)
        painted = {item for item in sheet.barricades if not isinstance(item, PlacedObject)}
        buried = {item for item in painted if covered[sheet.cell_under(item)[::-1]]}
        needless = {item for item in painted if not sheet.drivable[sheet.cell_under(item)[::-1]]}
        self.remarks = left_out("from under a base or a resource", barricade=len(buried)) + base_remarks(sheet)

        def add(things: list[tuple[str, Any]], name: str | None, item: Item) -> None:
            if name and item.player in self.slots and sheet.cells_under(item):
                things.append((name, item))
            else:
                self.unmatched.append(item)

        for item in sheet.objects:
            kind = game.object_type(item.type)
            likes = (name for like, name in usual.items() if game.object_is_like(item.type, like))
            if item not in buried and item not in needless:
                name = kind.engine_names.get(game.engine) or next(likes, barricade if kind.blocks else None)
                add(self.objects, name, item)
        for unit in sheet.units:
            name = game.unit_mover(unit.type) and game.unit_type(unit.type).engine_names.get(game.engine)
            if unit.player is None:  # only a sheet from elsewhere leaves it out, and does not mean a scavenger
                self.unmatched.append(unit)
            elif name and game.object_type(name).structure:
                add(self.objects, game.object_type(name).engine_names[game.engine], structs.replace(unit, type=name))
            else:
                add(self.units, name, unit)


def variants(props: Iterable[Prop], names: Callable[[Prop], Sequence[str]]) -> list[tuple[str, Prop]]:
    """Each prop that has names, with one of them. Its size chooses, since mirror images share that."""
    named = ((names(prop), prop) for prop in props)
    return [(choices[round(100 * prop.scale) % len(choices)], prop) for choices, prop in named if choices]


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
