"""The mirror images of objects, units and zones.

A radial turn is rounded to the grid first, and the exact part of a transform comes after it. So that part holds
cell for cell.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from msgspec import structs

from maptools.grid.arrays import Shape
from maptools.grid.mirror import Mirror
from maptools.grid.transform import Transform
from maptools.layout.entries import fit_facing
from maptools.placement.plots import Point, nearest_exact
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start
from maptools.sheet.scenario import Zone

ONE_CELL = (1, 1)  # the shape of a map on which positions turn about (0, 0)
Claims = dict[Point, Point]  # for each place that a turned thing has taken, the place that it was turned from


def image_of_start(start: Start, transform: Transform, sheet: Sheet) -> Start:
    place = transform.point(start.x, start.y, sheet.shape)
    return min(sheet.starts, key=lambda other: math.dist(place, (other.x, other.y)))


def with_images(run: Sequence[Item], sheet: Sheet, ground: set[Point], claims: dict[Transform, Claims]) -> list[Item]:
    """The things of one entry, then their images, each of which belongs to the image of the owner.

    `ground` has the places of what they may stand on, which a turned image follows. `claims` has what earlier entries
    took in each copy, and gains what this one takes.
    """
    mirror = sheet.declared_mirror
    owner = next((start for start in sheet.starts if start.player == run[0].player), None)
    things = {(item.x, item.y): item for item in run}
    off_middle = [item for item in run if len(mirror.orbit(item.x, item.y, sheet.shape)) > 1]
    for transform in mirror.transforms[1:]:
        turn, exact = _split(transform)
        player = image_of_start(owner, transform, sheet).player if owner else run[0].player
        taken = claims.setdefault(transform, {})
        for item in off_middle if transform.is_exact else _turn_run(off_middle, turn, sheet, ground, taken):
            image = _move(item, exact, sheet.shape)
            things.setdefault((image.x, image.y), structs.replace(image, player=player))
    return list(things.values())


def _turn_run(run: Sequence[Item], turn: Transform, sheet: Sheet, ground: set[Point], taken: Claims) -> Iterator[Item]:
    """Two things that round to one cell step apart, so that every copy of a wall has as many pieces."""
    for item in run:
        image = _move(item, turn, sheet.shape)
        kind = sheet.kind_of(item)
        yaw = fit_facing(kind, image.yaw_deg)
        places = _places_near((image.x, image.y), kind.size(yaw) if kind.role else ONE_CELL)
        origin = item.x, item.y
        free = [place for place in places if taken.get(place, origin) == origin] or places
        grounded = [place for place in free if place in ground and origin in ground]
        x, y = (grounded or free)[0]
        taken[x, y] = origin
        yield structs.replace(image, x=x, y=y, yaw_deg=yaw)


def zone_images(zone: Zone, mirror: Mirror, shape: Shape) -> list[Zone]:
    """A zone, then its distinct images, which are numbered from 2."""
    x = (zone.x_min + zone.x_max) // 2
    y = (zone.y_min + zone.y_max) // 2
    corners = [Item(x=zone.x_min - x, y=zone.y_min - y), Item(x=zone.x_max - x, y=zone.y_max - y)]
    boxes = {zone[2:]: zone}
    for transform in mirror.transforms:
        one, other = set_down(corners, image_of_cell((x, y), transform, shape), transform)
        left, right = sorted((int(one.x), int(other.x)))
        top, bottom = sorted((int(one.y), int(other.y)))
        image = Zone(f"{zone.id}-{len(boxes) + 1}", zone.role, left, top, right, bottom)
        boxes.setdefault(image[2:], image)
    return list(boxes.values())


def image_of_cell(cell: Point, transform: Transform, shape: Shape) -> Point:
    turn, exact = _split(transform)
    x, y = turn.point(*cell, shape)
    return exact.point(round(x), round(y), shape)


def set_down(things: Iterable[Item], anchor: Point, transform: Transform) -> Iterator[Item]:
    """Things that are drawn round an anchor. They turn as one, by the nearest right angle, so that they still fit."""
    for item in things:
        image = _move(item, nearest_exact(transform), ONE_CELL)
        yield structs.replace(image, x=anchor[0] + image.x, y=anchor[1] + image.y)


def _split(transform: Transform) -> tuple[Transform, Transform]:
    """The radial turn, and the exact part that follows it."""
    return Transform(wedges=transform.wedges, copies=transform.copies), transform._replace(wedges=0)


def _move(item: Item, transform: Transform, shape: Shape) -> Item:
    x, y = transform.point(item.x, item.y, shape)
    yaw = None if item.yaw_deg is None else round(transform.heading(item.yaw_deg), 2)
    return structs.replace(item, x=x, y=y, yaw_deg=yaw)


def _places_near(point: Point, size: tuple[int, int]) -> list[Point]:
    """Nine places for the middle of a rectangle of cells, the nearest first."""
    axes = []
    for value, side in zip(point, size, strict=True):
        half = 0 if side % 2 else 0.5
        nearest = round(value - half) + half
        axes.append((nearest, nearest - 1, nearest + 1))
    return sorted(product(axes[0], axes[1]), key=lambda place: math.dist(place, point))
