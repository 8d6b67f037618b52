"""One state of a map on the disk."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Codes, Ints, Mask
from maptools.grid.components import Components
from maptools.layout.canvas import canvas_cells
from maptools.layout.stamps import Stamp, read_stamp
from maptools.options import Options
from maptools.painting.palette import Kind, Palette
from maptools.project.map_file import MapSource
from maptools.studio.artwork import Artwork
from maptools.studio.messages import Origin


class Footprint(NamedTuple):
    """A stamp's palette entry, a canvas cell of its dot, and the canvas cells that it covers."""

    entry: int
    cell: int
    cells: Ints


@dataclass(frozen=True, eq=False)
class Revision:
    """`saved` are the options that the disk holds, and `source.options` has the command line's on top.

    The artwork's conversion is prepared with `naval` off, so that a draft can turn it either way.
    """

    origin: Origin
    source: MapSource
    saved: Options
    artwork: Artwork
    _stamps: dict[int, Stamp] = field(default_factory=dict, init=False)

    @property
    def palette(self) -> Palette:
        return self.artwork.conversion.palette

    @cached_property
    def canvas_cells(self) -> Ints:
        """For each cell [y, x] of the whole map, the flat index of the canvas cell that paints it."""
        options = self.source.options
        return canvas_cells(self.artwork.reading.entries.shape, options.mirror_mode, full_canvas=options.full_canvas)

    @cached_property
    def painted_part(self) -> Mask:
        """The canvas cells [y, x] that the mirror reads. The canvas is the top-left part of the map."""
        height, width = self.artwork.reading.entries.shape
        return self.source.options.mirror_mode.painted_part(self.canvas_cells.shape)[:height, :width]

    def stamp_footprints(self, entries: Codes) -> list[Footprint]:
        """The footprint of each stamp's dot on a canvas, whether or not the stamp can be placed."""
        palette, (height, width) = self.palette, self.canvas_cells.shape
        numbers = np.arange(entries.size).reshape(entries.shape)
        footprints = []
        for index, entry in enumerate(palette.entries):
            if entry.kind is not Kind.STAMP or not (pixels := (entries == index) & self.painted_part).any():
                continue
            if index not in self._stamps:
                self._stamps[index] = read_stamp(Path(entry.becomes), palette.game)
            stamp, dots = self._stamps[index], Components(pixels, corners=True)
            middles = (np.floor(dots.total(along)[1:] / dots.sizes[1:] + 0.5).astype(int) for along in dots.coordinates)
            for cell, x, y in zip(dots.minimum(numbers)[1:].tolist(), *middles, strict=True):
                covered = self.canvas_cells[(stamp.ys + y).clip(0, height - 1), (stamp.xs + x).clip(0, width - 1)]
                footprints.append(Footprint(index, cell, np.unique(covered)))
        return footprints
