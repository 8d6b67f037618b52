"""A sheet as JSON text, with one grid row or one record on a line so that a diff is readable, and its checksum."""

import hashlib
from collections.abc import Mapping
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
    fields = (json.encode(name) + b": " + _encoded(name, value) for name, value in document.items())
    return b"".join([b"{\n", b",\n".join(fields), b"\n}\n"])


def _encoded(name: str, value: Any) -> bytes:
    if name == "meta":
        return _lines([json.encode(key) + b": " + json.encode(item) for key, item in value.items()], b"{}")
    if isinstance(value, np.ndarray) and name in LETTER_GRIDS:
        return _lines([b'"' + row.tobytes() + b'"' for row in value], b"[]")
    if isinstance(value, np.ndarray) and value.dtype == np.uint8 and value.max() < 10:
        text = np.full((len(value), 2 * value.shape[1] + 1), ord(","), np.uint8)
        text[:, 0], text[:, 1::2], text[:, -1] = ord("["), value + ord("0"), ord("]")
        return _lines(list(map(bytes, text)), b"[]")
    if isinstance(value, np.ndarray):
        # Adding zero turns -0.0 into 0.0, and a whole number needs no ".0".
        rows = (json.encode((row + 0).tolist()) for row in value)
        return _lines([row.replace(b".0,", b",").replace(b".0]", b"]") for row in rows], b"[]")
    if isinstance(value, list) and value:
        return _lines([json.encode(item) for item in value], b"[]")
    return json.encode(value)


def _lines(lines: list[bytes], brackets: bytes) -> bytes:
    return b"".join([brackets[:1], b"\n ", b",\n ".join(lines), b"\n", brackets[1:]])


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
