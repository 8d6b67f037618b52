"""Chooses cells for starts that are far apart, roomy and even, by coordinate descent on a coarse graph.

A candidate is a cell of the painted part together with its mirror images.
"""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import ndimage

from maptools.grid.arrays import Cell, Floats, Ints, Mask, cells_of
from maptools.grid.coarse_graph import CoarseGraph
from maptools.movement.fairness import SHARE_OFFSET_CELLS
from maptools.options.kinds import Teams
from maptools.rules.context import RuleContext

# A start's room is the buildable share of a square round it, whose side grows with that of the land.
MIN_ROOM_SIDE_CELLS = 15
ROOM_SIDE_SHARE = 0.15
MIN_ROOM_SHARE = 0.6  # of the best site's
MAX_CANDIDATES = 256
MAX_STEPS = 160
MAX_SWEEPS = 3
FAR_CELLS = 1e5  # stands for no way at all
# Two starts with a thin wall between them are near, however long the drive.
MAX_DETOUR_FACTOR = 1.5
# What counts in a layout's score. Crowding is the side of the land, were it square, over the least spacing.
CROWDING_WEIGHT = 0.5
ROOM_WEIGHT = 0.6
SPREAD_WEIGHT = 0.5
EXCESS_SPREAD_WEIGHT = 4
ALLY_WEIGHT = 1  # of the mean travel between allies over that between enemies
HARMLESS_SPREAD = 0.08
HOME_RESOURCES = 2


