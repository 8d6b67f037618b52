"""Pictures of a sheet that is already on the disk."""

from pathlib import Path

from PIL import Image

from maptools.pipeline.publishing import PAINTING_SUFFIXES, schematic_path_for, write_picture
from maptools.pipeline.seals import is_sealed
from maptools.render.overlays import Overlay, overlay_named
from maptools.render.schematic import draw_schematic
from maptools.rules.ruler import judge
from maptools.sheet.model import Sheet
from maptools.sheet.reading import read_sheet


def schematic(
    sheet_path: Path | str,
    output: Path | str | None = None,
    *,
    overlay: str | None = None,
    domain: str = "ground",
    force: bool = False,
) -> Path:
    """Draw a sheet with its faults, and return where the picture is."""
    sheet = read_sheet(sheet_path)
    shown = overlay_named(overlay, sheet, domain) if overlay else None
    path = Path(output or schematic_path_for(Path(sheet_path)))
    write_schematic(sheet, Path(sheet_path), path, shown, force=force)
    return path


def write_schematic(sheet: Sheet, sheet_path: Path, path: Path, overlay: Overlay | None, *, force: bool) -> None:
    write_picture_of(sheet_path, draw_schematic(sheet, judge(sheet), overlay), path, force=force)


def write_picture_of(sheet_path: Path, image: Image.Image, path: Path, *, force: bool) -> None:
    """Not even `force` replaces the painting beside the sheet that shares its name, which is likely its blueprint."""
    paintings = [sheet_path.with_suffix(suffix) for suffix in PAINTING_SUFFIXES]
    unsealed = [painting for painting in paintings if painting.is_file() and not is_sealed(painting)]
    write_picture(image, path, inputs=[sheet_path, *unsealed], force=force)
