"""An arena: the JSON level descriptor of the browser shooter at github.com/corosolto/client."""

import math
from typing import Any

import numpy as np

from maptools.colours import hex_colour
from maptools.errors import InputError
from maptools.export.bundle import BLANK_SIGNATURE, Bundle, Request, Target, left_out
from maptools.export.containers import json_bytes
from maptools.export.names import file_stem
from maptools.export.targets.arena.ground import MAX_CELL_M, ArenaGround
from maptools.export.targets.arena.waypoints import MAX_POINTS, Waypoints
from maptools.export.things import scenario_left_out
from maptools.grid.arrays import Mask, dilate
from maptools.grid.components import Components
from maptools.grid.distance import distance_to
from maptools.rules.pins import pin_name
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start
from maptools.textfiles import floats_to_ints
from maptools.wording import plural

SIDES = "E", "B"
FLAG = "Strategic"
# A waypoint stands in the middle of a cell. Each choice is the cells between two, and the column and row of the first.
WAYPOINT_GRIDS = (((1, 0),), ((2, 0), (2, 1)))
OUTER_WALL_THICKNESS_M = 0.5
SPAWN_INSET_M = 0.5


def make(request: Request) -> Bundle:
    sheet = request.sheet
    if len(sheet.teams) != len(SIDES):
        advice = (
            "paint a start for each side" if len(sheet.starts) < 2 else "make two with `teams`, as in --teams 1,3/2,4"
        )
        raise InputError(f"an arena has two teams, and the map has {len(sheet.teams)}; {advice}")
    grids = _waypoint_grids(sheet)
    ground = ArenaGround.of(sheet)
    flags = [flag for flag in sheet.objects_of(FLAG) if sheet.cells_under(flag)]
    pins: list[Start | Item] = [*sheet.starts, *flags]
    for pin in pins:
        _require_room(ground, pin)
    header = _header(ground, flags)
    attempts = [_fill_pockets(ground, header, pins, *grid) for grid in grids]
    arena, filled, cut_off = min(attempts, key=lambda attempt: (len(attempt[2]), attempt[1].sum()))
    if cut_off:
        width = max(spacing for spacing, _ in grids) + 1
        origin = pins[cut_off[-1] is pins[0]]
        raise InputError(
            f"the arena's bots cannot get to {_place(cut_off[-1])} from {_place(origin)}; paint a way on foot that is "
            f"{width} cells wide, with any ramp running along a row or a column"
        )
    return Bundle({request.filename: json_bytes(floats_to_ints(arena))}, _remarks(ground, filled, len(flags)))


