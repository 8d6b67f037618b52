"""The ways to mirror a map, for grids, positions and headings."""

import math
from enum import StrEnum, auto
from functools import cached_property, lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Cell, Floats, Ints, Mask, Scalar, Shape, read_only
from maptools.grid.transform import (
    ANTIDIAGONAL,
    DIAGONAL,
    FLIP_X,
    FLIP_Y,
    HALF_TURN,
    IDENTITY,
    LEFT_TURN,
    RIGHT_TURN,
    Transform,
)
from maptools.grid.wedges import Seam, Wedges, inscribed_disc

MIN_COPIES = 3
MAX_COPIES = 16
RADIAL_SLACK_CELLS = 3  # how far a turned edge or pin may lie from its true image
MIDDLE_WITHIN_CELLS = 0.25  # a position this near the middle of a radial map is its own image


class Mirror(StrEnum):
    """How the painted part makes the whole map: a list of transforms, and how far a copy may stray from them.

    Square cells turn exactly only by right angles. So the copies of a radial map are alike only to within
    `slack_cells`, and `exact` is the part of a mirror that holds cell for cell.
    """

    NONE = auto()
    ROT180 = auto()
    X = auto()
    Y = auto()
    XY = auto()
    ROT90 = auto()
    DIAG = auto()
    ANTIDIAG = auto()
    OCTANT = auto()
    RADIAL3 = auto()
    RADIAL4 = auto()
    RADIAL5 = auto()
    RADIAL6 = auto()
    RADIAL7 = auto()
    RADIAL8 = auto()
    RADIAL9 = auto()
    RADIAL10 = auto()
    RADIAL11 = auto()
    RADIAL12 = auto()
    RADIAL13 = auto()
    RADIAL14 = auto()
    RADIAL15 = auto()
    RADIAL16 = auto()

    @classmethod
    def radial(cls, copies: int) -> "Mirror":
        return cls(f"radial{copies}")

    @cached_property
    def is_radial(self) -> bool:
        """Whether the painted part is a wedge of a square canvas."""
        return self not in _EXACT_TRANSFORMS

    @cached_property
    def copies(self) -> int:
        """How many times the painted part is on the map."""
        return int(self.removeprefix("radial")) if self.is_radial else len(_EXACT_TRANSFORMS[self])

    @property
    def wedges(self) -> Wedges:
        """The geometry of a radial mirror."""
        return Wedges(self.copies)

    @property
    def slack_cells(self) -> int:
        """How far an edge or a pin may lie from its true image."""
        return RADIAL_SLACK_CELLS if self.is_radial else 0

    @cached_property
    def exact(self) -> "Mirror":
        """The part of the mirror that holds cell for cell: all of it, unless it is radial."""
        if not self.is_radial:
            return self
        return {1: Mirror.NONE, 2: Mirror.ROT180, 4: Mirror.ROT90}[math.gcd(self.copies, 4)]

    @property
    def distinct_copies(self) -> int:
        """How many copies differ cell for cell. They come first, and the rest are their exact images."""
        return self.copies // self.exact.copies

    @cached_property
    def transforms(self) -> tuple[Transform, ...]:
        """What takes the painted part to each copy, the identity first. Radial copies run clockwise."""
        return tuple(
            exact._replace(wedges=wedges, copies=self.copies) if wedges else exact
            for exact in _EXACT_TRANSFORMS[self.exact]
            for wedges in range(self.distinct_copies)
        )

    @property
    def growth(self) -> Cell:
        """How many times wider and taller the map is than the picture of its painted part."""
        across = 2 if self in ("rot180", "x", "xy", "rot90", "octant") else 1
        down = 2 if self in ("y", "xy", "rot90", "octant") else 1
        return across, down

    @property
    def seams(self) -> list[Seam]:
        """The lines along which the painted part meets its images."""
        if self.is_radial:
            return self.wedges.seams
        across, down = self.growth
        lines: dict[Seam, bool] = {
            ((0.5, 0), (0.5, 1)): across == 2,
            ((0, 0.5), (1, 0.5)): down == 2,
            ((0, 0), (1, 1)): DIAGONAL in self.transforms,
            ((1, 0), (0, 1)): ANTIDIAGONAL in self.transforms,
        }
        return [line for line, is_seam in lines.items() if is_seam]

    def fits(self, shape: Shape) -> bool:
        needs_square = self.is_radial or any(transform.swap for transform in self.transforms)
        return shape[0] == shape[1] or not needs_square

    def covered(self, shape: Shape) -> Mask:
        """The cells that lie in some copy: all but the corners of a radial map."""
        return inscribed_disc(shape[0]) if self.is_radial else np.ones(shape[:2], bool)

    def sources(self, shape: Shape) -> Ints:
        """For each cell, the flat index of the painted cell that decides it, or 0 if it lies in no copy."""
        return self.wedges.sources(shape[:2]) if self.is_radial else _exact_sources(self, shape[0], shape[1])

    def source_of(self, x: int, y: int, shape: Shape) -> Cell:
        row, column = divmod(int(self.sources(shape)[y, x]), shape[1])
        return column, row

    def painted_part(self, shape: Shape) -> Mask:
        """The cells that are read from the painting."""
        if self.is_radial:
            return self.wedges.painted_part(shape)
        part: Mask = self.sources(shape) == np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape[:2])
        return part

    def dot_area(self, shape: Shape) -> Mask:
        """Where a painted dot counts: the painted part, and the hub of a radial map."""
        part = self.painted_part(shape)
        return part | self.wedges.hub(shape) if self.is_radial else part

    def mirror(self, grid: NDArray[Scalar]) -> NDArray[Scalar]:
        """A full-size grid with its painted part copied over the rest.

        A radial turn samples the nearest cell, which can break thin lines. `turn_labels` keeps them.
        """
        if self is Mirror.NONE:
            return grid
        return grid.reshape(-1, *grid.shape[2:]).take(self.sources(grid.shape), axis=0)

    def unfold(self, part: NDArray[Scalar]) -> NDArray[Scalar]:
        """The whole map from a picture of its painted part.

        >>> Mirror.ROT180.unfold(np.array([[1, 2], [3, 4]]))
        array([[1, 2, 4, 3],
               [3, 4, 2, 1]])
        """
        across, down = self.growth
        return self.mirror(np.pad(part, ((0, part.shape[0] * (down - 1)), (0, part.shape[1] * (across - 1)))))

    def spread(self, mask: Mask) -> Mask:
        """The union of a mask and its images, to the nearest cell."""
        if not self.is_radial:
            return reduce(np.logical_or, (image.grid(mask) for image in self.transforms[1:]), mask.copy())
        sources = self.sources(mask.shape)
        marked = np.zeros(mask.size, bool)
        marked[sources[mask]] = True
        return marked.take(sources)

    def holds(self, grid: NDArray[Scalar]) -> bool:
        """Whether a grid has the exact part of the mirror."""
        images = self.exact.transforms[1:]
        return self.fits(grid.shape) and all(np.array_equal(grid, image.grid(grid)) for image in images)

    def images(self, xs: Ints | Floats, ys: Ints | Floats, shape: Shape) -> tuple[Floats, Floats]:
        """The x and the y of every image of some positions, as [copy, position]. They are not rounded to cells."""
        columns, rows = np.asarray(xs, float), np.asarray(ys, float)
        points = np.array([transform.point(columns, rows, shape) for transform in self.transforms])
        return points[:, 0], points[:, 1]

    def image_cells(self, positions: Ints | Floats, shape: Shape) -> Ints:
        """The cell of the map that is nearest to each image of these rows of (x, y), as [copy, position, (x, y)]."""
        xs, ys = positions.T
        cells = np.rint(np.stack(self.images(xs, ys, shape), axis=-1)).astype(int)
        return cells.clip(0, (shape[1] - 1, shape[0] - 1))

    def orbit(self, x: float, y: float, shape: Shape) -> list[tuple[float, float]]:
        """A position, then each of its distinct images.

        >>> Mirror.XY.orbit(0, 2, shape=(5, 8))
        [(0, 2), (7, 2)]
        """
        middle = (shape[0] - 1) / 2
        if self.is_radial and max(abs(x - middle), abs(y - middle)) <= MIDDLE_WITHIN_CELLS:
            return [(x, y)]
        return list(dict.fromkeys(transform.point(x, y, shape) for transform in self.transforms))

    def make_exact(self, grid: NDArray[Scalar]) -> NDArray[Scalar]:
        """A radial grid with its first half or quarter of the wedges copied over the rest, so that `exact` holds."""
        first = self.wedges.copy_of_cells(grid.shape) < self.distinct_copies
        result = grid.copy()
        for transform in self.exact.transforms[1:]:
            np.copyto(result, transform.grid(grid), where=transform.grid(first))
        return result


