"""A sheet as JSON text, with one grid row or one record on a line so that a diff is readable, and its checksum."""

import hashlib
import io
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec import json
from numpy.typing import NDArray

from maptools.textfiles import floats_to_ints

LETTER_GRIDS = ("paint", "terrain", "cliffLevels")


def encode(document: Mapping[str, Any]) -> bytes:
    """The file's bytes. Our own new work gets a checksum. One that is there already stays, and so shows any edit."""
    meta = document.get("meta") or {}
    if "maptools" in meta and "checksum" not in meta:
        document = {**document, "meta": {**meta, "checksum": checksum(document)}}
    return by_lines(document)


def by_lines(document: Mapping[str, Any]) -> bytes:
    text = io.BytesIO()  # which hands over its buffer, where joining the lines would hold each of them twice
    for number, (name, value) in enumerate(document.items()):
        text.write((b",\n" if number else b"{\n") + json.encode(name) + b": ")
        lines = _lines(name, value)
        if lines is None:
            text.write(json.encode(value))
            continue
        opening, closing = (b"{", b"}") if name == "meta" else (b"[", b"]")
        text.writelines((b",\n " if index else opening + b"\n ") + line for index, line in enumerate(lines))
        text.write(b"\n" + closing)
    text.write(b"\n}\n")
    return text.getvalue()


def _lines(name: str, value: Any) -> Iterable[bytes] | None:
    """The lines of a field that takes several."""
    if name == "meta" and value:
        return (json.encode(key) + b": " + json.encode(item) for key, item in value.items())
    if not isinstance(value, np.ndarray):
        return map(json.encode, value) if isinstance(value, list) and value else None
    if name in LETTER_GRIDS:
        return (b'"' + row.tobytes() + b'"' for row in value)
    if value.dtype == np.uint8 and value.max() < 10:
        digits = np.full((len(value), 2 * value.shape[1] + 1), ord(","), np.uint8)
        digits[:, 0] = ord("[")
        digits[:, 1::2] = value + ord("0")
        digits[:, -1] = ord("]")
        return map(bytes, digits)
    return (_row_text(row.tobytes(), row.dtype) for row in value)


@lru_cache(maxsize=512)  # from one save of a painting to the next, most rows are the same
def _row_text(numbers: bytes, dtype: np.dtype[Any]) -> bytes:
    """Adding zero turns -0.0 into 0.0, and a whole number needs no ".0"."""
    text = json.encode((np.frombuffer(numbers, dtype) + 0).tolist())
    return text[:-1].replace(b".0,", b",").removesuffix(b".0") + b"]"


def _grid_digest(grid: NDArray[Any]) -> str:
    return hashlib.sha256(np.ascontiguousarray(grid + 0, "<f8" if grid.dtype.kind == "f" else "u1").data).hexdigest()


_SORTED = json.Encoder(order="sorted", enc_hook=_grid_digest)


def digest(value: Any) -> str:
    """A stable hash of JSON values and grids, blind to the order of keys and to 2 being written 2.0."""
    return hashlib.sha256(_SORTED.encode(floats_to_ints(value))).hexdigest()


def checksum(document: Mapping[str, Any]) -> str:
    """A hash of a sheet's values, which tells our own output from an edit however the file was reformatted."""
    meta = {key: value for key, value in (document.get("meta") or {}).items() if key != "checksum"}
    return "sha256:" + digest({**document, "meta": meta})