def _waypoint_grids(sheet: Sheet) -> list[tuple[int, int]]:
    """The finest grids that have no more points than the game takes."""
    for grids in WAYPOINT_GRIDS:
        counts = [math.prod(len(range(first, side - first, apart)) for side in sheet.shape) for apart, first in grids]
        fitting = [grid for grid, count in zip(grids, counts, strict=True) if 0 < count <= MAX_POINTS]
        if fitting:
            return fitting
    widest = WAYPOINT_GRIDS[-1][0][0]
    shrink = math.sqrt(MAX_POINTS * widest**2 / (sheet.width * sheet.height))
    width, height = (max(int(side * shrink) // widest * widest, widest) for side in (sheet.width, sheet.height))
    raise InputError(
        f"the map is {sheet.width}x{sheet.height} cells, and an arena's {MAX_POINTS} waypoints cover at most about "
        f"{MAX_POINTS * widest**2}; a whole map of {width}x{height} would fit, so paint it smaller or use --cells"
    )


def _require_room(ground: ArenaGround, pin: Start | Item) -> None:
    sheet = ground.sheet
    cells = ground.sheet.cells_under(pin)
    inset_cells = min(pin.x + 0.5, pin.y + 0.5, sheet.width - 0.5 - pin.x, sheet.height - 0.5 - pin.y)
    if inset_cells * ground.cell_m <= SPAWN_INSET_M or not all(ground.open_cells[y, x] for x, y in cells):
        raise InputError(f"{_place(pin)} would be in a wall of the arena; move it onto open ground, off the map's edge")


def _metres(ground: ArenaGround, pin: Start | Item) -> dict[str, float]:
    x = pin.x - (ground.sheet.width - 1) / 2
    z = pin.y - (ground.sheet.height - 1) / 2
    return {"x": round(x * ground.cell_m, 4), "z": round(z * ground.cell_m, 4)}


def _header(ground: ArenaGround, flags: list[Item]) -> dict[str, Any]:
    """All of the descriptor but its ground and its waypoints."""
    sheet = ground.sheet
    game = ground.sheet.game

    def spawn(start: Start, enemies: list[Start]) -> dict[str, float]:
        """It faces the enemy. The yaw is in radians from +z toward +x, as in the game's own maps."""
        east, south = (sum(getattr(enemy, axis) - getattr(start, axis) for enemy in enemies) for axis in "xy")
        return _metres(ground, start) | {"yaw": round(math.atan2(east, south), 4)}

    teams = list(sheet.teams.values())
    commonest = np.bincount(sheet.terrain[ground.open_cells]).argmax()
    wall_colour = hex_colour(game.look("mountain"))
    return {
        "generator": BLANK_SIGNATURE,
        "id": file_stem(sheet),
        "name": sheet.name,
        "bounds": {"x": sheet.width * ground.cell_m / 2, "z": sheet.height * ground.cell_m / 2},
        "floor": {"color": hex_colour(game.look(game.names[int(commonest)]))},
        "walls": {"height": ground.wall_m, "thickness": OUTER_WALL_THICKNESS_M, "color": wall_colour},
        "spawns": {
            side: [spawn(start, enemies) for start in team]
            for side, team, enemies in zip(SIDES, teams, teams[::-1], strict=True)
        },
        "ctf": [
            {"id": f"F{number}", "label": f"Flag {number}", **_metres(ground, flag)}
            for number, flag in enumerate(flags, 1)
        ],
        "props": [],
        "pickups": [],
    }


def _fill_pockets(
    ground: ArenaGround, header: dict[str, Any], pins: list[Start | Item], apart: int, first: int
) -> tuple[dict[str, Any], Mask, list[Start | Item]]:
    """The descriptor with all its waypoints joined, the cells that were filled for that, and the pins cut off.

    A filled cell can part two more waypoints, so it repeats until the graph is whole. Mirror images are filled too.
    """
    sheet = ground.sheet
    home = sheet.cells_under(pins[0])[0]
    filled = ground.open_cells & ~ground.reached_from(home)
    grid = {"waypoints": {"step": apart * ground.cell_m, "inset": (first + 0.5) * ground.cell_m}}
    while True:
        arena = header | ground.describe(filled) | grid
        cut_off = [pin for pin in pins if any(filled[y, x] for x, y in sheet.cells_under(pin))]
        if cut_off:
            return arena, filled, cut_off
        waypoints = Waypoints(arena)
        points = waypoints.label()
        parts = np.zeros(sheet.shape, int)
        parts[first::apart, first::apart][: points.shape[0], : points.shape[1]] = points
        if not points.any():
            return arena, filled, pins[1:]
        ys, xs = np.nonzero(parts)
        nearest = (np.square(xs - home[0]) + np.square(ys - home[1])).argmin()
        joined = parts == parts[ys[nearest], xs[nearest]]
        strays = (parts > 0) & ~joined
        if not strays.any():
            return arena, filled, [pin for pin in pins if not waypoints.can_enter(**_metres(ground, pin))]
        pockets = ground.open_cells & dilate(strays, corners=True) & (distance_to(strays) < distance_to(joined))
        cut_off = [pin for pin in pins if any(pockets[y, x] for x, y in sheet.cells_under(pin))]
        if cut_off:
            return arena, filled, cut_off
        filled |= ground.symmetry.spread(pockets) & ground.open_cells


def _remarks(ground: ArenaGround, filled: Mask, flag_count: int) -> list[str]:
    sheet = ground.sheet
    pockets = Components(filled, corners=True)
    remarks = [f"The arena is {sheet.width * ground.cell_m:g} by {sheet.height * ground.cell_m:g} m."]
    if ground.cell_m != sheet.cell_m:
        remarks[0] += (
            f" A cell is {ground.cell_m:g} m there; a --metres-per-cell up to {MAX_CELL_M} sets another scale."
        )
    if pockets.count:
        x, y = pockets.cells(int(pockets.sizes.argmax()))[0]
        remarks.append(
            f"Filled {plural(pockets.count, 'pocket')} of {plural(int(filled.sum()), 'cell')} in all, which bots "
            f"could not reach. The largest is at cell ({x}, {y})."
        )
    counts = {"pin": len(sheet.pins) - flag_count, "barricade": len(sheet.barricades), "unit": len(sheet.units)}
    counts |= {"hill": Components(sheet.hills).count, "prop": len(sheet.props), **scenario_left_out(sheet)}
    return remarks + left_out("with no counterpart", (), **counts)


def _place(pin: Start | Item) -> str:
    return f"{pin_name(pin).lower()} at cell ({pin.x:g}, {pin.y:g})"


TARGET = Target("arena", "Shooter arena", ".json", make, lambda sheet: f"{file_stem(sheet)}.arena")
