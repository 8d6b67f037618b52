"""Which start is which player, and on which team."""

import math
from collections.abc import Mapping, Sequence
from itertools import count, product
from typing import Any

from maptools.errors import InputError, error_context
from maptools.options import Options
from maptools.options.kinds import Teams
from maptools.options.scenario import Entries
from maptools.sheet.model import Sheet
from maptools.wording import plural

START_GONE_CELLS = 16  # an entry with no start this near was written for one that is no longer painted


def assign_players(sheet: Sheet, options: Options) -> Sheet:
    if options.player_places:
        sheet = _with_numbers(sheet, order_by_places(sheet, options.player_places), {})
    if options.starts and sheet.starts:
        with error_context("`starts`"):
            sheet = _assign_starts(sheet, options.starts)
    return _assign_teams(sheet, options.teams) if isinstance(options.teams, tuple) else sheet


def order_by_places(sheet: Sheet, places: Sequence[Sequence[int]]) -> list[int]:
    """The indices of the starts, in the order of the places that they are nearest to. Any that is new comes last."""
    starts = [(start.x, start.y) for start in sheet.starts]
    pairs = product(range(len(places)), range(len(starts)))
    start_at: dict[int, int] = {}
    for place, start in sorted(pairs, key=lambda pair: math.dist(places[pair[0]], starts[pair[1]])):
        if place not in start_at and start not in start_at.values():
            start_at[place] = start
    placed = [start_at[place] for place in sorted(start_at)]
    return placed + [index for index in range(len(sheet.starts)) if index not in placed]


def _assign_starts(sheet: Sheet, entries: Entries) -> Sheet:
    """Of two entries that are nearest to one start, the nearer has it. The start of the other is gone."""
    claims = []
    for number, entry in enumerate(entries, 1):
        x, y = entry["at"]
        if not sheet.contains(x, y):
            raise InputError(f"entry {number}: [{x}, {y}] is off the {sheet.width}x{sheet.height} map")
        if "player" in entry and any(other.get("player") == entry["player"] for other in entries[: number - 1]):
            raise InputError(f"entry {number}: player {entry['player']} is named twice")
        distances = [math.dist((x, y), (start.x, start.y)) for start in sheet.starts]
        claims.append((min(distances), distances.index(min(distances)), number, entry))
    chosen: dict[int, Mapping[str, Any]] = {}
    lost = []
    for distance, index, _, entry in sorted(claims):
        if index in chosen or distance > START_GONE_CELLS:
            lost.append(entry["at"])
        chosen.setdefault(index, entry)
    for number, entry in enumerate(entries, 1):
        if not 1 <= entry.get("player", 1) <= len(sheet.starts) + len(lost):
            starts = plural(len(sheet.starts), "start")
            raise InputError(f"entry {number}: there is no player {entry['player']}, as the map has {starts}")
    if lost:
        sheet = sheet.with_provenance(painting=sheet.provenance.painting.to_json() | {"lostStarts": lost})
    return _with_numbers(sheet, range(len(sheet.starts)), chosen)


def _with_numbers(sheet: Sheet, order: Sequence[int], entries: Mapping[int, Mapping[str, Any]]) -> Sheet:
    """Starts that no entry numbers take the numbers that are left, in `order`. Allies stay allies."""
    taken = {entry.get("player") for entry in entries.values()}
    spare = (player for player in count(1) if player not in taken)
    starts = []
    for index in order:
        given = {key: value for key, value in entries.get(index, {}).items() if key != "at"}
        starts.append(sheet.field("starts")[index] | given | {"player": given.get("player") or next(spare)})
    starts.sort(key=lambda start: start["player"])
    teams = {team: number for number, team in enumerate(dict.fromkeys(start["team"] for start in starts), 1)}
    return sheet.with_fields(starts=[start | {"team": teams[start["team"]]} for start in starts])


def _assign_teams(sheet: Sheet, teams: Teams) -> Sheet:
    team_of = {player: number for number, team in enumerate(teams, 1) for player in team}
    players = {start.player for start in sheet.starts}
    may_be_gone = range(len(players) + len(sheet.provenance.painting.lost_starts) + 1)
    strays = sorted((players - team_of.keys()) | (team_of.keys() - players - set(may_be_gone)))
    if strays:
        trouble = "names" if strays[0] in team_of else "leaves out"
        raise InputError(f"`teams` {trouble} player {strays[0]}, and the map has {plural(len(sheet.starts), 'start')}")
    return sheet.with_fields(starts=[start | {"team": team_of[start["player"]]} for start in sheet.field("starts")])
