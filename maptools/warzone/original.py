"""The ground of an imported map. It is a zip beside the painting, and a sheet carries a copy of that."""

from base64 import b64decode, b64encode
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from maptools.errors import InputError, error_context
from maptools.grid.arrays import Codes
from maptools.sheet.model import Sheet
from maptools.warzone.archive import Archive, read_bytes
from maptools.warzone.ground import Ground


class Original(NamedTuple):
    """`paint` is what the painting read as when it was new, and `tileset` is the digit that ends its dataset."""

    ground: Ground
    paint: Codes
    tileset: str

    @classmethod
    def decode(cls, data: bytes) -> Self:
        files = Archive(data)
        ground = Ground.decode(files)
        paint = np.frombuffer(files["paint"], np.uint8)
        if paint.size != ground.words.size:
            raise InputError("its paint and its ground differ in size")
        return cls(ground, paint.reshape(ground.words.shape), files["tileset"].decode("latin-1"))

    def files(self) -> dict[str, bytes]:
        return self.ground.encode() | {"paint": self.paint.tobytes(), "tileset": self.tileset.encode()}


def with_original(sheet: Sheet, data: bytes) -> Sheet:
    return sheet.with_provenance(original=b64encode(data).decode())


def read_original(path: Path) -> str:
    """The file as a sheet holds it, once it is known to be sound."""
    try:
        with error_context(path):
            data = read_bytes(path)
            Original.decode(data)
    except InputError as error:
        raise InputError(
            f"{error}. Put the file back, or remove `original` to have new heights and textures"
        ) from error
    return b64encode(data).decode()


def original_of(sheet: Sheet) -> Original | None:
    stored = sheet.meta.get("maptools", {}).get("original")
    with error_context("`meta.maptools.original`"):
        try:
            return Original.decode(b64decode(stored)) if stored else None
        except (TypeError, ValueError) as error:
            raise InputError("this is not Base64") from error
