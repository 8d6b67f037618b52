"""The JSON documents of a world's package."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from maptools.rules.findings import Finding
from maptools.sheet.records import Number, Positive, Side
from maptools.sheet.writing import by_lines
from maptools.world.layout import MAX_SOURCES, GapCells, GridMember, Policy

SCHEMA_VERSION = 2
DESCRIPTOR = "world.json"
TERRAIN = "terrain.json"
PLACEMENTS = "placements.json"
REPORT = "report.json"
SCHEMATIC = "schematic.png"
SHEET = "sheet.json"

# Left, top, right and bottom, from the world's top-left corner.
Bounds = tuple[float, float, float, float]


class _Strict(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class VersionedDocument(_Strict, frozen=True):
    schema_version: int


class SourceRecord(GridMember, frozen=True):
    """`checksum` is that of the sheet's values, as in its `meta`."""

    width: Side
    height: Side
    sea_level_m: Number
    checksum: str
    origin: Any


class Patch(_Strict, frozen=True):
    """A rectangle of the world. `between` names the sources that a strip or a corner joins."""

    patch_id: str
    kind: Literal["source", "strip", "corner"]
    source_id: str | None
    between: tuple[str, ...]
    bounds_m: Bounds


class WaterRegion(_Strict, frozen=True):
    source_id: str | None
    patch_id: str
    bounds_m: Bounds
    level_m: float


class Descriptor(VersionedDocument, frozen=True):
    """`sha256` is that of this document with an empty `sha256`."""

    id: str
    name: str
    width: Side
    height: Side
    metres_per_cell: Positive
    gap_cells: GapCells
    sea_level_policy: Policy
    sources: Annotated[list[SourceRecord], Meta(min_length=1, max_length=MAX_SOURCES)]
    patches: list[Patch]
    water_regions: list[WaterRegion]
    companions: dict[str, str]
    sha256: str = ""


class TerrainDocument(VersionedDocument, frozen=True):
    """Grids as in a sheet, but for `heights_m`, which are metres on the world's one datum."""

    width: Side
    height: Side
    metres_per_cell: Positive
    heights_m: list[list[Number]]
    tiles: list[list[Annotated[int, Meta(ge=0, le=3)]]]
    terrain: list[str]


class Placement(_Strict, frozen=True):
    """`x` and `y` are cells, `z_m` is the ground there, and `fields` are the thing's others, as in a sheet."""

    id: str
    source_id: str
    x: Number
    y: Number
    z_m: float
    fields: dict[str, Any]


class PlacedStart(Placement, frozen=True):
    player: int
    team: int
    source_player: int


class Placements(VersionedDocument, frozen=True):
    starts: list[PlacedStart]
    objects: list[Placement]
    units: list[Placement]
    props: list[Placement]


class SeaLevels(_Strict, frozen=True):
    source_id: str
    original_sea_level_m: float
    final_sea_level_m: float
    offset_m: float


class WorldReport(VersionedDocument, frozen=True):
    sea_level_policy: Policy
    sources: list[SeaLevels]
    findings: list[Finding]


def encode_document(document: VersionedDocument) -> bytes:
    return by_lines(msgspec.structs.asdict(document))
