"""The cells that are fit for a pin, and the remedies that move a pin or add one."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from maptools.game.model import START
from maptools.grid.arrays import Cell, Ints, Mask, cells_of, steepest_slope, values_at
from maptools.grid.distance import room_for
from maptools.movement.bases import has_building_site
from maptools.movement.network import Pin
from maptools.rules.context import RuleContext, Violation
from maptools.rules.remedies import AddDots, MoveDot, Remedy, RemoveDot, Repaint
from maptools.sheet.records import Start

NUDGE_CELLS = 3  # a move this short changes nothing that the author meant
SHORT_MOVE_CELLS = 12
TOUCHING_CELLS = 1.5
MIN_HOME_CELLS = 150  # a start is not moved onto a smaller land
ROOMY_SITE_CELLS = 5  # across: a resource is rather added where so much is free
ROAD_PENALTY_CELLS = 3  # a resource goes this much further from its best place to keep off a road
HOME_RESOURCE_CELLS = 7  # of travel from a start to a resource that is added for it


def pin_at(context: RuleContext, cell: Cell | Ints) -> Pin:
    """The start or pin that is nearest to a cell."""
    pins: list[Pin] = [*context.sheet.starts, *context.sheet.pins]
    return min(pins, key=lambda pin: math.hypot(pin.x - cell[0], pin.y - cell[1]))


def open_sites(context: RuleContext, name: str) -> Mask:
    """Where an object of this type can stand, with a way all round it."""
    sheet = context.sheet
    free = sheet.drivable & ~(sheet.ramps | sheet.painted("bridge") | sheet.obstructed | context.solid)
    kind = sheet.game.object_type(name)
    side = max(kind.size())
    sites = room_for(free, side + 2)
    border = sheet.game.limits.unbuildable_border_cells
    if kind.footprint_cells and border:
        sites &= room_for(np.ones_like(free), 2 * border + side)
    if kind.resource:
        limits = context.thresholds
        max_slope = round(math.tan(math.radians(min(limits.resource_slope_degrees, 89))), 6)
        sites &= steepest_slope(sheet.heights) <= max_slope * sheet.cell_m
        sites &= ~sheet.radius_mask(sheet.resources, math.ceil(limits.resource_spacing_cells) - 1, square=True)
    return sites


def base_sites(context: RuleContext) -> Mask:
    """Where the ground all round is fit for a base. `has_building_site` checks the rest, a cell at a time."""
    from scipy import ndimage  # slow to load, and only mending needs it

    sheet = context.sheet
    limits = context.thresholds
    lands = context.ground.lands
    side = 2 * int(limits.base_radius(sheet.cell_m)) + 1
    relief_m = ndimage.maximum_filter(sheet.heights, side) - ndimage.minimum_filter(sheet.heights, side)
    roomy = lands.select(lands.sizes >= min(MIN_HOME_CELLS, lands.sizes.max()))
    sites: Mask = room_for(sheet.buildable, side) & (relief_m <= limits.base_relief_m)
    return sites & roomy & open_sites(context, START)


def reached(context: RuleContext) -> Mask:
    """The cells that some start's vehicles can drive to."""
    return context.ground.reach(context.standing)


def move_pin(context: RuleContext, pin: Pin, within_cells: float = math.inf, *, anywhere: bool = False) -> MoveDot:
    """A move to the nearest fit cell. An object stays in reach of the starts, unless it may go `anywhere`."""
    sheet = context.sheet
    cell = sheet.cell_under(pin)
    if not isinstance(pin, Start):
        sites = open_sites(context, pin.type)
        in_reach = sites if anywhere or not context.standing else sites & context.shared(reached)
        return MoveDot(pin.type, cell, in_reach, within_cells)
    spacing = context.thresholds.start_spacing_m / sheet.cell_m
    mirror = sheet.declared_mirror
    if mirror.slack_cells:  # turned images are rounded to cells, which may bring two a diagonal nearer
        spacing += math.sqrt(2)
    own = mirror.orbit(pin.x, pin.y, sheet.shape)  # a radial map's starts stand within a cell or two of these
    others = [start for start in sheet.starts if min(math.dist((start.x, start.y), image) for image in own) >= 2]

    def accept(site: Cell) -> bool:
        """On a seam a dot merges with the image that it touches, and the map must keep its number of starts."""
        images = [math.dist(site, image) for image in mirror.orbit(*site, sheet.shape)]
        merged = sum(apart < TOUCHING_CELLS for apart in images)
        is_apart = all(not TOUCHING_CELLS <= apart < spacing for apart in images)
        keeps_count = len(images) == merged * len(own)
        return is_apart and keeps_count and has_building_site(sheet, Start(0, 0, *site), context.solid)

    return MoveDot(START, cell, context.shared(base_sites) & ~sheet.radius_mask(others, spacing), within_cells, accept)