class Symmetry(StrEnum):
    """The names of the exact mirrors, which are the values of a sheet's `meta.symmetry`."""

    NONE = auto()
    ROT180 = auto()
    X = auto()
    Y = auto()
    XY = auto()
    ROT90 = auto()
    DIAG = auto()
    ANTIDIAG = auto()
    OCTANT = auto()

    def mirror(self, grid: NDArray[Scalar]) -> NDArray[Scalar]:
        """A full-size grid with its painted part copied over the rest."""
        return Mirror(self).mirror(grid)

    def holds(self, grid: NDArray[Scalar]) -> bool:
        return Mirror(self).holds(grid)


_EXACT_TRANSFORMS = {
    Mirror.NONE: (IDENTITY,),
    Mirror.ROT180: (IDENTITY, HALF_TURN),
    Mirror.X: (IDENTITY, FLIP_X),
    Mirror.Y: (IDENTITY, FLIP_Y),
    Mirror.XY: (IDENTITY, FLIP_X, FLIP_Y, HALF_TURN),
    Mirror.ROT90: (IDENTITY, RIGHT_TURN, HALF_TURN, LEFT_TURN),
    Mirror.DIAG: (IDENTITY, DIAGONAL),
    Mirror.ANTIDIAG: (IDENTITY, ANTIDIAGONAL),
    Mirror.OCTANT: (IDENTITY, DIAGONAL, RIGHT_TURN, FLIP_X, HALF_TURN, ANTIDIAGONAL, LEFT_TURN, FLIP_Y),
}
EXACT_MIRRORS = tuple(_EXACT_TRANSFORMS)
MIRRORS = {mirror.value: mirror for mirror in Mirror}


@lru_cache(maxsize=4)
def _exact_sources(mirror: Mirror, height: int, width: int) -> Ints:
    y = np.arange(height, dtype=np.int32)[:, None]
    x = np.arange(width, dtype=np.int32)
    across, down = mirror.growth
    read = (x * across < width) & (y * down < height)
    if mirror in (Mirror.DIAG, Mirror.OCTANT):
        read &= x <= y
    if mirror is Mirror.ANTIDIAG:
        read &= x + y < width
    # Ranking by column, then row, lets the leftmost and then topmost of the cells that are read decide.
    rank = np.where(read, x * height + y, width * height)
    rank = reduce(np.minimum, (image.grid(rank) for image in mirror.transforms))
    column = rank // height
    row = rank - column * height
    return read_only(np.ascontiguousarray(row * width + column))
