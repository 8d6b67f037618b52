"""The Python API on sheets: an image becomes a `Sheet`, passes take and return sheets, and a sheet is drawn or written.

Only `write_sheet` touches the disk, apart from reading the files that options name.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from maptools.jobs.passes import for_editing, parse_prop_mirror
from maptools.jobs.publish import Destination
from maptools.jobs.textures import refresh_textures
from maptools.landscape.passes import Dress, Pass, Surface, Tiers, apply_passes
from maptools.options import Options
from maptools.painting.image import as_picture
from maptools.project.conversion import Conversion
from maptools.project.map_file import MapSource
from maptools.rules.findings import Report
from maptools.sheet.model import Sheet
from maptools.sheet.records import Biome


def from_image(image: Image.Image | NDArray[np.uint8], options: Options | None = None) -> Sheet:
    """The sheet that `convert` would make of a Pillow image, or of an array [y, x, RGB or RGBA]. It is not judged."""
    no_files = MapSource(Path("map"), Path("map"), None, Options())
    conversion = Conversion.prepare(no_files, options or Options(), "map")
    return refresh_textures(conversion.sheet(conversion.read(as_picture(image))))


def raise_relief(sheet: Sheet, *, clamp: float | None = None, seed: str | None = None, force: bool = False) -> Sheet:
    """The sheet after `tiers`. `force` discards edits to what an earlier run of the pass made."""
    checked = Options(clamp=clamp, seed=seed)
    return _apply(sheet, Tiers(clamp=checked.clamp, seed=checked.seed), force)


def paint_surface(sheet: Sheet, *, biome: Biome | str | None = None, force: bool = False) -> Sheet:
    """The sheet after `surface`, in this biome or else its own."""
    wanted = Surface(biome=Biome(Options(biome=biome).biome) if biome else None)
    return _apply(sheet, wanted, force)


def scatter_props(sheet: Sheet, *, mirror: str = "auto", seed: str | None = None, force: bool = False) -> Sheet:
    """The sheet after `dress`."""
    return _apply(sheet, Dress(mirror=parse_prop_mirror(mirror), seed=Options(seed=seed).seed), force)


def _apply(sheet: Sheet, wanted: Pass, force: bool) -> Sheet:
    return refresh_textures(apply_passes(for_editing(sheet), [wanted], force=force))


def write_sheet(sheet: Sheet, path: Path | str, *, force: bool = False) -> None:
    """Write a sheet, whatever rules it breaks. Without `force` it replaces only a sheet that nobody has edited."""
    Destination(Path(path), [], force=force, schematic=False).publish(refresh_textures(sheet), Report(), write=True)
