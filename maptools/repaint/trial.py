"""A painting with edits on trial: the map that it would make, and the rules that this map would break."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from maptools.grid.arrays import Cell, Codes, Ints, Mask, window
from maptools.grid.mirror import Mirror
from maptools.painting.read import Reading
from maptools.repaint.strokes import StrokedCanvas
from maptools.rules.context import RuleContext, Violations
from maptools.rules.ruler import Ruler
from maptools.sheet.model import Sheet

LOCAL_GROUND_CELLS = 8
LAYOUT = "layout"  # in place of a rule, for an edit that makes a better game of a sound map
Paint = dict[int, int]  # the palette entry for each flat index of the canvas


@dataclass(frozen=True)
class Edit:
    """One change that a painter would name. Its sentence is the `action`, the `preposition` and the map's `cell`."""

    action: str
    cell: Cell
    paint: Paint
    keeps_pins: bool = True
    preposition: str = "at"
    rule: str = ""


@dataclass(frozen=True, eq=False)
class Trial:
    """`strokes` include the `edits`. Nothing is converted or judged until it is asked for."""

    canvas: StrokedCanvas
    strokes: Codes
    edits: tuple[Edit, ...] = ()

    def apply(self, *edits: Edit, rule: str = "") -> "Trial":
        """A new trial with these edits too, which were made for `rule`."""
        strokes = self.strokes.copy()
        for edit in edits:
            strokes.put(list(edit.paint), list(edit.paint.values()))
        return Trial(self.canvas, strokes, (*self.edits, *(replace(edit, rule=rule or edit.rule) for edit in edits)))

    @cached_property
    def reading(self) -> Reading:
        return self.canvas.read(self.strokes)

    @cached_property
    def sheet(self) -> Sheet:
        return self.canvas.to_sheet(self.reading)

    @cached_property
    def ruler(self) -> Ruler:
        return Ruler(self.sheet)

    @property
    def context(self) -> RuleContext:
        return self.ruler.context

    @cached_property
    def entries(self) -> Codes:
        """The palette entry that each cell of the whole map is painted with."""
        return self.reading.entries.take(self.canvas.cells)

    @cached_property
    def dots(self) -> Mask:
        return self.canvas.palette.is_dot.take(self.entries)

    @property
    def mirror(self) -> Mirror:
        return self.sheet.declared_mirror

    @cached_property
    def painted_part(self) -> Mask:
        return self.mirror.painted_part(self.sheet.shape)

    @cached_property
    def paintable(self) -> Mask:
        """The cells that a stroke can change one by one: all but those outside a radial map's circle."""
        return self.painted_part.take(self.mirror.sources(self.sheet.shape))

    def violations(self, rule: str) -> Violations:
        """Those that count: none of a rule that is off, and no minor one."""
        return self.ruler.faults(rule)

    def images(self, cells: Ints) -> Ints:
        """The x and the y of the cell nearest to each mirror image of these rows of (x, y), each as [copy, cell]."""
        return self.mirror.image_cells(cells, self.sheet.shape).transpose(2, 0, 1)

    def on_map(self, cells: Ints) -> Ints:
        """Those of these rows of (x, y) that are on the map."""
        return cells[((cells >= 0) & (cells < self.canvas.cells.shape[::-1])).all(axis=1)]

    def paint(self, *layers: tuple[Ints, int | None]) -> Paint:
        """Layers of (rows of (x, y), entry) as strokes, the last on top.

        Cells off the map, dots, cells that have their entry already and layers with no entry are left out.
        """
        paint: Paint = {}
        for cells, entry in layers:
            if entry is not None:
                xs, ys = self.on_map(cells).T
                free = ~self.dots[ys, xs] & self.paintable[ys, xs]
                paint |= dict.fromkeys(self.canvas.cells[ys, xs][free].tolist(), entry)
        painted = self.reading.entries.ravel()
        return {index: entry for index, entry in paint.items() if painted[index] != entry}

    def terrain_entry(self, name: str) -> int | None:
        """The entry for a terrain, or else for one that is like it. None if the palette has no colour for any."""
        entries = self._paint_entries([name, *self.canvas.palette.game.select(name)])
        return entries[0] if entries else None

    def ground_entry(self, step: int, near: Cell) -> int | None:
        """The entry for open ground on a step. On the plain it is the commonest near a cell, as sand may be."""
        game = self.canvas.palette.game
        if step:
            names = [name for name in game.select("plateau") if game.terrains[name].step == step]
            return next(iter(self._paint_entries(names)), None)
        plain = [name for name in game.select(drivable=True, buildable=True) if not game.terrains[name].becomes]
        natural = self._paint_entries(name for name in plain if game.terrains[name].natural)
        counts = np.bincount(self.entries[window(*near, LOCAL_GROUND_CELLS)].ravel(), minlength=256)
        return max(natural or self._paint_entries(plain), key=lambda entry: counts[entry], default=None)

    def _paint_entries(self, names: Iterable[str]) -> list[int]:
        paints = self.canvas.palette.paints
        return [paints[name] for name in names if name in paints]
