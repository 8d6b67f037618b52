"""Reading an ESA WorldCover raster onto the grid of a canvas."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from maptools.elevation.gdal import GEODATA_FORMATS, PICTURE_FORMATS, open_raster, require_unpacked
from maptools.elevation.georeference import read_crs_parts, read_georeference
from maptools.elevation.raster import Elevation
from maptools.errors import InputError, error_context
from maptools.grid.arrays import Codes, Mask
from maptools.grid.distance import nearest

# The terrain that each class is painted as. Wetland is not water, since all water is dug down to one level.
TERRAINS = {
    10: "forest",  # trees
    20: "grass",  # shrubs
    30: "grass",
    40: "dirt",  # crops
    50: "concrete",  # built-up
    60: "sand",  # bare
    70: "snow",
    80: "water",
    90: "grass",  # wetland
    95: "forest",  # mangroves
    100: "grass",  # moss and lichen
}
# These are land even below the sea level, as a polder is. Wetland and mangroves there are under the tide.
DRY_CLASSES = (10, 20, 30, 40, 50, 60, 70, 100)
NO_DATA = 0
# In the words that ESA asks for, less the year, which a raster need not give.
CREDIT = (
    "Land cover © ESA WorldCover project / Contains modified Copernicus Sentinel data "
    "processed by ESA WorldCover consortium (CC BY 4.0)"
)
TILE_PIXELS_A_SIDE = 36_000
SAMPLES_A_CELL_SIDE = 16
MIN_PATCH_CELLS = 6
# Two rasters of the same ground in different projections differ by slivers along their edges.
MAX_UNCOVERED_SHARE = 0.02


def read_land_cover(path: Path, elevation: Elevation, needed: Mask) -> Codes:
    """Each cell's commonest class, less speckle, on a canvas [y, x] that covers the elevation.

    The raster must cover the `needed` cells, which give the canvas its shape. The few of them that it misses take the
    nearest class, and other cells that it misses are NO_DATA.
    """
    with error_context(path):
        samples = _sample(path, elevation, needed.shape)
        strays = [f"{value:g}" for value in np.unique(samples) if value != NO_DATA and value not in TERRAINS]
        if strays:
            raise InputError(
                f"this holds values that are no WorldCover class ({', '.join(strays[:5])}); "
                f"the classes are {', '.join(map(str, TERRAINS))}"
            )
        blocks = samples.reshape(needed.shape[0], SAMPLES_A_CELL_SIDE, needed.shape[1], SAMPLES_A_CELL_SIDE)
        counts = np.stack([(blocks == value).sum(axis=(1, 3)) for value in TERRAINS])
        covered = counts.sum(axis=0) > 0
        share = (needed & ~covered).sum() / needed.sum() if needed.any() else 0
        if share > MAX_UNCOVERED_SHARE or not covered.any():
            raise InputError(
                f"this does not cover the ground of --heights: {share or 1:.0%} of the land has no class; "
                "if that ground lies on several tiles, merge them first"
            )
    from rasterio.features import sieve

    classes = np.array(list(TERRAINS), np.uint8)[counts.argmax(axis=0)][nearest(covered)]
    return np.where(covered | needed, sieve(classes, MIN_PATCH_CELLS, connectivity=8), np.uint8(NO_DATA))


def _sample(path: Path, elevation: Elevation, shape: tuple[int, ...]) -> NDArray[Any]:
    """The raster's values at a square of points in each cell, by nearest-neighbour reprojection."""
    if not path.is_file():
        raise InputError("--land-cover must name a file, and there is none here")
    require_unpacked(path)
    if path.suffix.lower() not in GEODATA_FORMATS | PICTURE_FORMATS:
        raise InputError("--land-cover must be a GeoTIFF (.tif)")
    target = elevation.georeference
    if target is None:
        raise InputError("the file of --heights does not say where it lies, so no land cover can be laid on it")
    with open_raster(path, TILE_PIXELS_A_SIDE) as raster:
        from rasterio import band
        from rasterio.crs import CRS
        from rasterio.warp import reproject

        source = read_georeference(raster, path, read_crs_parts(raster, path))
        if source is None:
            raise InputError("this does not say where it lies; give a GeoTIFF, or put its world file beside it")
        if raster.count > 1:
            raise InputError(f"this has {raster.count} bands, and WorldCover has its classes in one")
        # A raster that names no coordinate system is taken to have the other's.
        shared = source.crs or target.crs or CRS.from_epsg(3857)
        samples = np.full([side * SAMPLES_A_CELL_SIDE for side in shape], NO_DATA, raster.dtypes[0])
        down, across = np.divide(elevation.known.shape, samples.shape)
        reproject(
            band(raster, 1),
            samples,
            src_crs=source.crs or shared,
            dst_crs=target.crs or shared,
            dst_transform=target.transform * target.transform.scale(across, down),
            dst_nodata=NO_DATA,
        )
        return samples
