"""Chooses cells for new starts, so that they are far apart, have room to build, and share the map evenly.

1. The land is cut into about a thousand blocks, the nodes of a `CoarseGraph`, between which travel is quick to find.
2. The roomiest site of a node is a *candidate*. A start dot there gives one start for each copy of the mirror.
3. A *layout* is a choice of candidates. It is built up one at a time, and then each choice in turn is swapped for the
   best one beside the others (coordinate descent).

Scores are estimates, for all candidates at once. The caller checks the best few layouts against the map's rules.
"""

import math

import numpy as np
from scipy import ndimage

from maptools.grid.arrays import Cell, Floats, Ints, Mask, as_cells, cells_of, values_at
from maptools.grid.coarse_graph import CoarseGraph
from maptools.movement.fairness import land_with_each, resource_values, spread, worth_with_each
from maptools.options.kinds import Teams
from maptools.rules.context import RuleContext
from maptools.sheet.model import Sheet

# A site's room is the buildable share of a square round it, whose side is a share of the land's.
ROOM_SIDE_SHARE = 0.15
MIN_ROOM_SIDE_CELLS = 15
MIN_ROOM_SHARE = 0.6  # of the roomiest site's room
MAX_CANDIDATES = 256
MAX_SWEEPS = 3  # how often each choice of a layout is made again
MAX_SWAPS = 160  # over all layouts, so that with more starts fewer layouts are tried
UNREACHABLE_CELLS = 1e5  # the travel where there is no way at all
MAX_DETOUR_FACTOR = 1.5  # of the straight line: starts with a thin wall between them are near, however long the drive
HOME_RESOURCES = 2  # that each new start will be given
# The weights of the terms in `_Scorer.scores_beside`.
ROOM_WEIGHT = 0.6
CROWDING_WEIGHT = 0.5
UNEVENNESS_WEIGHT = 0.5
HARMLESS_UNEVENNESS = 0.08
EXCESS_UNEVENNESS_WEIGHT = 4  # of the part that is more than harmless
ALLY_WEIGHT = 1
SCORE_DECIMALS = 6  # machines differ in the later ones, which must not decide a tie


