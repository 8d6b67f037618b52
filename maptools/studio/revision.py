"""One state of a map on the disk."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from maptools.grid.arrays import Ints, Mask
from maptools.layout.canvas import canvas_cells
from maptools.layout.stamps import Stamp, read_stamp
from maptools.options import Options
from maptools.painting.palette import Entry, Palette
from maptools.project.map_file import MapSource
from maptools.studio.artwork import Artwork
from maptools.studio.messages import Origin


@dataclass(frozen=True, eq=False)
class Revision:
    """`saved` are the options that the disk holds, and `source.options` has the command line's on top.

    The artwork's conversion is prepared with `naval` off, so that a draft can turn it either way.
    """

    origin: Origin
    source: MapSource
    saved: Options
    artwork: Artwork
    _stamps: dict[Entry, Stamp] = field(default_factory=dict, init=False)

    @property
    def palette(self) -> Palette:
        return self.artwork.conversion.palette

    @cached_property
    def canvas_cells(self) -> Ints:
        """For each cell [y, x] of the whole map, the flat index of the canvas cell that paints it."""
        return canvas_cells(self.artwork.reading.entries.shape, self.source.options)

    @cached_property
    def painted_part(self) -> Mask:
        """The canvas cells [y, x] that the mirror reads. The canvas is the top-left part of the map."""
        height, width = self.artwork.reading.entries.shape
        return self.source.options.mirror_mode.painted_part(self.canvas_cells.shape)[:height, :width]

    def stamp(self, entry: Entry) -> Stamp:
        if entry not in self._stamps:
            self._stamps[entry] = read_stamp(Path(entry.becomes), self.palette.game)
        return self._stamps[entry]
