"""A map's id, name and credits, and making text safe for the places that it is written in."""

import hashlib
import re
import unicodedata

from maptools.sheet.model import Sheet

MAX_NAME_LENGTH = 32
_HASH_LENGTH = 6
_WINDOWS_DEVICES = r"con|prn|aux|nul|(com|lpt)\d"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def plain_name(text: str, reserved: str = "") -> str:
    """A letter and then letters, digits, `-` and `_`. A space becomes `-`.

    Text that has to change in any other way gains a hash, so that two stay two. So does a name that matches the
    regular expression `reserved`, in any letter case.
    """
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = re.sub(r"[^\w-]+", "-", unaccented).strip("-_")
    name = name if name[:1].isalpha() else f"map-{name}".rstrip("-")
    is_reserved = re.fullmatch(f"{_WINDOWS_DEVICES}|{reserved}", name, re.IGNORECASE)
    if len(name) <= MAX_NAME_LENGTH and not is_reserved and name == text.replace(" ", "-"):
        return name
    mark = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_HASH_LENGTH]
    return f"{name[: MAX_NAME_LENGTH - _HASH_LENGTH - 1]}-{mark}"


def file_stem(sheet: Sheet) -> str:
    return plain_name(sheet.id or "map")


def credits_of(sheet: Sheet) -> dict[str, str]:
    """The map's `author`, `licence` and `date`, and the `attribution` of its elevation data: those that it has."""
    given = {name: sheet.meta.get(name) for name in ("author", "licence", "date")}
    given["attribution"] = sheet.ground_source.get("attribution")
    return {name: text for name, text in given.items() if text and isinstance(text, str)}


def xml_text(text: str) -> str:
    """Without the characters that XML cannot hold, even escaped."""
    return _NOT_XML.sub("\ufffd", text)
