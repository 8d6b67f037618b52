"""Elevation files, written as the programs that make them do."""

from pathlib import Path

import numpy as np
import rasterio
from PIL import Image
from scipy import ndimage

from maptools import Options
from maptools.elevation.raster import read_elevation
from maptools.sheet.asymmetry import asymmetries
from maptools.sheet.tiles import tiles_for
from tests.kit import among

LOW, HIGH = -200, 455.35  # a step of 16-bit grey is then one centimetre


def read(**options):
    return read_elevation(Options(**options))


def slope(west=10.0, east=90.0, size=(80, 64)):
    return np.tile(np.linspace(west, east, size[0]), (size[1], 1)).round(2)


def hills(seed, size=(80, 64), relief=40, base=30):
    ground = ndimage.gaussian_filter(np.random.default_rng(seed).standard_normal(size[::-1]), 5)
    return (base + relief * ground / abs(ground).max()).round(2)


def grey(metres, path="ground.png"):
    """The options that put these heights under a painting."""
    Image.fromarray(np.rint((metres - LOW) * 100).astype(np.uint16)).save(path)
    return {"heights": path, "height_range": f"{LOW},{HIGH}"}


def words(options):
    return [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", value)]


def geotiff(values, path="ground.tif", *, cell=(20, 20), corner=(500_000, 5_000_000), crs="EPSG:32632", **profile):
    bands = values[None] if values.ndim == 2 else values
    transform = rasterio.Affine(cell[0], 0, corner[0], 0, -cell[1], corner[1])
    shape = dict(zip(("count", "height", "width"), bands.shape, strict=True))
    with rasterio.open(
        path, "w", "GTiff", **shape, dtype=values.dtype, crs=crs, transform=transform, **profile
    ) as file:
        file.write(bands)
    return {"heights": path}


def ascii_grid(metres, path="ground.asc", *, cell=20, y=0, newline="\n", encoding="utf-8"):
    header = f"ncols {metres.shape[1]}\nnrows {metres.shape[0]}\nxllcorner 0\nyllcorner {y}\ncellsize {cell}\n"
    rows = "\n".join(" ".join(map(str, row)) for row in metres.tolist())
    Path(path).write_text(f"{header}NODATA_value -9999\n{rows}\n", encoding, newline=newline)
    return {"heights": path}


def tile(metres, encoding, path="tile.png"):
    number = np.rint((metres + 32768) * 256 if encoding == "terrarium" else (metres + 10000) * 10).astype(int)
    Image.fromarray(np.stack([number >> 16, number >> 8 & 255, number & 255], -1).astype(np.uint8)).save(path)
    return {"heights": path, "height_encoding": encoding}


def edits(sheet):
    return {edit["kind"]: edit for edit in sheet.meta["source"]["edits"]}


def assert_sound(sheet):
    """What holds of every sheet on real ground."""
    assert np.array_equal(sheet.heights, sheet.heights.round(2))
    assert np.array_equal(sheet.tiles, tiles_for(sheet.levels, sheet.terrain, sheet.game, walk_cap=False))
    assert np.array_equal(among(sheet.terrain, "wh"), sheet.heights < sheet.water_level)
    assert not asymmetries(sheet, sheet.declared_mirror.exact)
