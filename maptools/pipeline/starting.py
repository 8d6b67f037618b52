"""New: a canvas to start painting on."""

import io
import os
from pathlib import Path

from PIL import Image

from maptools.blueprint.palette import load_palette
from maptools.blueprint.starter import canvas_side, painted, starter_entries
from maptools.errors import InputError
from maptools.grid.symmetry import Symmetry
from maptools.pipeline.files import write_files


def new(
    blueprint: Path | str,
    *,
    players: int = 2,
    size: int | None = None,
    mirror: Symmetry | str = Symmetry.NONE,
    palette: Path | str = "default",
) -> tuple[int, int]:
    """Write a starter canvas, and return its width and height."""
    key = load_palette(palette)
    image = painted(starter_entries(players, canvas_side(players, size), Symmetry(mirror), key), key)
    write_new_blueprint(image, Path(blueprint))
    return image.size


def require_new_blueprint(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path}: this exists, and a painting is never overwritten; choose another name")
    if path.suffix.lower() != ".png":
        raise InputError(f"{path}: a new blueprint is a PNG, so its name must end in .png")


def write_new_blueprint(image: Image.Image, path: Path) -> None:
    require_new_blueprint(path)
    image.save(buffer := io.BytesIO(), "PNG")
    write_files({path: buffer.getvalue()})
