"""Blender imports our scenes, with the ground where the sheet has it."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from maptools.jobs.export import download
from tests.export.kit import valley
from tests.kit import program


def run_blender(script):
    """In the current folder, and with the system's own Python whatever environment the caller is in."""
    command = [program("blender"), "--background", "--factory-startup", "--python-exit-code", "1", "--python", script]
    environment = {"PATH": os.defpath, "HOME": str(Path.cwd())}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]


def test_blender_finds_the_ground_under_each_start_and_shares_the_props_meshes():
    sheet = valley()
    Path("map.glb").write_bytes(download(sheet, "gltf").data)
    run_blender(Path(__file__).with_name("blender_probe.py"))
    found = json.loads(Path("probe.json").read_text())
    for start, ray in zip(sheet.starts, found["starts"], strict=True):
        height_m = sheet.heights[int(start.y), int(start.x)]
        assert ray["place"] == pytest.approx([(start.x + 0.5) * 20, -(start.y + 0.5) * 20, height_m], abs=0.05)
        assert ray["up"] > 0.99
    assert len(found["propMeshes"]) == len(sheet.props) > 10 * len(set(found["propMeshes"]))
    assert (found["textures"], found["waterBlend"]) == ([[801, 641]], "BLEND")
