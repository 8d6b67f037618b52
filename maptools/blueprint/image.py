"""An image file as pixels."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from maptools.errors import InputError
from maptools.grid.arrays import Codes
from maptools.limits import MAX_PIXELS_A_SIDE, require_at_most


@dataclass(frozen=True)
class Picture:
    """Stored values as [y, x, RGBA], and the colour profile that came with them."""

    pixels: Codes
    profile: bytes | None = None
    format: str = "PNG"


def read_picture(path: Path) -> Picture:
    try:
        with Image.open(path) as image:
            require_at_most(max(image.size), MAX_PIXELS_A_SIDE, "pixels a side")
            return Picture(np.asarray(image.convert("RGBA")), image.info.get("icc_profile"), image.format or "PNG")
    except UnidentifiedImageError as error:
        raise InputError("this is not an image that maptools can read; export it as PNG") from error
    except (SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"the image is damaged: {error}") from error
