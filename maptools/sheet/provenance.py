"""The record that a sheet keeps of how it was made."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from maptools.limits import MAX_BORDER_CELLS
from maptools.sheet.painting_notes import PaintingNotes
from maptools.sheet.records import Record

PAINTING = "painting"


class SourceFile(Record, frozen=True):
    """A file that a sheet was made from: its name with no folder (or empty), and a hash of what it held."""

    name: str
    digest: str


class Choices(Struct, frozen=True):
    """The options that stages and exports read from a sheet. None leaves the choice to the game.

    `base` is "full", "small", "none" or the name of a stamp's file, and `original` is the name of a file.
    """

    oil_fields: bool = False
    base: str | None = None
    gateways: bool = True
    border: Annotated[int, Meta(ge=0, le=MAX_BORDER_CELLS)] | None = None
    relief: bool = True
    props: bool = True
    original: str | None = None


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
