"""Chooses cells for new starts, so that they are far apart, have room to build, and share the map evenly.

1. The land is cut into about a thousand blocks, the nodes of a `CoarseGraph`, between which travel is quick to find.
2. The roomiest site of a node is a *candidate*. A start dot there gives one start for each copy of the mirror.
3. A *layout* is a choice of candidates. It is built up one at a time, and then each choice in turn is swapped for the
   best one beside the others (coordinate descent).
4. Each start of a layout fills a *seat*, whose team is settled beforehand. Seats are dealt to the teams copy by copy
   of the mirror, so that allies can be neighbours.

Scores are estimates, for all candidates at once. The caller checks the best few layouts against the map's rules.
"""

import math
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from maptools.grid.arrays import Cell, Floats, Ints, Mask, as_cells, cells_of, middle_cell
from maptools.grid.coarse_graph import CoarseGraph
from maptools.grid.distance import nearest
from maptools.movement.fairness import land_with_each, resource_values, spread, worth_with_each
from maptools.options.kinds import Teams
from maptools.rules.context import RuleContext
from maptools.sheet.model import Sheet

# A site's room is the buildable share of a square round it, whose side is a share of the land's.
ROOM_SIDE_SHARE = 0.24
MIN_ROOM_SIDE_CELLS = 15
MIN_ROOM_SHARE = 0.6  # of the roomiest site's room
MAX_CANDIDATES = 256
MAX_SWEEPS = 3  # how often each choice of a layout is made again
MAX_SWAPS = 160  # over all layouts, so that with more starts fewer layouts are tried
UNREACHABLE_CELLS = 1e5  # the travel where there is no way at all
MAX_DETOUR_FACTOR = 1.5  # of the straight line: starts with a thin wall between them are near, however long the drive
OWN_RESOURCES = 2  # about as many as each new start will have for itself
PRIZE_RESOURCES = 1  # fewer than it will have, since other contested ones can make up for it
# The weights of the terms in `_Scorer.scores_for`.
ROOM_WEIGHT = 0.6
CROWDING_WEIGHT = 0.5
UNEVENNESS_WEIGHT = 0.5
HARMLESS_UNEVENNESS = 0.08
EXCESS_UNEVENNESS_WEIGHT = 4  # of the part that is more than harmless
ALLY_WEIGHT = 30
HARMLESS_ALLY_RATIO = 0.7  # of the travel to a start's furthest ally, over that to its nearest enemy
MAX_SCORE_LOSS = 0.5  # a layout this far behind the best is not offered, as one that parts allies would be
SCORE_DECIMALS = 6  # machines differ in the later ones, which must not decide a tie


class Seating(NamedTuple):
    """The cells for new start dots, and the cell of each player's start in turn."""

    dots: list[Cell]
    places: list[list[int]]


