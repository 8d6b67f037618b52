"""Puts a map file's scenario into a sheet: players, base stamps, placed objects, units, zones and the mission."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from maptools.errors import InputError
from maptools.game.model import OIL
from maptools.game.schema import Role
from maptools.grid.transform import Transform
from maptools.layout.entries import read_runs
from maptools.layout.images import Claims, image_of_start, set_down, with_images, zone_images
from maptools.layout.players import assign_players
from maptools.layout.stamps import Stamp, read_stamp
from maptools.limits import MAX_OBJECTS, MAX_UNITS, MAX_ZONES, require_at_most
from maptools.options import Options
from maptools.options.scenario import Entries
from maptools.rules.sites import NUDGE_CELLS
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, PlacedObject, Unit
from maptools.sheet.scenario import Zone
from maptools.wording import plural

MAX_REMARKS = 5


def add_scenario(sheet: Sheet, options: Options, pin_types: Iterable[str] = ()) -> Sheet:
    """What the rules can show on the map, such as a unit in a lake, is left for them to report.

    `pin_types` are the types of object that the palette has.
    """
    sheet = assign_players(sheet, options)
    if isinstance(options.base, Path):
        sheet = add_things(sheet, _base_things(sheet, read_stamp(options.base, sheet.game)))
    sheet = add_things(sheet, _placed_things(sheet, options.objects or [], options.units or [], pin_types))
    sheet = add_things(sheet, _oil_under_derricks(sheet))
    if options.zones:
        sheet = sheet.with_fields(zones=_zones(sheet, options.zones))
    if options.mission:
        sheet = sheet.with_fields(mission=options.mission)
    return sheet.with_meta(unequalStarts=True) if options.unequal_starts else sheet


def add_things(sheet: Sheet, things: Iterable[Item]) -> Sheet:
    listed = list(things)
    units = [item for item in listed if isinstance(item, Unit)]
    require_at_most(len(sheet.units) + len(units), MAX_UNITS, "units in all")
    return sheet.with_things([item for item in listed if not isinstance(item, Unit)], units) if listed else sheet


def scenario_remarks(sheet: Sheet, pin_types: Iterable[str]) -> list[str]:
    """A line for each type that neither the game nor the palette knows, or that cannot have its modules."""
    game = sheet.game
    objects = {*sheet.game.objects, *pin_types}
    remarks = [
        f"The unit type {name!r} is not in {game.title}, so it moves as ground and no export to a game places it."
        + _suggest(name, game.units)
        for name in dict.fromkeys(unit.type for unit in sheet.units)
        if not game.knows_unit(name)
    ]
    remarks += [
        f"The object type {name!r} is not in {game.title}, so it only marks a place." + _suggest(name, objects)
        for name in dict.fromkeys(item.type for item in sheet.objects if isinstance(item, PlacedObject))
        if name not in objects and not game.knows_object(name)
    ]
    hosts = [name for group in game.catalogue.objects if group.role is Role.MODULE for name in group.stands_on]
    remarks += [
        f"A {name} takes no modules in {game.title}, so its `modules` do nothing."
        for name in dict.fromkeys(item.type for item in sheet.objects if item.modules)
        if hosts and not game.object_is_like(name, *hosts)
    ]
    more = len(remarks) - MAX_REMARKS
    if more > 0:
        remarks[MAX_REMARKS:] = [f"So it is with {plural(more, 'more type')}."]
    return remarks


def moved_start_remarks(sheet: Sheet, options: Options) -> list[str]:
    """A line for each start that has left its entry's place, and so the structures that are listed for its player."""
    owners = {entry.get("player") for entry in options.objects or []}
    places = {entry.get("player"): entry["at"] for entry in options.starts or []}
    return [
        f"Start {start.player} has moved from {list(places[start.player])}, but its player's objects and units stay "
        f"where the map file has them. Move them too, or else set its `at` to {list(sheet.cell_under(start))}."
        for start in sheet.starts
        if start.player in owners & places.keys() and math.dist(places[start.player], (start.x, start.y)) > NUDGE_CELLS
    ]


def _suggest(name: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, sorted(known), n=1))


def _base_things(sheet: Sheet, stamp: Stamp) -> Iterator[Item]:
    """A painted start gets the stamp's things as they are drawn, and its images get them mirrored."""
    require_at_most(len(stamp.things) * len(sheet.starts), MAX_OBJECTS, "things in bases")
    mirror = sheet.declared_mirror
    painted_part = mirror.painted_part(sheet.shape)
    served = set()
    for painted in sorted(sheet.starts, key=lambda start: not painted_part[sheet.cell_under(start)[::-1]]):
        for transform in mirror.transforms:
            start = image_of_start(painted, transform, sheet)
            if start not in served:
                served.add(start)
                image = transform.point(*sheet.cell_under(painted), sheet.shape)
                anchor = image if transform.is_exact else (start.x, start.y)  # a turned start may have stepped aside
                yield from set_down(stamp.things_of(start.player, sheet.game), anchor, transform)


def _placed_things(sheet: Sheet, objects: Entries, units: Entries, pin_types: Iterable[str]) -> Iterator[Item]:
    pins = {(item.type, item.x, item.y) for item in sheet.objects}
    oil = {(item.x, item.y) for item in sheet.resources}
    runs = read_runs(objects, units, sheet.game, pin_types, sheet.declared_mirror.copies)
    claims: dict[Transform, Claims] = {}
    for entry, run in zip([*objects, *units], runs, strict=True):
        for item in with_images(run, sheet, oil, claims) if entry.get("mirror") else run:
            # A pin that has since been painted there must not count twice. Modules do stand one on another.
            pin = item.type, item.x, item.y
            if isinstance(item, Unit) or sheet.kind_of(item).role or pin not in pins:
                pins.add(pin)
                yield item


def _oil_under_derricks(sheet: Sheet) -> list[Item]:
    oil = {(item.x, item.y) for item in sheet.resources}
    derricks = [(item.x, item.y) for item in sheet.objects if OIL in sheet.kind_of(item).stands_on]
    return [PlacedObject(type=OIL, x=x, y=y) for x, y in dict.fromkeys(derricks) if (x, y) not in oil]


def _zones(sheet: Sheet, entries: Entries) -> list[dict[str, Any]]:
    zones = []
    for entry in entries:
        zone = Zone(entry["id"], entry.get("role", "area"), *entry["from"], *entry["to"])
        is_mirrored = entry.get("mirror") and not zone.is_empty
        zones += zone_images(zone, sheet.declared_mirror, sheet.shape) if is_mirrored else [zone]
    require_at_most(len(zones), MAX_ZONES, "`zones`, with their images,")
    for name, count in Counter(zone.id for zone in zones).items():
        if count > 1:
            raise InputError(f"`zones`: {count} zones have the id {name!r}; give each its own")
    return [zone.to_json(sheet.cell_m) for zone in zones]
