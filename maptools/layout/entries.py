"""Turns the entries of a map file or a stamp into objects and units, as they are drawn."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec import structs

from maptools.errors import InputError, error_context
from maptools.game.catalogue import names_in, unknown_type
from maptools.game.model import START, Game
from maptools.game.schema import ObjectType, quarter_turns
from maptools.limits import MAX_OBJECTS, MAX_UNITS, require_at_most
from maptools.options.scenario import Entries
from maptools.sheet.records import Item, PlacedObject, Unit

USUAL_FACING_DEG = 180  # toward the viewer


def read_runs(
    objects: Entries, units: Entries, game: Game, pin_types: Iterable[str] = (), copies: int = 1
) -> Iterator[list[Item]]:
    """The things of each entry in turn. `pin_types` are those of the palette, and `copies` those of the mirror."""
    object_names = [*names_in(game.catalogue.objects), *pin_types, *game.objects]
    unit_names = [*names_in(game.catalogue.units), *game.units]
    for field, entries, names, knows, make, limit in (
        ("objects", objects, object_names, game.knows_object, _object, MAX_OBJECTS),
        ("units", units, unit_names, game.knows_unit, _unit, MAX_UNITS),
    ):
        spellings = {name.lower(): name for name in names}
        count = 0
        for number, entry in enumerate(entries, 1):
            with error_context(f"`{field}`: entry {number}"):
                name = spellings.get(entry["type"].lower()) or str(entry["type"])
                if game.catalogue.complete and not knows(name) and name not in names:
                    if name in object_names + unit_names:
                        raise InputError(f"{name} belongs in `{'units' if name in unit_names else 'objects'}`")
                    raise unknown_type(name, names, game.title)
                first = make(entry, name, game)
                sides = game.object_type(name).size(first.yaw_deg) if field == "objects" else (1, 1)
                across, down = map(_steps, entry["at"], entry.get("to", entry["at"]), sides)
                count += len(across) * len(down) * (copies if entry.get("mirror") else 1)
                require_at_most(count, limit, field)
            yield [structs.replace(first, x=first.x + dx, y=first.y + dy) for dy in down for dx in across]


def _object(entry: Mapping[str, Any], name: str, game: Game) -> Item:
    if name == START:
        raise InputError("a start is painted as a dot, and cannot be placed")
    if name not in game.objects:
        name = game.object_type(name).like or name  # the engine's word for oil is oil
    kind = game.object_type(name)
    yaw = fit_facing(kind, entry.get("facing", USUAL_FACING_DEG if kind.role else None))
    # A pin keeps its cell, as a painted one does.
    x, y = map(_middle, entry["at"], kind.size(yaw)) if kind.role else entry["at"]
    return PlacedObject(type=name, x=x, y=y, player=entry.get("player"), yaw_deg=yaw, modules=entry.get("modules"))


def _unit(entry: Mapping[str, Any], name: str, _: Game) -> Item:
    x, y = entry["at"]
    yaw = entry["facing"] % 360 if "facing" in entry else None
    return Unit(type=name, x=x, y=y, player=entry.get("player"), yaw_deg=yaw, id=entry.get("id"))


def fit_facing(kind: ObjectType, degrees: float | None) -> float | None:
    """An oblong lies along the grid."""
    if degrees is None:
        return None
    width, depth = kind.size()
    return (degrees if width == depth else 90 * quarter_turns(degrees)) % 360


def _middle(tile: float, side: int) -> float:
    """The tile of an even side is the later of its two middle cells."""
    return tile - 0.5 if side % 2 == 0 and tile == int(tile) else tile


def _steps(first: float, last: float, stride: int) -> range:
    """The offsets from `first` toward `last`, of things that stand side by side."""
    sign = -1 if last < first else 1
    return range(0, int(last - first) + sign, sign * stride)
