"""Bending a painting's plain edges into coasts, cliffs and ragged woods, while the map plays as it did."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np

from maptools.game.model import DOCK, Game
from maptools.grid.arrays import Codes, Ints, Mask, is_edge, mask_of, reduce_neighbours
from maptools.grid.bends import bends
from maptools.grid.components import Components
from maptools.grid.distance import distance_to, nearest
from maptools.grid.noise import Noise
from maptools.grid.warp import Warp, dilate_disc
from maptools.layout.assembly import Layout
from maptools.layout.land import Draft
from maptools.movement.bases import base_reach
from maptools.movement.network import Network
from maptools.movement.solids import solid_cells
from maptools.movement.travel_table import TravelTable
from maptools.rules.ruler import Ruler
from maptools.rules.table import MENDABLE, RULES
from maptools.sheet.high_ground import Landform, steps_of
from maptools.sheet.model import Sheet

WAY_CELLS = 5
WALL_CELLS = 2
RIM_CELLS = 1  # of cliff, on each side of a way over high ground
MARGIN_CELLS = 2  # of ground round whatever stays
SECOND_BEND_CELLS = 3
MAX_ROUTE_CHANGE = 0.09
MIN_LAND_CELLS = 25  # a smaller patch, such as a pool that is just deep enough for a ship, may come or go
TRIES_A_REACH = 4
CORNER_SHARE = 1.42  # of the reach: how far a corner goes when both its edges move


def roughen(layout: Layout, plain: Sheet, lay_out: Callable[[Draft], Sheet], reach: int, seed: str) -> Sheet:
    """The sheet that `lay_out` makes once edges have moved by up to `reach` cells. It made `plain` before they did.

    Depths, rims and findings are known only from a finished sheet. Wherever that plays differently, the ground is held
    as it was painted for the next try. If that does not help, edges move half as far, and `meta` says so.
    """
    draft = layout.draft
    mirror = plain.declared_mirror
    noise = Noise(seed, mirror)
    labels, (paints, forms, steps, solid) = _label_cells(draft, plain)
    labels = mirror.mirror(labels)  # a radial draft is right only in its wedge
    widths = _least_widths(paints, steps, solid > 0, plain.game)
    before = _Play(plain)
    needed = layout.fixed | (draft.forms == Landform.RAMP) | _needed_ground(before.ruler)
    edges = is_edge(labels)
    second_bends = bends(noise, "second bends", edges, reach=1)
    asked = reach
    while reach:
        first_bends = bends(noise, "bends", edges, reach)
        held = dilate_disc(mirror.spread(needed), MARGIN_CELLS)
        for failures in range(TRIES_A_REACH):
            room = np.minimum(distance_to(held), reach)
            warp = Warp(labels, ~held, reach, widths, mirror)
            warp.follow(first_bends * room)
            # An edge that could not move, as into a narrow way, is still straight, and may yet move the other way.
            unmoved = np.minimum(distance_to(warp.labels != labels), SECOND_BEND_CELLS)
            warp.follow(second_bends * np.minimum(room, unmoved))
            warp.smooth()
            moved = warp.labels
            swept = dilate_disc(warp.swept, mirror.slack_cells)
            del warp, room, unmoved  # before a second sheet is judged, which takes the most memory
            rough = lay_out(draft._replace(paint=paints.take(moved), forms=forms.take(moved)))
            faults = [*before.differences(_Play(rough), swept), *_worn_away(labels, moved, reach)]
            if not faults:
                return rough if reach == asked else rough.with_meta(roughenedBy=reach)
            if not all(fault.any() for fault in faults):
                break
            for fault in faults:
                # The cause may lie some way off, as the shores do from the middle of a ship's channel.
                distance = distance_to(fault)
                to_cause = distance[moved != labels].min(initial=np.inf)
                held |= mirror.spread(distance <= to_cause + MARGIN_CELLS * 2**failures)
        reach //= 2
    return plain.with_meta(roughenedBy=0)


def _label_cells(draft: Draft, plain: Sheet) -> tuple[Ints, Codes]:
    """A label for each kind of cell, and for each label its paint, landform and step, and whether a thing fills it."""
    steps = steps_of(draft.forms, plain.game.mask(draft.paint, "mountain"))
    solid = plain.declared_mirror.spread(solid_cells(plain) | plain.barricaded)
    layers = draft.paint, draft.forms, steps, solid
    sizes = (256,) * len(layers)
    keys, labels = np.unique(np.ravel_multi_index(layers, sizes), return_inverse=True)
    return labels.reshape(draft.paint.shape), np.array(np.unravel_index(keys, sizes), np.uint8)


def _needed_ground(ruler: Ruler) -> Mask:
    """What was built or placed, and the faults that `mend` will look for on the painting."""
    sheet = ruler.sheet
    built = sheet.painted(natural=False) & ~sheet.painted("water", "lava", "ore")
    base_cells = max(base_reach(sheet.game.base), ruler.settings.thresholds.base_radius(sheet.cell_m))
    things = sheet.radius_mask([*sheet.objects, *sheet.units, *sheet.props], 1) | solid_cells(sheet)
    faults = _faulty_cells(ruler, MENDABLE)
    return built | things | faults | sheet.zoned | sheet.radius_mask(sheet.starts, base_cells)


def _faulty_cells(ruler: Ruler, rules: Iterable[str]) -> Mask:
    cells = (cell for rule in rules for fault in ruler.faults(rule) for cell in fault.cells)
    return mask_of([cell for cell in cells if ruler.sheet.contains(*cell)], ruler.sheet.shape)


def _least_widths(paints: Codes, steps: Codes, solid: Mask, game: Game) -> dict[int, Mask]:
    """For `Warp`: each mover's walls, its ways on the plain, and the ways on each step of high ground."""
    entrants = [game.entrants(game.names[code]) for code in paints.tolist()]
    ways = np.array([[mover in each for each in entrants] for mover in game.movers])
    low_ways = ways & (steps == 0)
    high_ways = game.mask(paints, drivable=True) & (steps == np.unique(steps[steps > 0])[:, None])
    # A way must also last between a solid thing and the ground, and once that thing is destroyed.
    low_ways, high_ways = (np.concatenate([sets, sets & ~solid]) for sets in (low_ways, high_ways))
    # Nothing moves off the map.
    ways, low_ways, high_ways = (np.pad(sets, ((0, 0), (0, 1))) for sets in (ways, low_ways, high_ways))
    widths = {WALL_CELLS: ~ways, WAY_CELLS: low_ways, WAY_CELLS + 2 * RIM_CELLS: high_ways}
    return {width: np.unique(sets, axis=0) for width, sets in widths.items() if len(sets)}


