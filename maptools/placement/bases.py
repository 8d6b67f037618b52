"""The base stage: every player gets the same base, fitted to the ground, as ordinary objects and units."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import Mask, dilate, mask_of
from maptools.grid.distance import room_for
from maptools.movement.expansions import resources_at_home
from maptools.placement.defences import place_defences
from maptools.placement.ground import FreeGround, game_holds, start_yaws
from maptools.placement.plan import Part, Plan, plan_for
from maptools.placement.plots import twins_of
from maptools.rules.engine import padding
from maptools.sheet.footprints import footprint
from maptools.sheet.model import Sheet
from maptools.sheet.records import NEUTRAL, Item, PlacedObject, Start, Unit

YARD_REACH_CELLS = 5  # where a square of this reach is open, a route can go round a building


def with_bases(sheet: Sheet) -> Sheet:
    """The sheet with the automatic bases of its game, if it should have them and the game can hold the map.

    Those that it has are kept, unless they are another game's or their ground has since been closed.
    """
    game = sheet.game
    plan = plan_for(sheet)
    earlier = [thing for thing in (*sheet.objects, *sheet.units) if thing.base_for]
    still_fit = (thing.base_for == game.engine and sheet.drivable[footprint(sheet, thing)].all() for thing in earlier)
    if earlier and all(still_fit):
        return sheet
    sheet = sheet.without_bases()
    if not plan or not game_holds(sheet):
        return sheet
    ground = FreeGround(sheet)
    yaws = start_yaws(sheet)
    units = [
        Unit(type=part.type, x=x, y=y, player=start.player, yaw_deg=yaws[start], base_for=game.engine)
        for part in plan.units
        for start, plots in ground.place(part.at, ~sheet.zoned, part.count, gap=0).items()
        for x, y, *_ in plots
    ]
    objects = [
        PlacedObject(
            type=part.type, x=x, y=y, player=owner, yaw_deg=yaw_deg, modules=part.modules, base_for=game.engine
        )
        for part, (x, y), owner, yaw_deg in _place_objects(ground, plan, yaws)
    ]
    return sheet.with_things(objects, units)


def base_remarks(sheet: Sheet) -> list[str]:
    """A remark on the units and buildings that found no room, if there are any."""
    plan = plan_for(sheet)
    placed = Counter(thing.type for thing in (*sheet.objects, *sheet.units) if thing.base_for)
    if not (plan and placed):
        return []
    parts = [part for part in plan.units + plan.objects if not part.per_derricks]
    wanted = Counter(part.type for part in parts for _ in range(part.count * len(sheet.starts)))
    lacking = ", ".join(kind.rpartition("/")[2] for kind in wanted - placed)
    whose = "a base that has" if sheet.has_unequal_starts else "every base alike, as one has"
    return [f"Left out of {whose} no room beside its routes: {lacking}."] if lacking else []


def _place_objects(
    ground: FreeGround, plan: Plan, yaws: dict[Start, float]
) -> Iterator[tuple[Part, tuple[float, float], int | str, float]]:
    """The part, the middle, the owner and the yaw of each."""
    sheet = ground.sheet
    wells = _wells(ground) if plan.derrick else {}
    derrick = Part(plan.derrick, at=(0, 0))
    for start, resources in wells.items():
        yield from ((derrick, (item.x, item.y), start.player, yaws[start]) for item in resources)
    derricks = max(map(len, wells.values()), default=0)

    sites = _building_sites(ground)
    yard = room_for(sheet.drivable, 2 * YARD_REACH_CELLS + 1)
    for _ in range(YARD_REACH_CELLS):
        yard = dilate(yard, corners=True)
    for part in plan.objects:
        allowed = ~ground.lanes if part.neutral else sites & (yard | ~ground.lanes)
        count = max(derricks - 1, 0) // part.per_derricks if part.per_derricks else part.count
        size = sheet.game.object_type(part.type).size()
        for start, plots in ground.place(part.at, allowed & ~ground.reserved, count, size).items():
            owner = NEUTRAL if part.neutral else start.player
            yield from ((part, plot.middle, owner, yaws[start]) for plot in plots)
    if plan.defences:
        for part, start, plot, yaw_deg in place_defences(ground, plan.defences, sites & ~ground.reserved):
            yield part, plot.middle, start.player, yaw_deg


def _building_sites(ground: FreeGround) -> Mask:
    """The ground that can be built on, off the roads and the engine's border."""
    sheet = ground.sheet
    across, down = (max(sheet.game.limits.unbuildable_border_cells - pad, 0) for pad in padding(sheet))
    inside = room_for(np.ones(sheet.shape, bool), 2 * across + 1, 2 * down + 1)
    return sheet.buildable & inside & ground.home_land & ~ground.paved


def _wells(ground: FreeGround) -> dict[Start, list[Item]]:
    """The resources at home that get derricks: the nearest that have none, and as many for each as for the poorest."""
    sheet = ground.sheet
    derricks = (item for item in sheet.objects if sheet.game.object_type(item.type).stands_on)
    taken = sheet.barricaded | mask_of(map(sheet.cell_under, derricks), sheet.shape)

    def is_vacant(item: Item) -> bool:
        return not taken[sheet.cell_under(item)[::-1]]

    vacant = list(filter(is_vacant, sheet.resources))
    at_home = resources_at_home(ground.network)
    wells = {}
    for first, orbit in ground.orbits.items():
        twins = twins_of(sheet, filter(is_vacant, at_home[first]), vacant)
        images = [{transform: twin for twin, transform in own.items()} for own in twins]
        for start, transform in orbit.items():
            home = set(at_home[start])
            wells[start] = [image[transform] for image in images if image.get(transform) in home]
    kept = None if sheet.has_unequal_starts else min(map(len, wells.values()))
    return {start: items[:kept] for start, items in wells.items()}
