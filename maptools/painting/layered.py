"""The flattened picture that a paint program saves inside its own layered file."""

import io
import zipfile
from pathlib import Path

from PIL import Image

from maptools.errors import InputError
from maptools.limits import MAX_PIXELS_A_SIDE, require_at_most

_MERGED = "mergedimage.png"
_INDEXES = {"stack.xml": "OpenRaster", "maindoc.xml": "Krita"}
_MAX_MERGED_BYTES = 9 * MAX_PIXELS_A_SIDE**2  # 16-bit RGBA that does not compress at all


def merged_png(path: Path) -> tuple[io.BytesIO, str]:
    """The PNG inside an OpenRaster or Krita file, and which of the two that is."""
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if _MERGED not in names:
            kind = next((kind for index, kind in _INDEXES.items() if index in names), None)
            if kind:
                raise InputError(
                    f"this {kind} file holds layers but no flattened picture ({_MERGED}); "
                    "open it in Krita or GIMP and export it as PNG"
                )
            if any(name.endswith("game.map") for name in names):
                raise InputError("this is a Warzone map and not a picture; `maptools import` makes a painting of it")
            raise InputError("this is a ZIP archive and not a picture; unpack it, or export the picture as PNG")
        require_at_most(archive.getinfo(_MERGED).file_size, _MAX_MERGED_BYTES, "bytes of picture")
        return io.BytesIO(archive.read(_MERGED)), "KRA" if "maindoc.xml" in names else "ORA"


def photoshop_composite(path: Path) -> Image.Image:
    """The flattened picture of a PSD file. Pillow's reader takes a saved selection for alpha, and fails on 16 bits."""
    from psd_tools import PSDImage
    from psd_tools.api.utils import get_transparency_index, has_transparency
    from psd_tools.constants import ColorMode, Resource

    document = PSDImage.open(path)
    is_rgb = document.color_mode == ColorMode.RGB
    image = document.topil(apply_icc=document.color_mode not in (ColorMode.RGB, ColorMode.LAB))
    if image is None:
        raise InputError('this Photoshop file holds no flattened picture; save it with "Maximize Compatibility" on')
    if image.mode in ("LAB", "CMYK") and has_transparency(document):  # these modes have no room for the alpha
        image = image.convert("RGB")
        image.putalpha(document.topil(get_transparency_index(document) % document.channels, apply_icc=False) or 255)
    image.info["icc_profile"] = document.image_resources.get_data(Resource.ICC_PROFILE) if is_rgb else None
    return image
