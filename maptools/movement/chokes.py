"""The tight places on a route, and the lanes that lie beside it across the middle ground."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from maptools.grid.arrays import Cell, Shape
from maptools.grid.gaps import Gap, Gaps
from maptools.grid.mirror import Mirror
from maptools.grid.transform import Transform

MAX_CHOKE_CELLS = 12
MIN_OBSTACLE_CELLS = 12  # a smaller obstacle makes no choke, and parts no lanes
CHOKE_SPACING_CELLS = 4
MIN_WIDENING_CELLS = 2  # a passage must open by more than this between two chokes
HOME_SHARE = 1 / 3  # of the way between two enemies, at each end; the rest is the middle ground


def chokes_on(gaps: Gaps, route: Sequence[Cell]) -> list[Gap]:
    """Each local minimum of the width of the way. A corridor is one choke, however long or rough it is."""
    crossed = gaps.crossed(route, MAX_CHOKE_CELLS)
    in_order = crossed[np.argsort(gaps.steps_at(crossed, route), kind="stable")].tolist()
    passed = [(index, gaps[index]) for index in in_order if _count_large_ends(gaps, gaps[index]) == 2]

    def leads_to_narrower(place: int, direction: int) -> bool:
        own, choke = passed[place]
        while 0 <= place + direction < len(passed):
            _, last = passed[place]
            index, gap = passed[place + direction]
            if gap.width > choke.width + MIN_WIDENING_CELLS or not _adjoin(gaps, last, gap):
                return False
            if index < own:  # gaps are numbered from the narrowest
                return True
            place += direction
        return False

    return [gap for place, (_, gap) in enumerate(passed) if not any(leads_to_narrower(place, way) for way in (-1, 1))]


def middle_wall(gaps: Gaps, route: Sequence[Cell]) -> list[Gap]:
    """The shortest wall across the middle ground that parts the route's ends; none where that ground is open."""
    crossed = gaps.crossed(route)
    home_cells = HOME_SHARE * math.dist(route[0], route[-1])
    at_home = gaps.near(route[0], home_cells) | gaps.near(route[-1], home_cells)
    along = gaps.steps_at(crossed, route) / max(len(route) - 1, 1)
    too_early = np.zeros_like(at_home)
    too_early[crossed[np.minimum(along, 1 - along) < HOME_SHARE]] = True
    # Where a lane runs past a base and nowhere else, it has to be shut there.
    return gaps.wall(crossed, ~too_early & ~at_home) or gaps.wall(crossed, ~too_early)


def count_lanes(gaps: Gaps, wall: Sequence[Gap]) -> int:
    """The ways through a wall's line. Open ground is one, and so are two gaps with only a boulder between them."""
    return max(sum(_count_large_ends(gaps, gap) for gap in wall) // 2, 1)


def gap_image(gap: Gap, transform: Transform, shape: Shape) -> Gap:
    return Gap(transform.point(*gap.a, shape), transform.point(*gap.b, shape), gap.width)


def distinct_gaps(candidates: Iterable[Gap], symmetry: Mirror, shape: Shape) -> list[Gap]:
    """The gaps and their mirror images, narrowest first, without those that only repeat a neighbour.

    A gap is kept or dropped with all its images. Those that meet at a seam are one gap.
    """
    kept: list[Gap] = []
    for gap in sorted(dict.fromkeys(candidates), key=lambda gap: gap.width):
        if any(math.dist(gap.middle, other.middle) <= _spacing(other) for other in kept):
            continue
        for transform in symmetry.transforms:
            image = gap_image(gap, transform, shape)
            if all(math.dist(image.middle, other.middle) > CHOKE_SPACING_CELLS for other in kept):
                kept.append(image)
    return kept


def _spacing(gap: Gap) -> float:
    """In cells: a gap that is this near to it is the same passage."""
    return min(max(gap.width, CHOKE_SPACING_CELLS), MAX_CHOKE_CELLS)


def _adjoin(gaps: Gaps, first: Gap, second: Gap) -> bool:
    return math.dist(first.middle, second.middle) <= MAX_CHOKE_CELLS and gaps.adjoin(first, second)


def _count_large_ends(gaps: Gaps, gap: Gap) -> int:
    return sum(gaps.obstacle_size(end) >= MIN_OBSTACLE_CELLS for end in (gap.a, gap.b))
