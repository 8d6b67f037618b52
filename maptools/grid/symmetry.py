"""The eight ways to mirror a map, for grids, positions and headings."""

from enum import StrEnum
from functools import lru_cache, reduce
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Cell, Floats, Ints, Mask, Scalar, Shape, gather

Coordinate = TypeVar("Coordinate", int, float, Ints, Floats)
Seam = tuple[tuple[float, float], tuple[float, float]]  # a line's two ends, in shares of the map's width and height


class Transform(NamedTuple):
    """A turn or a reflection of the map: swap the axes, then flip them."""

    swap: bool = False
    flip_x: bool = False
    flip_y: bool = False

    def point(self, x: Coordinate, y: Coordinate, shape: Shape) -> tuple[Coordinate, Coordinate]:
        if self.swap:
            x, y = y, x
        return (shape[1] - 1 - x if self.flip_x else x), (shape[0] - 1 - y if self.flip_y else y)

    def grid(self, grid: NDArray[Scalar]) -> NDArray[Scalar]:
        """A view in which every value has moved as `point` moves its cell."""
        return (grid.swapaxes(0, 1) if self.swap else grid)[:: -1 if self.flip_y else 1, :: -1 if self.flip_x else 1]

    @property
    def inverse(self) -> "Transform":
        return Transform(True, self.flip_y, self.flip_x) if self.swap else self

    def heading(self, degrees: float) -> float:
        """The image of a heading, which is clockwise from the top of the map."""
        degrees = 270 - degrees if self.swap else degrees
        degrees = -degrees if self.flip_x else degrees
        return (180 - degrees if self.flip_y else degrees) % 360


IDENTITY = Transform()
_FLIP_X = Transform(flip_x=True)
_FLIP_Y = Transform(flip_y=True)
HALF_TURN = Transform(flip_x=True, flip_y=True)
_RIGHT_TURN = Transform(swap=True, flip_x=True)
_LEFT_TURN = Transform(swap=True, flip_y=True)
_DIAGONAL = Transform(swap=True)
_ANTIDIAGONAL = Transform(swap=True, flip_x=True, flip_y=True)


