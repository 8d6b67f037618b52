"""Strokes laid on a blueprint, and saved so that every pixel which they did not touch stays as it was."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from maptools.errors import InputError, error_context
from maptools.grid.arrays import Codes, Ints
from maptools.painting.image import Picture, png_bytes, read_picture
from maptools.painting.read import Reading
from maptools.project.conversion import Conversion
from maptools.repaint.starter import paint_entries
from maptools.repaint.strokes import UNTOUCHED
from maptools.storage.png_update import PngUpdater
from maptools.studio.messages import Margins
from maptools.studio.names import NewNameNeeded
from maptools.studio.resizing import Resizing
from maptools.textfiles import require_file


def digest_of(path: Path) -> str | None:
    """The SHA-256 of a file, or None if there is no such file."""
    with error_context(path):
        try:
            require_file(path)
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except FileNotFoundError:
            return None


def require_unchanged(path: Path, digest: str | None) -> bool:
    """Refuse to save over a file that is no longer as it was read. Returns whether it is there at all."""
    on_disk = digest_of(path)
    if on_disk not in (None, digest):
        raise NewNameNeeded(f"{path.name} has changed on the disk, and saving would replace that change.")
    return on_disk is not None


@dataclass(frozen=True, eq=False)
class Artwork:
    """A blueprint as it was opened. `digest` is None for one that is not on the disk yet.

    `picture` is what strokes are laid on, with one pixel a cell. `readonly_reason` says why the file is never
    replaced, if it has more in it than a saved PNG would. `large` is a resized picture that has more pixels than cells.
    """

    conversion: Conversion
    picture: Picture
    reading: Reading
    digest: str | None = None
    readonly_reason: str = ""
    png: PngUpdater | None = None
    resampled: bool = False
    is_edited: bool = False  # the picture is no longer the file's
    large: Picture | None = None

    @classmethod
    def open(cls, conversion: Conversion, margins: Margins | None = None) -> Self:
        path = conversion.blueprint
        digest = digest_of(path)
        with error_context(path):
            picture = read_picture(path)
        reading = conversion.read(picture)
        if margins:
            conversion, picture = _resize(conversion, picture, reading.entries, margins)
            reading = conversion.read(picture)
        png = None
        large = None
        resampled = reading.entries.shape != picture.pixels.shape[:2]
        if resampled:
            large = picture if margins else None
            picture = _draw_in_key(reading.entries, conversion)
            readonly_reason = "has more pixels than cells"
        elif picture.profile and not _read_alike(reading, conversion.read(replace(picture, profile=None))):
            picture = _draw_in_key(reading.entries, conversion)
            readonly_reason = "is in another colour space than sRGB"
        elif picture.format != "PNG":
            readonly_reason = f"is stored as {picture.format}"
            picture = Picture(picture.pixels)
        else:
            with error_context(path):
                png = PngUpdater(path)
            readonly_reason = png.loss
        if digest_of(path) != digest:
            raise InputError(f"{path}: the file is still being written")
        png = None if readonly_reason else png
        return cls(conversion, picture, reading, digest, readonly_reason, png, resampled, bool(margins), large)

    @classmethod
    def from_entries(cls, conversion: Conversion, entries: Codes, margins: Margins | None = None) -> Self:
        conversion = replace(conversion, options=conversion.options.updated(cells=None))
        picture = _draw_in_key(entries, conversion)
        if margins:
            conversion, picture = _resize(conversion, picture, entries, margins)
        return cls(conversion, picture, conversion.read(picture))

    @property
    def off_key_pixels(self) -> Ints:
        """A row of the cell and the packed RGBA of each pixel that is not its entry's colour."""
        pixels = self.picture.pixels.view("<u4")
        in_key = _draw_in_key(self.reading.entries, self.conversion).pixels.view("<u4")
        cells = np.flatnonzero(pixels != in_key)
        return np.column_stack([cells, pixels.take(cells)]).astype("<u4")

    def with_pixels(self, rows: Ints) -> Self:
        """This artwork with rows of `off_key_pixels` laid on it."""
        picture = replace(self.picture, pixels=self.picture.pixels.copy())
        picture.pixels.view("<u4").put(*rows.T)
        return replace(self, picture=picture, reading=self.conversion.read(picture), is_edited=True, large=None)

    def read(self, strokes: Codes) -> Reading:
        """The cells of the picture that saving these strokes would write."""
        return self.conversion.read(self.repaint(strokes)) if (strokes != UNTOUCHED).any() else self.reading

    def update(self, strokes: Codes) -> dict[Path, bytes]:
        """What to write so that the blueprint has these strokes. It is refused if anything in it would be lost."""
        path = self.conversion.blueprint
        data = self.encode(strokes)  # first, so that the write follows the look at the disk at once
        overflows = self.png and self.png.overflows_palette(self.repaint(strokes).pixels)
        on_disk = require_unchanged(path, self.digest)
        if on_disk and not self.is_edited and (strokes == UNTOUCHED).all():
            return {}
        if self.readonly_reason:
            raise NewNameNeeded(f"{path.name} {self.readonly_reason}, so the studio never replaces it.")
        if overflows:
            raise NewNameNeeded(f"{path.name} is indexed, and its palette has no room for the new colours.")
        return {path: data}

    def repaint(self, strokes: Codes) -> Picture:
        touched = strokes != UNTOUCHED
        pixels = self.picture.pixels.copy()
        if touched.any():
            pixels[touched] = _draw_in_key(strokes[touched][None], self.conversion).pixels[0]
        return replace(self.picture, pixels=pixels)

    def flattens(self, strokes: Codes) -> bool:
        """Whether `encode` gives one pixel a cell, where the file has more."""
        return self.resampled and (self.large is None or bool((strokes != UNTOUCHED).any()))

    def encode(self, strokes: Codes) -> bytes:
        """The picture with these strokes, as a PNG."""
        if self.large and not self.flattens(strokes):
            image = Image.fromarray(self.large.pixels)
            image.info["icc_profile"] = self.large.profile
            return png_bytes(image)
        pixels = self.repaint(strokes).pixels
        return self.png.encode(pixels) if self.png else png_bytes(Image.fromarray(pixels))


def _resize(conversion: Conversion, picture: Picture, entries: Codes, margins: Margins) -> tuple[Conversion, Picture]:
    resizing = Resizing(conversion, entries, margins)
    in_key = _draw_in_key(entries.take(resizing.sources), conversion)
    return resizing.conversion, replace(picture, pixels=resizing.pixels(picture.pixels, in_key.pixels))


def _draw_in_key(entries: Codes, conversion: Conversion) -> Picture:
    return Picture(np.asarray(paint_entries(entries, conversion.palette).convert("RGBA")))


def _read_alike(one: Reading, other: Reading) -> bool:
    return np.array_equal(one.entries, other.entries) and np.array_equal(one.guessed, other.guessed)
