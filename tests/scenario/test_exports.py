"""The mission file, and what every export does with a scenario."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from maptools.export.things import EngineThings
from maptools.jobs.export import TARGETS, download
from maptools.rules.ruler import for_engine
from tests.export.kit import glb_document, unzipped
from tests.kit import meadow, run, sheet_of
from tests.scenario.test_map_file import TEXT, written


def test_the_mission_file_of_a_painting_links_to_a_sheet_that_exists():
    run("export", written(TEXT), "--to", "mission", "-o", "missions")
    mission = json.loads(Path("missions/map.mission.json").read_text())
    assert mission["map"] == {"file": "../map.json", "theatreId": "temperate"}
    assert Path("map.json").is_file()
    assert mission["players"][1] == {"player": 2, "team": 2, "x": 10, "y": 30, "faction": "North"}
    assert mission["startingForces"][1] == {"type": "Infantry", "player": 2, "x": 20, "y": 40, "id": "guard"}
    assert mission["areas"] == [{"id": "middle", "role": "area", "xMin": 36, "yMin": 28, "xMax": 43, "yMax": 35}]
    assert mission["objectives"] == [{"kind": "hold", "player": 1, "zone": "middle", "seconds": 120}]
    assert (mission["briefing"], mission["triggers"]) == ("Hold it.", [{"when": {"seconds": 30}, "say": "Go"}])


def test_a_downloaded_mission_comes_with_its_sheet():
    files = unzipped(download(sheet_of(meadow()), "mission").data)
    assert f"map/{json.loads(files['map/map.mission.json'])['map']['file']}" in files


def test_an_engine_gets_the_units_that_the_game_names_for_it():
    Path("mine.toml").write_text(
        '[units.Mech]\nengine_names.warzone2100 = "BarbarianBuggy"\n[units.Scout.engine_names]\n0ad = ""'
    )
    kinds = ("tank", "Mech", "Scout", "Dragon")
    units = [{"type": kind, "player": 2, "at": [60, 30 + index]} for index, kind in enumerate(kinds)]
    sheet = sheet_of(meadow(), game="mine.toml", units=units)
    warzone, zero_ad = (EngineThings(for_engine(sheet, engine), {}, "") for engine in ("warzone2100", "0ad"))
    assert [name for name, _ in warzone.units] == ["CobraMedCnTrks", "BarbarianBuggy", "ViperMG01Wheels"]
    assert [thing.type for thing in zero_ad.unmatched] == ["Oil", "Oil", "Mech", "Scout", "Dragon"]


AWKWARD = 'He said "go" & it\'s <b>]]></b> --> \\ $x\nplayers 9'


def texts_in(value):
    """Every string in parsed JSON or XML, and in any JSON that such a string holds."""
    if isinstance(value, ElementTree.Element):
        assert value.tag != "b"
        value = [value.text, *value.attrib.values(), *value]
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)
    elif isinstance(value, str):
        yield from texts_in(json.loads(value)) if value.lstrip().startswith("{") else [value]


def parsed(name, data):
    if name.endswith(".glb"):
        return glb_document(data)
    if name.endswith((".xml", ".tmx", ".tsx")):
        return ElementTree.fromstring(data)
    if name.endswith(".lev"):
        assert b"\nplayers 9" not in data
    return json.loads(data) if name.endswith(".json") else None


@pytest.mark.parametrize("target", TARGETS)
def test_users_text_stays_text_and_what_is_left_out_is_said(target):
    sheet = sheet_of(
        meadow(),
        name=f"name {AWKWARD}",
        starts=[{"at": [10, 30], "faction": AWKWARD}],
        units=[{"type": kind, "player": 1, "at": [20, 20], "id": AWKWARD} for kind in ("Tank", AWKWARD)],
        zones=[{"id": f"zone {AWKWARD}", "role": AWKWARD, "from": [30, 30], "to": [35, 35]}],
        mission={"briefing": f"briefing {AWKWARD}", "objectives": [{"kind": "survive", "text": AWKWARD}]},
    )
    got = download(sheet, target)
    files = unzipped(got.data) if got.data[:2] == b"PK" else {got.filename: got.data}
    texts = {text for name, data in files.items() for text in texts_in(parsed(name, data))}
    remarks = " ".join(got.remarks)
    assert "\n" not in remarks
    for kind in ("zone", "briefing"):
        carried = any(text.startswith(f"{kind} He said") for text in texts)
        assert carried or f"1 {kind}" in remarks
        assert not carried or target == "0ad" or f"{kind} {AWKWARD}" in texts  # 0 A.D. escapes its own markup
    assert ("1 objective" in remarks) != ("survive" in texts)
