"""A draft's canvas as ground with pins and stamps standing on it, and the edits that need to know that ground.

In the painting a pin is only a dot of colour, which hides what it stands on. `lift_dots` infers that, for `convert`
and for these edits alike. A "cell" is a flat index into the canvas, and a "spot" is an (x, y) of the whole map.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from maptools.errors import InputError
from maptools.grid.arrays import (
    Cell,
    Codes,
    Ints,
    Mask,
    Scalar,
    cell_under,
    cells_of,
    dilate,
    mask_of,
    nearest_cell,
    values_at,
)
from maptools.grid.components import Components
from maptools.grid.distance import nearest
from maptools.grid.mirror import Mirror
from maptools.layout.canvas import whole_entries
from maptools.layout.dots import Dot, lift_dots
from maptools.painting.palette import Kind, Palette
from maptools.repaint.strokes import UNTOUCHED
from maptools.sheet.high_ground import steps_of
from maptools.sheet.landforms import landforms
from maptools.studio.revision import Revision

# A paint counts as the ground round a selection if it has this share of the rim that the commonest has.
# So a coast runs on across the hole, and a road or a river that only crosses the rim does not.
SURROUNDING_SHARE = 0.4

Position = tuple[float, float]


class Footprint(NamedTuple):
    """A stamp's palette entry, a canvas cell of its dot, and the canvas cells that it covers."""

    entry: int
    cell: int
    cells: Ints


