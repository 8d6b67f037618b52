"""Warzone 2100: a skirmish map, as the one `.wz` archive that goes in the game's maps folder."""

import struct

import numpy as np

from maptools.export.bundle import BLANK_SIGNATURE, Bundle, Request, Target
from maptools.export.containers import json_bytes, zip_bytes
from maptools.export.frame import Frame
from maptools.export.targets.warzone2100.level import level_file
from maptools.export.targets.warzone2100.level import level_name as level_name
from maptools.export.targets.warzone2100.objects import ENGINE, place_objects
from maptools.export.targets.warzone2100.terrain import map_file, types_file
from maptools.export.targets.warzone2100.tilesets import TILESETS
from maptools.export.things import checked_starts
from maptools.rules.engine import padding
from maptools.rules.ruler import for_engine
from maptools.sheet.model import Sheet


def make(request: Request) -> Bundle:
    sheet = for_engine(request.sheet, ENGINE)
    starts = checked_starts(sheet)
    across, down = padding(sheet)
    frame = Frame(top=down, bottom=down, left=across, right=across)
    tileset = TILESETS[sheet.biome]
    objects = place_objects(sheet, starts, frame, tileset)
    folder = f"multiplay/maps/{archive_stem(sheet)}"
    level, level_remarks = level_file(sheet, tileset.dataset, f"{folder}.gam")
    files = {
        f"{archive_stem(sheet)}.addon.lev": level,
        f"{folder}.gam": struct.pack("<4sI16x2I20x", b"game", 8, sheet.width + 2 * across, sheet.height + 2 * down),
        f"{folder}/game.map": map_file(sheet, frame, tileset),
        f"{folder}/ttypes.ttp": types_file(tileset),
        f"{folder}/struct.json": json_bytes({"version": 2, "structures": objects.structures}),
        f"{folder}/droid.json": json_bytes({"version": 2, "droids": objects.droids}),
        f"{folder}/feature.json": json_bytes({"version": 2, "features": objects.features}),
    }
    remarks = [f"The game lists it by its id, as {level_name(sheet)}; cell (0, 0) is tile ({across}, {down})."]
    for code in np.unique(sheet.terrain[sheet.obstacles & ~sheet.mask("forest")]):
        name = sheet.game.names[code]
        remarks.append(f"The game has no {'' if name == 'lava' else 'impassable '}{name}, so it is cliff.")
    if sheet.fords.any():
        remarks.append("The game has no fords, so they are water: only hovercraft and aircraft cross.")
    return Bundle({request.filename: zip_bytes(files, BLANK_SIGNATURE)}, remarks + objects.remarks + level_remarks)


def archive_stem(sheet: Sheet) -> str:
    return f"{len(sheet.starts)}c-{level_name(sheet)}"


TARGET = Target(ENGINE, "Warzone 2100", ".wz", make, archive_stem)
