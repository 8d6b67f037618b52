"""A checksum of a sheet's values, which tells our own output from an edit however the file has been reformatted."""

import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import json
from numpy.typing import NDArray

from maptools.textfiles import with_whole_numbers


def _grid_digest(grid: NDArray[Any]) -> str:
    return hashlib.sha256(np.ascontiguousarray(grid + 0, "<f8" if grid.dtype.kind == "f" else "u1").data).hexdigest()


_SORTED = json.Encoder(order="sorted", enc_hook=_grid_digest)


def digest(value: Any) -> str:
    """A stable hash of JSON values and grids, blind to the order of keys and to 2 being written 2.0."""
    return hashlib.sha256(_SORTED.encode(with_whole_numbers(value))).hexdigest()


def checksum(document: Mapping[str, Any]) -> str:
    meta = {key: value for key, value in (document.get("meta") or {}).items() if key != "checksum"}
    return "sha256:" + digest({**document, "meta": meta})
