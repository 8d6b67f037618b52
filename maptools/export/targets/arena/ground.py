"""A sheet's ground as the arena has it: a flat floor, flat steps of high ground, straight ramps, and solids."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from maptools.colours import hex_colour
from maptools.errors import InputError
from maptools.export.targets.arena.boxes import Box, cover
from maptools.grid.arrays import Cell, Codes, Ints, Mask, Shape, Window, bounding_window, dilate, mask_of
from maptools.grid.components import Components
from maptools.grid.transform import Transform
from maptools.movement.domains import open_terrain
from maptools.sheet.model import Sheet
from maptools.sheet.ramp_ends import find_ends

# Lengths are multiples of a quarter of a metre, so that the game's floating-point sums of them are exact.
GRAIN_M = 0.25
USUAL_CELL_M = 1.5
MIN_CELL_M = 1
MAX_CELL_M = 4
OVERLAP_M = 1 / 64  # the game has no floor on the very edge of a box, so floors that meet must overlap
WALL_M = 4
LOW_SOLID_M = 1.25  # it stops a walker, and is under the eye
USUAL_STEP_M = 1.5
MIN_STEP_M = 0.5
MAX_SLOPE = 0.5  # the game allows 0.55
DIRECTIONS = {"+x": (1, 0), "-x": (-1, 0), "+z": (0, 1), "-z": (0, -1)}
HEADINGS = ("-z", "+x", "+z", "-x")  # clockwise from the top of the map


def arena_cell_m(sheet: Sheet) -> float:
    """The sheet's own scale, unless that is too large for a walker."""
    if sheet.cell_m > MAX_CELL_M:
        return USUAL_CELL_M
    return max(round(sheet.cell_m / GRAIN_M) * GRAIN_M, MIN_CELL_M)


class Slope(NamedTuple):
    """A painted ramp's bounding box, the way that it climbs, and the steps at its foot and its head."""

    area: Window
    direction: str
    low: int
    high: int

    @property
    def length_cells(self) -> int:
        rows, columns = self.area
        band = columns if "x" in self.direction else rows
        return int(band.stop - band.start)

    def image(self, transform: Transform, shape: Shape) -> "Slope":
        rows, columns = self.area
        corners = (columns.start, rows.start), (columns.stop - 1, rows.stop - 1)
        area = bounding_window(np.array([transform.point(x, y, shape) for x, y in corners]))
        direction = HEADINGS[round(transform.heading(90 * HEADINGS.index(self.direction)) / 90)]
        return self._replace(area=area, direction=direction)


@dataclass(frozen=True)
class ArenaGround:
    """`solids` has a mask for each terrain that is one. `steps` is each cell's step, and on a ramp that of its foot."""

    sheet: Sheet
    cell_m: float
    step_m: float
    solids: dict[str, Mask]
    open_cells: Mask
    steps: Codes
    slopes: list[Slope]

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        """What infantry can walk on is open. So are the rims of high ground, whose drop is what stops a walker."""
        cell_m = arena_cell_m(sheet)
        rims = sheet.cliffs & ~sheet.painted("mountain") & ((sheet.steps > 0) | dilate(sheet.ramps, corners=True))
        # Buildings and barricades are left out of an arena, so their ground is open.
        walkable = open_terrain(sheet.cleared(), sheet.game.mover("infantry"))
        open_cells = (walkable & ~sheet.cliffs) | rims
        solids = {"mountain": ~(open_cells | sheet.water | sheet.obstacles), "water": sheet.water & ~open_cells}
        obstacles = sheet.obstacles & ~open_cells
        for code in np.unique(sheet.terrain[obstacles]):
            solids[sheet.game.names[code]] = obstacles & (sheet.terrain == code)
        steps, slopes = _straighten_ramps(sheet, open_cells)
        return cls(sheet, cell_m, _step_height(slopes, cell_m), solids, open_cells, steps, slopes)

    @property
    def wall_m(self) -> float:
        return WALL_M + self.step_m * int(self.steps.max())

    def reached_from(self, cell: Cell) -> Mask:
        """The open cells that are joined to one, where only a ramp leads from step to step."""
        ramps = np.zeros_like(self.open_cells)
        for slope in self.slopes:
            ramps[slope.area] = True
        floors = [Components(self.open_cells & (ramps | (self.steps == step))) for step in np.unique(self.steps)]
        reached = mask_of([cell], ramps.shape)
        while True:
            before = reached.copy()
            for floor in floors:
                reached |= floor.holding(reached)
            if np.array_equal(reached, before):
                return reached

    def describe(self, filled: Mask) -> dict[str, Any]:
        """The descriptor's `boxes`, `ramps` and `slow`, with the `filled` cells made solid."""
        game = self.sheet.game
        open_cells = self.open_cells & ~filled
        slopes = [slope for slope in self.slopes if open_cells[slope.area].any()]
        # The game takes a solid for floor unless it stands above the ground there, which may be a ramp's.
        tops = self.steps.copy()
        for slope in slopes:
            tops[slope.area] = np.maximum(tops[slope.area], slope.high)
        ramps = []
        boxes = []

        def add(places: list[Box], height_m: float, terrain: str, *, walkable: bool = False) -> None:
            look = {"h": height_m, "color": hex_colour(game.look(terrain)), "walkable": walkable}
            for box in places:
                boxes.append(box.grown(OVERLAP_M * walkable)._asdict() | look)

        def add_low_solid(mask: Mask, terrain: str) -> None:
            for step in np.unique(tops[mask]).tolist():
                add(self._cover(mask & (tops == step)), step * self.step_m + LOW_SOLID_M, terrain)

        for name, mask in self.solids.items():
            if game.is_like(name, "water", "lava"):
                add_low_solid(mask, name)
            else:
                add(self._cover(mask), self.wall_m, name)
        add_low_solid(filled, "rock")
        for step in range(1, int(self.steps.max()) + 1):
            floor = open_cells & (self.steps == step)
            if floor.any():
                add(self._cover(floor), step * self.step_m, game.step_name(step), walkable=True)
        for slope in slopes:
            if slope.low:
                for box, height_m in self._stairs(slope):
                    add([box], height_m, "ramp", walkable=True)
            else:
                look = {
                    "rise": slope.high * self.step_m,
                    "dir": slope.direction,
                    "color": hex_colour(game.look("ramp")),
                }
                ramps.append(self._box(slope.area).grown(OVERLAP_M)._asdict() | look)
        slow = [box._asdict() for box in self._cover(self.sheet.water & open_cells)]
        return {"boxes": boxes, "ramps": ramps, "slow": slow}

    def _cover(self, mask: Mask) -> list[Box]:
        return [self._box(area) for area in cover(mask)]

    def _box(self, area: Window) -> Box:
        return Box.over(area, self.sheet.shape, self.cell_m)

    def _stairs(self, slope: Slope) -> list[tuple[Box, float]]:
        """Boxes with their heights, for a ramp that starts on high ground: the game's all start on the floor."""
        whole = self._box(slope.area)
        east, south = DIRECTIONS[slope.direction]
        count = round((slope.high - slope.low) * self.step_m / GRAIN_M)
        length_m = slope.length_cells * self.cell_m
        flight = []
        for index in range(count):
            # Each stair runs on to the head, and begins this far from the foot.
            cut = math.floor(length_m * index / count / GRAIN_M) * GRAIN_M
            x = whole.x + east * cut / 2
            z = whole.z + south * cut / 2
            box = Box(x, z, whole.w - abs(east) * cut, whole.d - abs(south) * cut)
            flight.append((box, slope.low * self.step_m + (index + 1) * GRAIN_M))
        return flight


