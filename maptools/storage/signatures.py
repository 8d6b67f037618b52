"""Signatures: a digest of a file's bytes, written into the file. One shows that maptools wrote it as it is."""

import hashlib
import io
import re
import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import putchunk
from zlib_ng import zlib_ng

from maptools.export.bundle import BLANK_SIGNATURE

SCHEMATIC_SUFFIX = ".schematic.png"
PNG_LABEL = b"Software\0maptools "
_PNG_START = b"\x89PNG\r\n\x1a\n"
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
_RGB_IN_8_BITS = (8, 2, 0, 0, 0)  # bit depth, colour type, compression, filter method, interlacing
_DIGITS = 32
_MAX_DRAWING_BYTES = 50_000_000
_BLANK = BLANK_SIGNATURE.encode()
_EXPORT_LABEL = _BLANK[:-_DIGITS]


def sign_png(image: Image.Image) -> bytes:
    """A PNG whose last text chunk is its signature."""
    buffer = io.BytesIO()
    if image.mode == "RGB":
        # Pillow tries every filter on every row, which takes ten times as long. A zero before a row means no filter.
        rows = b"\0" + memoryview(image.tobytes("raw", "RGB", 3 * image.width + 1))[:-1]
        buffer.write(_PNG_START)
        putchunk(buffer, b"IHDR", struct.pack(">2I5B", *image.size, *_RGB_IN_8_BITS))
        putchunk(buffer, b"IDAT", zlib_ng.compress(rows, 1))
    else:
        image.save(buffer, "PNG", compress_level=1)
    body = buffer.getvalue().removesuffix(_PNG_END)
    return body + _png_ending(body)


def sign_text(text: str, comment: str) -> bytes:
    """UTF-8 text whose last line, which starts with the format's `comment` sign, is its signature."""
    body = f"{text}{comment} ".encode(errors="replace")
    return body + _text_ending(body)


def sign_export(content: bytes | Image.Image) -> bytes:
    """A picture as a signed PNG, or any other format with its `BLANK_SIGNATURE` filled in."""
    if isinstance(content, Image.Image):
        return sign_png(content)
    return content.replace(_BLANK, _EXPORT_LABEL + _digest(content), 1)


def is_signed(path: Path) -> bool:
    """Whether a file is as `sign_png` or `sign_text` made it."""
    data = path.read_bytes()
    ending = _png_ending if data.endswith(_PNG_END) else _text_ending
    body = data[: -len(ending(b""))]
    return data == body + ending(body)


def is_drawing(path: Path) -> bool:
    """Whether this is a schematic, a key or another picture that `sign_png` made."""
    if path.name.endswith(SCHEMATIC_SUFFIX):
        return True
    with suppress(OSError):
        return path.suffix == ".png" and path.is_file() and path.stat().st_size < _MAX_DRAWING_BYTES and is_signed(path)
    return False


def is_exported(path: Path, companions: Iterable[Path] = ()) -> bool:
    """Whether a file is as `sign_export` made it, or one of its companions holds its digest."""
    data = path.read_bytes()
    blanked, signatures = re.subn(_EXPORT_LABEL + b"[0-9a-f]{%d}" % _DIGITS, _BLANK, data, count=1)
    if signatures:
        return sign_export(blanked) == data
    digest = hashlib.sha256(data).hexdigest().encode()
    return is_signed(path) or any(other.is_file() and digest in other.read_bytes() for other in companions)


def _digest(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest()[:_DIGITS].encode()


def _text_ending(body: bytes) -> bytes:
    return b"maptools " + _digest(body) + b"\n"


def _png_ending(body: bytes) -> bytes:
    buffer = io.BytesIO()
    putchunk(buffer, b"tEXt", PNG_LABEL + _digest(body))
    return buffer.getvalue() + _PNG_END
