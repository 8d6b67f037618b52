"""Rules on walls that do not block, and on ways through that are shut or too tight."""

import math
from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import Mask, neighbours, nonzero
from maptools.grid.components import Components
from maptools.grid.distance import room_for
from maptools.movement.network import Network
from maptools.rules.context import LazyViolations, RuleContext, Violation, Violations
from maptools.rules.remedies import Connect, Remedies, Remedy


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
    labels = lands.labels
    touches = []
    levels = context.sheet.levels
    max_rise = 2 * context.sheet.game.ground.max_slope
    for dx in (1, -1):
        diagonal, across, down = neighbours(lands.mask, ((dx, 1), (dx, 0), (0, 1)), outside=False)
        ys, xs = nonzero(lands.mask & diagonal & ~across & ~down)
        low, high = np.sort([labels[ys, xs], labels[ys + 1, xs + dx]], axis=0)
        level = abs(levels[ys, xs] - levels[ys + 1, xs + dx]) <= max_rise  # or else it is a plain cliff
        touches.append(
            np.array([low, high, xs, ys, xs + dx, ys + 1])[:, (low != high) & large[low] & large[high] & level]
        )
    pinches = np.concatenate(touches, axis=1).T
    if not len(pinches):
        return []
    if context.mirror.is_radial:  # a turned copy slants a wall that the painter drew straight
        pinches = pinches[context.mirror.painted_part(labels.shape)[pinches[:, 3], pinches[:, 2]]]
    # Two areas are one violation however often they touch, as they do all along a thin slanting wall.
    mirrored = lands.minimum(context.symmetry.sources(labels.shape))
    _, firsts = np.unique(np.sort(mirrored[pinches[:, :2]], axis=1), axis=0, return_index=True)

    def describe(index: int) -> Violation:
        cells = pinches[(pinches[:, :2] == pinches[index, :2]).all(axis=1), 2:].reshape(-1, 2)
        return Violation(
            f"Two areas touch only at a corner at {context.at(cells[0])}, and nothing cuts a corner, so that passage "
            f"is shut. Widen it to {context.thresholds.choke_width_cells} cells, or close it plainly.",
            cells,
        )

    return LazyViolations(firsts.tolist(), describe)


def choke_narrow(context: RuleContext) -> Violations:
    ground = context.ground
    least = context.thresholds.choke_width_cells
    wide = Network(context.sheet, open_cells=_wide_cells(context))
    first_on_land = {ground.land_of(start): start for start in reversed(context.standing)}
    # Starts that a wide enough mover can drive between have no such gap, which saves the search on most maps.
    suspects = {
        wide.land_of(start) or start: (first, start)
        for start in reversed(context.standing)
        if start is not (first := first_on_land[ground.land_of(start)])
        and not wide.land_of(start) == wide.land_of(first) != 0
    }
    if not suspects:
        return []
    search = ground.search(first_on_land.values())
    violations = []
    for first, other in reversed(suspects.values()):
        sole = ground.gaps.sole(ground.path(search, other))
        if len(sole) and (gap := ground.gaps[sole[0]]).width < least:
            message = (
                f"Every route from start {first.player} to start {other.player} passes the gap at "
                f"{context.at(gap.cells()[0])}, which is only {gap.width:.2g} wide. "
                f"Widen it to {least} cells, or open another."
            )
            violations.append(Violation(message, gap.cells()))
    return context.distinct_violations(violations)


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
    wide = Network(context.sheet, open_cells=_wide_cells(context))
    x, y = violation.cells[0]
    starts = [start for start in context.standing if context.ground.land_of(start) == context.ground.lands.labels[y, x]]
    starts = sorted(filter(wide.land_of, starts), key=lambda start: math.hypot(start.x - x, start.y - y))
    goals = [wide.entry_cells(start)[0] for start in starts if wide.land_of(start) != wide.land_of(starts[0])]
    if goals:
        yield Connect(wide.entry_cells(starts[0])[0], goals, _wide_cells, widen_only=True)


REMEDIES: dict[str, Remedies] = {"diagonal-gap": open_pinch, "choke-narrow": widen_choke}