def move_nearby(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    yield move_pin(context, pin_at(context, violation.cells[0]), SHORT_MOVE_CELLS)


def clearings(context: RuleContext, pin: Pin) -> Iterator[Repaint]:
    """Open, level ground in an ever wider disc round a pin."""
    sheet = context.sheet
    x, y = sheet.cell_under(pin)
    fit = sheet.buildable if isinstance(pin, Start) else sheet.drivable
    step = int(sheet.steps[y, x])
    unfit = ~fit | (sheet.steps != step) | sheet.hills
    least = context.thresholds.base_radius(sheet.cell_m) if isinstance(pin, Start) else 1.5
    for more in (0, 1.5, 2.5, 4, 7):
        cells = cells_of(sheet.radius_mask([pin], least + more) & unfit)
        yield Repaint(f"Cleared the ground round the {pin.type.lower()}", cells, step)


def relocate(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    """For a pin that cannot stay: a short move, a clearing, a long move, and last of all its removal."""
    if not len(violation.cells):
        return
    pin = pin_at(context, violation.cells[0])
    yield move_pin(context, pin, SHORT_MOVE_CELLS)
    if isinstance(pin, Start):
        yield from clearings(context, pin)
        yield move_pin(context, pin)
    else:
        yield move_pin(context, pin, SHORT_MOVE_CELLS, anywhere=True)
        yield move_pin(context, pin)
        yield from clearings(context, pin)
        yield RemoveDot(pin.type, context.sheet.cell_under(pin))


def home_resources(context: RuleContext, starts: Sequence[Start], travel_cells: float = HOME_RESOURCE_CELLS) -> AddDots:
    """A resource for each of these starts, at about this travel from it and on the side away from its enemies."""
    sheet = context.sheet
    name = sheet.resources[0].type if sheet.resources else sheet.game.main_resource
    sites = open_sites(context, name) & ~sheet.mask("rail")
    roads = sheet.mask("road")
    choices = []
    is_tight = ~room_for(sites & ~roads, ROOMY_SITE_CELLS)
    penalty = is_tight + ROAD_PENALTY_CELLS * roads
    for start in starts:
        travel = context.ground.search([start], limit=2 * travel_cells + HOME_RESOURCE_CELLS).distance
        cells = cells_of(sites & np.isfinite(travel))
        enemies = [np.hypot(*(cells - (other.x, other.y)).T) for other in sheet.starts if other.team != start.team]
        enemy_distance = np.min(enemies, axis=0) if enemies else np.zeros(len(cells))
        miss = np.rint(abs(values_at(travel, cells) - travel_cells)) + values_at(penalty, cells)
        choices.append(cells[np.lexsort((-enemy_distance, miss))])
    return AddDots(name, choices)


def add_resources(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    """A resource for the start that is named or, if none is, for as many of the worst off as the map is short of.

    It lies as far from its start as the best placed start's does, which keeps the map even.
    """
    sheet = context.sheet
    starts = context.distinct(context.standing)
    if not starts:
        return
    travel = dict(zip(starts, context.ground.travel_to_nearest(starts, sheet.resources), strict=True))
    if len(violation.cells):
        named = pin_at(context, violation.cells[0])
        needy = [named] if isinstance(named, Start) else []
    else:
        lacking = math.ceil((len(sheet.starts) - len(sheet.resources)) * len(starts) / len(sheet.starts))
        needy = sorted(starts, key=lambda start: -travel[start])[:lacking]
    best = min((cells for start, cells in travel.items() if start not in needy), default=math.inf)
    if NUDGE_CELLS < best < context.thresholds.oil_reach_cells:
        yield home_resources(context, needy, best)
    yield home_resources(context, needy)
