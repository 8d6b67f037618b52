"""Reporting the strokes that were too thin to keep, where their loss changes which areas a mover can reach.

A *region* is what a mover can reach in the image, and an *area* is a large patch of cells that it can reach. A lost
wall joins two regions in one area. A lost way cuts one region into two areas.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Codes, Ints, Mask, cells_of, dilate, dilate_octagon
from maptools.grid.components import Components
from maptools.grid.downsample.topology import Topology

MIN_AREA_CELLS = 9  # a smaller area is not worth a report when it is joined to or parted from another
SAME_STROKE_WITHIN_CELLS = 3
_NOT_LOST = -1


class LostLine(NamedTuple):
    """A stroke too thin to keep, whose loss joins or parts two areas. `cells` are rows of (x, y) along it."""

    label: int
    is_wall: bool
    cells: Ints


def find_lost(topology: Topology, cells: Codes) -> Iterator[LostLine]:
    reported = np.zeros(cells.shape, bool)  # one mover's wall is another's way, and the first mover names it
    for mover, near in topology.varying.items():
        if not topology.has_hidden_stroke(cells, mover):
            continue  # which spares the labelling of the whole image
        is_open = topology.can_enter(cells, mover)
        regions = _regions_under(topology, is_open, mover)
        ways = topology.parted_pairs(cells, near, topology.open, mover, is_wall=False)
        cuts = _false_cuts(regions, is_open, ways)
        joins = _false_joins(topology, regions, near)
        for is_wall, pairs in ((True, joins), (False, cuts)):
            labels, amounts = topology.measure_stroke(pairs, mover, is_wall=is_wall)
            is_nearer_end = (amounts > 0) & (amounts >= amounts[::-1])
            lost_labels = np.full(cells.shape, _NOT_LOST, np.int16)
            lost_labels.ravel()[pairs[is_nearer_end]] = labels[is_nearer_end]
            yield from _group_into_lines(lost_labels, reported, is_wall=is_wall)
            reported |= lost_labels != _NOT_LOST


def _regions_under(topology: Topology, is_open: Mask, mover: int) -> Ints:
    """For each open cell, the number of the image's region in which it lies. Other cells have 0."""
    from scipy import ndimage  # which, unlike `Components`, labels a large image without copies of it

    pixel_regions, _ = ndimage.label(topology.open & mover)
    regions = np.zeros(is_open.shape, np.int64)
    regions[is_open] = pixel_regions[topology.layout.anchors(topology.shut, mover, np.flatnonzero(is_open))]
    return regions


def _false_joins(topology: Topology, regions: Ints, near: Mask) -> Ints:
    """The pairs of neighbouring cells that lie in two different large regions."""
    sizes = np.bincount(regions.ravel())
    in_large_region = (sizes >= MIN_AREA_CELLS)[regions] & (regions > 0)
    pairs = topology.layout.pairs(in_large_region, near, corners=False)
    one, other = regions.take(pairs)
    return pairs[:, one != other]


def _false_cuts(regions: Ints, is_open: Mask, ways: Iterator[Ints]) -> Ints:
    """Of the pairs of shut cells with a way between them, those on a link between two areas of a region that is cut."""
    patches = Components(is_open)
    areas = Components(patches.select(patches.sizes >= MIN_AREA_CELLS))
    region_of_area = areas.maximum(regions)
    shares_region = (np.bincount(region_of_area) > 1)[region_of_area] & (region_of_area > 0)
    found = list(ways) if shares_region.any() else []
    if not found:
        return np.empty((2, 0), np.intp)
    pairs = np.hstack(found)

    # Two areas that touch at a corner have no stroke between them: blur opens such a gap in any diagonal wall.
    rows, columns = np.divmod(pairs, is_open.shape[1])
    other_diagonal_is_open = areas.mask[rows, columns[::-1]].all(axis=0)  # each end's row, with the other's column
    pairs = pairs[:, ~other_diagonal_is_open]

    # A link is a chain of lost ways, with any open patches along it that are too small to be areas.
    beside_way = np.zeros(is_open.shape, bool)
    beside_way.ravel()[pairs] = True
    links = Components((dilate(beside_way, corners=True) | is_open) & ~areas.mask, corners=True)
    first_area, last_area = links.met(areas)  # the lowest and the highest that each link touches
    mends_a_cut = (first_area != last_area) & (shares_region[first_area] | shares_region[last_area])
    return pairs[:, mends_a_cut[links.labels.take(pairs[0])]]


def _group_into_lines(lost_labels: Ints, reported: Mask, *, is_wall: bool) -> Iterator[LostLine]:
    """One line for each group of lost cells that lie close together, unless a part of it is `reported` already."""
    is_lost = lost_labels != _NOT_LOST
    groups = Components(dilate_octagon(is_lost, SAME_STROKE_WITHIN_CELLS))
    reported_cells = groups.total(reported)
    for number in range(1, groups.count + 1):
        if not reported_cells[number]:
            window = groups.window(number)
            own = is_lost[window] & (groups.labels[window] == number)
            commonest = int(np.bincount(lost_labels[window][own]).argmax())
            yield LostLine(commonest, is_wall, cells_of(own, window))
