"""How an export's files show that we wrote them, in formats whose seal cannot be their last bytes."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from PIL import Image

from maptools.export.bundle import BLANK_SEAL, fingerprint
from maptools.pipeline.seals import is_sealed, sealed_png

_BLANK = BLANK_SEAL.encode()
_LABEL = _BLANK.rstrip(b"0")
_DIGITS = len(_BLANK) - len(_LABEL)
_SEAL = re.compile(_LABEL + b"[0-9a-f]{%d}" % _DIGITS)


def sealed(content: bytes | Image.Image) -> bytes:
    if isinstance(content, Image.Image):
        return sealed_png(content)
    return content.replace(_BLANK, _LABEL + hashlib.sha256(content).hexdigest()[:_DIGITS].encode(), 1)


def is_exported(path: Path, companions: Iterable[Path] = ()) -> bool:
    """Whether a file bears an unbroken seal, or one of its companions holds its fingerprint."""
    data = path.read_bytes()
    if _SEAL.search(data):
        return sealed(_SEAL.sub(_BLANK, data, 1)) == data
    if is_sealed(path):
        return True
    mark = fingerprint(data).encode()
    return any(other.is_file() and mark in other.read_bytes() for other in companions)
