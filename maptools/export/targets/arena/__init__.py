"""An arena: the JSON level descriptor of the browser shooter at github.com/corosolto/client."""

import math
from typing import Any, NamedTuple

import numpy as np

from maptools.colours import hex_colour
from maptools.errors import InputError
from maptools.export.bundle import BLANK_SIGNATURE, Bundle, Request, Target, left_out
from maptools.export.containers import json_bytes
from maptools.export.names import file_stem
from maptools.export.targets.arena.ground import MAX_CELL_M, ArenaGround, arena_cell_m
from maptools.export.targets.arena.waypoints import Waypoints, is_within_budget
from maptools.export.things import scenario_left_out
from maptools.grid.arrays import Mask, dilate, nearest_cell
from maptools.grid.components import Components
from maptools.grid.distance import distance_to
from maptools.rules.pins import pin_name
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start
from maptools.textfiles import floats_to_ints
from maptools.wording import plural

SIDES = "E", "B"
FLAG = "Strategic"
OUTER_WALL_THICKNESS_M = 0.5
SPAWN_INSET_M = 0.5


class Grid(NamedTuple):
    """Waypoints in the middles of cells: the cells from one to the next, and the column and row of the first."""

    apart: int
    first: int

    def in_metres(self, cell_m: float) -> dict[str, float]:
        return {"step": self.apart * cell_m, "inset": (self.first + 0.5) * cell_m}

    def fits(self, width: int, height: int, cell_m: float) -> bool:
        return is_within_budget(width * cell_m, height * cell_m, **self.in_metres(cell_m))


class Attempt(NamedTuple):
    """A descriptor, the cells that were filled to join its waypoints, and the pins that bots cannot get to."""

    arena: dict[str, Any]
    filled: Mask
    cut_off: list[Start | Item]


# From the finest. The first group that has a grid which fits is tried, and its best is taken.
GRID_GROUPS = ((Grid(1, 0),), (Grid(2, 0), Grid(2, 1)), (Grid(2, 2), Grid(3, 0), Grid(3, 1), Grid(3, 2)))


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
    attempts = [_fill_pockets(ground, header, pins, grid) for grid in grids]
    arena, filled, cut_off = min(attempts, key=lambda attempt: (len(attempt.cut_off), attempt.filled.sum()))
    if cut_off:
        width = max(grid.apart for grid in grids) + 1
        origin = pins[1] if cut_off[-1] is pins[0] else pins[0]
        raise InputError(
            f"the arena's bots cannot get to {_place(cut_off[-1])} from {_place(origin)}; paint a way on foot that is "
            f"{width} cells wide, with any ramp running along a row or a column"
        )
    return Bundle({request.filename: json_bytes(floats_to_ints(arena))}, _remarks(ground, filled, len(flags)))


def _waypoint_grids(sheet: Sheet) -> list[Grid]:
    """The finest grids that have no more points than the game takes."""
    cell_m = arena_cell_m(sheet)
    for group in GRID_GROUPS:
        fitting = [grid for grid in group if grid.fits(sheet.width, sheet.height, cell_m)]
        if fitting:
            return fitting
    height, width = sheet.shape
    while not Grid(3, 0).fits(width, height, cell_m):
        width -= 1
        height = math.ceil(width * sheet.height / sheet.width)
    raise InputError(
        f"the map is {sheet.width}x{sheet.height} cells, which is too large for an arena's waypoints; a whole map of "
        f"{width}x{height} would fit, so paint it smaller or use --cells"
    )


def _require_room(ground: ArenaGround, pin: Start | Item) -> None:
    sheet = ground.sheet
    cells = sheet.cells_under(pin)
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
    game = sheet.game

    def spawn(start: Start, enemies: list[Start]) -> dict[str, float]:
        """It faces the enemy. The game's camera looks along (-sin, -cos) of the yaw, which is in radians."""
        west = sum(start.x - enemy.x for enemy in enemies)
        north = sum(start.y - enemy.y for enemy in enemies)
        return _metres(ground, start) | {"yaw": round(math.atan2(west, north), 4)}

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


def _fill_pockets(ground: ArenaGround, header: dict[str, Any], pins: list[Start | Item], grid: Grid) -> Attempt:
    """Fill what the first pin's bots cannot reach, and its mirror images.

    A filled cell can part two more waypoints, so it repeats until the graph is whole.
    """
    sheet = ground.sheet
    home = sheet.cell_under(pins[0])
    filled = ground.open_cells & ~ground.reached_from(home)
    pockets = filled
    while True:
        arena = header | ground.describe(filled) | {"waypoints": grid.in_metres(ground.cell_m)}
        # A pin in a pocket is named before one that is only in a pocket's image.
        cut_off = _pins_in(pockets, pins, sheet) or _pins_in(filled, pins, sheet)
        if cut_off:
            return Attempt(arena, filled, cut_off)
        waypoints = Waypoints(arena)
        points = waypoints.label()
        if not points.any():
            return Attempt(arena, filled, pins[1:])
        parts = np.zeros(sheet.shape, int)
        at_points = parts[grid.first :: grid.apart, grid.first :: grid.apart]
        at_points[: points.shape[0], : points.shape[1]] = points
        x, y = nearest_cell(parts > 0, home)
        joined = parts == parts[y, x]
        strays = (parts > 0) & ~joined
        if not strays.any():
            return Attempt(arena, filled, [pin for pin in pins if not waypoints.can_enter(**_metres(ground, pin))])
        pockets = ground.open_cells & dilate(strays, corners=True) & (distance_to(strays) < distance_to(joined))
        filled |= sheet.mirror.exact.spread(pockets) & ground.open_cells


def _pins_in(mask: Mask, pins: list[Start | Item], sheet: Sheet) -> list[Start | Item]:
    return [pin for pin in pins if any(mask[y, x] for x, y in sheet.cells_under(pin))]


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