@dataclass(frozen=True, eq=False)
class DraftCanvas:
    """`entries` index the palette, and `guessed` cells are off the key. Both are grids [y, x] of the canvas."""

    revision: Revision
    entries: Codes
    guessed: Mask
    oil_fields: bool = False

    @property
    def palette(self) -> Palette:
        return self.revision.palette

    @property
    def _mirror(self) -> Mirror:
        return self.revision.source.options.mirror_mode

    @cached_property
    def _is_dot(self) -> Mask:
        return self.palette.is_dot.take(self.entries)

    @cached_property
    def _whole(self) -> Codes:
        """The grid that dots are found on: the whole map, or a radial canvas as it is."""
        return whole_entries(self.entries, self.revision.source.options)

    @cached_property
    def _lifted(self) -> tuple[Codes, list[Dot]]:
        """The paint entry of each spot, under dots too, and one dot of each set of mirror images."""
        letters, dots = lift_dots(self._whole, self.palette, self._mirror, fields=self.oil_fields)
        entry_of_letter = np.zeros(256, np.uint8)
        entry_of_letter[self.palette.paint_codes] = np.arange(len(self.palette.entries))
        return entry_of_letter.take(letters), dots

    @property
    def ground(self) -> Codes:
        """The paint entry of each canvas cell."""
        return self._on_canvas(self._lifted[0])

    def with_strokes(self, strokes: Codes) -> "DraftCanvas":
        touched = strokes != UNTOUCHED
        return replace(self, entries=np.where(touched, strokes, self.entries), guessed=self.guessed & ~touched)

    def images(self, dot: Dot) -> list[Position]:
        """Where a dot and its mirror images stand."""
        return self._mirror.orbit(dot.x, dot.y, self._whole.shape)

    def dot_at(self, cell: int) -> Dot:
        """The dot that a cell is part of."""
        if not (0 <= cell < self.entries.size and self._is_dot.flat[cell]):
            raise InputError("There is no pin or stamp there any more.")
        entry = self.palette.entries[self.entries.flat[cell]]
        spots = self.dot_spots([cell])
        dots = [dot for dot in self._lifted[1] if dot.entry == entry]
        own = [dot for dot in dots if spots[dot.cell[::-1]]]  # none if the cell is on a twin that counts as its dot
        middle = cells_of(spots).mean(axis=0)
        return min(own or dots, key=lambda dot: min(math.dist(image, middle) for image in self.images(dot)))

    def find_dot(self, position: Position, reach: float, *, footprints: bool) -> int | None:
        """A cell of the nearest dot within `reach` cells or, failing that, of the stamp whose footprint is there."""
        markers = [(image, dot) for dot in self._lifted[1] for image in self.images(dot)]
        # A marker may stand off its dot's pixels, as that of a ring does.
        image, dot = min(markers, key=lambda marker: math.dist(marker[0], position), default=(None, None))
        under_pointer = self._cell(position)
        if under_pointer is not None and self._is_dot.flat[under_pointer]:
            return under_pointer
        if dot and image and math.dist(image, position) <= reach:
            return self.cell_of(dot)
        stamps = self.stamp_footprints() if footprints else []
        return next((stamp.cell for stamp in stamps if under_pointer in stamp.cells), None)

    def stamp_footprints(self) -> list[Footprint]:
        """The footprint of each stamp's dot, whether or not the stamp can be placed."""
        if not np.array([entry.kind is Kind.STAMP for entry in self.palette.entries]).take(self.entries).any():
            return []  # without lifting the dots, as this is asked after every stroke
        cells = self.revision.canvas_cells
        footprints = []
        for dot in (dot for dot in self._lifted[1] if dot.entry.kind is Kind.STAMP):
            stamp = self.revision.stamp(dot.entry)
            covered = np.ravel_multi_index((stamp.ys + int(dot.y), stamp.xs + int(dot.x)), cells.shape, mode="clip")
            entry = self.palette.entries.index(dot.entry)
            footprints.append(Footprint(entry, self.cell_of(dot), np.unique(cells.take(covered))))
        return footprints

    def lift(self, cells: Iterable[int]) -> Codes:
        """Strokes that put the ground in place of the whole of each dot that has one of these cells."""
        dots = self._to_canvas(self.dot_spots(cells))
        # The fringe of a soft dot would be read as a dot again, or as some other paint.
        fringe = dilate(dots, corners=True) & self.guessed & ~self._is_dot
        return np.where(dots | fringe, self.ground, UNTOUCHED)

    def cut(self, cells: Mask) -> tuple[Codes, list[Dot]]:
        """Strokes that leave the surrounding ground on these cells, and the dots that they touch, which go whole."""
        strokes = self.lift(np.flatnonzero(cells))
        dots = [dot for dot in self._lifted[1] if strokes[dot.cell[::-1]] != UNTOUCHED]
        ground = self._lifted[0]
        spots = cells.take(self.revision.canvas_cells)
        rim = dilate(spots) & ~spots & self._mirror.covered(spots.shape)
        counts = np.bincount(ground[rim], minlength=len(self.palette.entries))
        rim &= counts.take(ground) >= SURROUNDING_SHARE * counts.max()
        surroundings = ground[nearest(rim)] if rim.any() else np.zeros_like(ground)
        return np.where(cells, self._on_canvas(surroundings), strokes), dots

    def erased(self, spot: Cell) -> Codes:
        """The open ground that the eraser leaves on each cell, in a stroke that begins at a spot.

        It keeps to the step of high ground that it begins on, so it digs no pit, and it raises nothing.
        """
        game = self.palette.game
        if not game.mask(self.palette.paint_codes, "plateau").take(self.entries).any():
            return np.zeros_like(self.entries)
        paint = self.palette.paint_codes.take(self._lifted[0])
        steps = steps_of(landforms(paint, game), game.mask(paint, "mountain"))
        has_step = ~game.mask(paint, "water", "lava", "mountain", "bridge", "ramp")
        steps = self._on_canvas(steps[nearest(has_step)])
        steps = np.minimum(steps, steps.flat[self._nearest_cell(spot)])
        entries = [self.palette.paints.get(game.step_name(step), 0) for step in range(steps.max() + 1)]
        return np.array(entries, np.uint8).take(steps)

    def place(self, entry: int, position: Position, moved: int | None = None) -> tuple[Codes, int]:
        """Strokes that stand a dot on the free cell nearest to `position`, and one of the dot's cells.

        The dot that has the cell `moved` is lifted first. It keeps its shape where that hides no detail of the ground.
        """
        if not (0 <= entry < len(self.palette.entries) and self.palette.is_dot[entry]):
            raise InputError("only a pin or a stamp can be placed")
        strokes = self.lift([] if moved is None else [moved])
        bare = self.with_strokes(strokes)
        free = bare._free_cells(entry)
        if not free.any():
            raise InputError("There is no room for another dot.")
        y, x = divmod(self._nearest_cell(position), free.shape[1])
        x, y = nearest_cell(free, (x, y))
        shape = None if moved is None else self._shifted_shape(moved, x, y, bare, free)
        if shape is not None:
            strokes[shape] = entry
            return strokes, int(shape.argmax())
        strokes[y, x] = entry
        return strokes, y * free.shape[1] + x

    def fill(self, spot: Cell, entry: int) -> Codes:
        """Strokes that repaint the patch of ground at a spot. It runs on under dots, and leaves them standing."""
        if not 0 <= entry < len(self.palette.entries) or self.palette.is_dot[entry]:
            raise InputError("only a paint can fill a patch")
        patch = np.zeros(self.entries.shape, bool)
        cell = self._cell(spot)
        if cell is not None and self.revision.painted_part.flat[cell]:
            patch = self._flood(cell) & ~self._is_dot
        elif cell is not None:  # the corners of a radial map, which all take the paint of the first pixel
            if "ground" in self.palette.entries[entry].movers:
                raise InputError("Outside its circle a radial map is impassable. Fill it with water, lava or mountain.")
            patch.flat[cell] = True
        return np.where(patch, entry, UNTOUCHED).astype(np.uint8)

    def find_covered(self, paint: Codes) -> list[int]:
        """The canvas cells where a sheet's `paint` is a stamp's, and not what the canvas has."""
        differs = self._on_canvas(paint) != self.palette.paint_codes.take(self.entries)
        stamped = {cell for stamp in self.stamp_footprints() for cell in stamp.cells.tolist()}
        return [cell for cell in stamped if differs.flat[cell]]

    def _flood(self, cell: int) -> Mask:
        """The canvas cells that have the ground of this one and join it, across seams too."""
        cells = self.revision.canvas_cells
        labels = Components((self.ground == self.ground.flat[cell]) & self.revision.painted_part).labels
        spots = np.zeros(cells.shape, bool)
        patch: Mask = labels == labels.flat[cell]
        while True:
            self._on_canvas(spots)[:] = patch
            reached = np.unique(labels.take(cells[dilate(spots)]))
            joined = np.isin(labels, reached[reached > 0])
            if joined.sum() <= patch.sum():
                return patch
            patch = joined

    def _free_cells(self, entry: int) -> Mask:
        """Where a dot of this entry may go: on no other dot, and touching none of its kind, as the two would be one."""
        taken = (self._whole == entry) & (not self.is_field(entry))
        if self._mirror.slack_cells:  # a turned dot lies between cells, so it is given more room
            cells = cells_of((self.entries == entry) & self.revision.painted_part)
            images = self._mirror.image_cells(cells, taken.shape)[1:]
            hub = self._mirror.wedges.hub(taken.shape)
            if taken[hub].any():  # the dots that reach the hub are one dot
                taken |= hub
            taken |= dilate(mask_of(images, taken.shape), corners=True)
        taken = dilate(taken, corners=True)
        free: Mask = self.revision.painted_part & ~self._on_canvas(taken) & ~self._is_dot
        return free

    def _nearest_cell(self, position: Position) -> int:
        """The canvas cell that paints a position or, if that is off the map or its circle, the nearest one on it."""
        x, y = nearest_cell(self._mirror.covered(self._whole.shape), position)
        return int(self.revision.canvas_cells[y, x])

    def _shifted_shape(self, moved: int, x: int, y: int, bare: "DraftCanvas", free: Mask) -> Mask | None:
        """The canvas cells of a large dot once it stands on (x, y), if it stands exactly there and changes no more."""
        dot = self.dot_at(moved)
        height, width = self.entries.shape
        pixels = cells_of(self._to_canvas(self.dot_spots([moved])))
        pixels += x - int(dot.x), y - int(dot.y)
        is_on_canvas = ((pixels >= 0) & (pixels < (width, height))).all()
        if len(pixels) == 1 or not is_on_canvas or not values_at(free, pixels).all():
            return None
        shape = mask_of(pixels, free.shape)
        after = bare.with_strokes(np.where(shape, self.entries.flat[moved], UNTOUCHED))
        stands = after.dot_at(int(shape.argmax()))
        return shape if (stands.x, stands.y) == (x, y) and np.array_equal(after.ground, bare.ground) else None

    def dot_spots(self, cells: Iterable[int]) -> Mask:
        """The spots of the dots that have one of these cells, without their separate mirror images."""
        given = np.fromiter(cells, np.int64)
        ys, xs = np.divmod(given[(given >= 0) & (given < self.entries.size)], self.entries.shape[1])
        spots = np.zeros(self._whole.shape, bool)
        entries = self._whole[ys, xs]
        for entry in np.unique(entries[self.palette.is_dot[entries]]):
            own = mask_of(np.column_stack([xs, ys])[entries == entry], spots.shape)
            spots |= own if self.is_field(entry) else Components(self._whole == entry, corners=True).holding(own)
        return spots

    def is_field(self, entry: int) -> bool:
        """Whether each cell of this entry is a dot by itself."""
        return self.oil_fields and bool(self.palette.is_resource[entry])

    def _to_canvas(self, spots: Mask) -> Mask:
        """The canvas cells of a mask of `_whole`."""
        numbers = np.arange(self.entries.size).reshape(self.entries.shape)
        cells = np.zeros(self.entries.shape, bool)
        cells.flat[whole_entries(numbers, self.revision.source.options)[spots]] = True
        return cells

    def _on_canvas(self, grid: NDArray[Scalar]) -> NDArray[Scalar]:
        """The canvas is the top-left part of the map."""
        return grid[: self.entries.shape[0], : self.entries.shape[1]]

    def cell_of(self, dot: Dot) -> int:
        x, y = dot.cell
        return y * int(self.entries.shape[1]) + x

    def _cell(self, position: Position) -> int | None:
        height, width = self._whole.shape
        x, y = cell_under(*position)
        return int(self.revision.canvas_cells[y, x]) if 0 <= x < width and 0 <= y < height else None
