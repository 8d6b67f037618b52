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


def with_player_places(options: Options, sheet: Sheet) -> Options:
    """The options to save. Teams go by the players' numbers, which a dot that moves by a cell could change."""
    return options.updated(player_places=player_places(sheet)) if options.teams else options


def player_places(sheet: Sheet) -> list[list[int]]:
    return [list(sheet.cell_under(start)) for start in sheet.starts]


def order_by_places(sheet: Sheet, places: Sequence[Sequence[int]]) -> list[int]:
    """The indices of the starts, in the order of the places that they are nearest to. Any that is new comes last."""
    place_of = _pair_off(sheet, places)
    return sorted(range(len(sheet.starts)), key=lambda start: place_of.get(start, len(places)))


def _pair_off(sheet: Sheet, places: Sequence[Sequence[int]]) -> dict[int, int]:
    """The index of a place for that of each start, as far as they go round. The nearest pairs are made first."""
    starts = [(start.x, start.y) for start in sheet.starts]
    pairs = product(range(len(starts)), range(len(places)))
    place_of: dict[int, int] = {}
    for start, place in sorted(pairs, key=lambda pair: math.dist(starts[pair[0]], places[pair[1]])):
        if place not in place_of.values():
            place_of.setdefault(start, place)
    return place_of


def _assign_starts(sheet: Sheet, entries: Entries) -> Sheet:
    places = [entry["at"] for entry in entries]
    chosen = {start: entries[place] for start, place in _pair_off(sheet, places).items()}
    lost = list(places)
    for index, entry in chosen.items():
        start = sheet.starts[index]
        if math.dist(entry["at"], (start.x, start.y)) <= START_GONE_CELLS:
            lost.remove(entry["at"])
    players = [entry.get("player") for entry in entries]
    for number, ((x, y), player) in enumerate(zip(places, players, strict=True), 1):
        with error_context(f"entry {number}"):
            if not sheet.contains(x, y):
                raise InputError(f"[{x}, {y}] is off the {sheet.width}x{sheet.height} map")
            if player and player in players[: number - 1]:
                raise InputError(f"player {player} is named twice")
            if player not in (None, *range(1, len(sheet.starts) + len(lost) + 1)):
                raise InputError(f"there is no player {player}, as the map has {plural(len(sheet.starts), 'start')}")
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
    left_out = players - team_of.keys()
    not_on_map = team_of.keys() - players - set(may_be_gone)
    strays = sorted(left_out | not_on_map)
    if strays:
        trouble = "names" if strays[0] in team_of else "leaves out"
        raise InputError(f"`teams` {trouble} player {strays[0]}, and the map has {plural(len(sheet.starts), 'start')}")
    return sheet.with_fields(starts=[start | {"team": team_of[start["player"]]} for start in sheet.field("starts")])
