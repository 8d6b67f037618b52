import json
import re
import shlex
import shutil
from pathlib import Path

import jsonschema
import pytest

from tests.gallery import COMMANDS
from tests.kit import ROOT, run, run_json

SCHEMA = json.loads((ROOT / "docs" / "sheet.schema.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_gallery_map_is_faultless_and_fits_the_schema(name):
    shutil.copytree(ROOT / "examples", "examples")
    run(*COMMANDS[name], "--no-schematic")
    run("validate", f"out/{name}.json", "--strict")
    values = json.loads(Path(f"out/{name}.json").read_text(encoding="utf-8"))
    jsonschema.validate(values, SCHEMA)
    figures = run_json(
        "analyse", f"out/{name}.json", "--domain", "hover" if values["meta"]["maptools"]["rules"]["naval"] else "ground"
    )
    assert any((pin["type"], pin["status"]) == ("Oil", "contested") for pin in figures["pins"])


def test_the_schema_refuses_a_wrong_sheet():
    values = json.loads((ROOT / "tests" / "released" / "v1" / "sheet.json").read_text(encoding="utf-8"))
    values["tiles"][0][0] = 4
    with pytest.raises(jsonschema.ValidationError, match="4 is not one of"):
        jsonschema.validate(values, SCHEMA)


def test_the_manual_shows_each_map_and_the_command_for_one():
    page = (ROOT / "docs" / "guide" / "gallery.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"gallery/([a-z-]+)-schematic", page)) == list(COMMANDS)
    [command] = re.findall(r"^maptools (.*)", page, re.MULTILINE)
    assert shlex.split(command) in COMMANDS.values()
