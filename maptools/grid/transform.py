"""One turn or reflection of a map, for positions, headings and grids."""

from typing import Any, NamedTuple, TypeVar

from numpy.typing import NDArray

from maptools.grid.arrays import Floats, Ints, Scalar, Shape
from maptools.grid.wedges import ONE, Wedges

Coordinate = TypeVar("Coordinate", int, float, Ints, Floats)


class Transform(NamedTuple):
    """Turn clockwise about the middle by `wedges` of a circle cut into `copies`, swap the axes, then flip them.

    Without the turn it is exact: it takes cells to cells.

    >>> RIGHT_TURN.point(0, 1, shape=(5, 5))
    (3, 0)
    """

    swap: bool = False
    flip_x: bool = False
    flip_y: bool = False
    wedges: int = 0
    copies: int = 1

    @property
    def is_exact(self) -> bool:
        return self.wedges == 0

    @property
    def inverse(self) -> "Transform":
        flip_x, flip_y = (self.flip_y, self.flip_x) if self.swap else (self.flip_x, self.flip_y)
        return Transform(self.swap, flip_x, flip_y, -self.wedges, self.copies)

    def point(self, x: Coordinate, y: Coordinate, shape: Shape) -> tuple[Coordinate, Coordinate]:
        """The image of a position. Unless the transform is exact, it lies between cells, and perhaps off the map."""
        if not self.is_exact:
            x, y = self._turn(x, y, middle=(shape[0] - 1) / 2)
        if self.swap:
            x, y = y, x
        return (shape[1] - 1 - x if self.flip_x else x), (shape[0] - 1 - y if self.flip_y else y)

    def _turn(self, x: Any, y: Any, middle: float) -> tuple[Any, Any]:
        cos, sin = Wedges(self.copies).cos_sin(self.wedges)
        dx, dy = x - middle, y - middle
        return (cos * dx - sin * dy) / ONE + middle, (sin * dx + cos * dy) / ONE + middle

    def heading(self, degrees: float) -> float:
        """The image of a heading, which is clockwise from the top of the map."""
        degrees += 360 * self.wedges / self.copies
        degrees = 270 - degrees if self.swap else degrees
        degrees = -degrees if self.flip_x else degrees
        return (180 - degrees if self.flip_y else degrees) % 360

    def grid(self, grid: NDArray[Scalar]) -> NDArray[Scalar]:
        """A view in which every value has moved as `point` moves its cell. Only an exact transform has one."""
        assert self.is_exact
        if self.swap:
            grid = grid.swapaxes(0, 1)
        return grid[:: -1 if self.flip_y else 1, :: -1 if self.flip_x else 1]


IDENTITY = Transform()
FLIP_X = Transform(flip_x=True)
FLIP_Y = Transform(flip_y=True)
HALF_TURN = Transform(flip_x=True, flip_y=True)
RIGHT_TURN = Transform(swap=True, flip_x=True)
LEFT_TURN = Transform(swap=True, flip_y=True)
DIAGONAL = Transform(swap=True)
ANTIDIAGONAL = Transform(swap=True, flip_x=True, flip_y=True)
