import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from maptools import read_sheet
from maptools.grid.mirror import EXACT_MIRRORS
from tests.elevation.rasters import edits, geotiff, hills, slope, words
from tests.kit import letters, run


def coast(seed):
    """Hills with a sea to their west, and a crag."""
    ground = hills(seed, (100, 100), 35, 0) + slope(-60, 160, (100, 100))
    ground[70:80, 70:80] += 90
    return ground


@pytest.mark.parametrize("mirror", EXACT_MIRRORS)
def test_the_canvas_converts_by_the_command_that_is_printed(mirror):
    players = max(len(mirror.transforms), 4)
    options = words(geotiff(coast(players), cell=(30, 30)))
    printed = run("new", "my $map.png", "--players", players, "--mirror", mirror, *options).output
    run(*shlex.split(printed.partition("then run: maptools")[2]), "--no-schematic")
    sheet = read_sheet("my $map.json")
    assert (len(sheet.starts), len(sheet.objects)) == (players, 3 * players)


def test_the_canvas_shows_the_sea_and_the_cliffs_and_raises_nothing():
    options = words(geotiff(coast(1)))
    run("new", "map.png", *options)
    run("convert", "map.png", *options, "--no-schematic")
    sheet = read_sheet("map.json")
    paint = letters(sheet.paint)
    assert (paint[:, :10] == "w").all()
    assert (paint == "k").sum() > 50
    assert ((paint == "k") == (sheet.tiles == 3)).mean() > 0.995
    assert edits(sheet).keys() <= {"start-pads", "flat-sea"}
    assert len(np.unique(np.asarray(Image.open("map.png")).reshape(-1, 3), axis=0)) == 5


def test_a_flat_sea_is_not_blamed_on_the_paint():
    printed = run("new", "map.png", *words(geotiff(np.maximum(coast(1), 0)))).output
    assert "flat-sea" in printed
    assert "painted-water" not in printed


def test_a_canvas_that_would_not_convert_is_written_only_as_a_draft():
    crags = np.where(np.arange(80) > 70, slope(1000, 9000, (64, 80)).T, 10)
    options = ("--mirror", "x", *words(geotiff(crags)))
    assert "start-unreachable" in run("new", "map.png", *options, status=1).output
    assert [path.name for path in Path().iterdir()] == ["ground.tif"]
    run("new", "map.png", *options, "--draft")
    run("convert", "map.png", "--no-schematic", status=1)


def test_a_sea_along_the_seam_makes_the_map_naval():
    printed = run("new", "map.png", "--mirror", "x", *words(geotiff(slope(40, -30)))).output
    assert "naval map" in printed
    run(*shlex.split(printed.partition("then run: maptools")[2]), "--no-schematic")


def test_the_canvas_has_the_aspect_of_the_ground():
    run("new", "map.png", *words(geotiff(slope(size=(50, 50)), cell=(80, 20))))
    assert Image.open("map.png").size == (256, 64)
    run("new", "whole.png", "--mirror", "--full-canvas", "--heights", "ground.tif")
    assert Image.open("whole.png").size == (256, 64)


def test_ground_with_no_land_says_so_and_an_existing_canvas_is_kept():
    options = words(geotiff(slope(-50, -10)))
    assert "Check --sea-level" in run("new", "map.png", *options, status=1).output
    run("new", "map.png", *options, "--sea-level", -60)
    assert "never overwritten" in run("new", "map.png", *options, status=2).output


def test_the_starts_keep_the_spacing_that_the_rules_ask_for():
    Path("rules.toml").write_text("[thresholds]\nstart_spacing_m = 1100\n")
    ground = slope(-60, 120, (128, 128))
    run("new", "map.png", "--players", 4, "--rules", "rules.toml", *words(geotiff(ground, cell=(20, 20))))
    run("convert", "map.png", "--no-schematic")
