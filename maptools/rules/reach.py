"""Rules on whether the starts can get to each other and to the objectives, once all barricades are cleared."""

from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile

import numpy as np

from maptools.grid.arrays import Cell, Ints, Mask, side_pairs, values_at, window
from maptools.grid.distance import nearest
from maptools.grid.gaps import Gap
from maptools.movement.domains import ferry_reach, passable
from maptools.movement.network import Network
from maptools.movement.solids import thing_on
from maptools.rules.context import RuleContext, Violation, Violations
from maptools.rules.high_ground import ramp_length
from maptools.rules.pins import ground_name, move_advice, pin_name
from maptools.rules.remedies import Connect, Remedy
from maptools.rules.sites import SHORT_MOVE_CELLS, move_pin, pin_at
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start
from maptools.wording import plural

MAX_POCKET_CELLS = 25


def start_unreachable(context: RuleContext) -> Violations:
    if len(_first_start_per_land(context.ground, context.standing)) < 2:
        return []
    anyone = context.shared(_vehicles_or_infantry)
    apart = _first_start_per_land(anyone, context.standing)
    if len(apart) < 2:
        return []
    violations = []
    for a, b, gap in _shortest_crossings(anyone, apart):
        advice, cells = _advise_crossing(context, gap)
        violations.append(Violation(f"Nothing gets from start {a.player} to start {b.player}. {advice}", cells))
    return context.distinct_violations(violations)


