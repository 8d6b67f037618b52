"""Placing stamps at their dots.

Every cell is handled through its source in the painted part, so a stamp and its mirror images are placed as one.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import structs

from maptools.game.model import Game
from maptools.grid.arrays import SIDES, Codes, Ints, Mask, Shape, cell_under, cells_under, values_at, window
from maptools.grid.mirror import Mirror
from maptools.layout.dots import Dot
from maptools.layout.images import image_of_cell, set_down
from maptools.layout.stamps import Stamp, cells_filled, read_stamp
from maptools.limits import MAX_OBJECTS, require_at_most
from maptools.options import Options
from maptools.painting.palette import Kind
from maptools.placement.plots import Point
from maptools.sheet.high_ground import Landform
from maptools.sheet.painting_notes import BlockedStamp
from maptools.sheet.props import with_mirror_images
from maptools.sheet.records import NEUTRAL, Item, Prop, Start

PIN_CLEARING_CELLS = 2
PAINTS_IN_THE_WAY = {
    "water": "water",
    "lava": "lava",
    "a mountain": "mountain",
    "a bridge": "bridge",
    "a barricade": "barricade",
}


class _Placement:
    """A stamp at its dot: which cells of its footprint count, and the flat index of each one's source."""

    def __init__(self, dot: Dot, stamp: Stamp, symmetry: Mirror, shape: tuple[int, ...]) -> None:
        self.name = dot.entry.name
        self.stamp = stamp
        x, y = cell_under(dot.x, dot.y)
        self.origin = x, y
        self.is_own_image = len(symmetry.orbit(dot.x, dot.y, shape)) < symmetry.copies
        xs, ys = stamp.xs + x, stamp.ys + y
        on_map = (xs >= 0) & (xs < shape[1]) & (ys >= 0) & (ys < shape[0])
        self.off_the_edge = not on_map.all()
        self.parts: Ints = np.flatnonzero(on_map)
        cells = (ys * shape[1] + xs)[on_map]
        self.sources: Ints = symmetry.sources(shape).ravel()[cells]
        # A dot on a seam is its own image, so the far part of its stamp gives way to the image of the near part.
        if self.is_own_image:
            near = self.sources == cells
            self.parts = self.parts[near]
            self.sources = self.sources[near]
            cells = cells[near]
        self.claims: Ints = self.sources[np.unique(cells, return_index=True)[1]]
        if symmetry.is_radial:
            self._gather_turned(cells, symmetry, shape)

    def _gather_turned(self, cells: Ints, radial: Mirror, shape: tuple[int, ...]) -> None:
        """Paint that reaches past a seam re-enters the wedge turned, so each cell there looks its part up."""
        copies = radial.wedges.copy_of_cells(shape).ravel()[cells]
        is_paint = self.stamp.paint[self.parts] > 0
        beyond = is_paint & (copies > 0)
        if not beyond.any():
            return
        parts = [self.parts[~beyond]]
        sources = [self.sources[~beyond]]
        claims = [np.unique(self.sources[copies == 0])]
        part_at = dict(zip(cells[beyond].tolist(), self.parts[beyond].tolist(), strict=True))
        strides = [dy * shape[1] + dx for dx, dy in ((0, 0), *SIDES)]
        near: Ints = np.unique(np.add.outer(self.sources[beyond], strides))
        near = near[radial.painted_part(shape).take(near, mode="clip")]
        rows, columns = np.divmod(near, shape[1])
        flat_images = radial.image_cells(np.column_stack([columns, rows]), shape) @ (1, shape[1])
        for images in flat_images[1:].tolist():
            found = np.array([part_at.get(image, -1) for image in images], int)
            parts.append(found[found >= 0])
            sources.append(near[found >= 0])
        self.parts = np.concatenate(parts)
        self.sources = np.concatenate(sources)
        self.claims = np.concatenate([*claims, *sources[1:]])


