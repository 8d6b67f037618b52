"""A checksum of a sheet's values, which tells our own output from an edit however the file has been reformatted."""

import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import json


def digest(value: Any) -> str:
    """A stable hash of JSON values and grids, blind to the order of keys and to 2 being written 2.0."""
    return hashlib.sha256(json.encode(_canonical(value), order="sorted")).hexdigest()


def checksum(document: Mapping[str, Any]) -> str:
    meta = {key: value for key, value in (document.get("meta") or {}).items() if key != "checksum"}
    return "sha256:" + digest({**document, "meta": meta})


def _canonical(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _canonical(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_canonical(item) for item in value]
    if isinstance(value, np.ndarray):
        grid = np.ascontiguousarray(value + 0, "<f8" if value.dtype.kind == "f" else "u1")
        return hashlib.sha256(grid.data).hexdigest()
    return int(value) if isinstance(value, float) and value.is_integer() else value
