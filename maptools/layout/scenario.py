"""Puts a map file's scenario into a sheet: players, factions, teams, placed objects, units, zones and the mission."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import count
from typing import Any

from maptools.errors import InputError, error_context
from maptools.game.model import START
from maptools.limits import MAX_DOTS, require_at_most
from maptools.options import Options
from maptools.options.kinds import Teams
from maptools.options.scenario import Entries
from maptools.sheet.model import Sheet
from maptools.sheet.records import PlacedObject
from maptools.textfiles import floats_to_ints
from maptools.wording import plural

MAX_REMARKS = 5


def add_scenario(sheet: Sheet, options: Options) -> Sheet:
    """What the rules can show on the map, such as a unit in a lake, is left for them to report."""
    if options.starts and sheet.starts:
        with error_context("`starts`"):
            sheet = _assign_starts(sheet, options.starts)
    if isinstance(options.teams, tuple):
        sheet = _assign_teams(sheet, options.teams)
    fields: dict[str, Any] = {}
    if options.objects:
        with error_context("`objects`"):
            fields["objects"] = _add_objects(sheet, options.objects)
    if options.units:
        spellings = {name.lower(): name for name in sheet.game.units}
        fields["units"] = [_unit(entry, spellings) for entry in options.units]
    if options.zones:
        fields["zones"] = [_zone(entry, sheet.cell_m) for entry in options.zones]
    if options.mission:
        fields["mission"] = options.mission
    sheet = sheet.with_fields(**fields).with_object_fields() if fields else sheet
    return sheet.with_meta(unequalStarts=True) if options.unequal_starts else sheet


def scenario_remarks(sheet: Sheet, pin_types: Iterable[str]) -> list[str]:
    """A line for each type that neither the game nor the palette knows, since it may be a slip."""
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
        if name not in objects
    ]
    more = len(remarks) - MAX_REMARKS
    return remarks[:MAX_REMARKS] + [f"So it is with {plural(more, 'more type')}."] * (more > 0)


def _suggest(name: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, sorted(known), n=1))


def _assign_starts(sheet: Sheet, entries: Entries) -> Sheet:
    """Starts that no entry numbers take the numbers that are left, in their order. Allies stay allies."""
    chosen: dict[int, Mapping[str, Any]] = {}
    players: set[int] = set()
    for number, entry in enumerate(entries, 1):
        with error_context(f"entry {number}"):
            index = _nearest_start(sheet, *entry["at"])
            if index in chosen:
                start = sheet.starts[index]
                raise InputError(f"an earlier entry is also nearest to the start at [{start.x:g}, {start.y:g}]")
            player = entry.get("player")
            if player is not None:
                if not 1 <= player <= len(sheet.starts):
                    raise InputError(
                        f"there is no player {player}, as the map has {plural(len(sheet.starts), 'start')}"
                    )
                if player in players:
                    raise InputError(f"player {player} is named twice")
                players.add(player)
            chosen[index] = entry
    spare = (player for player in count(1) if player not in players)
    starts = []
    for index, start in enumerate(sheet.field("starts")):
        given = {key: value for key, value in chosen.get(index, {}).items() if key != "at"}
        starts.append(start | given | {"player": given.get("player") or next(spare)})
    starts.sort(key=lambda start: start["player"])
    teams = {team: number for number, team in enumerate(dict.fromkeys(start["team"] for start in starts), 1)}
    return sheet.with_fields(starts=[start | {"team": teams[start["team"]]} for start in starts])


def _nearest_start(sheet: Sheet, x: int, y: int) -> int:
    if not sheet.contains(x, y):
        raise InputError(f"[{x}, {y}] is off the {sheet.width}x{sheet.height} map")
    squared = [(start.x - x) ** 2 + (start.y - y) ** 2 for start in sheet.starts]
    return squared.index(min(squared))


def _assign_teams(sheet: Sheet, teams: Teams) -> Sheet:
    team_of = {player: number for number, team in enumerate(teams, 1) for player in team}
    strays = sorted(team_of.keys() ^ {start.player for start in sheet.starts})
    if strays:
        trouble = "names" if strays[0] in team_of else "leaves out"
        raise InputError(f"`teams` {trouble} player {strays[0]}, and the map has {plural(len(sheet.starts), 'start')}")
    return sheet.with_fields(starts=[start | {"team": team_of[start["player"]]} for start in sheet.field("starts")])


def _add_objects(sheet: Sheet, entries: Entries) -> list[dict[str, Any]]:
    require_at_most(len(sheet.objects) + len(entries), MAX_DOTS, "objects, with the painted ones,")
    spellings = {name.lower(): name for name in (*(item.type for item in sheet.objects), *sheet.game.objects)}
    objects = list(sheet.field("objects"))
    taken = {(item.type, item.x, item.y) for item in sheet.objects}
    for number, entry in enumerate(entries, 1):
        kind = spellings.get(entry["type"].lower()) or str(entry["type"])
        x, y = entry["at"]
        if kind == START:
            raise InputError(f"entry {number}: a start is painted as a dot, and cannot be placed")
        if (kind, x, y) not in taken:  # one that has since been painted there must not count twice
            taken.add((kind, x, y))
            objects.append(PlacedObject(type=kind, x=x, y=y).to_json())
    return objects


def _unit(entry: Mapping[str, Any], spellings: Mapping[str, str]) -> dict[str, Any]:
    kind = spellings.get(entry["type"].lower(), entry["type"])
    unit = {"type": kind, "player": entry["player"], "x": entry["at"][0], "y": entry["at"][1]}
    if "facing" in entry:
        unit["yawDeg"] = floats_to_ints(entry["facing"] % 360)
    return unit | {"id": entry["id"]} if "id" in entry else unit


def _zone(entry: Mapping[str, Any], cell_m: float) -> dict[str, Any]:
    edges = (*entry["from"], *(cell + 1 for cell in entry["to"]))
    metres = floats_to_ints([round(edge * cell_m, 6) for edge in edges])
    named = {"id": entry["id"], "shape": "rect", "role": entry.get("role", "area")}
    return named | dict(zip(("x0M", "y0M", "x1M", "y1M"), metres, strict=True))
