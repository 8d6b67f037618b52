"""Elevation in an ordinary image, or in the 16-bit RAW that game engines use."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray
from PIL import ImageFile, ImageOps

from maptools.elevation.samples import Samples
from maptools.elevation.sidecars import Sidecar, find_sidecars
from maptools.errors import InputError, error_context
from maptools.limits import MAX_PIXELS_A_SIDE, MAX_SETTINGS_BYTES, require_at_most
from maptools.options import MAX_HEIGHT_M
from maptools.painting.image import open_image
from maptools.painting.pixels import OPAQUE_FROM_ALPHA
from maptools.textfiles import read_text

# ModelPixelScale, ModelTransformation, GDAL_METADATA and GDAL_NODATA, none of which Pillow applies.
GEOTIFF_TAGS = {33550, 34264, 42112, 42113}
# Pillow keeps only the high byte of these PNGs' samples. Unpacking them again in a second way gives the low byte.
LOW_BYTE_MODES = {"LA;16B": "RGBA", "RGB;16B": "RGB;16L", "RGBA;16B": "RGBA;16L"}

_Side = Annotated[int, Meta(ge=1)]
_Length = Annotated[float, Meta(ge=0, le=1e9)]
_Height = Annotated[float, Meta(ge=-MAX_HEIGHT_M, le=MAX_HEIGHT_M)]


class _Spacing(Struct):
    x: _Length
    y: _Length


class _ExportScale(Struct, rename="camel"):
    """The JSON that `export --to heightmap` writes beside its PNG and RAW."""

    width: _Side
    height: _Side
    metres_per_sample: _Spacing
    min_height_m: _Height
    max_height_m: _Height
    water_level_m: _Height = 0


def read_picture_samples(path: Path) -> Samples:
    with open_image(path) as image:
        if _loses_low_bytes(image):
            if image.format != "PNG":
                raise InputError("this has 16 bits with colour or alpha; save it as a PNG")
            return _with_scale(_read_deep_png(path), _read_scale(path))
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith(("I", "F")):
            values = np.asarray(image)
            known = values != image.info.get("transparency", np.nan)
            is_grey = image.mode.startswith("I;16") or (image.mode, image.format) == ("I", "PPM")
            samples = Samples(values.astype(np.uint16), known) if is_grey else Samples(values, known, scaling=(1, 0))
        else:
            pixels = np.asarray(image.convert("RGBA"))
            samples = Samples(pixels[..., :3], pixels[..., 3] >= OPAQUE_FROM_ALPHA)
    return _with_scale(samples, _read_scale(path))


def read_raw_samples(path: Path) -> Samples:
    """Unsigned little-endian 16-bit values, top row first. With no JSON to give its size, the grid is square."""
    size = path.stat().st_size
    scale = _read_scale(path)
    rows, columns = (scale.height, scale.width) if scale else (math.isqrt(size // 2),) * 2
    require_at_most(max(rows, columns), MAX_PIXELS_A_SIDE + 1, "samples a side")  # engines' sides are 2^n + 1
    if not size or size != 2 * rows * columns:
        expected = (
            f"{columns}x{rows}, as its .json says" if scale else f"a square, and no {path.stem}.json gives its size"
        )
        raise InputError(f"{size} bytes of 16-bit samples are not {expected}")
    values = np.fromfile(path, "<u2").astype(np.uint16, copy=False).reshape(rows, columns)
    return _with_scale(Samples(values, np.ones(values.shape, bool)), scale)


def is_plain_picture(path: Path) -> bool:
    """Whether Pillow reads all that the file holds."""
    try:
        with open_image(path) as image:
            return GEOTIFF_TAGS.isdisjoint(image.getexif()) and not _loses_low_bytes(image)
    except InputError:
        return False


def _loses_low_bytes(image: ImageFile.ImageFile) -> bool:
    return image.mode in ("RGB", "RGBA") and any(";16" in str(tile.args) for tile in image.tile)


def _read_deep_png(path: Path) -> Samples:
    def decode(mode: str) -> NDArray[Any]:
        with open_image(path) as image:
            image.tile = [tile._replace(args=mode) for tile in image.tile]
            return np.asarray(ImageOps.exif_transpose(image))

    with open_image(path) as image:
        stored_as = str(image.tile[0].args)
        transparent = image.info.get("transparency")
    low = decode(LOW_BYTE_MODES[stored_as])
    if stored_as == "LA;16B":  # the four channels are the two bytes of the grey and the two of the alpha
        return Samples(low[..., 0].astype(np.uint16) << 8 | low[..., 1], low[..., 2] >= OPAQUE_FROM_ALPHA)
    high = decode(stored_as)
    values = high[..., :3].astype(np.uint16) << 8 | low[..., :3]
    known = high[..., 3] >= OPAQUE_FROM_ALPHA if high.shape[2] == 4 else (values != (transparent or -1)).any(axis=2)
    return Samples(values, known)


def _read_scale(path: Path) -> _ExportScale | None:
    file = find_sidecars(path).get(Sidecar.EXPORT_SCALE)
    if not file:
        return None
    with error_context(file.name):
        try:
            return msgspec.json.decode(read_text(file, MAX_SETTINGS_BYTES), type=_ExportScale)
        except (msgspec.MsgspecError, RecursionError) as error:
            raise InputError(f"this is not the JSON of `export --to heightmap`: {error}") from error


def _with_scale(samples: Samples, scale: _ExportScale | None) -> Samples:
    if scale is None:
        return samples
    rows, columns = samples.known.shape  # an editor may have resized the PNG
    across = scale.metres_per_sample.x * scale.width / columns
    down = scale.metres_per_sample.y * scale.height / rows
    return replace(
        samples,
        range_m=(scale.min_height_m, scale.max_height_m),
        sea_level_m=scale.water_level_m or None,
        pixel_m=(across, down) if across and down else None,
    )
