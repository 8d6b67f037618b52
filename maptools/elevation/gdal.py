"""Opening a raster with GDAL, through rasterio, so that it can reach no other file and no network.

GDAL follows references in a file to other files and URLs, and opens those with any driver that it has. So it gets a
copy in memory, in a folder that holds only the known sidecars, and one driver that is chosen by the file's suffix.
"""

import codecs
import re
import uuid
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from maptools.elevation.sidecars import Sidecar, find_sidecars
from maptools.errors import InputError, error_context
from maptools.limits import MAX_PIXELS_A_SIDE, MAX_SETTINGS_BYTES, require_at_most
from maptools.textfiles import read_text

# By suffix, GDAL's driver and the format's name.
GEODATA_FORMATS = {
    **dict.fromkeys((".tif", ".tiff"), ("GTiff", "a GeoTIFF")),
    **dict.fromkeys((".asc", ".txt", ".grd"), ("AAIGrid", "an ESRI ASCII grid")),
    ".hgt": ("SRTMHGT", "an SRTM tile"),
}
PICTURE_FORMATS = {
    ".png": ("PNG", "a PNG with sidecar files"),
    ".bmp": ("BMP", "a BMP with sidecar files"),
    **dict.fromkeys((".jpg", ".jpeg"), ("JPEG", "a JPEG with sidecar files")),
}
SETTINGS = {
    "AAIGRID_DATATYPE": "Float32",
    "GDAL_DISABLE_READDIR_ON_OPEN": "FALSE",
    "GDAL_GEOREF_SOURCES": "PAM,INTERNAL,WORLDFILE",
    "GDAL_PAM_ENABLED": "YES",
    "GTIFF_REPORT_COMPD_CS": "YES",
}
ARCHIVE_SIGNATURES = {b"PK\x03\x04": "ZIP", b"\x1f\x8b\x08": "gzip"}
MAX_RASTER_MB = 1000
MAX_BANDS = 4
# The elements of an .aux.xml that GDAL is shown. Others can name further files.
METADATA_TAGS = {"SRS", "GeoTransform", "PAMRasterBand", "NoDataValue", "Scale", "Offset", "UnitType"}


@contextmanager
def open_raster(path: Path, max_side: int = MAX_PIXELS_A_SIDE) -> Iterator[Any]:
    """A rasterio dataset within the limits. Any failure of GDAL, in the block too, becomes an InputError."""
    driver, format_name = (GEODATA_FORMATS | PICTURE_FORMATS)[path.suffix.lower()]
    try:
        import rasterio
        from rasterio._err import CPLE_BaseError
    except ImportError as error:
        raise InputError(
            f"reading {format_name} needs rasterio, which is large and so is optional; install maptools with "
            'its extra, as in pip install ".[geo]" in its checkout, or give --heights a plain greyscale PNG'
        ) from error
    require_at_most(path.stat().st_size // 1_000_000, MAX_RASTER_MB, "MB")
    folder = uuid.uuid4().hex
    try:
        with warnings.catch_warnings(action="ignore"), rasterio.Env(**SETTINGS), ExitStack() as stack:
            copies = [
                stack.enter_context(rasterio.MemoryFile(content, dirname=folder, filename=name))
                for name, content in _contents(path).items()
            ]
            raster = stack.enter_context(rasterio.open(copies[0].name, driver=driver))
            if raster.get_tag_item("OVERVIEW_FILE", "OVERVIEWS"):  # GDAL would open it on the first read
                raise InputError("this refers to another file for its overviews; save a copy without them")
            require_at_most(max(raster.shape), max_side, "pixels a side")
            require_at_most(
                raster.block_shapes[0][0] * raster.block_shapes[0][1], MAX_PIXELS_A_SIDE**2, "pixels a tile"
            )
            require_at_most(raster.count, MAX_BANDS, "bands")
            if "complex" in raster.dtypes[0]:
                raise InputError("this holds complex numbers")
            yield raster
    except (rasterio.errors.RasterioError, CPLE_BaseError, ValueError) as error:
        cause = str(error.__cause__ or error).replace(f"/vsimem/{folder}/", "")
        raise InputError(f"this cannot be read as {format_name}: {cause}") from error


def require_unpacked(path: Path) -> None:
    """Refuse an archive, in which SRTM tiles and many other rasters are published, whatever it is named."""
    with path.open("rb") as file:
        header = file.read(max(map(len, ARCHIVE_SIGNATURES)))
    for signature, name in ARCHIVE_SIGNATURES.items():
        if header.startswith(signature):
            raise InputError(f"this is a {name} archive; unpack it, and name the raster inside, such as a .hgt or .tif")


def read_sidecar(path: Path) -> str:
    with error_context(path.name):
        return read_text(path, MAX_SETTINGS_BYTES).strip()


def _contents(path: Path) -> dict[str, bytes]:
    """The files that GDAL may see, by name, the raster first. GDAL knows no byte-order mark."""
    stem = "raster"
    suffix = path.suffix.lower()
    if suffix == ".hgt":
        corner = re.search(r"[NS]\d\d[EW]\d\d\d", path.stem.upper())
        if not corner:
            raise InputError("only an SRTM tile's name says where it lies; name it as it came, such as N45E006.hgt")
        stem = corner[0]
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    if not content:
        raise InputError("the file is empty")
    files = {stem + suffix: content}
    for kind, sidecar in find_sidecars(path).items():
        text = read_sidecar(sidecar)
        if kind is Sidecar.METADATA:
            files[stem + suffix + kind] = _filter_metadata(_read_metadata(sidecar))
        elif text:
            files[stem + kind] = f"{text}\n".encode()
    return files


def read_sidecar_no_data(path: Path) -> float | None:
    """The no-data value in the raster's .aux.xml, which GDAL's drivers for ASCII grids and SRTM tiles pass over."""
    sidecar = find_sidecars(path).get(Sidecar.METADATA)
    value = _read_metadata(sidecar).findtext("PAMRasterBand[@band='1']/NoDataValue") if sidecar else None
    return float(value) if value else None


def _read_metadata(path: Path) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(read_sidecar(path) or "<PAMDataset/>")
    except ElementTree.ParseError as error:
        raise InputError(f"{path.name}: this is not valid XML: {error}") from error


def _filter_metadata(root: ElementTree.Element) -> bytes:
    for parent in (root, *root):
        parent[:] = [child for child in parent if child.tag in METADATA_TAGS and (parent is root or not len(child))]
    # GDAL would also take a file's name or a URL for a coordinate system.
    root[:] = [child for child in root if child.tag != "SRS" or re.match(r"\s*(\w+\[|EPSG:\d+\s*$)", child.text or "")]
    return bytes(ElementTree.tostring(root))