class _StampLayer:
    """The map that stamps are being laid on, with its grids flat."""

    def __init__(self, paint: Codes, forms: Codes, pins: Sequence[Start | Item], game: Game) -> None:
        on_pin = np.zeros(paint.shape, bool)
        by_pin = np.zeros(paint.shape, bool)
        for x, y in (cell for pin in pins for cell in cells_under(pin.x, pin.y)):
            on_pin[y, x] = True
            by_pin[window(x, y, PIN_CLEARING_CELLS)] = True
        self.paint = paint.flatten()
        self.props: list[Prop] = []
        self.things: list[Item] = []
        self._game = game
        self.obstacles = {words: game.mask(self.paint, name) for words, name in PAINTS_IN_THE_WAY.items()}
        self.obstacles["impassable ground"] = game.mask(self.paint, drivable=False)
        self._grass = game.code("grass")
        self.obstacles["a ramp"] = forms.ravel() == Landform.RAMP
        self.rough: Mask = np.logical_or.reduce(list(self.obstacles.values()))
        self.obstacles["a pin"] = on_pin.ravel()
        self.taken = self.rough | by_pin.ravel()
        self._roads = game.mask(self.paint, "road", "rail")
        self._high = forms.ravel() != Landform.PLAIN

    def lay(self, placement: _Placement, spared: Mask) -> None:
        """The stamp's paint and props, on all but the `spared` cells and the roads."""
        stamp = placement.stamp
        cells = placement.sources
        free = ~self._roads[cells] & ~spared[cells]
        cells = cells[free]
        parts = placement.parts[free]
        letters = stamp.paint[parts]
        # High ground is already grass, and must go on saying that it is high.
        shown = (letters != 0) & ~((letters == self._grass) & self._high[cells])
        distinct, first = np.unique(cells[shown], return_index=True)
        self.paint[distinct] = letters[shown][first]
        self.taken[cells] = True
        first_prop = len(stamp.paint) - len(stamp.props)
        x, y = placement.origin
        for part in parts[parts >= first_prop]:
            prop = stamp.props[part - first_prop]
            self.props.append(structs.replace(prop, x=prop.x + x, y=prop.y + y))

    def stand_things(self, placement: _Placement, spared: Mask, mirror: Mirror, shape: Shape) -> None:
        """Those of the stamp's objects and units that have room, with their images. They are neutral."""
        stamp = placement.stamp
        if not stamp.things:
            return
        room = ~spared.reshape(shape)
        if placement.is_own_image:
            mirror = mirror.exact
            room &= mirror.painted_part(shape)

        def has_room(item: Item) -> bool:
            cells = np.add(cells_filled(item, self._game), placement.origin)
            is_on_map = ((cells >= 0) & (cells < shape[::-1])).all()
            return bool(is_on_map and values_at(room, cells).all())

        fitting = list(filter(has_room, stamp.things_of(NEUTRAL, self._game)))
        stood: set[Point] = set()  # a thing on a diagonal seam is its own image
        for transform in mirror.transforms:
            images = list(set_down(fitting, image_of_cell(placement.origin, transform, shape), transform))
            self.things += [item for item in images if (item.x, item.y) not in stood]
            stood |= {(item.x, item.y) for item in images}
        require_at_most(len(self.things), MAX_OBJECTS, "things of stamps")


class Stamped(NamedTuple):
    """The paint with the stamps on it, what stands on them, and the stamps that could not be placed."""

    paint: Codes
    props: Sequence[Prop] = ()
    things: Sequence[Item] = ()
    blocked: Sequence[BlockedStamp] = ()


def place_stamps(
    paint: Codes, forms: Codes, dots: Sequence[Dot], pins: Sequence[Start | Item], options: Options, game: Game
) -> Stamped:
    """A base stamp gives only its paint and its props here, as the starts have no owners yet."""
    seeds = [dot for dot in dots if dot.entry.kind is Kind.STAMP]
    if not (seeds or isinstance(options.base, Path)):
        return Stamped(paint)
    symmetry = options.mirror_mode
    stamps = {path: read_stamp(Path(path), game) for path in dict.fromkeys(dot.entry.becomes for dot in seeds)}
    placements = [_Placement(dot, stamps[dot.entry.becomes], symmetry, paint.shape) for dot in seeds]
    ground = _StampLayer(paint, forms, pins, game)
    if isinstance(options.base, Path):
        base = read_stamp(options.base, game)
        for start in (dot for dot in dots if dot.is_start):
            ground.lay(_Placement(start, base, symmetry, paint.shape), ground.rough)
    claims = np.zeros(paint.size, np.int32)
    blocked = []
    for placement in placements:
        if not placement.stamp.clip:
            np.add.at(claims, placement.claims, 1)
    obstacles = ground.obstacles | {"another stamp, or its own mirror image": claims > 1}
    for placement in sorted(placements, key=lambda placement: placement.stamp.clip):
        met = ["the map's edge"] if placement.off_the_edge else []
        met += [name for name, mask in obstacles.items() if mask[placement.sources].any()]
        if met and not placement.stamp.clip:
            blocked.append(BlockedStamp(placement.name, met[0], placement.origin))
            continue
        spared = ground.taken if placement.stamp.clip else ground.rough
        ground.stand_things(placement, spared, symmetry, paint.shape)
        ground.lay(placement, spared)
    stamped = symmetry.mirror(ground.paint.reshape(paint.shape))
    props = with_mirror_images(ground.props, symmetry, paint.shape)
    return Stamped(stamped, props, ground.things, blocked)
