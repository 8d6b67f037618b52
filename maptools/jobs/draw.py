"""Pictures of a map that is on the disk."""

from pathlib import Path

from PIL import Image

from maptools.errors import InputError, error_context
from maptools.jobs.load import load_map, locate_map
from maptools.jobs.publish import schematic_path_for
from maptools.render.draw import draw
from maptools.render.plan import Overlay
from maptools.render.schematic import draw_schematic
from maptools.rules.ruler import judge
from maptools.sheet.model import Sheet
from maptools.storage.atomic import write_files
from maptools.storage.ownership import require_replaceable
from maptools.storage.signatures import is_signed, sign_png


def schematic(
    sheet_path: Path | str,
    output: Path | str | None = None,
    *,
    view: str = "plan",
    overlay: str | None = None,
    domain: str = "ground",
    cleared: bool = False,
    force: bool = False,
) -> Path:
    """Draw a sheet, a painting or a map file with its faults, and return where the picture is."""
    source = Path(sheet_path)
    sheet = load_map(sheet_path, force=force)
    sheet = sheet.cleared() if cleared else sheet
    home, inputs = locate_map(source, sheet)
    path = Path(output or (home.with_name(f"{home.stem}.3d.png") if view.lower() == "3d" else schematic_path_for(home)))
    write_picture(draw(sheet, view=view, overlay=overlay, domain=domain), path, inputs, force=force)
    return path


def write_schematic(sheet: Sheet, sheet_path: Path, path: Path, overlay: Overlay | None, *, force: bool) -> None:
    with error_context(sheet_path):
        report = judge(sheet)
    write_picture(draw_schematic(sheet, report, overlay), path, locate_map(sheet_path, sheet)[1], force=force)


def require_picture_path(path: Path, inputs: list[Path], *, force: bool) -> None:
    if path.suffix.lower() != ".png":
        raise InputError(f"{path}: pictures are written as PNG, so the name must end in .png")
    require_replaceable(path, is_signed, inputs=inputs, force=force)


def write_picture(image: Image.Image, path: Path, inputs: list[Path], *, force: bool) -> None:
    require_picture_path(path, inputs, force=force)
    write_files({path: sign_png(image)})
