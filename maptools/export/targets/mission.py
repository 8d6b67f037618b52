"""A mission file: the players, starting forces, objects, areas, objectives and triggers that go with a sheet."""

from maptools.export.bundle import BLANK_SIGNATURE, Bundle, Request, Target, left_out
from maptools.export.containers import json_bytes
from maptools.export.names import file_stem
from maptools.export.things import scenario_left_out, things_by_group
from maptools.textfiles import floats_to_ints


def make(request: Request) -> Bundle:
    sheet = request.sheet
    written = sheet.field("mission")
    factions = sheet.factions
    objects = things_by_group(sheet)["objects"]
    document = {
        "generator": BLANK_SIGNATURE,
        "id": sheet.id,
        "name": sheet.name,
        "briefing": sheet.mission.briefing,
        "map": {"file": request.link_for_json(), "theatreId": sheet.theatre},
        "players": [
            start.to_json() | ({"faction": factions[start.player]} if start.player in factions else {})
            for start in sorted(sheet.starts, key=lambda start: start.player)
        ],
        "startingForces": sheet.field("units"),
        "objects": floats_to_ints(
            [{"type": item.type, "x": item.x, "y": item.y, **item.properties} for item in objects]
        ),
        "areas": [
            {"id": name, "role": role, "xMin": left, "yMin": top, "xMax": right, "yMax": bottom}
            for name, role, left, top, right, bottom in sheet.zones
        ],
        "objectives": written.get("objectives", []) if isinstance(written, dict) else [],
        "triggers": sheet.mission.triggers,
    }
    remarks = left_out("since an area is a rectangle", zone=scenario_left_out(sheet, zones=False)["zone"])
    return Bundle({request.filename: json_bytes(document)}, remarks)


TARGET = Target("mission", "Mission file", ".json", make, lambda sheet: f"{file_stem(sheet)}.mission", links=True)
