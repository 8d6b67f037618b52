"""Writing new pixels into an author's PNG, keeping its palette and its ancillary chunks."""

import io
from pathlib import Path

import numpy as np
import png
from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from maptools.grid.arrays import Codes
from maptools.painting.image import png_bytes

MAX_PALETTE_ENTRIES = 256
_EXIF_ORIENTATION = 0x0112
# offsets in IHDR
_BIT_DEPTH = 8
_COLOUR_TYPE = 9
# An editor may copy a chunk whose name ends in a capital only if it knows that new pixels leave it true.
_TRUE_OF_ANY_PIXELS = {b"gAMA", b"cHRM", b"sRGB", b"cICP", b"mDCV", b"cLLI", b"sPLT", b"pCAL", b"sCAL", b"sTER"}
_TRUE_OF_ONE_COLOUR_TYPE = {b"bKGD", b"sBIT"}

Chunk = tuple[bytes, bytes]


class PngUpdater:
    """`loss` names what in the file no save would keep, or is empty."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        self._image = PngImageFile(io.BytesIO(data))
        try:
            self._chunks = _read_chunks(data)
        except png.Error:
            self.loss = "is damaged"
            return
        self._by_name = dict(self._chunks)
        losses = {
            "is a PNG under another name": path.suffix.lower() != ".png",
            "has 16 bits a channel": self._by_name[b"IHDR"][_BIT_DEPTH] > 8,
            "has several frames": self._image.is_animated,
            "has Fireworks layers": b"mkBF" in self._by_name,
            "is stored turned": self._image.getexif().get(_EXIF_ORIENTATION, 1) != 1,
        }
        self.loss = next((loss for loss, there in losses.items() if there), "")

    def overflows_palette(self, pixels: Codes) -> bool:
        """Whether the file is indexed and these [y, x, RGBA] pixels have too many colours for it to stay so."""
        return self._image.mode == "P" and self._index(pixels) is None

    def encode(self, pixels: Codes) -> bytes:
        """The file's bytes with these [y, x, RGBA] pixels in place of its own."""
        image = self._index(pixels) if self._image.mode == "P" else None
        if image is None:
            opaque = not self._image.has_transparency_data and (pixels[..., 3] == 255).all()
            image = Image.fromarray(pixels[..., :3] if opaque else pixels)
        merged = io.BytesIO()
        png.write_chunks(merged, self._merge(_read_chunks(png_bytes(image))))
        return merged.getvalue()

    def _merge(self, fresh: list[Chunk]) -> list[Chunk]:
        """The original's chunks in their order, with those that hold pixels taken from `fresh`."""
        kept = set(_TRUE_OF_ANY_PIXELS)
        if fresh[0][1][_COLOUR_TYPE] == self._by_name[b"IHDR"][_COLOUR_TYPE]:
            kept |= _TRUE_OF_ONE_COLOUR_TYPE
        if self._image.mode in ("RGB", "RGBA", "P"):  # a profile for greys would not fit the new colours
            kept.add(b"iCCP")
        replaced = {b"IHDR": [b"IHDR"], b"PLTE": [b"PLTE"], b"IDAT": [b"tRNS", b"IDAT"], b"IEND": [b"IEND"]}
        merged = []
        for name, data in self._chunks:
            names = replaced.pop(name, None)
            if names:
                merged += [chunk for chunk in fresh if chunk[0] in names]
            elif name in kept or name[3:].islower():
                merged.append((name, data))
        return merged

    def _index(self, pixels: Codes) -> Image.Image | None:
        """Untouched pixels keep their indices, and new colours take free entries. None if there are too few."""
        original = self._image.copy()
        original.apply_transparency()
        table = np.array(original.getpalette("RGBA"), np.uint8).view("<u4").tolist()
        indices = np.zeros(pixels.shape[:2], np.uint8)
        changed = np.ones(indices.shape, bool)
        if pixels.shape[:2] == (original.height, original.width):
            indices = np.array(original)
            changed = (np.asarray(original.convert("RGBA")) != pixels).any(axis=2)
        colours, which = np.unique(pixels[changed].view("<u4")[:, 0], return_inverse=True)
        used = {*np.unique(indices[~changed]).tolist(), *self._by_name.get(b"bKGD", b"")}
        used |= {table.index(colour) for colour in colours.tolist() if colour in table}
        missing = [colour for colour in colours.tolist() if colour not in table]
        free = _free_entries(table, used)
        if len(missing) > len(free):
            return None
        for colour, entry in zip(missing, free, strict=False):
            table[entry : entry + 1] = [colour]
        indices[changed] = np.array([table.index(colour) for colour in colours.tolist()], np.uint8)[which]
        image = Image.fromarray(indices)
        channels = np.array(table, "<u4").view(np.uint8).reshape(-1, 4)
        if (channels[:, 3] == 255).all():
            image.putpalette(channels[:, :3].tobytes())
        else:
            image.putpalette(channels.tobytes(), "RGBA")
        return image


def _free_entries(table: list[int], used: set[int]) -> list[int]:
    """Palette entries that may take a new colour, best first: past the end, then padding, then the last unused."""
    unused = [entry for entry in range(len(table)) if entry not in used]
    padding = [entry for entry in unused if table.index(table[entry]) != entry]
    return [*range(len(table), MAX_PALETTE_ENTRIES), *padding, *sorted(set(unused) - set(padding), reverse=True)]


def _read_chunks(data: bytes) -> list[Chunk]:
    return list(png.Reader(bytes=data).chunks())
