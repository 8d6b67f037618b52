"""Zip, XML and JSON, each written the same way every time."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from msgspec import json

from maptools.export.names import xml_text

_UNIX = 3
_READABLE_FILE = 0o100644


def zip_bytes(files: Mapping[str, bytes], comment: str = "") -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = comment.encode()
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = _UNIX
            entry.external_attr = _READABLE_FILE << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def json_bytes(value: Any) -> bytes:
    return json.format(json.encode(value), indent=2) + b"\n"


def element(tag: str, /, *content: Element | str, **attributes: object) -> Element:
    """An element that holds other elements, or text."""
    made = Element(tag, {name: _written(value) for name, value in attributes.items()})
    made.extend([part for part in content if isinstance(part, Element)])
    made.text = xml_text("".join(part for part in content if isinstance(part, str)))
    return made


def xml_bytes(root: Element, comment: str) -> bytes:
    ElementTree.indent(root, " ")
    body = ElementTree.tostring(root, "unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {comment} -->\n{body}\n'.encode()


def _written(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else xml_text(str(value))
