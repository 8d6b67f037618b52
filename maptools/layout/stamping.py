"""Placing stamps at their dots.

Every cell is handled through its source in the painted part, so a stamp and its mirror images are placed as one.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec import structs

from maptools.game.model import Game
from maptools.grid.arrays import SIDES, Codes, Ints, cell_under, cells_under, window
from maptools.grid.mirror import Mirror
from maptools.layout.dots import Dot
from maptools.layout.stamps import Stamp, read_stamp
from maptools.painting.palette import Kind
from maptools.sheet.high_ground import Landform
from maptools.sheet.painting_notes import BlockedStamp
from maptools.sheet.props import with_mirror_images
from maptools.sheet.records import Item, Prop, Start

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
        xs, ys = stamp.xs + x, stamp.ys + y
        on_map = (xs >= 0) & (xs < shape[1]) & (ys >= 0) & (ys < shape[0])
        self.off_the_edge = not on_map.all()
        self.parts: Ints = np.flatnonzero(on_map)
        cells = (ys * shape[1] + xs)[on_map]
        self.sources: Ints = symmetry.sources(shape).ravel()[cells]
        # A dot on a seam is its own image, so the far part of its stamp gives way to the image of the near part.
        if len(symmetry.orbit(dot.x, dot.y, shape)) < symmetry.copies:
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
        is_paint = self.parts < len(self.stamp.paint) - len(self.stamp.props)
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
        flat_images = radial.image_cells(columns, rows, shape) @ (1, shape[1])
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
        self.obstacles = {words: game.mask(self.paint, name) for words, name in PAINTS_IN_THE_WAY.items()}
        self.obstacles["impassable ground"] = game.mask(self.paint, drivable=False)
        self._grass = game.code("grass")
        self.obstacles |= {"a ramp": forms.ravel() == Landform.RAMP, "a pin": on_pin.ravel()}
        self._taken = np.logical_or.reduce([by_pin.ravel(), *self.obstacles.values()])
        self._roads = game.mask(self.paint, "road", "rail")
        self._high = forms.ravel() != Landform.PLAIN

    def lay(self, placement: _Placement) -> None:
        stamp = placement.stamp
        cells = placement.sources
        free = ~self._roads[cells] & ~(stamp.clip & self._taken[cells])
        cells = cells[free]
        parts = placement.parts[free]
        letters = stamp.paint[parts]
        # High ground is already grass, and must go on saying that it is high.
        shown = (letters != 0) & ~((letters == self._grass) & self._high[cells])
        distinct, first = np.unique(cells[shown], return_index=True)
        self.paint[distinct] = letters[shown][first]
        self._taken[cells] = True
        first_prop = len(stamp.paint) - len(stamp.props)
        x, y = placement.origin
        for part in parts[parts >= first_prop]:
            prop = stamp.props[part - first_prop]
            self.props.append(structs.replace(prop, x=prop.x + x, y=prop.y + y))


def place_stamps(
    paint: Codes, forms: Codes, dots: Sequence[Dot], pins: Sequence[Start | Item], symmetry: Mirror, game: Game
) -> tuple[Codes, list[Prop], list[BlockedStamp]]:
    """The paint with the stamps on it, their props, and the stamps that could not be placed."""
    seeds = [dot for dot in dots if dot.entry.kind is Kind.STAMP]
    if not seeds:
        return paint, [], []
    stamps = {path: read_stamp(Path(path), game) for path in dict.fromkeys(dot.entry.becomes for dot in seeds)}
    placements = [_Placement(dot, stamps[dot.entry.becomes], symmetry, paint.shape) for dot in seeds]
    ground = _StampLayer(paint, forms, pins, game)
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
        else:
            ground.lay(placement)
    stamped = symmetry.mirror(ground.paint.reshape(paint.shape))
    return stamped, with_mirror_images(ground.props, symmetry, paint.shape), blocked