def choose_sites(context: RuleContext, home: Mask, sites: Mask, prize: Mask, count: int, teams: Teams) -> list[Seating]:
    """Layouts, best first, each with `count` dots on cells of `sites`. Empty if none fits.

    `home` is the land that the starts share, and the `prize` will hold resources. Starts that the map has already stay,
    and count in the score. The `teams` name every player.
    """
    graph = CoarseGraph(home, context.ground.costs)
    buildable = context.sheet.buildable & home
    cells, room = _find_candidates(buildable if (buildable & sites).any() else home, sites & home, graph)
    if len(cells) < count:
        return []
    scorer = _Scorer(context, graph, cells, room, prize, count, teams)
    # A search finds only a local best, so there are several, from different first candidates. One dot needs just one.
    searches = 1 if count == 1 else np.clip(MAX_SWAPS // (count * MAX_SWEEPS), 1, len(cells))
    found = [_search_from(first, count, scorer) for first in _evenly_spaced(searches, len(cells)).tolist()]
    found.sort(key=lambda layout: -layout[1])
    seatings: dict[frozenset[int], Seating] = {}
    for chosen, score in found:
        if score > found[0][1] - MAX_SCORE_LOSS:
            seatings.setdefault(frozenset(chosen), Seating(as_cells(cells[sorted(chosen)]), scorer.places_of(chosen)))
    return list(seatings.values())


def _find_candidates(buildable: Mask, sites: Mask, graph: CoarseGraph) -> tuple[Ints, Floats]:
    """The roomiest site of each node, as rows of (x, y), and the room of each from 0 to 1. Poor ones are left out."""
    land_side = math.sqrt(graph.sizes.sum())
    reach = max(int(ROOM_SIDE_SHARE * land_side), MIN_ROOM_SIDE_CELLS) // 2
    side = 2 * reach + 1
    buildable_in_square = buildable.astype(np.int32)
    for axis in (0, 1):
        buildable_in_square = ndimage.correlate1d(buildable_in_square, np.ones(side), axis, mode="constant")
    rooms = buildable_in_square[sites]

    roomiest_first = np.argsort(-rooms, kind="stable")
    _, first_of_each_node = np.unique(graph.labels[sites][roomiest_first], return_index=True)
    kept = roomiest_first[first_of_each_node]
    if len(kept):
        least_room = min(MIN_ROOM_SHARE * rooms.max(), np.median(rooms[kept]))  # the roomier half always stays
        kept = kept[rooms[kept] >= least_room]
        kept = kept[_evenly_spaced(MAX_CANDIDATES, len(kept))]
    return cells_of(sites)[kept], rooms[kept] / side**2


def _evenly_spaced(most: int, length: int) -> Ints:
    """Up to `most` indices, spread over a list of this length.

    >>> _evenly_spaced(3, 10).tolist(), _evenly_spaced(5, 2).tolist()
    ([0, 3, 6], [0, 1])
    """
    return np.unique(np.arange(most) * length // most)


def _search_from(first: int, count: int, scorer: "_Scorer") -> tuple[list[int], float]:
    """A layout of `count` candidates that is grown from the candidate `first` and then improved, and its score."""
    chosen = [first]
    while len(chosen) < count:
        chosen.append(int(scorer.scores_for(len(chosen), chosen).argmax()))
    settled = 0  # how many choices in a row are the best beside the others
    for slot in list(range(count)) * MAX_SWEEPS:
        scores = scorer.scores_for(slot, chosen)
        best = int(scores.argmax())
        settled = settled + 1 if best == chosen[slot] else 1
        chosen[slot] = best
        if settled == count:
            break
    return chosen, scores.max()


class _Scorer:
    """Scores layouts from tables that are made once.

    The tables are indexed by *dot*: first the candidates, then the starts that the map has already. A candidate makes
    a start in each *copy* of the mirror. A start of the map's own is one start, which is repeated to fill its row.
    A layout has a dot in each *slot*: first the new ones, then the map's own.
    """

    def __init__(
        self, context: RuleContext, graph: CoarseGraph, cells: Ints, room: Floats, prize: Mask, count: int, teams: Teams
    ) -> None:
        sheet = context.sheet
        mirror = sheet.declared_mirror
        own_starts = [sheet.cell_under(start) for start in sheet.starts]
        self.places = places = _start_cells(sheet, cells, own_starts)  # [dot, copy, (x, y)]
        self.count = count
        self.room = room
        self.candidates = np.arange(len(cells))
        self.own_dots = list(range(len(cells), len(places)))
        self.starts_made = np.array([mirror.copies] * len(cells) + [1] * len(own_starts))  # [dot]
        self.node_sizes = graph.sizes.astype(np.int32)
        self.land_side = math.sqrt(graph.sizes.sum())

        # A start off the land, as a copy may be once it is rounded to a cell, takes the nearest node.
        labels = graph.labels[nearest(graph.labels >= 0)]
        self.nodes = labels[places[..., 1], places[..., 0]]  # [dot, copy]
        origins, origin_of_start = np.unique(self.nodes, return_inverse=True)
        from_origins = np.minimum(graph.travel_from(origins), UNREACHABLE_CELLS).astype(np.float32)
        self.travel = from_origins[origin_of_start.reshape(self.nodes.shape)]  # [dot, copy, node]
        self.least_travel = self.travel.min(axis=1)  # [dot, node], from the dot's nearest start
        self.spacing, self.own_spacing = self._measure_spacing(
            places, context.thresholds.start_spacing_m / sheet.cell_m
        )

        self.seat_slots, self.seat_copies, self.seat_teams = _deal_seats(sheet, count, teams)
        self.seat_players = list(chain(*teams))
        self.seats_in_team = np.zeros((count + len(own_starts), self.seat_teams.max() + 1))  # [slot, team]
        np.add.at(self.seats_in_team, (self.seat_slots, self.seat_teams), 1)

        resource_nodes = sheet.values_under(graph.labels, sheet.resources)
        values = resource_values(sheet, sheet.resources)
        if prize.any():
            x, y = middle_cell(cells_of(prize))
            resource_nodes = np.append(resource_nodes, graph.labels[y, x])
            values = np.append(values, PRIZE_RESOURCES)
        self.values = values[resource_nodes >= 0]
        self.to_resources = self.least_travel[:, resource_nodes[resource_nodes >= 0]].astype(float)  # [dot, resource]

    def places_of(self, chosen: list[int]) -> list[list[int]]:
        dots = np.array(chosen + self.own_dots)[self.seat_slots]
        places: list[list[int]] = self.places[dots, self.seat_copies][np.argsort(self.seat_players)].tolist()
        return places

    def _measure_spacing(self, places: Ints, least_cells: float) -> tuple[Floats, Floats]:
        """The cells between the nearest starts of two dots, [dot, dot], and between a dot's own starts, [dot].

        It is their travel, up to a limit on detours, or 0 if they are under `least_cells` apart in a straight line.
        """
        # By symmetry it is enough to measure from each dot's first start: these are all [dot, other dot, its copy].
        offsets = places[:, None, :1] - places[None]
        straight = np.sqrt(np.square(offsets).sum(axis=-1))
        from_first_start = self.travel[:, 0]  # [dot, node]
        travel = from_first_start[:, self.nodes]
        apart = np.minimum(travel, MAX_DETOUR_FACTOR * straight)
        apart[straight < least_cells] = 0

        dots = np.arange(len(places))
        from_own_images = apart[dots, dots, 1:].min(axis=-1, initial=np.inf)  # copy 0 is the first start itself
        from_own_images[self.own_dots] = np.inf
        return apart.min(axis=-1), from_own_images

    def scores_for(self, slot: int, chosen: list[int]) -> Floats:
        """For each candidate, the score of the layout with it in a slot, the `chosen` in the others, and the map's own.

        The higher the better. It is minus infinity if two starts would be nearer than the rules allow.
        """
        kept = [other for other in range(len(chosen)) if other != slot]
        others = [chosen[other] for other in kept]
        least_room = np.minimum(self.room, self.room[others].min(initial=1))
        others += self.own_dots
        slots = [slot, *kept, *range(self.count, self.count + len(self.own_dots))]  # of the candidate and the others
        spacing = self._least_spacing(others)
        crowding = self.land_side / np.maximum(spacing, 1)
        score = ROOM_WEIGHT * least_room - CROWDING_WEIGHT * crowding
        if others:  # the starts of a single dot are mirror images, and so are equal
            of_starts, of_teams = self._unevenness(others, slots)
            score -= UNEVENNESS_WEIGHT * of_starts
            score -= EXCESS_UNEVENNESS_WEIGHT * np.maximum(of_teams - HARMLESS_UNEVENNESS, 0)
        score -= ALLY_WEIGHT * np.square(np.maximum(self._ally_ratio(others, slots) - HARMLESS_ALLY_RATIO, 0))
        return np.where(spacing > 0, score.round(SCORE_DECIMALS), -np.inf)

    def _least_spacing(self, others: list[int]) -> Floats:
        """For each candidate, the spacing of the two nearest starts in its layout with the `others`."""
        pairs = np.triu_indices(len(others), 1)
        between_others = self.spacing[np.ix_(others, others)][pairs].min(initial=np.inf)
        within_others = self.own_spacing[others].min(initial=np.inf)
        to_others = self.spacing[self.candidates][:, others].min(axis=1, initial=np.inf)
        of_candidate = np.minimum(to_others, self.own_spacing[self.candidates])
        return np.asarray(np.minimum(of_candidate, min(between_others, within_others)))

    def _unevenness(self, others: list[int], slots: list[int]) -> tuple[Floats, Floats]:
        """For each candidate, by what share the poorest start, and the poorest team, falls short of the richest."""
        # These are [candidate, dot of its layout], with the candidate first.
        land = land_with_each(self.least_travel[self.candidates], self.least_travel[others], self.node_sizes)
        worth = worth_with_each(self.to_resources[self.candidates], self.to_resources[others], self.values)
        starts = self.starts_made[[0, *others]]  # every candidate makes as many as the first
        of_starts = np.stack([land / starts, worth / starts + OWN_RESOURCES])
        seats = self.seats_in_team[slots]
        seats = seats[:, seats.any(axis=0)]
        of_teams = of_starts @ (seats / seats.sum(axis=0))
        return spread(of_starts).max(axis=0), spread(of_teams).max(axis=0)

    def _ally_ratio(self, others: list[int], slots: list[int]) -> Floats:
        """For each candidate, the travel to a start's furthest ally over that to its nearest enemy, at the worst."""
        is_filled = np.isin(self.seat_slots, slots)
        teams = self.seat_teams[is_filled]
        if len(set(teams)) == len(teams):
            return np.zeros(len(self.candidates))
        dots_by_slot = np.zeros((len(self.candidates), len(self.seats_in_team)), int)
        dots_by_slot[:, slots[0]] = self.candidates
        dots_by_slot[:, slots[1:]] = others
        dots = dots_by_slot[:, self.seat_slots[is_filled]]  # [candidate, seat]
        copies = self.seat_copies[is_filled]
        travel = self.travel[dots[:, :, None], copies[:, None], self.nodes[dots, copies][:, None]]
        allied = teams[:, None] == teams
        to_ally = np.where(allied, travel, 0).max(axis=2)
        # While a layout has only its first team, the enemy is taken to be across the land.
        to_enemy = self.land_side if allied.all() else np.where(allied, np.inf, travel).min(axis=2)
        return np.asarray((to_ally / np.maximum(to_enemy, 1)).max(axis=1), float)


def _deal_seats(sheet: Sheet, count: int, teams: Teams) -> tuple[Ints, Ints, Ints]:
    """The slot, the copy and the team of each seat. The map's own starts are spread evenly among the new ones."""
    copies = sheet.declared_mirror.copies
    own_dots = math.ceil(len(sheet.starts) / copies)
    seats = [(copy, (slot + 0.5) / count, slot) for slot in range(count) for copy in range(copies)]
    for index in range(len(sheet.starts)):  # each is followed by its images
        dot, copy = divmod(index, copies)
        seats.append((copy, (dot + 0.5) / own_dots, count + index))
    seat_copies, _, slots = np.array(sorted(seats)).T.astype(int)
    return slots, seat_copies, np.repeat(np.arange(len(teams)), [len(team) for team in teams])


def _start_cells(sheet: Sheet, candidates: Ints, own_starts: list[Cell]) -> Ints:
    """The cell of each start, as [dot, copy, (x, y)]: the candidates' images, then each own start repeated."""
    mirror = sheet.declared_mirror
    images = mirror.image_cells(candidates, sheet.shape).swapaxes(0, 1)
    repeated = np.array(own_starts, int).reshape(-1, 1, 2).repeat(mirror.copies, axis=1)
    return np.concatenate([images, repeated])