def start_ford_only(context: RuleContext) -> Violations:
    if len(_first_start_per_land(context.ground, context.standing)) < 2:
        return []
    vehicles = context.shared(_vehicles)
    violations = []
    for first, other, path in _blocked_routes(vehicles, context.shared(_vehicles_or_infantry), context.standing):
        # The route may also wade as a short cut within one land; the ford that matters leads into the last.
        last_land = [vehicles.lands.labels[y, x] for x, y in path].index(vehicles.land_of(other))
        ford = list(takewhile(lambda cell: not vehicles.open_cells[cell[::-1]], reversed(path[:last_land])))
        middle = ford[len(ford) // 2]
        obstacle = ground_name(context.sheet, *middle).removeprefix("a ")
        message = (
            f"Only infantry get from start {first.player} to start {other.player}: the {obstacle} at "
            f"{context.at(middle)} strands every vehicle. {_advise_paint(context, middle)}."
        )
        violations.append(Violation(message, ford))
    return context.distinct_violations(violations)


def start_barricaded(context: RuleContext) -> Violations:
    sheet = context.sheet
    if not sheet.obstructed.any():
        return []
    violations = []
    cleared = context.shared(_vehicles)
    shut = Network(sheet, open_cells=cleared.open_cells & ~sheet.obstructed)
    for first, other, path in _blocked_routes(shut, cleared, context.standing):
        # The route may also cut through things within the first land. The one that matters leads out of it.
        left_at = np.flatnonzero(values_at(shut.lands.labels, np.array(path)) == shut.land_of(first))[-1]
        cells = [(x, y) for x, y in path[left_at:] if sheet.obstructed[y, x]]
        blocker = thing_on(sheet, cells[0])
        message = (
            f"No vehicle gets from start {first.player} to start {other.player} until something is "
            f"destroyed, such as the {blocker.type} at {context.at(blocker)}. Open another way, unless that is meant."
        )
        violations.append(Violation(message, cells))
    return context.distinct_violations(violations)


def _blocked_routes(narrow: Network, wide: Network, starts: list[Start]) -> Iterator[tuple[Start, Start, list[Cell]]]:
    """Pairs of starts that only the `wide` network joins, each with a route that has a cell which `narrow` lacks.

    A route may step diagonally between two such cells and stand on neither, so one of them is then put into it.
    """
    apart = sorted(_first_start_per_land(narrow, starts), key=wide.land_of)
    by_land = (list(same_land) for _, same_land in groupby(apart, wide.land_of))
    groups = [group for group in by_land if len(group) > 1]
    if not groups:
        return

    def own_cells(start: Start) -> list[Cell]:
        """A start between cells may touch two lands, and counts as on one."""
        return [(x, y) for x, y in wide.entry_cells(start) if narrow.lands.labels[y, x] == narrow.land_of(start)]

    search = wide.graph.search([cell for first, *_ in groups for cell in own_cells(first)])
    is_open = narrow.open_cells
    for first, *others in groups:
        for other in others:
            path = search.path_to(*min(own_cells(other), key=lambda cell: search.distance[cell[::-1]]))
            cells = path[:1]
            for (ax, ay), (bx, by) in pairwise(path):
                slips_through = is_open[ay, ax] and is_open[by, bx] and not (is_open[ay, bx] or is_open[by, ax])
                cells += [(bx, ay), (bx, by)] if slips_through else [(bx, by)]
            yield first, other, cells


def objective_unreachable(context: RuleContext) -> Violations:
    if not context.standing:
        return []
    reaches = [(network, set(map(network.land_of, context.standing))) for network in context.shared(builders)]
    advice = "Give it a beach to land on" if context.naval else "Paint a bridge, a ramp or a pass to it"

    def check(pin: Item) -> Violation | None:
        if not context.ground.land_of(pin) or any(network.land_of(pin) in lands for network, lands in reaches):
            return None
        message = f"{pin_name(pin)} at {context.at(pin)} is out of reach of every start's vehicles."
        return Violation(f"{message} {advice}, or {move_advice(pin).lower()}.", context.sheet.cells_under(pin))

    return context.check_each(context.goals, check)


def _vehicles(context: RuleContext) -> Network:
    return Network(context.sheet, open_cells=ferry_reach(context.cleared)) if context.naval else context.ground


def builders(context: RuleContext) -> list[Network]:
    """The networks of the movers that can put a resource to use, vehicles first."""
    others = [domain for domain, mover in context.sheet.game.movers.items() if mover.builds and domain != "ground"]
    return [context.shared(_vehicles), *(Network(context.cleared, domain) for domain in others)]


def _vehicles_or_infantry(context: RuleContext) -> Network:
    return Network(
        context.sheet, open_cells=context.shared(_vehicles).open_cells | passable(context.cleared, "infantry")
    )


def _first_start_per_land(network: Network, starts: list[Start]) -> list[Start]:
    firsts: dict[int, Start] = {}
    for start in starts:
        firsts.setdefault(network.land_of(start), start)
    return list(firsts.values())


def _shortest_crossings(network: Network, apart: list[Start]) -> Iterator[tuple[Start, Start, Gap]]:
    """A minimum spanning tree of straight crossings between these starts' lands, each from its smaller land."""
    lands = network.lands
    start_on = {network.land_of(start): start for start in apart}
    ends = _facing_cells(network.reach(apart), lands.labels)
    end_lands = lands.labels[ends[..., 1], ends[..., 0]].astype(np.int64)
    squared_spans = np.square(ends[:, 0] - ends[:, 1]).sum(axis=1)

    # Of equal spans, as all along a straight river, take the one that is least out of the starts' way.
    homes = np.zeros((lands.count + 1, 2))
    homes[list(start_on)] = [(start.x, start.y) for start in start_on.values()]
    ways = np.linalg.norm(ends - homes[end_lands], axis=2).sum(axis=1)
    order = np.lexsort((ways, squared_spans))
    pair_numbers = end_lands[:, 0] * (lands.count + 1) + end_lands[:, 1]
    _, firsts = np.unique(pair_numbers[order], return_index=True)

    joined = {land: {land} for land in start_on}
    for index in order[np.sort(firsts)]:  # Kruskal's algorithm
        one, other = end_lands[index].tolist()
        if other in joined[one]:
            continue
        union = joined[one] | joined[other]
        joined |= dict.fromkeys(union, union)
        a, b = sorted((start_on[one], start_on[other]), key=lambda start: start.player)
        near, far = map(tuple, ends[index].tolist())
        if lands.sizes[one] > lands.sizes[other]:
            near, far = far, near
        yield a, b, Gap(near, far, float(np.sqrt(squared_spans[index]) - 1))


def _facing_cells(shores: Mask, lands: Ints) -> Ints:
    """Pairs of cells on different lands that are the nearest of `shores` to two neighbours, as [pair, end, x or y]."""
    ys, xs = nearest(shores)
    nearest_cells = np.stack([xs, ys], axis=-1)
    nearest_land = lands[ys, xs]
    pairs = []
    for here, there in side_pairs():
        differs = nearest_land[here] != nearest_land[there]
        pairs.append(np.stack([nearest_cells[here][differs], nearest_cells[there][differs]], axis=1))
    return np.concatenate(pairs, dtype=np.int64)


def _barriers(sheet: Sheet, open_cells: Mask, gap: Gap) -> Iterator[tuple[list[Cell], bool]]:
    """The cells of each barrier on a crossing, which may step over other lands, and whether it is only a pinch."""
    for drivable, run in groupby([gap.a, *gap.cells(), gap.b], lambda cell: open_cells[cell[1], cell[0]]):
        if not drivable:
            yield list(run), False
            continue
        for (ax, ay), (bx, by) in pairwise(run):
            if open_cells[ay, bx] or open_cells[by, ax]:
                continue
            if abs(sheet.levels[ay, ax] - sheet.levels[by, bx]) <= 2 * sheet.game.ground.max_slope:
                yield [(ax, ay), (bx, by)], True
            else:  # the top of a slanting cliff also meets its foot corner to corner
                yield [(ax, by)], False


def _advise_paint(context: RuleContext, cell: Cell) -> str:
    """What to paint so that vehicles get through a cell."""
    sheet = context.sheet
    limits = context.thresholds
    x, y = cell
    if ground_name(sheet, *cell) == "a cliff":
        rise = np.ptp(sheet.steps[window(*cell, 1)]) * sheet.game.ground.step_levels
        return f"Paint a ramp there, {ramp_length(sheet, rise)} or more cells long"
    if sheet.water[y, x] or sheet.game.is_like(sheet.game.names[sheet.paint[y, x]], "lava"):
        width = f"{limits.bridge_least_width_cells} to {limits.bridge_most_width_cells} cells wide, "
        return f"Paint a bridge there, {'' if sheet.fords[y, x] else width}with road at both ends"
    return f"Paint a pass of grass or road through it, {limits.choke_width_cells} or more cells wide"


def _advise_crossing(context: RuleContext, gap: Gap) -> tuple[str, list[Cell]]:
    """Advice for the first barrier on a crossing, and the barrier's cells."""
    sheet = context.sheet
    (cells, is_pinch), *beyond = _barriers(sheet, context.ground.open_cells, gap)
    if is_pinch:
        pinch = f"The way is open only at a corner, at {context.at(cells[0])}, and nothing cuts a corner."
        return f"{pinch} Widen the pinch.", cells
    middle = cells[len(cells) // 2]
    obstacle = ground_name(sheet, *middle)
    naval = ", or use --naval if ships are meant to cross" if sheet.water[middle[::-1]] and not context.naval else ""
    crossing = f"{'starts with' if beyond else 'is'} {plural(len(cells), 'cell')} over {obstacle}"
    advice = _advise_paint(context, middle)
    return f"The narrowest crossing {crossing}, at {context.at(middle)}. {advice}{naval}.", cells


def vehicle_cells(context: RuleContext) -> Mask:
    """The cells that vehicles can enter, or on a naval map be carried over."""
    return context.shared(_vehicles).open_cells


def join_starts(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    """Connect the start whose land is nearest to the violation with any start that it cannot drive to."""
    vehicles = context.shared(_vehicles)
    x, y = violation.cells[0]
    starts = _first_start_per_land(vehicles, context.standing)
    rows, columns = nearest(vehicles.reach(starts))
    land = vehicles.lands.labels[rows[y, x], columns[y, x]]
    origin = next(start for start in starts if vehicles.land_of(start) == land)
    goals = [vehicles.entry_cells(start)[0] for start in context.standing if vehicles.land_of(start) != land]
    yield Connect(vehicles.entry_cells(origin)[0], goals, vehicle_cells)


def reach_objective(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    """A pin on a land of its own gets a way to it. One in a mere pocket, or just out of reach, is moved."""
    ground = context.ground
    pin = pin_at(context, violation.cells[0])
    in_pocket = ground.lands.sizes[ground.land_of(pin)] < MAX_POCKET_CELLS
    if in_pocket:
        yield move_pin(context, pin, SHORT_MOVE_CELLS)
    yield Connect(
        ground.entry_cells(pin)[0], [ground.entry_cells(start)[0] for start in context.standing], vehicle_cells
    )
    yield move_pin(context, pin)


def reach_zone(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    """Connect the open ground nearest to the zone's middle with the starts that cannot drive there."""
    ground = context.ground
    x, y = np.clip(violation.cells[0], 0, np.subtract(context.sheet.shape[::-1], 1))
    y, x = (int(axis[y, x]) for axis in nearest(ground.open_cells))
    starts = [start for start in context.standing if ground.land_of(start) != ground.lands.labels[y, x]]
    if starts:
        yield Connect((x, y), [ground.entry_cells(start)[0] for start in starts], vehicle_cells)