def choose_sites(context: RuleContext, home: Mask, sites: Mask, count: int, teams: Teams) -> list[list[Cell]]:
    """Layouts, best first: each is `count` cells of `sites` on which to paint a start dot. Empty if none fits.

    `home` is the land that the starts share. Starts that the map has already stay, and count in the score. Allies in
    `teams`, which may be empty, are put near each other.
    """
    graph = CoarseGraph(home, context.ground.costs)
    cells, room = _find_candidates(context.sheet.buildable & home, sites & home, graph)
    if len(cells) < count:
        return []
    scorer = _Scorer(context, graph, cells, room, teams)
    # A search finds only a local best, so there are several, from different first candidates. One dot needs just one.
    searches = 1 if count == 1 else np.clip(MAX_SWAPS // (count * MAX_SWEEPS), 1, len(cells))
    scores = dict(_search_from(first, count, scorer) for first in _evenly_spaced(searches, len(cells)).tolist())
    legal = [layout for layout in scores if scores[layout] > -math.inf]
    legal.sort(key=lambda layout: -scores[layout])
    return [as_cells(cells[list(layout)]) for layout in legal]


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


def _search_from(first: int, count: int, scorer: "_Scorer") -> tuple[tuple[int, ...], float]:
    """A layout of `count` candidates that is grown from the candidate `first` and then improved, and its score."""
    chosen = [first]
    while len(chosen) < count:
        chosen.append(int(scorer.scores_beside(chosen).argmax()))
    settled = 0  # how many choices in a row are the best beside the others
    for slot in list(range(count)) * MAX_SWEEPS:
        scores = scorer.scores_beside(chosen[:slot] + chosen[slot + 1 :])
        best = int(scores.argmax())
        settled = settled + 1 if best == chosen[slot] else 1
        chosen[slot] = best
        if settled == count:
            break
    return tuple(sorted(chosen)), scores.max()


class _Scorer:
    """Scores layouts from tables that are made once.

    The tables are indexed by *dot*: first the candidates, then the starts that the map has already. A candidate makes
    a start in each *copy* of the mirror. A start of the map's own is one start, which is repeated to fill its row.
    """

    def __init__(self, context: RuleContext, graph: CoarseGraph, cells: Ints, room: Floats, teams: Teams) -> None:
        sheet = context.sheet
        mirror = sheet.declared_mirror
        own_starts = [(x, y) for x, y in map(sheet.cell_under, sheet.starts) if graph.labels[y, x] >= 0]
        places = _start_cells(sheet, cells, own_starts)  # [dot, copy, (x, y)]
        self.room = room
        self.candidates = np.arange(len(cells))
        self.own_dots = list(range(len(cells), len(places)))
        self.starts_made = np.array([mirror.copies] * len(cells) + [1] * len(own_starts))  # [dot]
        # A dot is painted on its source, whose flat index in the canvas is its place in reading order.
        self.reading_order = values_at(mirror.sources(sheet.shape), places[:, 0])  # [dot]
        self.node_sizes = graph.sizes.astype(np.int32)

        nodes = graph.labels[places[..., 1], places[..., 0]]
        # A copy that is rounded to a cell off the land takes the node of its original.
        self.nodes = np.where(nodes < 0, nodes[:, :1], nodes)  # [dot, copy]
        origins, origin_of_start = np.unique(self.nodes, return_inverse=True)
        from_origins = np.minimum(graph.travel_from(origins), UNREACHABLE_CELLS).astype(np.float32)
        self.travel = from_origins[origin_of_start.reshape(nodes.shape)]  # [dot, copy, node]
        self.least_travel = self.travel.min(axis=1)  # [dot, node], from the dot's nearest start
        self.spacing, self.own_spacing = self._measure_spacing(
            places, context.thresholds.start_spacing_m / sheet.cell_m
        )

        team_of_player = {player: number for number, team in enumerate(teams) for player in team}
        team_numbers = [team_of_player[player] for player in sorted(team_of_player)]
        self.allied = np.equal.outer(team_numbers, team_numbers)  # [player, player]

        resource_nodes = sheet.values_under(graph.labels, sheet.resources)
        self.values = resource_values(sheet, sheet.resources)[resource_nodes >= 0]
        self.to_resources = self.least_travel[:, resource_nodes[resource_nodes >= 0]].astype(float)  # [dot, resource]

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

    def scores_beside(self, chosen: list[int]) -> Floats:
        """For each candidate, the score of the layout of it, the `chosen` ones and the map's own starts.

        The higher the better. It is minus infinity if two starts would be nearer than the rules allow.
        """
        others = chosen + self.own_dots
        least_room = np.minimum(self.room, self.room[chosen].min(initial=1))
        spacing = self._least_spacing(others)
        land_side = math.sqrt(self.node_sizes.sum())
        crowding = land_side / np.maximum(spacing, 1)
        score = ROOM_WEIGHT * least_room - CROWDING_WEIGHT * crowding
        if others:  # the starts of a single dot are mirror images, and so are equal
            gap = self._unevenness(others)
            score -= UNEVENNESS_WEIGHT * gap + EXCESS_UNEVENNESS_WEIGHT * np.maximum(gap - HARMLESS_UNEVENNESS, 0)
        score -= ALLY_WEIGHT * self._ally_travel_ratio(others)
        return np.where(spacing > 0, score.round(SCORE_DECIMALS), -np.inf)

    def _least_spacing(self, others: list[int]) -> Floats:
        """For each candidate, the spacing of the two nearest starts in its layout with the `others`."""
        pairs = np.triu_indices(len(others), 1)
        between_others = self.spacing[np.ix_(others, others)][pairs].min(initial=np.inf)
        within_others = self.own_spacing[others].min(initial=np.inf)
        to_others = self.spacing[self.candidates][:, others].min(axis=1, initial=np.inf)
        of_candidate = np.minimum(to_others, self.own_spacing[self.candidates])
        return np.asarray(np.minimum(of_candidate, min(between_others, within_others)))

    def _unevenness(self, others: list[int]) -> Floats:
        """For each candidate, the share by which the poorest start falls short of the richest, in land or resources."""
        # These are [candidate, dot of its layout], with the candidate first.
        land = land_with_each(self.least_travel[self.candidates], self.least_travel[others], self.node_sizes)
        worth = worth_with_each(self.to_resources[self.candidates], self.to_resources[others], self.values)
        starts = self._starts_of_dots(others)
        return np.maximum(spread(land / starts), spread(worth / starts + HOME_RESOURCES))

    def _starts_of_dots(self, others: list[int]) -> Ints:
        """How many starts each dot of a layout makes: the candidate, and then the `others`."""
        return self.starts_made[[0, *others]]  # every candidate makes as many as the first

    def _ally_travel_ratio(self, others: list[int]) -> Floats | int:
        """For each candidate, the mean travel between allies over that between enemies.

        It is 0 if nobody has an ally, or while the layout has fewer starts than the teams have players.
        """
        allies = np.triu(self.allied, 1)
        enemies = np.triu(~self.allied, 1)
        starts_of_dots = self._starts_of_dots(others)
        if starts_of_dots.sum() != len(self.allied) or not allies.any():
            return 0
        # The dot and the copy of each start in each candidate's layout.
        layouts = np.array([[candidate, *others] for candidate in self.candidates])
        dots = layouts.repeat(starts_of_dots, axis=1)
        copies = np.concatenate([np.arange(starts) for starts in starts_of_dots])
        # Paint cannot number a start: players count in the reading order of the dots, each followed by its images.
        by_player = self.reading_order[dots].argsort(axis=1, kind="stable")
        dots = np.take_along_axis(dots, by_player, axis=1)  # [candidate, player]
        copies = copies[by_player]
        nodes = self.nodes[dots, copies]

        def mean_travel(pairs: Mask) -> Floats:
            one, other = pairs.nonzero()
            return np.asarray(self.travel[dots[:, one], copies[:, one], nodes[:, other]].mean(axis=1, dtype=float))

        return mean_travel(allies) / np.maximum(mean_travel(enemies), 1)


def _start_cells(sheet: Sheet, candidates: Ints, own_starts: list[Cell]) -> Ints:
    """The cell of each start, as [dot, copy, (x, y)]: the candidates' images, then each own start repeated."""
    mirror = sheet.declared_mirror
    images = mirror.image_cells(candidates, sheet.shape).swapaxes(0, 1)
    repeated = np.array(own_starts, int).reshape(-1, 1, 2).repeat(mirror.copies, axis=1)
    return np.concatenate([images, repeated])
