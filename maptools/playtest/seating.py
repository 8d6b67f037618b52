"""Who sits where, and which way up the map is. Both change between matches, so that only the map favours a start.

A seat is a player number in Warzone 2100. Seat 0 is the human's, and a script does not play it as it does the others.
Nor are all directions alike: every truck starts facing one way, and the computer player breaks ties by list order.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from maptools.export.containers import zip_bytes
from maptools.grid.mirror import Mirror
from maptools.grid.transform import HALF_TURN, IDENTITY, Transform
from maptools.sheet.footprints import footprint_middle
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start
from maptools.sheet.scenario import Zone
from maptools.warzone.original import original_of, with_original


@dataclass(frozen=True)
class Seating:
    """The start of each seat. Seats are dealt team by team, beginning with the team of index `rotation`.

    The match is played on the map as `transform` turns or mirrors it. The starts keep their untransformed places.
    """

    rotation: int
    transform: Transform
    starts: tuple[Start, ...]


def rotate_seats(sheet: Sheet, matches: int) -> list[Seating]:
    """Seatings for at least `matches` matches, in whole rounds.

    The teams move on by one in each match, and the starts within a team once all teams have. So in a round, with
    teams of one size, each start has each seat once. Half or more are on a turned or mirrored map.
    """
    teams = list(sheet.teams.values())
    swap = _find_team_swap(sheet)
    turns = _find_team_turns(sheet)
    round_length = len(teams) * max(map(len, teams))
    seatings = []
    for match in range(math.ceil(matches / round_length) * round_length):
        cycle, rotation = divmod(match, len(teams))
        # With two teams the map flips with the seats, so that the significance test sees both biases as one.
        usual, other = (swap, IDENTITY) if 2 * rotation >= len(teams) else (IDENTITY, swap)
        if turns:
            usual = other = turns[rotation]
        dealt = [order_starts(sheet, team, usual) for team in teams[rotation:] + teams[:rotation]]
        starts = [team[(place + cycle) % len(team)] for team in dealt for place in range(len(team))]
        transform = other if len(teams) > 2 and cycle % 2 else usual
        seatings.append(Seating(rotation, transform, tuple(starts)))
    return seatings


def _find_team_swap(sheet: Sheet) -> Transform:
    """Of the transforms that swap two teams' starts, the one that changes the map least; or else the half turn."""
    if len(sheet.teams) != 2:
        return HALF_TURN
    first, second = sheet.teams.values()
    possible = (Mirror.OCTANT if sheet.width == sheet.height else Mirror.XY).transforms
    swaps = [
        transform
        for transform in (HALF_TURN, *possible)
        if _takes(sheet, transform, first, second) and _takes(sheet, transform, second, first)
    ]
    return min(swaps, key=partial(_count_changes, sheet), default=HALF_TURN)


def _find_team_turns(sheet: Sheet) -> list[Transform]:
    """For four or eight teams that are images of one another, the transform that takes each to the first one's place.

    With a half turn alone, two of four would always play along the diagonal that the game favours.
    """
    teams = list(sheet.teams.values())
    found = []
    for mirror in (Mirror.ROT90, Mirror.XY, Mirror.OCTANT):
        if mirror.copies == len(teams) and mirror.fits(sheet.shape):
            turns = [turn for team in teams for turn in mirror.transforms if _takes(sheet, turn, team, teams[0])]
            if len(set(turns)) == len(turns) == len(teams):
                found.append(turns)
    return min(found, key=lambda turns: sum(_count_changes(sheet, turn) for turn in turns), default=[])


def _places(sheet: Sheet, things: Iterable[Start | Item], transform: Transform = IDENTITY) -> set[tuple[float, float]]:
    return {transform.point(thing.x, thing.y, sheet.shape) for thing in things}


def _takes(sheet: Sheet, transform: Transform, starts: Iterable[Start], others: Iterable[Start]) -> bool:
    """Whether a transform takes these starts to the places of the others."""
    return _places(sheet, starts, transform) == _places(sheet, others)


def _count_changes(sheet: Sheet, transform: Transform) -> int:
    moved = _places(sheet, sheet.objects, transform) - _places(sheet, sheet.objects)
    return int((transform.grid(sheet.tiles) != sheet.tiles).sum()) + len(moved)


def order_starts(sheet: Sheet, starts: Iterable[Start], transform: Transform) -> list[Start]:
    """The starts from top to bottom and left to right, as they lie on the transformed map."""
    return sorted(starts, key=lambda start: transform.point(start.x, start.y, sheet.shape)[::-1])


def order_slots(sheet: Sheet, transform: Transform) -> list[Start]:
    """The starts as the game numbers them on the transformed map: team by team, and otherwise in reading order."""
    starts = order_starts(sheet, sheet.starts, transform)
    teams = [start.team for start in starts]
    return sorted(starts, key=lambda start: teams.index(start.team))


def orient_map(sheet: Sheet, transform: Transform) -> Sheet:
    """The transformed map, with its players and teams numbered by their slots, and its things in reading order.

    An order that stayed with the sheet would favour a start. As it is, two teams on a mirrored map play the very same
    game from either seat.
    """
    slots = order_slots(sheet, transform)
    players = {start.player: number for number, start in enumerate(slots, 1)}
    teams = list(dict.fromkeys(start.team for start in slots))

    def move(thing: Start | Item, given: dict[str, Any]) -> dict[str, Any]:
        # A start's cell is only one of those in the middle of its headquarters.
        x, y = footprint_middle(sheet, thing) if isinstance(thing, Start) else (thing.x, thing.y)
        x, y = transform.point(x, y, sheet.shape)
        moved = given | {"x": x, "y": y}
        if thing.player in players:
            moved["player"] = players[thing.player]
        if isinstance(thing, Start):
            moved["team"] = teams.index(thing.team) + 1
        elif thing.yaw_deg is not None:
            moved["yawDeg"] = transform.heading(thing.yaw_deg)
        return moved

    things = {
        name: sorted(map(move, getattr(sheet, name), sheet.field(name, [])), key=itemgetter("y", "x"))
        for name in ("starts", "objects", "units", "props")
    }
    grids = {name: transform.grid(grid).copy() for name, grid in sheet.document.items() if isinstance(grid, np.ndarray)}
    zones = sorted(_move_zone(zone, sheet, transform) for zone in sheet.zones)
    moved = sheet.with_fields(**things, **grids, zones=[zone.to_json(sheet.cell_m) for zone in zones])
    return _move_original(moved, transform)


def _move_original(sheet: Sheet, transform: Transform) -> Sheet:
    """The ground of an imported map. Each tile's picture keeps its own facing, which play does not depend on."""
    original = original_of(sheet)
    if original is None or original.paint.shape != sheet.shape:
        return sheet
    grids = original.ground.words, original.ground.heights, original.paint
    words, heights, paint = (transform.grid(sheet.declared_mirror.mirror(grid)) for grid in grids)
    moved = original._replace(
        ground=original.ground._replace(words=words, heights=heights), paint=paint.astype(np.uint8)
    )
    return with_original(sheet, zip_bytes(moved.files()))


def _move_zone(zone: Zone, sheet: Sheet, transform: Transform) -> Zone:
    """With no id, which would tell two images apart."""
    ends = [transform.point(x, y, sheet.shape) for x, y in ((zone.x_min, zone.y_min), (zone.x_max, zone.y_max))]
    return Zone("", zone.role, *np.sort(ends, axis=0).ravel().tolist())
