"""The Khronos validator passes our scenes."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from maptools.jobs.export import download
from tests.export.kit import example
from tests.kit import meadow, program, sheet_of

HERE = Path(__file__).parent


def issues(data):
    if not (HERE / "node_modules" / "gltf-validator").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("gltf-validator is missing; run .ci/install-engines")
    Path("map.glb").write_bytes(data)
    command = [program("node"), HERE / "validate_gltf.js", "map.glb"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=300).stdout)["issues"]


@pytest.mark.parametrize("name", ["two-bridges", "four-mesas", "bare meadow"])
def test_the_validator_finds_no_error_or_warning(name):
    found = issues(download(sheet_of(meadow()) if name == "bare meadow" else example(name), "gltf").data)
    assert (found["numErrors"], found["numWarnings"]) == (0, 0), found["messages"][:5]


def test_the_validator_does_notice_a_fault():
    data = download(sheet_of(meadow()), "gltf").data
    assert issues(data.replace(b'"VEC3"', b'"VEC4"', 1))["numErrors"] > 0
