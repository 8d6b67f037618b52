"""Commands say what the author must know or do, and say it once."""

import numpy as np
from PIL import Image

from tests.kit import ROOT, meadow, picture_of, run, run_json, saved

SEA = (30, 70, 170)
WOOD = (10, 80, 30)


def save_with_patches(*colours):
    pixels = np.array(picture_of(meadow()))
    for number, colour in enumerate(colours):
        pixels[50:58, 20 + 20 * number : 30 + 20 * number] = colour
    Image.fromarray(pixels).save("map.png")


def test_a_colour_off_the_key_is_told_of_until_a_sheet_has_it():
    save_with_patches(SEA)
    assert "#1e46aa as water" in run("convert", "map.png").stdout
    assert "#1e46aa as water" not in run("build", "map.png").stdout
    save_with_patches(SEA, WOOD)
    assert "#0a501e as forest" in run("build", "map.png").stdout
    save_with_patches(SEA)
    assert "Read " not in run("build", "map.png").stdout


def test_many_warnings_of_one_rule_are_counted_and_validate_lists_them():
    saved(meadow(*(("O", x, 50, x + 8, 53) for x in range(10, 70, 12))))
    text = run("convert", "map.png").stdout
    assert text.count("warning pin-merged") == 3
    assert "and 2 more of pin-merged, which `validate` lists" in text
    assert run("validate", "map.json").stdout.count("warning pin-merged") == 5
    assert [finding["rule"] for finding in run_json("convert", "map.png")["findings"]].count("pin-merged") == 5


def test_help_ends_with_the_passes_and_with_the_options_for_engines():
    commands = run("--help").stdout
    assert commands.index("│ playtest") < commands.index("│ world") < commands.index("│ tiers")
    options = run("build", "--help").stdout
    assert options.rindex("╭") < options.index("--theatre")


def test_art_that_is_not_in_the_key_is_first_pointed_to_import():
    Image.open(ROOT / "examples" / "doodle.jpg").resize((96, 96)).save("doodle.png")
    lines = run("convert", "doodle.png", status=1).stdout.splitlines()
    assert "`maptools import`" in lines[0]
    assert not any("add --mirror" in line for line in lines)