def _straighten_ramps(sheet: Sheet, open_cells: Mask) -> tuple[Codes, list[Slope]]:
    """Each ramp climbs along the axis on which its bounding box has most of its foot behind and its head ahead.

    Its mirror images climb as it does, since a tie could go either way. One on a mirror's axis may so climb two ways.
    """
    patches = Components(sheet.ramps)
    land = open_cells & ~sheet.ramps
    steps = sheet.steps.copy()
    slopes = list[Slope]()
    mirrored = np.zeros(sheet.shape, bool)
    around = np.pad(np.where(land, sheet.steps.astype(int), -1), 1, constant_values=-1)
    for ramp in find_ends(patches, patches.sizes > 0, sheet.steps, land):
        ends = sheet.steps[ramp.area][ramp.ends].tolist() or [0]
        low = min(ends)
        high = max(ends)
        steps[ramp.area][ramp.cells] = low
        if high > low and not mirrored[ramp.area][ramp.cells].any():
            area = patches.window(ramp.number)
            rows, columns = area
            ring = around[rows.start : rows.stop + 2, columns.start : columns.stop + 2]
            slope = Slope(area, _best_direction(ring, low, high), low, high)
            for transform in sheet.mirror.exact.transforms:
                transform.grid(mirrored)[ramp.area][ramp.cells] = True
                image = slope.image(transform, sheet.shape)
                if image not in slopes:
                    slopes.append(image)
    return steps, slopes


def _best_direction(ring: Ints, low: int, high: int) -> str:
    """`ring` has the steps of a ramp's bounding box and of one cell round it, with -1 where there is no land."""
    sides = {"+x": ring[1:-1, -1], "-x": ring[1:-1, 0], "+z": ring[-1, 1:-1], "-z": ring[0, 1:-1]}

    def merit(direction: str) -> tuple[float, float]:
        behind = HEADINGS[HEADINGS.index(direction) - 2]
        head = (sides[direction] == high).mean()
        foot = (sides[behind] == low).mean()
        return head * foot, head

    return max(sides, key=merit)


def _step_height(slopes: list[Slope], cell_m: float) -> float:
    """The usual height, or as much as the shortest ramp can climb."""
    height_m = USUAL_STEP_M
    for slope in slopes:
        climb = slope.high - slope.low
        steepest_m = slope.length_cells * cell_m * MAX_SLOPE / climb
        height_m = min(height_m, steepest_m // GRAIN_M * GRAIN_M)
        if height_m < MIN_STEP_M:
            raise InputError(
                f"the ramp at cell ({slope.area[1].start}, {slope.area[0].start}) is too steep for an arena; "
                f"make it {math.ceil(MIN_STEP_M * climb / MAX_SLOPE / cell_m)} cells long, along a row or a column"
            )
    return height_m
