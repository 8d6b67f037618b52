"""Pastes the sources' grids into one, and gives the joins between them heights, tiles and terrain."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from maptools.errors import InputError
from maptools.grid.arrays import Codes, Floats, Mask
from maptools.grid.distance import nearest
from maptools.sheet.model import Sheet
from maptools.sheet.records import MAX_NUMBER
from maptools.sheet.tiles import Tile, steep, to_centimetres
from maptools.world.plan import METRE_DECIMALS, Plan

JOIN_GROUNDS = ("grass", "dirt", "sand", "snow")


@dataclass(frozen=True)
class WorldGrids:
    """Grids [y, x] as a `Sheet` has them. `steep` marks the dry cells whose slope makes a cliff, in a join or not."""

    heights: Floats
    tiles: Codes
    paint: Codes
    terrain: Codes
    steep: Mask
    steps: Codes
    ramps: Mask


def stitch(plan: Plan, sheets: Sequence[Sheet]) -> WorldGrids:
    """Each source is only raised or lowered to its final sea level. The joins are interpolated by `fill_gaps`."""
    heights = np.zeros(plan.shape)
    game = sheets[0].game
    tiles, paint, terrain, grounds, steps, ramps = (np.zeros(plan.shape, np.uint8) for _ in range(6))
    _require_storable(np.array([sea.final_sea_level_m for sea in plan.sea_levels]))
    for source, sea, sheet in zip(plan.sources, plan.sea_levels, sheets, strict=True):
        area = plan.window_of(source)
        heights[area] = _shift_heights(sheet, sea.final_sea_level_m)
        tiles[area] = sheet.tiles
        paint[area] = sheet.paint
        terrain[area] = sheet.terrain
        grounds[area] = _commonest_ground(sheet)
        steps[area] = sheet.steps
        ramps[area] = sheet.ramps
    heights = fill_gaps(heights, plan)
    _require_storable(heights)

    water_levels = plan.water_levels()
    water = heights < water_levels
    surface = np.maximum(heights, water_levels)
    # Dry ground may lie below every sea, and still has its slopes.
    too_steep = steep((surface - surface.min()) / plan.cell_m, game) & ~water
    cliffs = too_steep
    level = plan.common_sea_level_m
    if level is not None and all(sheet.has_walk_cap for sheet in sheets):
        cliffs = cliffs | ((heights - level) / plan.cell_m > game.ground.walk_cap_levels)
    joins = plan.joins
    tiles[joins] = np.select([water, cliffs], [Tile.WATER, Tile.CLIFF], Tile.OPEN)[joins]
    nearest_source = nearest(~joins)
    barriers = [game.code("water"), game.code("rock")]
    paint[joins] = terrain[joins] = np.select([water, cliffs], barriers, grounds[nearest_source])[joins]
    # A join goes on at the step of the source beside it. Where it climbs from one step to another it is a ramp.
    if steps.any():
        beside = steps[nearest_source]
        climbs = fill_gaps(steps.astype(float), plan) != beside
        steps[joins] = (beside * ~climbs * ~water)[joins]
        ramps[joins] = (climbs & ~water & ~cliffs)[joins]
    return WorldGrids(heights, tiles, paint, terrain, too_steep, steps, ramps > 0)


def fill_gaps(heights: Floats, plan: Plan) -> Floats:
    """A copy with every gap filled, to the centimetre, by cubic Hermite curves from the sources' edges.

    Joining the rows and then the columns makes each corner the bicubic patch that meets all four of its strips.
    """
    smooth = np.where(plan.joins, 0, heights)
    _fill_columns(smooth, plan.columns)
    _fill_columns(smooth.T, plan.rows)
    return np.where(plan.joins, to_centimetres(smooth), heights)


def _fill_columns(grid: Floats, bands: Sequence[slice]) -> None:
    """Fill every second band of columns. A slope is that between a source's last two cells."""
    for before, gap, after in zip(bands[:-1:2], bands[1::2], bands[2::2], strict=True):
        left = grid[:, before]
        right = grid[:, after]
        start = left[:, -1:]
        end = right[:, :1]
        start_slope = start - left[:, -2:][:, :1]
        end_slope = right[:, :2][:, -1:] - end
        span = gap.stop - gap.start + 1
        t = np.arange(1, span) / span
        slope_term = t * (1 - t) * span * ((1 - t) * start_slope - t * end_slope)
        grid[:, gap] = start + (end - start) * (t * t * (3 - 2 * t)) + slope_term


def _shift_heights(sheet: Sheet, level_m: float) -> Floats:
    if level_m == sheet.water_level:
        return sheet.heights
    above = sheet.heights - sheet.water_level
    rounded = np.round(level_m + above, METRE_DECIMALS)
    # No rounding may carry a cell over the waterline.
    return np.where(above < 0, np.minimum(rounded, np.nextafter(level_m, -np.inf)), np.maximum(rounded, level_m))


def _require_storable(heights: Floats) -> None:
    furthest = abs(heights).max()
    if furthest > MAX_NUMBER:
        raise InputError(
            f"the world would have a height {furthest:g} m from 0, and centimetres are kept only to "
            f"{MAX_NUMBER:g} m; choose a target_sea_level_m nearer to 0"
        )


def _commonest_ground(sheet: Sheet) -> int:
    """The code of the terrain that covers the joins beside a sheet."""
    game = sheet.game
    letters = np.array([game.code(name) for name in JOIN_GROUNDS if name == "grass" or game.terrains[name].drivable])
    return int(letters[np.bincount(sheet.terrain.ravel(), minlength=256)[letters].argmax()])
