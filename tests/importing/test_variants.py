"""Repainting an imported Warzone map brings no surprise."""

from PIL import Image, ImageDraw

from tests.importing import packages
from tests.kit import COLOURS, ROOT, run, run_json


def imported():
    packages.packed(packages.files())
    run("import", "in.wz", "-o", "a.png")


def repaint(*strokes):
    picture = Image.open("a.png").convert("RGB")
    for letter, *box in strokes:
        ImageDraw.Draw(picture).rectangle(box, tuple(COLOURS[letter]))
    picture.save("a.png")


def messages(rule):
    return [
        finding["message"] for finding in run_json("convert", "a.png", "--draft")["findings"] if finding["rule"] == rule
    ]


def test_a_dab_is_one_well_unless_the_original_has_fields(monkeypatch):
    monkeypatch.setattr(packages, "FEATURES", [("OilResource", None, 9, 9), ("OilResource", None, 85, 71)])
    imported()
    repaint(("O", 32, 8, 34, 10))
    assert run_json("convert", "a.png", "--draft")["pins"]["Oil"] == 4


def test_a_lake_over_a_derrick_and_a_bunker_names_them():
    imported()
    repaint(("w", 8, 28, 12, 32), ("w", 21, 4, 25, 5))
    assert any(message.startswith("Derrick at cell [10, 30] is on water") for message in messages("pin-on-impassable"))
    assert any(", and 1 more, stand in water" in message for message in messages("camp-misplaced"))


def test_a_start_that_leaves_its_base_behind_is_remarked_on():
    imported()
    assert "has moved" not in run("convert", "a.png").stdout
    repaint(("g", 8, 12, 8, 12), ("S", 8, 26, 8, 26))
    assert "Start 2 has moved from [8, 12]" in run("convert", "a.png", "--draft").stdout


def test_a_colour_cannot_be_made_a_start():
    refusal = run("import", ROOT / "examples" / "doodle.jpg", "-o", "a.png", "--paint", "#ff0000=start", status=2)
    assert "use --players" in refusal.stderr
