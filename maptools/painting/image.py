"""Decoding an image file to RGBA pixels."""

import codecs
import io
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

from maptools.errors import InputError
from maptools.grid.arrays import Codes
from maptools.limits import MAX_CELLS_A_SIDE, MAX_PIXELS_A_SIDE, require_at_most
from maptools.painting.cell_grid import too_many_cells
from maptools.painting.pixels import strips
from maptools.painting.png_colour import png_profile
from maptools.textfiles import require_file

# Named, since some of Pillow's other readers start outside programs. TGA has no signature, so it is tried last.
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "AVIF", "QOI", "PCX", "TGA")
# A file this small is cheap to decode even if it has too many cells, and its pixels may tell the --cells to use.
SMALL_FILE_BYTES = 1_000_000
SMALL_FILE_PIXELS = 4096 * 4096

# What we cannot read: the place of its signature, the signature, its name and what to do.
_UNREADABLE = (
    (0, b"gimp xcf", "a GIMP file (.xcf)", "use File > Export As, to PNG or OpenRaster (.ora)"),
    (4, b"\xe0\xa5", "an Aseprite file (.aseprite)", "use File > Export, to PNG"),
    (0, b"PDN3", "a Paint.NET file (.pdn)", "use File > Save As, to PNG"),
    (0, b"CSFCHUNK", "a Clip Studio file (.clip)", "export it as PNG"),
    (4, b"ftyphei", "a HEIC photo", "export it as PNG"),
    (0, b"%PDF", "a PDF document", "export it as PNG"),
)
_MARKUP = {
    b"svg": ("an SVG drawing", "export it as PNG"),
    b"map": ("a Tiled map (.tmx)", "use File > Export As Image, then draft a palette with `maptools palette --from`"),
    b"tileset": ("a Tiled tileset (.tsx)", "export the map that uses it as an image"),
    b"html": ("a web page", "save the picture itself"),
}
_GREY_STEPS_8BIT = {"L;2": 85, "L;4": 17}  # between the levels of a 2-bit and of a 4-bit PNG
_PHOTOSHOP_SIGNATURE = b"8BPS"
_ZIP_SIGNATURE = b"PK\x03\x04"
_HEADER_BYTES = 4096  # enough to reach the root element of an XML file


class NotAnImage(InputError):
    """The file is in no image format that maptools reads."""


@dataclass(frozen=True)
class Picture:
    """Stored values as [y, x, RGBA], the colour profile that came with them, and Pillow's name or ORA, KRA or PSD."""

    pixels: Codes
    profile: bytes | None = None
    format: str = "PNG"


@contextmanager
def open_image(source: Path | io.BytesIO) -> Iterator[ImageFile.ImageFile]:
    """Open an image within the size limit. Any failure to decode it, in the block too, becomes an InputError."""
    if isinstance(source, Path):
        require_file(source)
    with _decoding(), Image.open(source, formats=FORMATS) as image:
        _require_side(image.size)
        yield image


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's remarks on sizes and odd metadata
            yield
    except UnidentifiedImageError as error:
        raise NotAnImage("this is not an image that maptools can read; export it as PNG") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"the image is far over the limit of {MAX_PIXELS_A_SIDE} pixels a side") from error
    except (InputError, MemoryError, ImportError):
        raise
    except Exception as error:  # decoders fail on damaged data with errors of every type
        raise InputError(f"the image is damaged or cut short: {error}") from error


def read_picture(path: Path, *, a_cell_a_pixel: bool = False) -> Picture:
    """The first frame, upright. `a_cell_a_pixel` says that there is no --cells, so the limit on cells applies too."""
    require_file(path)
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    if not header:
        raise InputError("the file is empty")
    try:
        with _decoding():
            return _decode(path, header, a_cell_a_pixel)
    except NotAnImage as error:
        known = _identify(header)
        if known:
            raise InputError(f"this is {known[0]}, which maptools cannot read; {known[1]}") from error
        raise


