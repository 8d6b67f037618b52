"""Tiers: raises plains, hills and mountains on a map, and leaves it playing as it was painted.

The only new cliffs are crags: the cells of new mountain, within ranges that are laid out round the routes. All other
ground is held to a slope and a height that vehicles can drive.
"""

import numpy as np

from maptools.grid.arrays import Floats, Mask, dilate_octagon
from maptools.grid.fields import FAR_CELLS, Field, limit_slope, soft_clip
from maptools.grid.noise import Noise
from maptools.landscape.ranges import RangePlanner
from maptools.landscape.reserves import PLATEAU_SURROUND_CELLS, ProtectedGround
from maptools.rules.ruler import Ruler
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import Tile

# The share of the land that ranges may take. A map that the first would change too much gets the next.
RANGE_SHARES = (0.32, 0.22, 0.1)
MIN_KEPT_SHARE = 0.62
GUARDED_RULES = ("choke-narrow", "diagonal-gap", "wall-leaks", "unfair")
CAP_MARGIN_LEVELS = 0.05  # hilltops stay this far under the walk cap, and crags start this far over it
FOOTHILL_LIFT_OVER_CAP_LEVELS = 0.2
MIN_CRAG_RISE_LEVELS = 0.1  # over the highest ground that can be driven on
SLOPE_MARGIN_LEVELS = 0.005
UNDER_PLATEAU_LEVELS = 0.6
MAX_RAW_STEP = 255
# Under a low clamp, a ridge of this lift is pressed to half the overshoot times the clamp.
HALF_RIDGE_LIFT_LEVELS = 4
RIDGE_OVERSHOOT = 1.3
# A painted mountain is high already, so it takes this share of a large lift, and less of one near the second.
PAINTED_LIFT_SHARE = 0.7
SMALL_LIFT_LEVELS = 2
_LEAST_ROOM_LEVELS = 1e-9
_ROUNDING_SHARE = 1e-7  # by which single precision may have carried a height over its limit


def stored_heights(sheet: Sheet) -> Floats:
    """The heightmap in the sheet's own units, even if it has none."""
    stored: Floats | None = sheet.field("heightmap")
    return np.round(sheet.heights / sheet.metres_per_step, 6) if stored is None else stored


def raise_relief(sheet: Sheet, noise: Noise, clamp: float | None) -> Sheet:
    """The sheet with new heights and tiles. No land is raised above `clamp` levels."""
    is_raw = sheet.metres_per_unit != 1  # it stores whole raw steps, and not metres to the centimetre
    precision_m = sheet.metres_per_step if is_raw else sheet.metres_per_step / 100
    precision = precision_m / sheet.cell_m
    cap = sheet.game.ground.walk_cap_levels
    top = min(clamp or FAR_CELLS, FAR_CELLS)
    if is_raw:
        top = min(top, (MAX_RAW_STEP * precision_m - sheet.water_level) / sheet.cell_m)
    planner = RangePlanner(sheet, noise, ProtectedGround.of(sheet, noise.mirror))
    highest_drivable = sheet.levels[sheet.drivable].max(initial=0)
    lowest_crag = max(cap + CAP_MARGIN_LEVELS, highest_drivable + MIN_CRAG_RISE_LEVELS) + precision
    if top < lowest_crag:
        lift = _compress_lift(planner.lift(RANGE_SHARES[0]), min(top, cap - CAP_MARGIN_LEVELS))
        levels = _drivable_levels(planner, lift, top, precision)
        crags = np.zeros(sheet.shape, bool)
    else:
        lift, crags = _plan_crags(planner)
        levels = _drivable_levels(planner, soft_clip(lift, cap + FOOTHILL_LIFT_OVER_CAP_LEVELS), top, precision)
        high = crags | (planner.protected.mountains & ~planner.protected.fixed)
        floor = np.maximum(np.maximum(sheet.levels[high], levels[high]), cap + CAP_MARGIN_LEVELS + precision)
        levels[high] = _mountain_levels(sheet.levels[high], lift[high], floor, top, cap)
    heights = levels.astype(float) * sheet.cell_m * (1 - _ROUNDING_SHARE) + sheet.water_level
    heights = np.floor(heights / precision_m)  # rounded down, so that no limit is passed
    if not is_raw:
        heights /= 100
    before = stored_heights(sheet)
    np.copyto(heights, before, where=planner.protected.fixed | (heights < before))
    return sheet.with_fields(heightmap=heights, tiles=np.where(crags, np.uint8(Tile.CLIFF), sheet.tiles))


