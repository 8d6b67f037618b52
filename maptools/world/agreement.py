"""Where a package's documents disagree with one another. Each function yields what is wrong, in words."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import Floats
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import Tile
from maptools.world.documents import (
    DESCRIPTOR,
    PLACEMENTS,
    SHEET,
    TERRAIN,
    Descriptor,
    Placements,
    TerrainDocument,
)
from maptools.world.placing import ITEM_LISTS, interpolate_heights, sheet_entries
from maptools.world.plan import Plan
from maptools.world.stitching import fill_gaps

HEIGHT_TOLERANCE_M = 0.005


def check_water_regions(world: Descriptor, plan: Plan) -> Iterator[str]:
    expected = {region.patch_id: region for region in plan.water_regions}
    counts = Counter(region.patch_id for region in world.water_regions)
    for name in expected:
        if counts[name] != 1:
            yield f"The water region of {name!r} is {'a duplicate' if counts[name] else 'missing'}."
    for region in dict.fromkeys(world.water_regions):
        right = expected.get(region.patch_id)
        if right is None:
            yield f"The water region of {region.patch_id!r} is extra: the policy {plan.policy.mode} gives it none."
        elif region != right:
            yield (
                f"The water region of {region.patch_id!r} must have source_id {right.source_id or 'null'}, "
                f"bounds_m {list(right.bounds_m)} and level_m {right.level_m:g}."
            )


def check_ground(terrain: TerrainDocument, placements: Placements, sheet: Sheet | None, plan: Plan) -> Iterator[str]:
    height, width = plan.shape
    grids = (terrain.heights_m, terrain.tiles, terrain.terrain)
    stated = (terrain.height, terrain.width, terrain.metres_per_cell) == (height, width, plan.cell_m)
    if not stated or any(len(grid) != height or set(map(len, grid)) != {width} for grid in grids):
        yield f"{TERRAIN} is not {width}x{height} cells of {plan.cell_m:g} m, as {DESCRIPTOR} says."
        return
    heights = np.array(terrain.heights_m)
    tiles = np.array(terrain.tiles, np.uint8)
    if abs(fill_gaps(heights, plan) - heights).max() > HEIGHT_TOLERANCE_M:
        yield f"The joins in {TERRAIN} are not the curves that the edges of its sources give."
    water = tiles == Tile.WATER
    below = heights < plan.water_levels()
    if (water & ~below).any() or (below & ~water & plan.joins).any():
        yield f"The water tiles in {TERRAIN} are not those that its heights and the water regions give."
    yield from _check_placements(placements, heights, plan)
    if sheet and not (
        (sheet.water_level, sheet.cell_m) == (plan.common_sea_level_m, plan.cell_m)
        and np.array_equal(sheet.heights, heights)
        and np.array_equal(sheet.tiles, tiles)
        and [row.tobytes().decode() for row in sheet.terrain] == terrain.terrain
        and all(sheet.field(name) == sheet_entries(getattr(placements, name)) for name in ("starts", *ITEM_LISTS))
    ):
        yield f"{SHEET} is not the world of {TERRAIN} and {PLACEMENTS}. Run passes on it with -o, into another folder."


def _check_placements(placements: Placements, heights: Floats, plan: Plan) -> Iterator[str]:
    if [start.player for start in placements.starts] != list(range(1, len(placements.starts) + 1)):
        yield f"The players in {PLACEMENTS} do not count up from 1."
    things = [*placements.starts, *placements.objects, *placements.units, *placements.props]
    counts = Counter(thing.id for thing in things)
    areas = {s.id: plan.window_of(s) for s in plan.sources}
    places = np.array([(thing.x, thing.y) for thing in things]).reshape(-1, 2)
    for thing, height in zip(things, interpolate_heights(heights, places).tolist(), strict=True):
        area = areas.get(thing.source_id)
        if not area or counts[thing.id] > 1 or not thing.id.startswith(f"{thing.source_id}/"):
            yield f"{thing.id!r} in {PLACEMENTS} is not an id of its own in the namespace of a source."
        elif not all(band.start <= at + 0.5 <= band.stop for band, at in zip(area, (thing.y, thing.x), strict=True)):
            yield f"{thing.id!r} in {PLACEMENTS} is outside its source."
        elif abs(thing.z_m - height) > HEIGHT_TOLERANCE_M:
            yield f"{thing.id!r} in {PLACEMENTS} is at {thing.z_m:g} m, and the ground is at {height:g}."