def choose_sites(context: RuleContext, home: Mask, sites: Mask, count: int, teams: Teams) -> list[list[Cell]]:
    """Layouts of `count` of the `sites` beside the map's own starts, best first. `home` is the land that they share.

    Allies in `teams`, which may be empty, get one side of the land.
    """
    layouts = _Layouts(context, home, sites, teams)
    if len(layouts.cells) < count:
        return []
    scores: dict[tuple[int, ...], float] = {}
    restarts = min(max(MAX_STEPS // (count * MAX_SWEEPS), 1), len(layouts.cells)) if count > 1 else 1
    for first in np.arange(restarts) * len(layouts.cells) // restarts:
        chosen = [int(first)]
        while len(chosen) < count:
            chosen.append(int(layouts.score_with(chosen).argmax()))
        settled = 0
        for slot in list(range(count)) * MAX_SWEEPS:
            totals = layouts.score_with(chosen[:slot] + chosen[slot + 1 :])
            settled = (settled if totals.argmax() == chosen[slot] else 0) + 1
            chosen[slot] = int(totals.argmax())
            if settled == count:
                break
        scores[tuple(sorted(chosen))] = totals.max()
    best = sorted((chosen for chosen in scores if scores[chosen] > -math.inf), key=lambda chosen: -scores[chosen])
    return [[(x, y) for x, y in layouts.cells[list(chosen)].tolist()] for chosen in best]


class _Layouts:
    """Tables with a row for each candidate, and then one for each start that the map has already."""

    def __init__(self, context: RuleContext, home: Mask, sites: Mask, teams: Teams) -> None:
        sheet = context.sheet
        graph = CoarseGraph(home, context.ground.costs)
        self.cells, self.room = _candidates(sheet.buildable & home, sites & home, graph)
        fixed = [cell for cell in map(context.nearest_cell, sheet.starts) if home[cell[::-1]]]
        orbits = [sheet.declared_mirror.orbit(x, y, sheet.shape) for x, y in self.cells.tolist()]
        copies = max(map(len, orbits), default=1)
        places = np.array([*orbits, *([cell] * copies for cell in fixed)]).round().astype(int).reshape(-1, copies, 2)
        places = places.clip(0, np.subtract(sheet.shape[::-1], 1))
        nodes = graph.labels[places[..., 1], places[..., 0]]
        nodes = np.where(nodes < 0, nodes[:, :1], nodes)
        origins, rows = np.unique(nodes, return_inverse=True)
        from_origins = np.minimum(graph.travel_from(origins), FAR_CELLS).astype(np.float32)
        # [row, image], [seat, seat]
        self.seats = rows.reshape(nodes.shape)
        self.between = from_origins[:, origins]
        travel = from_origins[self.seats]

        self.fixed = list(range(len(self.cells), len(places)))
        self.copies = np.where(np.arange(len(places)) < len(self.cells), copies, 1)
        self.travel = travel.min(axis=1)
        self.sizes = graph.sizes.astype(np.int32)
        self.side_cells = math.sqrt(graph.sizes.sum())
        self.min_spacing = context.thresholds.start_spacing_m / sheet.cell_m
        straight = np.sqrt(((places[:, None, :1] - places[None]) ** 2).sum(axis=-1))  # [row, row, image]
        apart = np.where(
            straight < self.min_spacing, 0, np.minimum(travel[:, 0][:, nodes], MAX_DETOUR_FACTOR * straight)
        )
        self.spacing = apart.min(axis=-1)
        own = np.arange(len(places))
        self.own_spacing = apart[own, own, 1:].min(axis=-1, initial=np.inf)
        self.own_spacing[self.fixed] = np.inf

        team_of = [next(team for team in teams if player in team)[0] for player in sorted(chain(*teams))]
        self.allied = np.equal.outer(team_of, team_of)  # [player, player]
        self.reading_order = sheet.declared_mirror.sources(sheet.shape)[places[:, 0, 1], places[:, 0, 0]]

        items = [item for item in sheet.resources if home[context.nearest_cell(item)[::-1]]]
        self.values = np.array([sheet.game.object_type(item.type).value for item in items], float)
        to_items = self.travel[:, [graph.labels[context.nearest_cell(item)[::-1]] for item in items]].astype(float)
        self.pull = 1 / np.square(np.square(to_items + SHARE_OFFSET_CELLS))

    def score_with(self, chosen: Sequence[int]) -> Floats:
        """For each candidate, the score of the layout that it makes with the chosen ones."""
        count = len(self.cells)
        others = [*chosen, *self.fixed]
        spacing = self.own_spacing[:count]
        room = np.minimum(self.room, self.room[list(chosen)].min(initial=1))
        spread = np.zeros(count)
        if others:
            spacing = np.minimum(spacing, self.spacing[:count, others].min(axis=1))
            among = self.spacing[np.ix_(others, others)][np.triu_indices(len(others), 1)]
            spacing = np.minimum(spacing, min(among.min(initial=np.inf), self.own_spacing[others].min()))
            spread = np.maximum(self._land_spread(others), self._resource_spread(others))
        unfairness = SPREAD_WEIGHT * spread + EXCESS_SPREAD_WEIGHT * np.maximum(spread - HARMLESS_SPREAD, 0)
        score = ROOM_WEIGHT * room - CROWDING_WEIGHT * self.side_cells / np.maximum(spacing, 1) - unfairness
        score -= ALLY_WEIGHT * self._ally_distance(others)
        return np.where(spacing > 0, score.round(6), -np.inf)

    def _ally_distance(self, others: list[int]) -> Floats | int:
        """The mean travel between allies over that between enemies; 0 while starts are lacking or none has an ally.

        Paint cannot number a start: players count in reading order, each followed by its images.
        """
        count = len(self.cells)
        allies = np.triu(self.allied, 1)
        starts = [(row, image) for row in (0, *others) for image in range(self.copies[row])]
        if len(starts) != len(allies) or not allies.any():
            return 0
        rows, images = np.transpose(starts)
        rows = np.tile(rows, (count, 1))
        rows[:, : self.copies[0]] = np.arange(count)[:, None]
        by_player = self.reading_order[rows].argsort(axis=1, kind="stable")
        seats = np.take_along_axis(self.seats[rows, images], by_player, axis=1)
        near, far = (
            self.between[seats[:, one], seats[:, other]].mean(axis=1, dtype=float)
            for one, other in (allies.nonzero(), np.triu(~self.allied).nonzero())
        )
        return np.asarray(near / np.maximum(far, 1))

    def _land_spread(self, others: list[int]) -> Floats:
        travel = self.travel[others]
        owners = travel.argmin(axis=0)
        taken = (self.travel[: len(self.cells)] < travel.min(axis=0)) * self.sizes
        lost = np.column_stack([taken.compress(owners == index, axis=1).sum(axis=1) for index in range(len(others))])
        return self._spread(lost.sum(axis=1), np.bincount(owners, self.sizes, len(others)) - lost, others)

    def _resource_spread(self, others: list[int]) -> Floats:
        own = self.pull[: len(self.cells)]
        worth = self.values / (own + self.pull[others].sum(axis=0))
        rivals = np.einsum("cr,or->co", worth, self.pull[others])
        return self._spread((own * worth).sum(axis=1), rivals, others, HOME_RESOURCES)

    def _spread(self, own: Floats, rivals: Floats, others: list[int], extra: float = 0) -> Floats:
        """For each candidate, how far the poorest start falls short of the richest, as a share."""
        each = np.column_stack([own / self.copies[0], rivals / self.copies[others]]) + extra
        return np.asarray(1 - each.min(axis=1) / np.maximum(each.max(axis=1), 1e-9))


def _candidates(buildable: Mask, sites: Mask, graph: CoarseGraph) -> tuple[Ints, Floats]:
    """The roomiest site of each node that has a good one, as rows of (x, y), and the room of each from 0 to 1."""
    side = max(int(ROOM_SIDE_SHARE * math.sqrt(graph.sizes.sum())) | 1, MIN_ROOM_SIDE_CELLS)
    room = buildable.astype(np.int32)
    for axis in (0, 1):
        room = ndimage.correlate1d(room, np.ones(side), axis, mode="constant")
    cells = cells_of(sites)
    rooms = room[sites]
    nodes = graph.labels[sites]
    order = np.argsort(-rooms, kind="stable")
    best = order[np.unique(nodes[order], return_index=True)[1]]
    if len(best):
        best = best[rooms[best] >= min(MIN_ROOM_SHARE * rooms.max(), np.median(rooms[best]))]
        best = best[np.unique(np.arange(MAX_CANDIDATES) * len(best) // MAX_CANDIDATES)]
    return cells[best], rooms[best] / side**2
