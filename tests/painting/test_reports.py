"""Nothing is misread in silence."""

import re
from pathlib import Path

import numpy as np
import pytest

from maptools.painting.palette import load_palette
from tests.kit import meadow, run, run_json
from tests.painting.scenes import LETTERS, patchwork, reading_of
from tests.painting.smudges import SMUDGES, grainy, image_of, values_of

TEAL = (0, 160, 144)


def off_key_meadow():
    values = values_of(meadow())
    values[40:50, 30:40], values[4:34, 40:52] = (34, 177, 76), TEAL
    return values


def test_convert_says_which_colour_became_which_paint():
    image_of(off_key_meadow()).save("a.png")
    assert "#22b14c as grass in 100 cells" in run("convert", "a.png", "--draft").output


def test_only_the_cells_off_the_key_are_guessed():
    assert (reading_of(image_of(off_key_meadow())).guessed == (off_key_meadow() != values_of(meadow())).any(-1)).all()


@pytest.mark.parametrize("grain", [0, 4])
def test_a_far_colour_is_one_warning_that_points_into_it(grain):
    image_of(grainy(off_key_meadow(), np.random.default_rng(0), grain)).save("a.png")
    findings = run_json("convert", "a.png", "--draft")["findings"]
    (finding,) = (finding for finding in findings if finding["rule"] == "colour-unknown")
    assert finding["cells"][0] == [45, 18]
    assert len(finding["cells"]) <= 200
    assert "360 cells" in finding["message"]


@pytest.mark.parametrize("name", ["feather", "gaussian", "paper_grain", "vignette"])
def test_blends_and_grain_are_no_unknown_colours(name):
    rng = np.random.default_rng(0)
    assert not reading_of(SMUDGES[name](patchwork(rng), rng)).unknown


def test_a_picture_of_anything_gives_a_bounded_report():
    reading = reading_of(image_of(np.random.default_rng(0).integers(0, 256, (100, 100, 3))))
    assert reading.uncertain.any()
    assert len(reading.unknown) <= 20
    assert len(reading.substitutions) <= 2 * len(LETTERS)


def test_a_palette_saved_on_windows_reads_as_the_clean_one():
    text = '[paints]\nwater = "#10aabb"\n[pins]\nstart = "#ff00ff"\n'
    Path("clean.toml").write_text(text)
    Path("windows.toml").write_bytes(text.replace("aabb", "AABB").replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_palette("windows.toml").entries == load_palette("clean.toml").entries


def test_the_remark_on_a_lossy_painting_is_short_and_counts_every_cell():
    rng = np.random.default_rng(0)
    reading = reading_of(SMUDGES["jpeg_420"](patchwork(rng), rng))
    remark = reading.remarks[0]
    assert len(remark) < 250
    assert remark.endswith("which `convert --overlay doubt` shows.")
    counted = sum(int(count) for count in re.findall(r"(\d+) (?:more )?cell", remark))
    assert counted == sum(one.cells for one in reading.substitutions)


def test_the_key_names_its_game_and_the_colours_that_are_too_alike():
    Path("frost.toml").write_text('title = "Frostmarch"\nterrains.ice = { like = "water", colour = "#c8f0f0" }')
    output = run("palette", "--game", "frost.toml", "-o", "key.gpl").output
    assert "Too alike for a soft brush or a JPEG: snow and ice" in output
    assert "Name: maptools Frostmarch\n" in Path("key.gpl").read_text()
    assert "alike" not in run("palette").output
