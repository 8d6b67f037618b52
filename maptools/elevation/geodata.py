"""Elevation in a raster that GDAL reads: a GeoTIFF, an ESRI ASCII grid, an SRTM tile, or a picture with sidecars."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from maptools.elevation.gdal import PICTURE_FORMATS, open_raster, read_sidecar, read_sidecar_no_data
from maptools.elevation.georeference import ProjJson, measure_pixel, read_crs_parts, read_georeference
from maptools.elevation.samples import Samples
from maptools.elevation.sidecars import Sidecar, find_sidecars
from maptools.elevation.units import names_a_unit
from maptools.grid.arrays import Mask
from maptools.painting.pixels import OPAQUE_FROM_ALPHA

PICTURE_DRIVERS = {driver for driver, _ in PICTURE_FORMATS.values()}
ASCII_HEADER_BYTES = 1024


def read_geodata_samples(path: Path) -> Samples:
    with open_raster(path) as raster:
        crs_parts = read_crs_parts(raster, path)
        place = read_georeference(raster, path, crs_parts)
        values, known = _read_values(raster)
        no_data = read_sidecar_no_data(path) if values.ndim == 2 else None
        if no_data is not None:
            known &= values != no_data
        scale = raster.scales[0]
        offset = raster.offsets[0]
        is_picture = values.ndim == 3 or (
            (scale, offset) == (1, 0)
            and values.dtype in (np.uint8, np.uint16)
            and (place is None or raster.driver in PICTURE_DRIVERS)
        )
        axis = _vertical_axis(crs_parts)
        sign = -1 if axis.get("direction") == "down" else 1
        unit = next(filter(names_a_unit, _unit_names(raster, path, axis)), "")
        samples = Samples(values, known, None if is_picture else (sign * scale, sign * offset), unit)
        if place is None:
            return samples
        across = -1 if place.transform.a < 0 else 1
        down = -1 if place.transform.e > 0 else 1
        flip = type(place.transform)(across, 0, raster.width * (across < 0), 0, down, raster.height * (down < 0))
        return replace(
            samples,
            values=values[::down, ::across],
            known=known[::down, ::across],
            ground_unit_m=place.crs.units_factor[1] if place.crs and not place.crs.is_geographic else 1,
            pixel_m=measure_pixel(place, raster.shape),
            georeference=replace(place, transform=place.transform * flip),
        )


def _read_values(raster: Any) -> tuple[NDArray[Any], Mask]:
    """The first band, or the colours as [y, x, RGB], and which pixels hold data."""
    kind = raster.colorinterp[0].name
    if raster.count >= 3 and (kind == "red" or raster.dtypes[0] == "uint8"):
        return np.moveaxis(raster.read((1, 2, 3)), 0, -1), raster.dataset_mask() >= OPAQUE_FROM_ALPHA
    values = raster.read(1)
    known = raster.read_masks(1) >= OPAQUE_FROM_ALPHA
    if kind == "palette" and raster.driver in PICTURE_DRIVERS:
        colours = np.array(list(raster.colormap(1).values()), np.uint8).take(values, axis=0, mode="clip")
        return colours[..., :3], known & (colours[..., 3] >= OPAQUE_FROM_ALPHA)
    bits = raster.tags(1, "IMAGE_STRUCTURE").get("NBITS")
    if bits and raster.driver in PICTURE_DRIVERS:
        return values * np.uint8(255 // (2 ** int(bits) - 1)), known  # GDAL leaves 1, 2 or 4 bits of grey unscaled
    return values, known


def _vertical_axis(crs_parts: list[ProjJson]) -> ProjJson:
    axes = (axis for part in crs_parts for axis in part.get("coordinate_system", {}).get("axis", []))
    return next((axis for axis in axes if axis["direction"] in ("up", "down")), {})


def _unit_names(raster: Any, path: Path, vertical_axis: ProjJson) -> list[str]:
    """Each place where the file may name the unit of its heights, the most specific first."""
    axis_unit = vertical_axis.get("unit", "")
    names = [raster.units[0] or "", axis_unit if isinstance(axis_unit, str) else axis_unit["name"]]
    names += [value for key, value in raster.tags(1).items() if key.lower() in ("unit", "units")]
    # GDAL passes over ArcInfo's `Zunits` line, which is in an old-style .prj or in an ASCII grid's header.
    texts = [read_sidecar(file) for kind, file in find_sidecars(path).items() if kind is Sidecar.PROJECTION]
    if raster.driver == "AAIGrid":
        with path.open("rb") as file:
            texts.append(file.read(ASCII_HEADER_BYTES).decode("latin-1"))
    return names + [name.strip() for text in texts for name in re.findall(r"(?i)\bzunits[ \t]+(\S.*)", text)]
