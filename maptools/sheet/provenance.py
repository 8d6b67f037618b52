"""The record that a sheet keeps of how it was made."""

from typing import Any

from msgspec import field

from maptools.sheet.painting_notes import PaintingNotes
from maptools.sheet.records import Record

PAINTING = "painting"


class SourceFile(Record, frozen=True):
    """A file that a sheet was made from: its name with no folder (or empty), and a hash of what it held."""

    name: str
    digest: str


class Provenance(Record, frozen=True):
    """`meta.maptools`: how the sheet was made.

    `options` has those that are not defaults, keyed as in a map file, less the id and what `passes` holds.
    `sources` is keyed by `PAINTING`, or by the option that names the file.
    """

    options: dict[str, Any] = field(default_factory=dict)
    sources: dict[str, SourceFile] = field(default_factory=dict)
    rules: dict[str, Any] = field(default_factory=dict)
    painting: PaintingNotes = PaintingNotes()
    passes: dict[str, dict[str, Any]] = field(default_factory=dict)
    edited: bool = False