class Symmetry(StrEnum):
    NONE = "none"
    ROT180 = "rot180"
    X = "x"
    Y = "y"
    XY = "xy"
    ROT90 = "rot90"
    DIAG = "diag"
    ANTIDIAG = "antidiag"
    OCTANT = "octant"

    @property
    def transforms(self) -> tuple[Transform, ...]:
        """Every transform that leaves such a map as it is, the identity first."""
        return (IDENTITY, *_IMAGES[self])

    @property
    def copies(self) -> int:
        """How many times the painted part is on the map."""
        return len(self.transforms)

    @property
    def exact(self) -> "Symmetry":
        """Itself. A radial mirror answers with the part of it that is exact."""
        return self

    @property
    def growth(self) -> Cell:
        """How many times wider and taller the map is than the picture of its painted part."""
        return (
            2 if self in ("rot180", "x", "xy", "rot90", "octant") else 1,
            2 if self in ("y", "xy", "rot90", "octant") else 1,
        )

    @property
    def seams(self) -> list[Seam]:
        """The lines along which the painted part meets its images."""
        across, down = self.growth
        lines: dict[Seam, bool] = {
            ((0.5, 0), (0.5, 1)): across == 2,
            ((0, 0.5), (1, 0.5)): down == 2,
            ((0, 0), (1, 1)): _DIAGONAL in self.transforms,
            ((1, 0), (0, 1)): _ANTIDIAGONAL in self.transforms,
        }
        return [line for line, is_seam in lines.items() if is_seam]

    def fits(self, shape: Shape) -> bool:
        return shape[0] == shape[1] or not any(transform.swap for transform in self.transforms)

    def sources(self, shape: Shape) -> Ints:
        """For each cell, the flat index of the cell that decides it. Images of one another share a source."""
        return _sources(self, shape[0], shape[1])

    def source_of(self, x: int, y: int, shape: Shape) -> Cell:
        row, column = divmod(int(self.sources(shape)[y, x]), shape[1])
        return column, row

    def painted_part(self, shape: Shape) -> Mask:
        """The cells that are their own source."""
        part: Mask = self.sources(shape) == np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape[:2])
        return part

    def mirror(self, grid: NDArray[Scalar]) -> NDArray[Scalar]:
        """A full-size grid with its painted part copied over the rest, and so exactly symmetric."""
        if self is Symmetry.NONE:
            return grid
        return gather(grid, self.sources(grid.shape))

    def unfold(self, part: NDArray[Scalar]) -> NDArray[Scalar]:
        """The whole map from a picture of its painted part.

        >>> Symmetry.ROT180.unfold(np.array([[1, 2], [3, 4]]))
        array([[1, 2, 4, 3],
               [3, 4, 2, 1]])
        """
        across, down = self.growth
        return self.mirror(np.pad(part, ((0, part.shape[0] * (down - 1)), (0, part.shape[1] * (across - 1)))))

    def spread(self, mask: Mask) -> Mask:
        """The union of a mask and its images."""
        union: Mask = np.logical_or.reduce([transform.grid(mask) for transform in self.transforms])
        return union

    def holds(self, grid: NDArray[Scalar]) -> bool:
        return self.fits(grid.shape) and all(np.array_equal(grid, image.grid(grid)) for image in _IMAGES[self])

    def images(self, xs: Ints | Floats, ys: Ints | Floats, shape: Shape) -> tuple[Floats, Floats]:
        """The x and the y of every image of some positions, as [copy, position]."""
        points = np.array(
            [transform.point(np.asarray(xs, float), np.asarray(ys, float), shape) for transform in self.transforms]
        )
        return points[:, 0], points[:, 1]

    def orbit(self, x: float, y: float, shape: Shape) -> list[tuple[float, float]]:
        """A position, then each of its distinct images.

        >>> Symmetry.XY.orbit(0, 2, shape=(5, 8))
        [(0, 2), (7, 2)]
        """
        return list(dict.fromkeys(transform.point(x, y, shape) for transform in self.transforms))


_IMAGES = {
    Symmetry.NONE: (),
    Symmetry.ROT180: (HALF_TURN,),
    Symmetry.X: (_FLIP_X,),
    Symmetry.Y: (_FLIP_Y,),
    Symmetry.XY: (_FLIP_X, _FLIP_Y, HALF_TURN),
    Symmetry.ROT90: (_RIGHT_TURN, HALF_TURN, _LEFT_TURN),
    Symmetry.DIAG: (_DIAGONAL,),
    Symmetry.ANTIDIAG: (_ANTIDIAGONAL,),
    Symmetry.OCTANT: (_DIAGONAL, _RIGHT_TURN, _FLIP_X, HALF_TURN, _ANTIDIAGONAL, _LEFT_TURN, _FLIP_Y),
}


@lru_cache(maxsize=4)
def _sources(symmetry: Symmetry, height: int, width: int) -> Ints:
    y = np.arange(height, dtype=np.int32)[:, None]
    x = np.arange(width, dtype=np.int32)
    across, down = symmetry.growth
    read = (x * across < width) & (y * down < height)
    if symmetry in (Symmetry.DIAG, Symmetry.OCTANT):
        read &= x <= y
    if symmetry is Symmetry.ANTIDIAG:
        read &= x + y < width
    # Ranking by column, then row, lets the leftmost and then topmost of the cells that are read decide.
    rank = np.where(read, x * height + y, width * height)
    rank = reduce(np.minimum, (image.grid(rank) for image in symmetry.transforms))
    column = rank // height
    sources: Ints = np.ascontiguousarray((rank - column * height) * width + column)
    sources.setflags(write=False)
    return sources
