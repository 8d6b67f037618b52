"""Rectangles of cells, and the starts and pins that are images of one another."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from maptools.grid.arrays import Mask, Shape, Window, widen
from maptools.grid.mirror import Mirror
from maptools.grid.transform import Transform
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start

Point = tuple[float, float]
Orbit = dict[Start, Transform]
SomePin = TypeVar("SomePin", Start, Item)


def nearest_exact(transform: Transform) -> Transform:
    """What a thing that stands square to the grid is turned by: for a radial turn, the nearest quarter turn."""
    if transform.is_exact:
        return transform
    quarters = math.floor(transform.heading(0) / 90 + 0.5)
    return Mirror.ROT90.transforms[quarters % 4]


def twins_of(sheet: Sheet, chosen: Iterable[SomePin], pins: Sequence[SomePin]) -> Iterator[dict[SomePin, Transform]]:
    """For each chosen one of the `pins`, its images among them, itself first, with the transforms that make them."""
    places = np.array([(other.x, other.y) for other in pins])
    pin_at = {(pin.x, pin.y): pin for pin in reversed(pins)}
    for pin in chosen:
        twins: dict[SomePin, Transform] = {}
        for transform in sheet.mirror.transforms:
            image = transform.point(pin.x, pin.y, sheet.shape)
            twin = pin_at.get(image) or pins[np.linalg.norm(places - image, axis=1).argmin()]
            if math.dist(image, (twin.x, twin.y)) < sheet.mirror.slack_cells + 1:
                twins.setdefault(twin, transform)
        yield twins


def orbits_of(sheet: Sheet) -> dict[Start, Orbit]:
    """The starts that are images of one another, by the first, each with the transform that makes it from that."""
    waiting = list(sheet.starts)
    orbits = {}
    while waiting:
        orbit = orbits[waiting[0]] = next(twins_of(sheet, waiting, waiting))
        waiting = [start for start in waiting if start not in orbit]
    return orbits


class Plot(NamedTuple):
    """A rectangle of cells, by its top-left cell."""

    x: int
    y: int
    width: int = 1
    height: int = 1

    @property
    def middle(self) -> Point:
        return self.x + (self.width - 1) / 2, self.y + (self.height - 1) / 2

    def window(self, margin: int = 0) -> Window:
        return widen(np.s_[self.y : self.y + self.height, self.x : self.x + self.width], margin)

    def fits(self, mask: Mask, margin: int = 0) -> bool:
        """Whether the plot, and a margin round it, lie on the map and in the mask."""
        if min(self.x, self.y) < margin:
            return False
        area = (self.width + 2 * margin) * (self.height + 2 * margin)
        return bool(np.count_nonzero(mask[self.window(margin)]) == area)

    def image(self, transform: Transform, shape: Shape, shift: Point = (0, 0)) -> "Plot":
        """The plot that is nearest to this one's image, once that is moved by `shift`.

        >>> [Plot(1, 9, 2, 2).image(turn, (20, 20))[:2] for turn in Mirror.RADIAL3.transforms]
        [(1, 9), (13, 2), (13, 16)]
        """
        exact = nearest_exact(transform)
        true_x, true_y = transform.point(*self.middle, shape)
        x, y = exact.point(*self.middle, shape)
        # Rounding the step from an exact image, and not the position, breaks ties alike in exact copies.
        x += round(true_x + shift[0] - x)
        y += round(true_y + shift[1] - y)
        width, height = (self.height, self.width) if exact.swap else (self.width, self.height)
        return Plot(int(x - (width - 1) / 2), int(y - (height - 1) / 2), width, height)
