"""A fault and its mirror images are one finding."""

import numpy as np

from maptools.grid.arrays import CORNERS, SIDES, Ints, Shape, reduce_neighbours, values_at
from maptools.grid.mirror import Mirror


def first_images(mirror: Mirror, shape: Shape, cells: Ints, faults: Ints, count: int) -> Ints:
    """The numbers of one fault from each set of mirror images, a fault of the painted part if there is one.

    `cells` are rows of (x, y), and `faults` says which of `count` faults each belongs to. A fault is dropped when an
    image of one of its cells falls on an earlier fault, to within the mirror's slack.

    >>> cells = np.array([(5, 0), (0, 0), (4, 1)])
    >>> first_images(Mirror.X, (2, 6), cells, faults=np.arange(3), count=3).tolist()
    [1, 2]
    """
    numbers = np.arange(count, dtype=np.int32)
    if count < 2 or mirror is Mirror.NONE:
        return numbers
    xs, ys = cells.T
    ranks = numbers + count
    painted = faults[mirror.painted_part(shape)[ys, xs]]
    ranks[painted] = painted

    first_here = np.full(shape, 2 * count, np.int32)
    np.minimum.at(first_here, (ys, xs), ranks[faults])
    for _ in range(mirror.slack_cells):
        first_here = reduce_neighbours(np.minimum, first_here, ((0, 0), *SIDES, *CORNERS))

    first_met = ranks.copy()
    for images in mirror.image_cells(cells, shape)[1:]:
        np.minimum.at(first_met, faults, values_at(first_here, images))
    return np.flatnonzero(first_met == ranks)
