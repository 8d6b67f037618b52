"""Reading the text files that users write, with errors that name the line or the key."""

import stat
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from maptools.errors import InputError
from maptools.limits import MAX_SETTINGS_BYTES

T = TypeVar("T")


def require_file(path: Path) -> None:
    """Refuse a folder, and a pipe or a device, which may never end. It is an OSError if there is nothing."""
    mode = path.stat().st_mode
    if not stat.S_ISREG(mode):
        raise InputError(f"this is a {'folder' if stat.S_ISDIR(mode) else 'pipe or a device'}, not a file")


def read_text(path: Path, max_bytes: int) -> str:
    require_file(path)
    if path.stat().st_size > max_bytes:
        raise InputError(f"the file is over the limit of {max_bytes // 1_000_000} MB")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("this is not UTF-8 text; if it is text, save it again with the encoding UTF-8") from error


def is_unicode(name: str) -> bool:
    """False for a file name whose bytes are not UTF-8, which no text file can hold."""
    return name.encode(errors="replace").decode() == name


def read_toml(path: Path, shape: type[T]) -> T:
    """The file as a `shape`, which is any type that msgspec converts to."""
    try:
        values = tomllib.loads(read_text(path, MAX_SETTINGS_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}") from error
    return parse_as(values, shape)


def parse_as(values: Any, shape: type[T], field: str = "") -> T:
    """Plain values as a `shape`. `field` names the place that they came from."""
    with suppress(msgspec.ValidationError, OverflowError):  # spares thousands of props the walk below
        return msgspec.convert(values, shape)
    try:
        return msgspec.convert(floats_to_ints(values), shape)
    except (msgspec.ValidationError, OverflowError, RecursionError) as error:
        raise validation_error(error, field) from error


def floats_to_ints(value: Any) -> Any:
    """Plain values with 2.0 as 2, since programs that rewrite JSON differ in which they write."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if isinstance(value, dict):
        # Thousands of props come through here, so their plain values are spared a call.
        return {
            key: item if type(item) in (str, int) or (type(item) is float and item % 1) else floats_to_ints(item)
            for key, item in value.items()
        }
    return [floats_to_ints(item) for item in value] if isinstance(value, (list, tuple)) else value


def validation_error(error: Exception, field: str) -> InputError:
    """msgspec's complaint, led by the name of the field in place of its `$` path."""
    cause, _, place = str(error).partition(" - at `$")
    place = (field + place.rstrip("`")).lstrip(".")
    return InputError(f"`{place}`: {cause}" if place else cause)
