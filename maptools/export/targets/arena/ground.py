"""A sheet's ground as the arena has it: a flat floor, flat steps of high ground, straight ramps, and solids."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from maptools.colours import hex_colour
from maptools.errors import InputError
from maptools.export.targets.arena.boxes import Box, cover
from maptools.grid.arrays import Cell, Codes, Mask, Shape, Window, dilate
from maptools.grid.components import Components
from maptools.grid.mirror import Mirror
from maptools.grid.transform import Transform
from maptools.movement.domains import passable
from maptools.sheet.model import Sheet
from maptools.sheet.ramp_ends import find_ends

# Lengths are multiples of a quarter of a metre, so that the game's floating-point sums of them are exact.
GRAIN_M = 0.25
USUAL_CELL_M = 1.5
MAX_CELL_M = 4
# a low solid stops a walker, and is under the eye
WALL_M = 4
LOW_SOLID_M = 1.25
USUAL_STEP_M = 1.5
MIN_STEP_M = 0.5
MAX_SLOPE = 0.5  # the game allows 0.55
DIRECTIONS = {"+x": (1, 0), "-x": (-1, 0), "+z": (0, 1), "-z": (0, -1)}
HEADINGS = ("-z", "+x", "+z", "-x")  # clockwise from the top of the map


class Slope(NamedTuple):
    """A painted ramp's bounding box, the way that it climbs, and the steps at its foot and its head."""

    area: Window
    direction: str
    low: int
    high: int

    @property
    def length_cells(self) -> int:
        band = self.area[self.direction[1] == "x"]
        return int(band.stop - band.start)

    def image(self, transform: Transform, shape: Shape) -> "Slope":
        rows, columns = self.area
        xs, ys = transform.point(
            np.array([columns.start, columns.stop - 1]), np.array([rows.start, rows.stop - 1]), shape
        )
        direction = HEADINGS[round(transform.heading(90 * HEADINGS.index(self.direction)) / 90)]
        area = np.s_[int(ys.min()) : int(ys.max()) + 1, int(xs.min()) : int(xs.max()) + 1]
        return self._replace(area=area, direction=direction)