def as_picture(image: Image.Image | Codes) -> Picture:
    """A caller's Pillow image, or array [y, x, RGB or RGBA], checked as a file would be. It is left as it is."""
    if isinstance(image, np.ndarray):
        if image.dtype != np.uint8 or image.shape[2:] not in ((3,), (4,)):
            raise InputError(f"an image's array must be uint8 as [y, x, 3 or 4], not {image.dtype} {image.shape}")
        image = Image.fromarray(image)
    if not isinstance(image, Image.Image) or not min(image.size):
        raise InputError("this is not a Pillow image or an array of pixels; `load_map` reads a file")
    _require_side(image.size)
    return _to_picture(image.copy(), "PNG")


def png_bytes(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


def _require_side(size: tuple[int, int]) -> None:
    require_at_most(max(size), MAX_PIXELS_A_SIDE, "pixels a side")


def _identify(header: bytes) -> tuple[str, str] | None:
    """The name of a known format that is no readable image, and what to do about it."""
    if header.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<"):
        root = re.search(rb"<(?:\w+:)?(\w+)", re.sub(rb"(?s)<!--.*?(-->|$)", b"", header))
        return _MARKUP.get(root[1].lower() if root else b"", ("XML or other markup", "export the picture as PNG"))
    return next(((name, fix) for place, magic, name, fix in _UNREADABLE if header.startswith(magic, place)), None)


def _decode(path: Path, header: bytes, a_cell_a_pixel: bool) -> Picture:
    def require_size(width: int, height: int) -> None:
        _require_side((width, height))
        is_small = width * height <= SMALL_FILE_PIXELS and path.stat().st_size <= SMALL_FILE_BYTES
        if a_cell_a_pixel and max(width, height) > MAX_CELLS_A_SIDE and not is_small:
            raise too_many_cells((height, width))

    if header.startswith(_PHOTOSHOP_SIGNATURE):
        from maptools.painting.layered import photoshop_composite

        height, width = struct.unpack_from(">II", header, 14)
        require_size(width, height)
        return _to_picture(photoshop_composite(path), "PSD")
    source: Path | io.BytesIO = path
    container = None
    if header.startswith(_ZIP_SIGNATURE):
        from maptools.painting.layered import merged_png

        source, container = merged_png(path)
    with open_image(source) as image:
        require_size(*image.size)
        if image.format == "PNG" and image.fp:
            image.info["icc_profile"] = png_profile(image.fp, image.info)
            if "transparency" in image.info:
                _rescale_transparent_colour(image)
        return _to_picture(image, container or image.format or "PNG")


def _rescale_transparent_colour(image: ImageFile.ImageFile) -> None:
    """Pillow brings a PNG's pixels to 8 bits, but leaves its one transparent colour at the stored depth."""
    stored_as = str(image.tile[0].args)
    colour = image.info["transparency"]
    if stored_as == "RGB;16B":
        image.info["transparency"] = tuple(value >> 8 for value in colour)
    elif stored_as in _GREY_STEPS_8BIT:
        image.info["transparency"] = colour * _GREY_STEPS_8BIT[stored_as] & 255


def _to_picture(image: Image.Image, format_name: str) -> Picture:
    ImageOps.exif_transpose(image, in_place=True)
    profile = image.info.get("icc_profile") or None
    pixels = np.empty((image.height, image.width, 4), np.uint8)
    for rows in strips(pixels.shape):
        strip = image.crop((0, rows.start, image.width, rows.stop))
        if image.mode == "CMYK" and profile:  # amounts of ink are no colours without their profile
            from maptools.painting.profiles import in_srgb

            strip = in_srgb(strip, profile) or strip
        pixels[rows] = _to_rgba(strip)
    return Picture(pixels, None if image.mode in ("CMYK", "LAB") else profile, format_name)


def _to_rgba(image: Image.Image) -> Codes:
    if image.mode == "LAB":  # straight to RGBA, Pillow would take a padding byte for the alpha
        image = image.convert("RGB")
    if not image.mode.startswith(("I", "F")):
        return np.asarray(image.convert("RGBA"))
    deep = np.nan_to_num(np.asarray(image))  # Pillow's `convert` would clip these greys instead of scaling them
    grey = np.rint(deep * (255 if image.mode == "F" else 1 / 257)).clip(0, 255)
    return np.dstack([grey, grey, grey, np.where(deep == image.info.get("transparency"), 0, 255)]).astype(np.uint8)
