"""Reading an elevation file of any format as centimetres."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from maptools.elevation.gdal import GEODATA_FORMATS, PICTURE_FORMATS, require_unpacked
from maptools.elevation.geodata import read_geodata_samples
from maptools.elevation.georeference import Georeference
from maptools.elevation.pictures import is_plain_picture, read_picture_samples, read_raw_samples
from maptools.elevation.samples import Samples
from maptools.elevation.sidecars import RAW_SUFFIXES, Sidecar, find_sidecars
from maptools.elevation.units import metres_per_unit
from maptools.errors import InputError, error_context
from maptools.grid.arrays import Mask
from maptools.options import MAX_HEIGHT_M, HeightEncoding, Options
from maptools.painting.image import NotAnImage
from maptools.painting.pixels import strips

# Metres a step of the 24-bit number that R, G and B spell, and the metres at black.
ENCODINGS = {HeightEncoding.TERRARIUM: (1 / 256, -32768), HeightEncoding.TERRAIN_RGB: (0.1, -10000)}
# Files often mean "no data" by these without saying so, whatever their unit. Black in a Terrain-RGB tile does too.
NO_DATA_VALUES = (-9999, -10000, -32767, -32768, -99999)
# A lossy format leaves a little colour in a grey picture: this share of white.
GREY_TOLERANCE = 8 / 255
# Resampling and erosion filters leave floats a little outside 0 to 1.
UNIT_INTERVAL_TOLERANCE = 0.05


@dataclass(frozen=True, eq=False)
class Elevation:
    """Heights [y, x] in whole centimetres, so that sums of them are exact. They are 0 where they are not `known`.

    `step_cm` is the quantisation step of the stored values, or 0. The rest is there if the file says.
    """

    centimetres: NDArray[np.int32]
    known: Mask
    pixel_m: tuple[float, float] | None
    step_cm: float = 0
    sea_level_m: float | None = None
    georeference: Georeference | None = None

    @property
    def extent(self) -> tuple[float, float]:
        """Width and height: in metres if the file has a cell size, and else in pixels."""
        across, down = self.pixel_m or (1, 1)
        return self.known.shape[1] * across, self.known.shape[0] * down

    def cell_m(self, canvas: tuple[int, ...]) -> float | None:
        """The side of the square cell with which a canvas covers the same area, if the file has a cell size."""
        return self.pixel_m and round(math.sqrt(math.prod(self.extent) / math.prod(canvas)), 2)


def read_elevation(options: Options) -> Elevation:
    """The file that `options.heights` names, read as the other options of real ground say."""
    path = Path(options.heights or "")
    with error_context(path):
        samples = _read_samples(path, options)
        scale, offset = _choose_scaling(samples, options)
        centimetres = np.zeros(samples.known.shape, np.int32)
        known = samples.known.copy()
        holds_heights = not (options.height_encoding or options.height_range or samples.range_m)
        # The largest integer means "no data" too, unless a scale spreads the heights over all of them.
        marks = [*NO_DATA_VALUES, *((32767, 65535) if holds_heights and samples.scaling == (1, 0) else ())]
        for rows in strips(known.shape):
            with np.errstate(all="ignore"):
                numbers = _to_numbers(samples.values[rows], options)
                metres = numbers * scale + offset
            known[rows] &= abs(metres) <= MAX_HEIGHT_M
            known[rows] &= ~np.isin(metres if options.height_encoding else numbers, marks)
            centimetres[rows] = np.rint(np.where(known[rows], metres, 0) * 100)
        if not known.any():
            advice = "; try the other --height-encoding" if options.height_encoding else ""
            raise InputError(f"no pixel holds a height within {MAX_HEIGHT_M} m of the sea{advice}")
        step_cm = _find_step(samples, known, holds_heights=holds_heights) * abs(scale) * 100
        return Elevation(centimetres, known, samples.pixel_m, step_cm, samples.sea_level_m, samples.georeference)


def _find_step(samples: Samples, known: Mask, *, holds_heights: bool) -> int:
    """The step that the stored values were rounded to, or 0 for floats with fractions."""

    def all_multiples_of(step: int) -> bool:
        return not any((samples.values[rows][known[rows]] % step).any() for rows in strips(known.shape))

    if samples.values.dtype.kind == "f":
        return int(holds_heights and all_multiples_of(1))
    # 8 bits that were saved as 16 are multiples of 257.
    return 257 if samples.values.dtype == np.uint16 and not holds_heights and all_multiples_of(257) else 1


def _read_samples(path: Path, options: Options) -> Samples:
    """GDAL reads what Pillow cannot, so that plain pictures need no rasterio."""
    if not path.is_file():
        raise InputError("--heights must name a file, and there is none here")
    suffix = path.suffix.lower()
    has_sidecars = bool(find_sidecars(path).keys() - {Sidecar.EXPORT_SCALE})
    if suffix in RAW_SUFFIXES:
        return read_raw_samples(path)
    require_unpacked(path)
    if has_sidecars and suffix in PICTURE_FORMATS | GEODATA_FORMATS:
        return read_geodata_samples(path)
    is_explained = options.height_range is not None or options.height_encoding is not None
    if suffix in GEODATA_FORMATS and not (is_explained and is_plain_picture(path)):
        return read_geodata_samples(path)
    try:
        return read_picture_samples(path)
    except NotAnImage as error:
        raise InputError(
            "this is not an image, a GeoTIFF (.tif), an ESRI ASCII grid (.asc), an SRTM tile (.hgt) or a RAW (.raw)"
        ) from error


def _choose_scaling(samples: Samples, options: Options) -> tuple[float, float]:
    """The factor and the offset that make a stored value metres. Options that do not suit the file are refused."""
    values = samples.values
    is_coloured = _is_coloured(samples)
    if options.height_encoding is not None:
        if not is_coloured or values.dtype != np.uint8:
            raise InputError("this has no 8-bit colour, so it is no encoded tile; leave out --height-encoding")
        if options.height_unit not in (None, "m"):
            raise InputError("an encoded tile is always in metres; leave out --height-unit")
        return ENCODINGS[HeightEncoding(options.height_encoding)]
    if is_coloured:
        raise InputError(
            "this is in colour; if it is an elevation tile, give --height-encoding terrarium or terrain-rgb, "
            "and otherwise save it as greyscale"
        )
    is_integer_grey = values.dtype in (np.uint8, np.uint16)
    span = options.height_range_m or samples.range_m
    if span:
        if not (is_integer_grey or _is_unit_interval(samples)):
            raise InputError("this holds heights in metres already, not values from 0 to 1; leave out --height-range")
        unit_m = metres_per_unit(options.height_unit or "m") or 1
        return (span[1] - span[0]) * unit_m / (np.iinfo(values.dtype).max if is_integer_grey else 1), span[0] * unit_m
    if samples.scaling is None:
        raise InputError("a greyscale image needs --height-range LOW,HIGH: the metres at black and at white")
    has_no_scale = samples.scaling == (1, 0) and not (samples.pixel_m or samples.unit or options.height_unit)
    if has_no_scale and _is_unit_interval(samples):
        raise InputError("this holds values from 0 to 1, so it needs --height-range LOW,HIGH: the metres at 0 and at 1")
    unit_m = _choose_unit(samples, options)
    return samples.scaling[0] * unit_m, samples.scaling[1] * unit_m


def _choose_unit(samples: Samples, options: Options) -> float:
    """Metres in the unit of the heights: as --height-unit says, or else the file. Where that is in doubt, ask."""
    advice = "give --height-unit m, ft or us-ft"
    name = options.height_unit or samples.unit
    if name:
        unit_m = metres_per_unit(name)
        if unit_m is None:
            raise InputError(f"its heights are in {name!r}, which is no unit of length that maptools knows; {advice}")
        return unit_m
    if samples.ground_unit_m != 1:
        ground_unit = "feet" if round(samples.ground_unit_m, 3) == 0.305 else f"units of {samples.ground_unit_m:g} m"
        raise InputError(f"its coordinates are in {ground_unit}, and it names no unit for its heights; {advice}")
    return 1


def _is_coloured(samples: Samples) -> bool:
    values = samples.values
    if values.ndim == 2:
        return False
    tolerance = GREY_TOLERANCE * (np.iinfo(values.dtype).max if values.dtype.kind in "iu" else 1)
    return any(
        (np.maximum(values[..., 1], other) - np.minimum(values[..., 1], other) > tolerance)[samples.known].any()
        for other in (values[..., 0], values[..., 2])
    )


def _is_unit_interval(samples: Samples) -> bool:
    """Whether the values are floats from 0 to 1, as terrain generators write them."""
    values = samples.values if samples.values.ndim == 2 else samples.values[..., 1]
    if values.dtype.kind != "f":
        return False
    outside = values[samples.known & (abs(values - 0.5) > 0.5 + UNIT_INTERVAL_TOLERANCE)]
    return bool(((abs(outside) > MAX_HEIGHT_M) | np.isin(outside, NO_DATA_VALUES)).all())


def _to_numbers(values: NDArray[Any], options: Options) -> NDArray[np.float64]:
    """One number a pixel: its value, its grey, or the 24 bits of an encoded colour."""
    numbers = values.astype(np.float64)
    if numbers.ndim == 2:
        return numbers
    if options.height_encoding is None:
        return numbers[..., 1]
    return numbers @ (65536, 256, 1)
