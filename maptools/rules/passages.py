"""Rules on walls that do not block, and on ways through that are shut or too tight."""

import math
from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import Ints, Mask, cells_of, neighbours, values_at
from maptools.grid.components import Components
from maptools.grid.distance import room_for
from maptools.grid.gaps import Gap
from maptools.movement.network import Network
from maptools.rules.context import LazyViolations, RuleContext, Violation, Violations
from maptools.rules.remedies import Connect, Remedy
from maptools.sheet.model import Sheet
from maptools.sheet.records import Start


def flat_rock_wall(context: RuleContext) -> Violations:
    flat = context.sheet.painted("rock") & context.sheet.drivable
    if not flat.any():
        return []
    limits = context.thresholds
    rock = Components(flat, corners=True)
    xs, ys = rock.coordinates
    axes = (xs, 1), (ys, 1), (xs + ys, math.sqrt(2)), (xs - ys, math.sqrt(2))  # each with its units in a cell
    length = np.max([(rock.maximum(along) - rock.minimum(along)) / unit + 1 for along, unit in axes], axis=0)
    thin = (length >= limits.rock_wall_length_cells) & (length * length >= limits.rock_wall_aspect * rock.sizes)
    return context.each(
        rock,
        thin | (rock.sizes >= limits.rock_mass_cells),
        lambda mass, place: (
            f"The {rock.sizes[mass]} cells of rock at {place} look like a wall, but rock is flat and units drive "
            "over it. Paint mountain where they should not."
        ),
    )


def diagonal_gap(context: RuleContext) -> Violations:
    lands = context.ground.lands
    large = lands.sizes >= context.thresholds.diagonal_area_cells
    if large[1:].sum() < 2:
        return []
    upper, lower = _corner_touches(context.sheet, lands.select(large), lands.mask)
    pairs = np.sort([values_at(lands.labels, upper), values_at(lands.labels, lower)], axis=0).T
    # Only the painted part counts, since a turned copy slants a wall that the painter drew straight.
    painted = context.mirror.painted_part(context.sheet.shape)
    is_pinch = (pairs[:, 0] != pairs[:, 1]) & (values_at(painted, upper) | values_at(painted, lower))
    pinches = np.stack([upper, lower], axis=1)[is_pinch]
    pairs = pairs[is_pinch]
    # Two areas are one violation however often they touch, as they do all along a thin slanting wall.
    _, firsts = np.unique(pairs, axis=0, return_index=True)
    firsts = firsts[context.first_images(list(pinches[firsts]))]

    def describe(index: int) -> Violation:
        cells = pinches[(pairs == pairs[index]).all(axis=1)].reshape(-1, 2)
        return Violation(
            f"Two areas touch only at a corner at {context.at(cells[0])}, and nothing cuts a corner, so that passage "
            f"is shut. Widen it to {context.thresholds.choke_width_cells} cells, or close it plainly.",
            cells,
        )

    return LazyViolations(firsts.tolist(), describe)


def _corner_touches(sheet: Sheet, areas: Mask, open_cells: Mask) -> tuple[Ints, Ints]:
    """The upper and the lower of each two cells of `areas` that meet at a corner, with no open cell beside both."""
    uppers = []
    lowers = []
    for dx in (1, -1):
        [diagonal] = neighbours(areas, ((dx, 1),), outside=False)
        across, down = neighbours(open_cells, ((dx, 0), (0, 1)), outside=False)
        cells = cells_of(areas & diagonal & ~across & ~down)
        uppers.append(cells)
        lowers.append(np.add(cells, (dx, 1)))
    upper = np.concatenate(uppers)
    lower = np.concatenate(lowers)
    rise = abs(values_at(sheet.heights, upper) - values_at(sheet.heights, lower)) / sheet.cell_m
    is_level = rise <= 2 * sheet.game.ground.max_slope  # or else it is a plain cliff
    return upper[is_level], lower[is_level]


def choke_narrow(context: RuleContext) -> Violations:
    least = context.thresholds.choke_width_cells
    return context.distinct_violations(
        Violation(
            f"Every route from start {first.player} to start {other.player} passes the gap at "
            f"{context.at(gap.cells()[0])}, which is only {gap.width:.2g} wide. "
            f"Widen it to {least} cells, or open another.",
            gap.cells(),
            minor=round(gap.width) >= least,  # as a slanting pass of the right width is
        )
        for first, other, gap in sole_gaps(context.ground, least)
    )


def sole_gaps(network: Network, under_cells: int) -> Iterator[tuple[Start, Start, Gap]]:
    """Pairs of starts, each with a gap under this width that every route between the two passes."""
    wide = Network(network.sheet, open_cells=room_for(network.open_cells, under_cells))
    first_on_land: dict[int, Start] = {}
    suspects: dict[int | Start, tuple[Start, Start]] = {}  # a pair of starts for each wide land
    for start in filter(network.land_of, network.sheet.starts):
        first = first_on_land.setdefault(network.land_of(start), start)
        wide_land = wide.land_of(start)
        # Starts that a wide mover can drive between have no such gap, which saves the search on most maps.
        is_joined = start is first or (wide_land and wide_land == wide.land_of(first))
        if not is_joined:
            suspects.setdefault(wide_land or start, (first, start))
    if not suspects:
        return
    search = network.search(first_on_land.values())
    for first, other in suspects.values():
        sole = network.gaps.sole(network.path(search, other))
        if len(sole) and network.gaps.widths[sole[0]] < under_cells:
            yield first, other, network.gaps[sole[0]]


def open_pinch(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    """Areas that touch at one corner were meant to join. Those that touch at many lie along a thin slanting wall."""
    (ax, ay), (bx, by), *others = violation.cells
    if len(others) <= 2:
        yield Connect((int(ax), int(ay)), [(int(bx), int(by))], lambda new: new.ground.open_cells)


def _wide_cells(context: RuleContext) -> Mask:
    """The cells at the middle of a way that is wide enough."""
    return room_for(context.ground.open_cells, context.thresholds.choke_width_cells)


def widen_choke(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    """Connect the wide ground nearest to the gap with that of the nearest start beyond it."""
    ground = context.ground
    wide = Network(context.sheet, open_cells=_wide_cells(context))
    x, y = violation.cells[0]
    starts = [start for start in context.standing if ground.land_of(start) == ground.lands.labels[y, x]]
    starts = sorted(filter(wide.land_of, starts), key=lambda start: math.hypot(start.x - x, start.y - y))
    goals = [wide.entry_cells(start)[0] for start in starts if wide.land_of(start) != wide.land_of(starts[0])]
    if goals:
        yield Connect(wide.entry_cells(starts[0])[0], goals, _wide_cells, widen_only=True)