@dataclass(frozen=True)
class ArenaGround:
    """`solids` has a mask for each terrain that is one. `steps` is each cell's step, and on a ramp that of its foot."""

    sheet: Sheet
    symmetry: Mirror
    cell_m: float
    step_m: float
    solids: dict[str, Mask]
    open_cells: Mask
    steps: Codes
    slopes: list[Slope]

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        """What infantry can walk on is open. So are the rims of high ground, whose drop is what stops a walker."""
        own_scale = sheet.cell_m <= MAX_CELL_M
        cell_m = max(round(sheet.cell_m / GRAIN_M) * GRAIN_M, 1) if own_scale else USUAL_CELL_M
        rims = sheet.cliffs & ~sheet.painted("mountain") & ((sheet.steps > 0) | dilate(sheet.ramps, corners=True))
        open_cells = (passable(sheet.cleared(), "infantry") & ~(sheet.cliffs & ~rims)) | rims
        solids = {"mountain": sheet.cliffs & ~open_cells, "water": sheet.water & ~open_cells}
        obstacles = sheet.obstacles & ~open_cells
        for code in np.unique(sheet.terrain[obstacles]):
            solids[sheet.game.names[code]] = obstacles & (sheet.terrain == code)
        symmetry = sheet.mirror.exact
        steps, slopes = _straighten_ramps(sheet, open_cells, symmetry)
        return cls(sheet, symmetry, cell_m, _step_height(slopes, cell_m), solids, open_cells, steps, slopes)

    @property
    def wall_m(self) -> float:
        return WALL_M + self.step_m * int(self.steps.max())

    def reached_from(self, cell: Cell) -> Mask:
        """The open cells that are joined to one, where only a ramp leads from step to step."""
        ramps = np.zeros_like(self.open_cells)
        reached = np.zeros_like(self.open_cells)
        for slope in self.slopes:
            ramps[slope.area] = True
        floors = [Components(self.open_cells & (ramps | (self.steps == step))) for step in np.unique(self.steps)]
        reached[cell[::-1]] = True
        count = 0
        while count < (count := int(reached.sum())):
            for floor in floors:
                reached |= (floor.total(reached) > 0).take(floor.labels)
        return reached

    def describe(self, filled: Mask) -> dict[str, Any]:
        """The descriptor's `boxes`, `ramps` and `slow`, with the `filled` cells made solid."""
        game = self.sheet.game
        open_cells = self.open_cells & ~filled
        ramps = []
        boxes: list[dict[str, Any]] = []

        def add(mask: Mask, height_m: float, terrain: str, *, walkable: bool = False) -> None:
            look = {"h": height_m, "color": hex_colour(game.look(terrain)), "walkable": walkable}
            boxes.extend(self._box(area)._asdict() | look for area in cover(mask))

        for name, mask in self.solids.items():
            add(mask, LOW_SOLID_M if game.is_like(name, "water", "lava") else self.wall_m, name)
        for step in np.unique(self.steps).tolist():
            add(filled & (self.steps == step), step * self.step_m + LOW_SOLID_M, "rock")
            if step:
                add(open_cells & (self.steps == step), step * self.step_m, game.step_name(step), walkable=True)
        colour = hex_colour(game.look("ramp"))
        for slope in (slope for slope in self.slopes if open_cells[slope.area].any()):
            if slope.low:
                boxes += [box._asdict() | {"h": h, "color": colour, "walkable": True} for box, h in self._stairs(slope)]
            else:
                rise = {"rise": slope.high * self.step_m, "dir": slope.direction, "color": colour}
                ramps.append(self._box(slope.area)._asdict() | rise)
        slow = [self._box(area)._asdict() for area in cover(self.sheet.water & open_cells)]
        return {"boxes": boxes, "ramps": ramps, "slow": slow}

    def _box(self, area: Window) -> Box:
        return Box.over(area, self.sheet.shape, self.cell_m)

    def _stairs(self, slope: Slope) -> list[tuple[Box, float]]:
        """Boxes with their heights, for a ramp that starts on high ground: the game's all start on the floor."""
        whole = self._box(slope.area)
        east, south = DIRECTIONS[slope.direction]
        count = round((slope.high - slope.low) * self.step_m / GRAIN_M)
        flight = []
        for index in range(count):
            cut = math.floor(slope.length_cells * self.cell_m * index / count / GRAIN_M) * GRAIN_M
            x = whole.x + east * cut / 2
            z = whole.z + south * cut / 2
            box = Box(x, z, whole.w - abs(east) * cut, whole.d - abs(south) * cut)
            flight.append((box, slope.low * self.step_m + (index + 1) * GRAIN_M))
        return flight


def _straighten_ramps(sheet: Sheet, open_cells: Mask, symmetry: Mirror) -> tuple[Codes, list[Slope]]:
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
            rows, columns = area = patches.window(ramp.number)
            ring = around[rows.start : rows.stop + 2, columns.start : columns.stop + 2]
            sides = {"+x": ring[1:-1, -1], "-x": ring[1:-1, 0], "+z": ring[-1, 1:-1], "-z": ring[0, 1:-1]}
            merits = {}
            for direction, behind in zip(sides, ("-x", "+x", "-z", "+z"), strict=True):
                head = (sides[direction] == high).mean()
                foot = (sides[behind] == low).mean()
                merits[direction] = (head * foot, head)
            slope = Slope(area, max(merits, key=merits.__getitem__), low, high)
            for transform in symmetry.transforms:
                transform.grid(mirrored)[ramp.area][ramp.cells] = True
                image = slope.image(transform, sheet.shape)
                if image not in slopes:
                    slopes.append(image)
    return steps, slopes


def _step_height(slopes: list[Slope], cell_m: float) -> float:
    """The usual height, or as much as the shortest ramp can climb."""
    height_m = USUAL_STEP_M
    for slope in slopes:
        climb = slope.high - slope.low
        height_m = min(height_m, slope.length_cells * cell_m * MAX_SLOPE / climb // GRAIN_M * GRAIN_M)
        if height_m < MIN_STEP_M:
            raise InputError(
                f"the ramp at cell ({slope.area[1].start}, {slope.area[0].start}) is too steep for an arena; "
                f"make it {math.ceil(MIN_STEP_M * climb / MAX_SLOPE / cell_m)} cells long, along a row or a column"
            )
    return height_m
