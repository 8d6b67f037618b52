"""Warzone 2100: a skirmish map, as the one `.wz` archive that goes in the game's maps folder."""

import struct

import numpy as np

from maptools.export.bundle import BLANK_SIGNATURE, Bundle, Request, Target
from maptools.export.containers import json_bytes, zip_bytes
from maptools.export.frame import Frame
from maptools.export.targets.warzone2100.level import level_file
from maptools.export.targets.warzone2100.level import level_name as level_name
from maptools.export.targets.warzone2100.objects import ENGINE, place_objects
from maptools.export.targets.warzone2100.original import lay_original
from maptools.export.targets.warzone2100.terrain import shape_ground, terrain_types
from maptools.export.targets.warzone2100.tilesets import TILESETS, Tileset
from maptools.export.things import as_played
from maptools.placement.gateways import find_gateways
from maptools.rules.engine import padding
from maptools.sheet.model import Sheet
from maptools.warzone.ground import Ground
from maptools.warzone.original import original_of


def make(request: Request) -> Bundle:
    sheet = as_played(request.sheet, ENGINE)
    across, down = padding(sheet)
    frame = Frame(top=down, bottom=down, left=across, right=across)
    tileset = TILESETS[sheet.biome]
    objects = place_objects(sheet, frame, tileset)
    ground, ground_remarks = _make_ground(sheet, frame, tileset)
    folder = f"multiplay/maps/{archive_stem(sheet)}"
    level, level_remarks = level_file(sheet, tileset.dataset, f"{folder}.gam")
    files = {
        f"{archive_stem(sheet)}.addon.lev": level,
        f"{folder}.gam": struct.pack("<4sI16x2I20x", b"game", 8, *ground.words.shape[::-1]),
        **{f"{folder}/{name}": data for name, data in ground.encode().items()},
        f"{folder}/struct.json": json_bytes({"version": 2, "structures": objects.structures}),
        f"{folder}/droid.json": json_bytes({"version": 2, "droids": objects.droids}),
        f"{folder}/feature.json": json_bytes({"version": 2, "features": objects.features}),
    }
    remarks = [f"The game lists it by its id, as {level_name(sheet)}; cell (0, 0) is tile ({across}, {down})."]
    for code in np.unique(sheet.terrain[sheet.obstacles]):
        name = sheet.game.names[code]
        remarks.append(f"The game has no {'' if name == 'lava' else 'impassable '}{name}, so it is cliff.")
    if sheet.fords.any():
        remarks.append("The game has no fords, so they are water: only hovercraft and aircraft cross.")
    return Bundle(
        {request.filename: zip_bytes(files, BLANK_SIGNATURE)},
        remarks + ground_remarks + objects.remarks + level_remarks,
    )


def _make_ground(sheet: Sheet, frame: Frame, tileset: Tileset) -> tuple[Ground, list[str]]:
    heights, words = shape_ground(sheet, frame, tileset)
    gateways = np.add(np.reshape(find_gateways(sheet), (-1, 2, 2)), (frame.left, frame.top))
    ground = Ground(words, heights, terrain_types(tileset), gateways)
    original = original_of(sheet)
    if original is None:
        return ground, []
    if original.paint.shape != sheet.shape:
        return ground, ["The map is no longer the size of its `original`, so its heights and textures are all new."]
    return lay_original(original, ground, sheet, frame, tileset.dataset), []


def archive_stem(sheet: Sheet) -> str:
    return f"{len(sheet.starts)}c-{level_name(sheet)}"


TARGET = Target(ENGINE, "Warzone 2100", ".wz", make, archive_stem)