def _plan_crags(planner: RangePlanner) -> tuple[Field, Mask]:
    """The lift and the cells that it closes, for the largest of `RANGE_SHARES` that keeps the map open and fair."""
    for share in RANGE_SHARES:
        lift, crags = planner.plan(share)
        if not crags.any() or _keeps_play(planner, crags):
            return lift, crags
    return planner.lift(0), np.zeros_like(crags)


def _keeps_play(planner: RangePlanner, crags: Mask) -> bool:
    sheet = planner.sheet
    lands = planner.ground.lands
    if (lands.total(crags) > (1 - MIN_KEPT_SHARE) * lands.sizes).any():
        return False
    closed = sheet.with_fields(tiles=np.where(crags, np.uint8(Tile.CLIFF), sheet.tiles))
    symmetry = planner.mirror.exact.value
    before = Ruler(sheet.with_meta(symmetry=symmetry))
    after = Ruler(closed.with_meta(symmetry=symmetry))
    broken = (rule for rule in GUARDED_RULES if len(after.faults(rule)))
    return all(len(after.faults(rule)) <= len(before.faults(rule)) for rule in broken)


def _compress_lift(lift: Field, top: float) -> Field:
    """The lift scaled toward `top` levels, so that mountains become ridges that can be driven over."""
    return np.asarray(RIDGE_OVERSHOOT * top * lift / (lift + HALF_RIDGE_LIFT_LEVELS), np.float32)


def _drivable_levels(planner: RangePlanner, lift: Field, top: float, precision: float) -> Field:
    """The base levels plus the lift, limited to a drivable slope and height. Higher ground takes less of the lift."""
    protected = planner.protected
    base = np.maximum(planner.sheet.levels, 0).astype(np.float32)
    ground = planner.sheet.game.ground
    cap = ground.walk_cap_levels
    capped = base <= cap
    levels = base + lift * np.where(capped, 1 - base / cap, 1)
    levels = np.minimum(levels, np.where(capped, np.float32(min(top, cap - CAP_MARGIN_LEVELS)), np.float32(top)))
    if protected.plateaus.any():
        ceiling = np.maximum(base, ground.step_levels - UNDER_PLATEAU_LEVELS)
        tops = protected.plateaus & planner.sheet.painted("plateau")
        np.minimum(levels, ceiling, out=levels, where=dilate_octagon(tops, PLATEAU_SURROUND_CELLS))
    max_slope = max(ground.max_slope - precision - SLOPE_MARGIN_LEVELS, 0)
    return limit_slope(np.where(protected.fixed, base, levels), max_slope)


def _mountain_levels(base: Floats, lift: Field, floor: Floats, top: float, cap: float) -> Floats:
    """Levels for cells of mountain, from `floor` to `top`. A painted one keeps its wall under the lift."""
    painted_lift = PAINTED_LIFT_SHARE * lift * lift / (lift + SMALL_LIFT_LEVELS)
    levels = base + np.where(base > cap, painted_lift, lift)
    above = np.maximum(levels - floor, 0)
    room = np.maximum(top - floor, _LEAST_ROOM_LEVELS)
    # Each peak nears the clamp on its own, so that a new one lowers no other.
    return np.asarray(floor + above * room / np.sqrt(room * room + above * above))
