"""A world as the files of its package."""

import hashlib

import msgspec

from maptools.errors import InputError
from maptools.limits import MAX_SHEET_BYTES
from maptools.world import documents
from maptools.world.assembly import World
from maptools.world.documents import SCHEMA_VERSION, Descriptor, TerrainDocument, WorldReport, encode_document


def package_files(world: World, schematic_png: bytes) -> dict[str, bytes]:
    """The descriptor comes last: a folder without one is no package."""
    plan = world.plan
    grids = world.grids
    height, width = plan.shape
    terrain = TerrainDocument(
        schema_version=SCHEMA_VERSION,
        width=width,
        height=height,
        metres_per_cell=plan.cell_m,
        heights_m=(grids.heights + 0).tolist(),
        tiles=grids.tiles.tolist(),
        terrain=[row.tobytes().decode() for row in grids.terrain],
    )
    report = WorldReport(
        schema_version=SCHEMA_VERSION,
        sea_level_policy=plan.policy,
        sources=plan.sea_levels,
        findings=list(world.report.findings),
    )
    files = {
        documents.TERRAIN: encode_document(terrain),
        documents.PLACEMENTS: encode_document(world.placements),
        documents.REPORT: encode_document(report),
        documents.SCHEMATIC: schematic_png,
    }
    if world.sheet:
        files[documents.SHEET] = world.sheet.encoded
    for name, data in files.items():
        if len(data) > MAX_SHEET_BYTES:
            raise InputError(f"the world's {name} would be over the limit of {MAX_SHEET_BYTES // 1_000_000} MB")
    descriptor = Descriptor(
        schema_version=SCHEMA_VERSION,
        id=world.view.id,
        name=world.view.name,
        width=width,
        height=height,
        metres_per_cell=plan.cell_m,
        gap_cells=plan.gap_cells,
        sea_level_policy=plan.policy,
        sources=plan.sources,
        patches=list(plan.patches),
        water_regions=plan.water_regions,
        companions={name: sha256(data) for name, data in files.items()},
    )
    return files | {documents.DESCRIPTOR: encode_descriptor(descriptor)}


def encode_descriptor(descriptor: Descriptor) -> bytes:
    """The descriptor's file, which holds its own hash since nothing else could."""
    blank = encode_document(msgspec.structs.replace(descriptor, sha256=""))
    return encode_document(msgspec.structs.replace(descriptor, sha256=sha256(blank)))


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
