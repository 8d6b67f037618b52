"""Turns the entries of a map file or a stamp into objects and units, as they are drawn."""

from collections.abc import Iterable, Mapping
from typing import Any

from maptools.errors import InputError, error_context
from maptools.game.catalogue import names_in, unknown_type
from maptools.game.model import START, Game
from maptools.game.schema import ObjectType, quarter_turns
from maptools.limits import MAX_OBJECTS, MAX_UNITS
from maptools.options.scenario import Entries
from maptools.sheet.records import Item, PlacedObject, Unit

USUAL_FACING_DEG = 180  # toward the viewer


def read_runs(entries: Entries, field: str, game: Game, pin_types: Iterable[str] = ()) -> list[list[Item]]:
    """The things of each entry of `field`, which is "objects" or "units". `pin_types` are those of the palette."""
    if field == "units":
        names = [*names_in(game.catalogue.units), *game.units]
    else:
        names = [*names_in(game.catalogue.objects), *pin_types, *game.objects]
    spellings = {name.lower(): name for name in names}
    read_run, limit = (_read_units, MAX_UNITS) if field == "units" else (_read_objects, MAX_OBJECTS)
    runs = []
    for number, entry in enumerate(entries, 1):
        with error_context(f"`{field}`: entry {number}"):
            name = spellings.get(entry["type"].lower()) or str(entry["type"])
            is_known = game.knows_unit(name) if field == "units" else game.knows_object(name)
            if game.catalogue.complete and not is_known and name not in names:
                raise unknown_type(name, names, game.title)
            runs.append(read_run(entry, name, game, limit))
        limit -= len(runs[-1])
    return runs


def _read_objects(entry: Mapping[str, Any], name: str, game: Game, limit: int) -> list[Item]:
    if name == START:
        raise InputError("a start is painted as a dot, and cannot be placed")
    if name not in game.objects:
        name = game.object_type(name).like or name  # the engine's word for oil is oil
    kind = game.object_type(name)
    yaw = fit_facing(kind, entry.get("facing", USUAL_FACING_DEG if kind.role else None))
    player = entry.get("player")
    width, depth = kind.size(yaw)
    places = _run_places(entry, width, depth, limit)
    if kind.role:  # a pin keeps its cell, as a painted one does
        places = [(_middle(x, width), _middle(y, depth)) for x, y in places]
    return [
        PlacedObject(type=name, x=x, y=y, player=player, yaw_deg=yaw, modules=entry.get("modules")) for x, y in places
    ]


def _read_units(entry: Mapping[str, Any], name: str, _: Game, limit: int) -> list[Item]:
    yaw = entry["facing"] % 360 if "facing" in entry else None
    places = _run_places(entry, 1, 1, limit)
    return [Unit(type=name, x=x, y=y, player=entry.get("player"), yaw_deg=yaw, id=entry.get("id")) for x, y in places]


def fit_facing(kind: ObjectType, degrees: float | None) -> float | None:
    """An oblong lies along the grid."""
    if degrees is None:
        return None
    width, depth = kind.size()
    return (degrees if width == depth else 90 * quarter_turns(degrees)) % 360


def _middle(tile: float, side: int) -> float:
    """The tile of an even side is the later of its two middle cells."""
    return tile - 0.5 if side % 2 == 0 and tile == int(tile) else tile


def _run_places(entry: Mapping[str, Any], width: int, depth: int, limit: int) -> list[tuple[float, float]]:
    """The places from `at` toward `to`, for things of this size that stand side by side."""
    x, y = entry["at"]
    last_x, last_y = entry.get("to", entry["at"])
    across = _steps(last_x - x, width)
    down = _steps(last_y - y, depth)
    if len(across) * len(down) > limit:
        raise InputError(f"this places {len(across) * len(down)}, and the limit leaves room for {limit}")
    return [(x + dx, y + dy) for dy in down for dx in across]


def _steps(distance: float, stride: int) -> range:
    sign = -1 if distance < 0 else 1
    return range(0, int(distance) + sign, sign * stride)