def _worn_away(labels: Ints, moved: Ints, reach: int) -> Iterator[Mask]:
    """Where the end of a thin line has gone back further than a corner can."""
    for label in np.unique(labels[moved != labels]):
        far = (labels == label) & ~dilate_disc(moved == label, CORNER_SHARE * reach)
        if far.any():
            yield far


class _Play:
    """What roughening must not change about a sheet."""

    def __init__(self, sheet: Sheet) -> None:
        self.ruler = Ruler(sheet)
        # With no ship to sail it, water need only stay joined, which the warp sees to.
        sails = self.ruler.settings.naval or sheet.units or sheet.objects_of(DOCK)
        movers = [name for name, mover in sheet.game.movers.items() if not mover.flies and (sails or not mover.is_ship)]
        starts = self.ruler.context.distinct(sheet.starts)
        self.routes = [TravelTable(Network(sheet, name), starts, sheet.starts) for name in movers]

    def differences(self, other: "_Play", swept: Mask) -> Iterator[Mask]:
        """The place of each way in which the other plays differently. A fault of the whole map has an empty one."""
        for old, new in zip(self.routes, other.routes, strict=True):
            yield from _lost_ways(old, new, swept)
            yield from _lost_ways(new, old, swept)
        for rule in RULES:
            faults = other.ruler.faults(rule)
            if len(faults) and len(faults) > len(self.ruler.faults(rule)):
                yield _faulty_cells(other.ruler, [rule])


def _lost_ways(old: TravelTable, new: TravelTable, swept: Mask) -> Iterator[Mask]:
    """The ground that joined what are now two lands, or else the routes between starts that are now much longer."""
    lands = new.network.lands
    kept = old.network.open_cells & ~swept & lands.select(lands.sizes >= MIN_LAND_CELLS)
    lost = Components(old.network.open_cells & ~kept)
    lowest = lost.minimum(reduce_neighbours(np.minimum, np.where(kept, lands.labels, lands.count)))
    highest = lost.maximum(reduce_neighbours(np.maximum, lands.labels * kept))
    links = lost.select(lowest < highest)
    if links.any():
        yield links & is_edge(lands.labels[nearest(kept)])  # a link may run on along a whole coast
    elif not old.network.mover.is_ship:
        longer = np.argwhere(old.cells < new.cells * (1 - MAX_ROUTE_CHANGE))
        if len(longer):
            routes = (old.route(old.origins[origin], old.goals[goal]) for origin, goal in longer)
            yield mask_of(chain.from_iterable(routes), kept.shape) & dilate_disc(swept, MARGIN_CELLS)
