"""Where a raster lies, and how large its pixels are on the ground. PROJ does the geodesy."""

import math
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from maptools.elevation.gdal import read_sidecar
from maptools.elevation.sidecars import Sidecar, find_sidecars
from maptools.errors import InputError

# A raster need not name its coordinate system. Nobody surveys in cells this small in metres, and many do in degrees.
MAX_UNNAMED_DEGREES = 0.05
# UTM and national grids are this close to true, and their round cell sizes are kept.
TRUE_SCALE_TOLERANCE = 0.01
GEOCENTRIC_AXES = [
    {"name": f"Geocentric {axis}", "abbreviation": axis, "direction": f"geocentric{axis}", "unit": "metre"}
    for axis in "XYZ"
]

ProjJson = dict[str, Any]


@dataclass(frozen=True)
class Georeference:
    """`transform` is an Affine from (column, row) to coordinates in `crs`, a horizontal rasterio CRS or None."""

    crs: Any
    transform: Any


def read_crs_parts(raster: Any, path: Path) -> list[ProjJson]:
    """The raster's horizontal coordinate system and then any vertical one. It is in the file, or else in its .prj."""
    from rasterio.crs import CRS
    from rasterio.errors import CRSError

    crs = raster.crs
    projection = find_sidecars(path).get(Sidecar.PROJECTION)
    # GDAL itself reads a .prj only for an ASCII grid, and there only the older forms, without their vertical part.
    if projection and (raster.driver == "AAIGrid" or not crs):
        text = read_sidecar(projection)
        try:
            crs = CRS.from_wkt(text) if "[" in text else crs
        except CRSError as error:
            raise InputError(f"{projection.name}: this is not a coordinate system in WKT") from error
    if not crs:
        return []
    whole = crs.to_dict(projjson=True)
    # Datum shifts are left out: they can name grid files, and they move nothing by enough to matter.
    return [part.get("source_crs", part) for part in whole.get("source_crs", whole).get("components", [whole])]


def read_georeference(raster: Any, path: Path, crs_parts: list[ProjJson]) -> Georeference | None:
    from rasterio.crs import CRS

    transform = raster.transform
    if transform.is_identity:
        world_file = find_sidecars(path).get(Sidecar.WORLD_FILE)
        if world_file:
            raise InputError(f"{world_file.name}: a world file is six numbers, one a line, and the first is not 0")
        return None
    if crs_parts:
        return Georeference(CRS.from_dict(crs_parts[0]), transform)
    x, y = transform * (raster.width / 2, raster.height / 2)
    in_degrees = max(map(abs, raster.res)) <= MAX_UNNAMED_DEGREES and abs(x) <= 360 and abs(y) <= 90
    return Georeference(CRS.from_epsg(4326) if in_degrees else None, transform)


def measure_pixel(place: Georeference, shape: tuple[int, ...]) -> tuple[float, float]:
    """A pixel's width and height on the ground in metres, at the middle of a raster of this shape."""
    crs = place.crs
    transform = place.transform
    column, row = shape[1] / 2, shape[0] / 2
    ends = [transform * (column + dx, row + dy) for dx, dy in ((-0.5, 0), (0.5, 0), (0, -0.5), (0, 0.5))]
    nominal = [math.dist(*pair) * (crs.units_factor[1] if crs else 1) for pair in (ends[:2], ends[2:])]
    size = _measure_chords(crs, ends) if crs else None
    sides = zip(size or nominal, nominal, strict=True)
    is_nearly_true = all(abs(true - stated) <= TRUE_SCALE_TOLERANCE * stated for true, stated in sides)
    if is_nearly_true and not (crs and crs.is_geographic):
        size = nominal
    if size is None or not all(1e-6 < side < 1e9 for side in size):
        x, y = transform * (column, row)
        raise InputError(
            f"its cell size of {transform.a:g} by {-transform.e:g} at {x:g}, {y:g} is no size on the ground"
        )
    # Six digits hide the last bits, in which maths libraries differ.
    return float(f"{size[0]:.6g}"), float(f"{size[1]:.6g}")


def _measure_chords(crs: Any, ends: list[tuple[float, float]]) -> list[float] | None:
    """Metres between the first two points and between the last two, or None if they lie on no ellipsoid.

    The geocentric system has the raster's own datum, so the result depends on no grid file, and holds for any planet.
    """
    from rasterio._err import CPLE_BaseError
    from rasterio.crs import CRS
    from rasterio.warp import transform

    base = crs.to_dict(projjson=True)
    base = base.get("base_crs", base)
    if not base.get("type", "GeographicCRS").startswith("Geo"):
        return None
    geocentric = {
        "type": "GeodeticCRS",
        "name": "geocentric",
        **{key: base[key] for key in ("datum", "datum_ensemble") if key in base},
        "coordinate_system": {"subtype": "Cartesian", "axis": GEOCENTRIC_AXES},
    }
    with suppress(CPLE_BaseError):
        xs, ys = zip(*ends, strict=True)
        points = list(zip(*transform(crs, CRS.from_dict(geocentric), xs, ys, [0] * len(ends)), strict=True))
        chords = [math.dist(*points[:2]), math.dist(*points[2:])]
        return chords if all(map(math.isfinite, chords)) else None
    return None
