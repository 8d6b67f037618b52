"""A menu entry and its preview, in a JSON list that keeps its other entries."""

import os
from typing import Any

import msgspec

from maptools.errors import InputError
from maptools.export.bundle import Bundle, Request, Target
from maptools.export.containers import json_bytes
from maptools.export.names import file_stem
from maptools.render.plan import draw_preview

PREVIEW_PX = (512, 512)


def make(request: Request) -> Bundle:
    sheet = request.sheet
    preview_name = f"{file_stem(sheet)}.preview.png"
    entry = {
        "id": sheet.id,
        "label": sheet.name,
        "file": request.link_for_json(),
        "players": len(sheet.starts),
        "theatre": sheet.theatre,
        "preview": preview_name,
        "kind": sheet.ground_source.get("kind", "hand"),
    }
    entries = _entries(request.earlier or "")
    own = [index for index, other in enumerate(entries) if isinstance(other, dict) and other.get("id") == sheet.id]
    for index in own:
        _require_same_sheet(entries[index].get("file"), request)
        entries[index] |= entry
    files = {request.filename: json_bytes(entries if own else [*entries, entry])}
    remark = f"{'Updated' if own else 'Added'} the entry {sheet.id!r}."
    return Bundle(files | {preview_name: draw_preview(sheet, PREVIEW_PX)}, [remark])


def _require_same_sheet(link: Any, request: Request) -> None:
    """An entry follows a sheet that has moved, but is not taken from one that is still there."""
    if not (request.folder and isinstance(link, str)):
        return
    other = request.folder / link
    own = request.folder / request.sheet_link
    if os.path.isfile(other) and not (own.exists() and own.samefile(other)):  # noqa: PTH113
        raise InputError(
            f"the entry {request.sheet.id!r} is that of {link}; give this map another --id, or use --force"
        )


def _entries(text: str) -> list[Any]:
    """A number stays as it was written, so that other entries lose no digit."""
    try:
        return msgspec.json.Decoder(list[Any], float_hook=msgspec.Raw).decode(text.strip() or "[]")
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is kept, since it is not a JSON list that an entry can join: {error}") from error


TARGET = Target("curated", "Menu entry", ".json", make, lambda sheet: "curated", lists=True, links=True)
