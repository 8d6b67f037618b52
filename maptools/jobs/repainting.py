"""A copy of a painting with strokes on it, which keeps its size and every pixel that the strokes do not need."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from maptools.errors import error_context
from maptools.grid.arrays import Codes, Ints, Mask, dilate
from maptools.grid.resize import resize_nearest
from maptools.jobs.new import write_new_map
from maptools.layout.canvas import canvas_cells
from maptools.layout.players import with_player_places
from maptools.options import Options
from maptools.painting.image import Picture, as_picture
from maptools.painting.key import key_of
from maptools.painting.palette import Kind, Palette
from maptools.painting.profiles import from_srgb, is_profile_meant
from maptools.painting.read import Reading
from maptools.project.conversion import Conversion
from maptools.project.map_file import open_map
from maptools.repaint.mend import is_as_sound
from maptools.repaint.starter import paint_entries
from maptools.repaint.strokes import UNTOUCHED, StrokedCanvas
from maptools.repaint.trial import Trial
from maptools.sheet.model import Sheet
from maptools.wording import plural

MAX_HARDENINGS = 8
WHOLE_MAP_SHARE = 0.5  # of the unread cells that should show something other than the background
DOT_TOLERANCE_8BIT = 32


class Copy(NamedTuple):
    """The new picture, the sheet that it converts to, and what the author should know of it."""

    picture: Picture
    sheet: Sheet
    remarks: tuple[str, ...]


@dataclass(frozen=True)
class OriginalPainting:
    """A painting that is read once, so that strokes can be tried on its cells alone."""

    blueprint: Path
    conversion: Conversion
    picture: Picture
    reading: Reading

    @classmethod
    def open(cls, blueprint: Path | str, options: Options | None) -> Self:
        conversion = Conversion.prepare(blueprint, options or Options())
        conversion.require_own_options()
        picture = conversion.picture()
        return cls(Path(blueprint), conversion, picture, conversion.read(picture))

    @property
    def no_strokes(self) -> Codes:
        return np.full(self.reading.entries.shape, UNTOUCHED, np.uint8)

    @cached_property
    def canvas(self) -> StrokedCanvas:
        cells = canvas_cells(self.reading.entries.shape, self.conversion.options)
        return StrokedCanvas(self.conversion.palette, cells, self._read, self.conversion.sheet_as_painted)

    @cached_property
    def _twins(self) -> Ints:
        """For each canvas cell, the flat index of the cell whose strokes it copies.

        What the mirror does not read copies its source only where the author has painted it as the map has it.
        """
        entries = self.reading.entries
        own = np.arange(entries.size).reshape(entries.shape)
        sources = self.canvas.cells[: len(entries), : entries.shape[1]]
        mirrored = entries.take(sources)
        telling = (sources != own) & (sources > 0) & (mirrored != np.bincount(entries.ravel()).argmax())
        is_whole = np.count_nonzero(telling & (mirrored == entries)) >= WHOLE_MAP_SHARE * np.count_nonzero(telling)
        return np.where((mirrored == entries) & is_whole, sources, own)

    def _read(self, strokes: Codes) -> Reading:
        strokes = np.where(strokes == UNTOUCHED, strokes.take(self._twins), strokes)
        return replace(self.reading, entries=np.where(strokes == UNTOUCHED, self.reading.entries, strokes))

    def repaint(self, strokes: Codes, *, exact: bool) -> Copy:
        """The picture with these strokes.

        Soft paint is read by what is round it, so strokes can tip a doubtful cell elsewhere. Tipped cells are set to
        their key colours, round after round, until none is left or, unless `exact`, until those left do no harm.
        """
        conversion = self.conversion
        picture = self.picture
        planned = Trial(self.canvas, strokes)
        wanted = planned.reading.entries
        changed = wanted != self.reading.entries
        if not changed.any():
            return Copy(picture, conversion.sheet(planned.reading), ())
        clean = stored = as_picture(paint_entries(wanted, conversion.palette)).pixels
        if picture.profile and is_profile_meant(picture.pixels, picture.profile, key_of(conversion.palette)):
            stored = from_srgb(clean, picture.profile)
        stored = resize_nearest(stored, picture.pixels.shape)
        stroked = self._stroked_pixels(wanted)
        hardened = np.zeros_like(changed)
        for rounds_left in reversed(range(MAX_HARDENINGS)):
            painted = stroked | resize_nearest(hardened, stroked.shape)
            copy = Picture(np.where(painted[..., None], stored, picture.pixels), picture.profile)
            actual = self._trial_of(copy)
            tipped = actual.reading.entries != wanted
            may_stop = not (exact and rounds_left) and not (tipped & changed).any()
            if not tipped.any() or (may_stop and is_as_sound(planned, actual)):
                break
            # A cell that has its key colour already was tipped by its neighbours.
            hardened |= tipped | dilate(tipped & (hardened | changed), corners=True)
        else:
            copy = Picture(resize_nearest(clean, stroked.shape))
            actual = self._trial_of(copy)
            hardened = ~changed
            tipped = np.zeros_like(changed)
        remarks = {
            "Set {} of soft paint to key colours, so that they read as they did.": hardened & ~changed,
            "In the copy, {} of soft paint read differently than in the original, which breaks no rule.": tipped,
        }
        counted = (text.format(plural(int(mask.sum()), "cell")) for text, mask in remarks.items() if mask.any())
        return Copy(copy, conversion.sheet(actual.reading), tuple(counted))

    def _trial_of(self, picture: Picture) -> Trial:
        reading = self.conversion.read(picture)
        return Trial(self.canvas._replace(read=lambda _: reading), self.no_strokes)

    def _stroked_pixels(self, wanted: Codes) -> Mask:
        """The pixels of the changed cells. In larger art a dot spills over its cells, and stays or goes as a whole."""
        palette = self.conversion.palette
        pixels = self.picture.pixels
        old = self.reading.entries
        stroked = resize_nearest(wanted != old, pixels.shape)
        was_dot = palette.is_dot.take(old)
        if stroked.shape != old.shape:
            kept, erased = (dilate(was_dot & same, corners=True) for same in (wanted == old, wanted != old))
            spill = resize_nearest((kept ^ erased) & ~was_dot & ~palette.is_dot.take(wanted), pixels.shape)
            spill[spill] = _have_dot_colours(pixels[spill], palette)
            stroked[spill] = resize_nearest(erased, pixels.shape)[spill]
        return stroked

    def write(self, copy: Copy, output: Path, also: Mapping[Path, bytes] | None = None) -> Path:
        """`write_new_map`, with the original's options. A PNG with no stroke is copied byte for byte."""
        pixels = copy.picture.pixels
        source = self.conversion.source
        image: Image.Image | bytes
        if copy.picture is self.picture and self.picture.format == "PNG":
            with error_context(source.painting):
                image = source.painting.read_bytes()
        else:
            image = Image.fromarray(pixels[..., :3] if pixels[..., 3].min() == 255 else pixels)
            image.info["icc_profile"] = copy.picture.profile
        options = with_player_places(source.options, copy.sheet)
        return write_new_map(image, output, options, like=open_map(self.blueprint), also=also)


def _have_dot_colours(pixels: Codes, palette: Palette) -> Mask:
    like = np.zeros(len(pixels), bool)
    for colour in (colour for entry in palette.entries if entry.kind is not Kind.PAINT for colour in entry.colours):
        like |= abs(pixels.astype(np.int16) - (*colour, 255)).max(axis=1) <= DOT_TOLERANCE_8BIT
    return like
