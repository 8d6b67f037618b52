"""Saving a picture small enough to keep in the repository."""

from PIL import Image

from tests.kit import ROOT

IMAGES = ROOT / "docs" / "images"


def keep(image: Image.Image, name: str) -> None:
    path = IMAGES / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".jpg":
        image.convert("RGB").save(path, quality=82, optimize=True)
    else:
        image.save(path, optimize=True)
