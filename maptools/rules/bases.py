"""Rules on whether every start has room for a base, and the same things in it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import itemgetter

import numpy as np

from maptools.game.model import Game
from maptools.game.schema import Role
from maptools.grid.arrays import cells_of
from maptools.grid.mirror import Mirror
from maptools.movement.bases import disc_round, has_building_site
from maptools.rules.context import RuleContext, Violation, Violations
from maptools.rules.pins import ground_name, open_paint
from maptools.rules.remedies import Remedy
from maptools.rules.sites import NUDGE_CELLS, clearings, move_pin, pin_at
from maptools.sheet.footprints import footprint
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start, Unit, positions_of
from maptools.wording import plural


def base_cramped(context: RuleContext) -> Violations:
    return context.check_each(context.standing, lambda start: _check_base(context, start))


def start_at_edge(context: RuleContext) -> Violations:
    sheet = context.sheet
    least = context.thresholds.start_margin_cells

    def check(start: Start) -> Violation | None:
        if min(start.x, start.y, sheet.width - 1 - start.x, sheet.height - 1 - start.y) >= least:
            return None
        return Violation(
            f"Start {start.player} at {context.at(start)} is so near the map's edge that much of its base is missing. "
            f"Leave at least {plural(least, 'cell')} between the middle of the dot and the edge.",
            sheet.cells_under(start),
        )

    return context.check_each(context.standing, check)


def bases_unequal(context: RuleContext) -> Iterator[Violation]:
    """The type in which the players differ most. Walls follow the ground, so more or fewer of them is only a note."""
    sheet = context.sheet
    game = sheet.game
    players = [start.player for start in sheet.starts]
    alike: dict[str, list[Item]] = defaultdict(list)
    for thing in (*sheet.objects, *sheet.units):
        if thing.player in players:
            alike[_sort_of(game, thing)].append(thing)
    found = []
    for name, things in alike.items():
        counts = Counter(thing.player for thing in things)
        poor = min(players, key=counts.__getitem__)
        rich = max(players, key=counts.__getitem__)
        if counts[poor] < counts[rich]:
            gifts = [thing for thing in things if thing.player == rich]
            odd_one = _least_mirrored(sheet, gifts, things)
            message = (
                f"Player {rich} owns {counts[rich]} like the {odd_one.type} at {context.at(odd_one)}, and player "
                f"{poor} owns {counts[poor] or 'none'}. Give each the same, as `mirror = true` does, or set "
                "`unequal_starts`."
            )
            is_minor = name == Role.WALL and counts[poor] > 0
            violation = Violation(message, [sheet.cell_under(thing) for thing in gifts], is_minor)
            found.append(((is_minor, counts[poor] - counts[rich]), violation))
    if found:
        yield min(found, key=itemgetter(0))[1]


def _least_mirrored(sheet: Sheet, gifts: list[Item], alike: list[Item]) -> Item:
    """The first of the gifts that has the fewest images among the things that are `alike`."""
    mirror = sheet.declared_mirror if sheet.declared_mirror.fits(sheet.shape) else Mirror.NONE
    near_one = sheet.radius_mask(alike, mirror.slack_cells + 0.5, square=True)
    images = mirror.image_cells(positions_of(gifts), sheet.shape)
    return gifts[int(near_one[images[..., 1], images[..., 0]].sum(axis=0).argmin())]


def _sort_of(game: Game, thing: Item) -> str:
    """A name that is the same for things of the same use."""
    if isinstance(thing, Unit):
        unit = game.unit_type(thing.type)
        return "builder" if unit.builds else unit.engine_names.get(game.engine, thing.type)
    kind = game.object_type(thing.type)
    return Role.WALL if kind.role in (Role.WALL, Role.GATE) else kind.engine_names.get(game.engine, thing.type)


def no_builder(context: RuleContext) -> Iterator[Violation]:
    """An automatic base comes with builders."""
    sheet = context.sheet
    if sheet.choices.base in (None, "full", "small") or not any(kind.builds for kind in sheet.game.catalogue.units):
        return
    served = {unit.player for unit in sheet.units if sheet.game.unit_type(unit.type).builds}
    for start in context.distinct(start for start in sheet.starts if start.player not in served):
        yield Violation(
            f"Start {start.player} at {context.at(start)} has no unit that builds, so its player may be unable to "
            'begin. Add one to the `units` of the base or the map file, or set `base = "small"`.',
            sheet.cells_under(start),
        )


def camp_misplaced(context: RuleContext) -> Iterator[Violation]:
    """Scavengers stay where they were put, when a start is moved up to them or a lake is painted under them."""
    sheet = context.sheet
    structures = [item for item in sheet.objects if item.is_neutral and sheet.kind_of(item).structure]
    flooded = context.distinct(item for item in structures if sheet.water[footprint(sheet, item)].any())
    if flooded:
        first = flooded[0]
        stand = f", and {len(flooded) - 1} more, stand" if flooded[1:] else " stands"
        yield Violation(
            f"The scavengers' {first.type} at {context.at(first)}{stand} in water. Move them, or paint land there.",
            [sheet.cell_under(item) for item in flooded],
        )
    guns = [item for item in structures if sheet.kind_of(item).role is Role.DEFENCE]
    places = positions_of(guns)
    least = context.thresholds.camp_spacing_cells
    for start in context.distinct(context.standing) if guns else ():
        apart = np.hypot(*(places - (start.x, start.y)).T)
        if apart.min() < least:
            gun = guns[apart.argmin()]
            yield Violation(
                f"The scavengers' {gun.type} at {context.at(gun)} is {apart.min():.0f} cells from start "
                f"{start.player}, and will fire on its base. Keep their guns {least} cells from a start.",
                [sheet.cell_under(gun), sheet.cell_under(start)],
            )


def _check_base(context: RuleContext, start: Start) -> Violation | None:
    sheet = context.sheet
    limits = context.thresholds
    radius = limits.base_radius(sheet.cell_m)
    area, base = disc_round(start, max(radius, 0.75), sheet.shape)  # at the least, the cells that it stands on
    who = f"Start {start.player} at {context.at(start)}"
    own = sheet.cells_under(start)
    paint = open_paint(sheet, *own[0])
    unbuildable = base & ~sheet.buildable[area]
    if unbuildable.any():
        cells = cells_of(unbuildable, area)
        return Violation(
            f"{who} has {ground_name(sheet, *cells[0])} within {radius:.3g} cells, where nothing can be built. "
            f"Paint {paint} round the start, or move it.",
            np.concatenate([own, cells]),
        )
    relief_m = np.ptp(sheet.heights[area][base])
    if relief_m > limits.base_relief_m:
        return Violation(
            f"{who} has {relief_m:.0f} m of relief within {radius:.3g} cells, and the most is "
            f"{limits.base_relief_m:g}. Move it to level ground.",
            own,
        )
    if not has_building_site(sheet, start, context.solid):
        width, height = sheet.game.base.building_cells
        way_out = sheet.game.base.way_out_cells
        return Violation(
            f"{who} has no level site beside it for a {width}x{height} building with a way out "
            f"{plural(way_out, 'cell')} wide. Paint more {paint} round the start, and widen the way out.",
            own,
        )
    return None


def make_room(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    start = pin_at(context, violation.cells[0])
    yield move_pin(context, start, NUDGE_CELLS)
    yield from clearings(context, start)
    yield move_pin(context, start)
