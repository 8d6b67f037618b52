"""Pictures of a map that is on the disk."""

from pathlib import Path

from PIL import Image

from maptools.errors import InputError
from maptools.jobs.load import load
from maptools.jobs.publish import schematic_path_for
from maptools.render.draw import draw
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
    loaded = load(Path(sheet_path))
    sheet = loaded.sheet.cleared() if cleared else loaded.sheet
    usual = loaded.sheet_path.with_suffix(".3d.png") if view.lower() == "3d" else schematic_path_for(loaded.sheet_path)
    path = Path(output or usual)
    write_picture(draw(sheet, view=view, overlay=overlay, domain=domain), path, loaded.inputs, force=force)
    return path


def require_picture_path(path: Path, inputs: list[Path], *, force: bool) -> None:
    if path.suffix.lower() != ".png":
        raise InputError(f"{path}: pictures are written as PNG, so the name must end in .png")
    require_replaceable(path, is_signed, inputs=inputs, force=force)


def write_picture(image: Image.Image, path: Path, inputs: list[Path], *, force: bool) -> None:
    require_picture_path(path, inputs, force=force)
    write_files({path: sign_png(image)})
