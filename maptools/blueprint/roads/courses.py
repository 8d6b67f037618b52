"""The middle lines of the roads that would join a map's starts, and its oil to them."""

import math
from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import Floats, Ints, Mask, cells_of, line_cells, neighbours
from maptools.grid.distance import distance_to
from maptools.grid.patches import Patches
from maptools.grid.travel import TravelGraph, is_clear
from maptools.movement.network import Network, Pin
from maptools.movement.tiles import STEEPEST_STEP_LEVELS
from maptools.sheet.model import Sheet
from maptools.sheet.paints import OIL, ROADS, among

# What a cell costs beside level, open ground, which costs 1.
ROAD_TOLL, STEEPEST_TOLL, BRINK_TOLL, CLEARING_TOLL, DETOUR_TOLL = 0.25, 12, 2, 0.5, 6
BRINK_CELLS = 3
# Tolls are binary fractions, so that they add up exactly.
TOLL_STEPS = 16
# A straight stretch may cost this much more than the steps that it replaces.
STRAIGHTNESS_ALLOWANCE = 1.02
MOST_SEARCHES = 24


def courses(sheet: Sheet) -> tuple[Mask, list[Pin]]:
    """The cells of the lines, mirror images included, and the pins that no road can join to another start."""
    ground, toll = Network(sheet), _tolls(sheet)
    graph, lines = TravelGraph(sheet.drivable, toll), np.zeros(sheet.shape, bool)
    first_starts = {land: start for start in reversed(sheet.starts) if (land := ground.land_of(start))}
    roots = np.zeros(sheet.shape, bool)
    for x, y in (ground.footings(start)[0] for start in first_starts.values()):
        roots[y, x] = True
    oils = sheet.objects_of(OIL)
    for pins in (sheet.starts, oils):
        goals = np.array([ground.footings(pin)[0] for pin in pins if ground.land_of(pin) in first_starts], int)
        xs, ys = goals.reshape(-1, 2).T
        # The network grows to its nearest pin, or with very many pins to several at once.
        while not (joined := _joined(lines, roots))[ys, xs].all():
            search = graph.search([(x, y) for x, y in cells_of(joined).tolist()])
            waiting = np.flatnonzero(~joined[ys, xs])
            waiting = waiting[np.argsort(search.distance[ys, xs][waiting], kind="stable")]
            # Of mirror images only one is routed, and the others are its images.
            _, firsts = np.unique(sheet.symmetry.sources(sheet.shape)[ys, xs][waiting], return_index=True)
            for x, y in goals[waiting[np.sort(firsts)[: math.ceil(len(goals) / MOST_SEARCHES)]]].tolist():
                for stretch in _straightened(np.array(search.path_to(x, y)), toll, sheet.drivable):
                    lines[stretch[:, 1], stretch[:, 0]] = True
            lines = sheet.symmetry.spread(lines)
    home = ground.land_of(sheet.starts[0]) if sheet.starts else 0
    stranded: list[Pin] = [start for start in sheet.starts if not home or ground.land_of(start) != home]
    return lines, stranded + [oil for oil in oils if ground.land_of(oil) not in first_starts]


def _joined(lines: Mask, roots: Mask) -> Mask:
    pieces = Patches(lines | roots, corners=True)
    joined: Mask = (pieces.total(roots) > 0).take(pieces.labels)
    return joined


def _tolls(sheet: Sheet) -> Floats:
    east, south, west, north = neighbours(np.maximum(sheet.levels, 0))
    across, down = (east - west) / (2 * STEEPEST_STEP_LEVELS), (south - north) / (2 * STEEPEST_STEP_LEVELS)
    toll = 1 + STEEPEST_TOLL * np.minimum(across * across + down * down, 1)
    toll += BRINK_TOLL * np.clip((BRINK_CELLS - distance_to(~sheet.drivable)) / (BRINK_CELLS - 1), 0, 1)
    toll += CLEARING_TOLL * among(sheet.terrain, "fk") + DETOUR_TOLL * among(sheet.terrain, "oct")
    toll[among(sheet.terrain, ROADS + "b")] = ROAD_TOLL
    return np.asarray(np.rint(toll * TOLL_STEPS) / TOLL_STEPS)


def _straightened(path: Ints, toll: Floats, open_cells: Mask) -> Iterator[Ints]:
    """A search moves in eight directions only. This takes a straight line wherever one is as good."""
    pending = [path]
    while pending:
        steps = pending.pop()
        offset = steps[-1] - steps[0]
        line = line_cells(steps[0], steps[-1])
        clear = is_clear(open_cells, line)
        if len(steps) <= 2 or (clear and _cost(line, toll) <= STRAIGHTNESS_ALLOWANCE * _cost(steps, toll)):
            yield line
        else:
            away = steps[1:-1] - steps[0]
            aside = abs(away[:, 0] * offset[1] - away[:, 1] * offset[0])
            bend = 1 + int(aside.argmax())
            pending += [steps[: bend + 1], steps[bend:]]


def _cost(steps: Ints, toll: Floats) -> float:
    tolls = toll[steps[:, 1], steps[:, 0]]
    return math.fsum(np.sqrt(abs(np.diff(steps, axis=0)).sum(axis=1)) * (tolls[1:] + tolls[:-1]) / 2)
