"""The starts, objects, units, props and zones of the sources, at their places in the world."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from maptools.grid.arrays import Floats, bilinear
from maptools.sheet.model import Sheet
from maptools.textfiles import floats_to_ints
from maptools.world.documents import SCHEMA_VERSION, PlacedStart, Placement, Placements
from maptools.world.plan import METRE_DECIMALS, Plan

ITEM_LISTS = ("objects", "units", "props")
_OWN_FIELDS = {"id", "x", "y"}


def place_things(plan: Plan, sheets: Sequence[Sheet], heights: Floats) -> Placements:
    """Players are numbered through the sources in reading order, and no team spans two sources."""
    starts: list[PlacedStart] = []
    lists: dict[str, list[Placement]] = {name: [] for name in ITEM_LISTS}
    teams: dict[tuple[str, object], int] = {}
    for source, sheet in zip(plan.sources, sheets, strict=True):
        ys, xs = plan.window_of(source)
        corner = xs.start, ys.start
        renumbered: dict[str, dict[str, int]] = {"player": {}, "team": {}}
        for start, thing in zip(sheet.starts, _move_things(source.id, "starts", sheet, corner, heights), strict=True):
            player = len(starts) + 1
            team = teams.setdefault((source.id, start.team), len(teams) + 1)
            renumbered["player"][str(start.player)] = player
            renumbered["team"][str(start.team)] = team
            thing["fields"] = {key: value for key, value in thing["fields"].items() if key not in renumbered}
            starts.append(PlacedStart(**thing, player=player, team=team, source_player=start.player))
        for name in ITEM_LISTS:
            for thing in _move_things(source.id, name, sheet, corner, heights):
                for key in renumbered.keys() & thing["fields"].keys():  # an owner goes by its new number
                    thing["fields"][key] = renumbered[key].get(str(thing["fields"][key]), thing["fields"][key])
                lists[name].append(Placement(**thing))
    return Placements(schema_version=SCHEMA_VERSION, starts=starts, **lists)


def _move_things(
    source_id: str, name: str, sheet: Sheet, corner: tuple[int, int], heights: Floats
) -> list[dict[str, Any]]:
    things: list[dict[str, Any]] = sheet.field(name, [])
    places = np.round(np.array([(thing["x"], thing["y"]) for thing in things], float).reshape(-1, 2) + corner, 6)
    grounds = interpolate_heights(heights, places).tolist()
    moved = []
    for index, (thing, (x, y), z) in enumerate(zip(things, places.tolist(), grounds, strict=True)):
        fields = {key: value for key, value in thing.items() if key not in _OWN_FIELDS}
        if "id" in thing:
            fields["sourceThingId"] = thing["id"]
        thing_id = f"{source_id}/{name}/{index}"
        moved.append({"id": thing_id, "source_id": source_id, "x": x, "y": y, "z_m": z, "fields": fields})
    return moved


def interpolate_heights(heights: Floats, places: Floats) -> Floats:
    """The height at each row of (x, y), by bilinear interpolation between the centres of cells."""
    return bilinear(heights, *places.T).round(METRE_DECIMALS)


def sheet_entries(things: Sequence[Placement]) -> list[dict[str, Any]]:
    """Placements as a sheet lists them."""
    return [
        ({"player": thing.player, "team": thing.team} if isinstance(thing, PlacedStart) else {})
        | thing.fields
        | {"x": floats_to_ints(thing.x), "y": floats_to_ints(thing.y), "id": thing.id}
        for thing in things
    ]


def place_zones(plan: Plan, sheets: Sequence[Sheet]) -> list[Any]:
    moved = []
    for source, sheet in zip(plan.sources, sheets, strict=True):
        top, left = (plan.metres(band.start) for band in plan.window_of(source))
        shifts = {"x0M": left, "x1M": left, "y0M": top, "y1M": top}
        listed = sheet.field("zones")
        for zone in listed if isinstance(listed, list) else []:
            moved.append(_shift_zone(zone, shifts) | {"sourceId": source.id} if isinstance(zone, dict) else zone)
    return moved


def _shift_zone(zone: Mapping[str, Any], shifts: Mapping[str, float]) -> dict[str, Any]:
    return {
        key: floats_to_ints(value + shifts[key]) if key in shifts and isinstance(value, int | float) else value
        for key, value in zone.items()
    }
