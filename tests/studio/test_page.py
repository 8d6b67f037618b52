"""The studio in real Chromium."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from maptools import read_sheet
from maptools.jobs.export import TARGETS
from tests.kit import letters, meadow, picture_of, run, saved, west_half
from tests.studio.kit import RIVER, pixels
from tests.studio.painter import painting


def shot(locator):
    return pixels(io.BytesIO(locator.screenshot())).astype(int)


def assert_sheet_is_converts(blueprint):
    run("convert", blueprint, "-o", f"again/{Path(blueprint).stem}.json")
    assert Path(blueprint).with_suffix(".json").read_bytes() == next(Path("again").glob("*.json")).read_bytes()


def test_a_river_is_red_until_it_is_bridged_and_the_save_is_what_convert_makes(browser):
    with painting(browser, saved(west_half()), mirror="rot180") as painter:
        assert painter.light == "green"
        painter.click("water")
        painter.drag((38, -2), (38, 66))
        assert (painter.light, painter.rules[0]) == ("red", "start-unreachable")
        painter.click("Bridge tool")
        painter.drag((33, 12), (46, 13))
        assert painter.light == "green"
        painter.press("Control+z")
        assert painter.light == "red"
        painter.press("Control+Shift+z")
        assert painter.light == "green"
        painter.save()
        assert (letters(read_sheet("map.json").paint) == "b").sum() == 2 * 4 * 6
        assert_sheet_is_converts("map.png")

        painter.press("Control+z", "Control+z")
        painter.save()
        assert np.array_equal(pixels("map.png"), picture_of(west_half()))


def test_the_mirror_image_appears_before_the_server_has_answered(browser):
    with painting(browser, saved(west_half()), mirror="rot180") as painter:
        painter.page.route("**/api/check", lambda _: None)
        painter.drag((20, 5), (30, 5), release=False)
        x, y = painter.at(79 - 22, 63 - 5)
        picture = painter.page.screenshot(clip={"x": x, "y": y, "width": 1, "height": 1})
        red, green, blue = pixels(io.BytesIO(picture))[0, 0]
        assert blue > green > red


def test_each_tool_paints_what_it_should_on_either_side(browser):
    with painting(browser, saved(west_half()), mirror="x") as painter:
        painter.click("sand", "Rectangle tool")
        painter.drag((4, 26), (30, 50), (16, 34))  # over the start, which stays
        painter.click("forest", "Fill tool")
        painter.drag((5, 27))
        painter.click("sand")
        painter.drag((5, 27))
        painter.click("road", "Line tool")
        painter.press("[", "[")
        painter.drag((59, 5), (49, 5))
        painter.press("i")
        painter.drag((5, 27))
        painter.drag((2, 2))
        painter.click("supply")
        painter.drag((20, 55), (22, 56))
        painter.press("v")
        painter.drag((10, 22), (12, 20))
        painter.click("grove")
        painter.drag((28, 44))
        painter.press("e")
        painter.drag((30, 5))
        painter.save()
    strokes = ("s", 4, 26, 16, 34), ("S", 10, 30), ("r", 20, 5, 29, 5), ("s", 2, 2), ("U", 22, 56), ("G", 28, 44)
    assert np.array_equal(pixels("map.png"), picture_of(west_half(*strokes, ("g", 10, 22), ("O", 12, 20))))


def test_keys_in_a_text_field_change_only_text(browser):
    with painting(browser, saved(meadow())) as painter:
        painter.press("v")
        painter.drag((10, 30))
        name = painter.page.get_by_label("Name")
        name.click()
        painter.press(*"xblue ", "Home", "Delete", "End", "Backspace")
        expect(name).to_have_value("blue")
        expect(painter.page.get_by_label("Move tool")).to_have_attribute("aria-pressed", "true")
        assert painter.light == "green"
        painter.page.locator("#board").focus()
        painter.press("Delete")
        assert painter.rules[0] == "starts-too-few"


def test_a_click_on_a_finding_goes_to_its_place_and_the_view_zooms_and_pans(browser):
    with painting(browser, saved(meadow(("w", 58, 48, 62, 52), ("U", 60, 50)))) as painter:
        box = painter.page.locator("#board").bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        painter.page.locator("#findings .finding", has_text="pin-on-impassable").click()
        assert np.allclose(painter.at(60, 50), middle, atol=1)
        painter.page.mouse.move(*middle)
        painter.page.keyboard.down(" ")
        painter.page.mouse.down()
        painter.page.mouse.move(middle[0] + 50, middle[1])
        painter.page.mouse.up()
        painter.page.keyboard.up(" ")
        assert np.allclose(painter.at(60, 50), (middle[0] + 50, middle[1]), atol=1)
        zoom = painter.page.locator("#fit").inner_text()
        painter.page.mouse.wheel(0, -200)
        expect(painter.page.locator("#fit")).not_to_have_text(zoom)
        assert np.allclose(painter.at(60, 50), (middle[0] + 50, middle[1]), atol=2)
        expect(painter.page.locator("#unsaved")).to_be_hidden()


def test_overlays_and_fairness_follow_the_domain(browser):
    with painting(browser, saved(meadow(("h", *RIVER[1:])))) as painter:
        rush = painter.page.locator("#fairness tbody td").first
        expect(rush).to_have_text("\N{EN DASH}")
        before = shot(painter.page.locator("#board"))
        painter.page.get_by_label("Who moves").select_option("infantry")
        expect(rush).to_have_text("59")
        for overlay, title in (("Routes", "Routes"), ("Chokes", "Choke"), ("Territory", "First"), ("Reach", "Reach")):
            painter.click(overlay)
            expect(painter.page.locator("#key")).to_contain_text(title)
        assert (shot(painter.page.locator("#board")) != before).any(axis=2).mean() > 0.5
        painter.page.get_by_label("Who moves").select_option("ship:small")
        expect(painter.page.locator("#fairness")).to_contain_text("Nothing to measure")
        expect(painter.page.locator("#fairness tr")).to_have_count(0)


def test_the_3d_view_draws_terrain_and_follows_the_orbit_and_the_biome(browser):
    with painting(browser, saved(meadow(("w", 30, 5, 50, 25)))) as painter:
        scene = painter.page.locator("#scene")
        painter.click("3D")
        expect(scene).to_have_attribute("aria-busy", "false")
        expect(painter.page.locator("#scene-note")).to_contain_text("props")
        red, green, blue = (first := shot(scene)).transpose(2, 0, 1)
        assert ((green > red + 15) & (green > blue + 30)).mean() > 0.1
        assert (blue > red + 80).mean() > 0.005
        scene.drag_to(scene, source_position={"x": 100, "y": 300}, target_position={"x": 300, "y": 300})
        assert (abs(shot(scene) - first) > 30).any(axis=2).mean() > 0.05
        painter.press("0")
        assert (abs(shot(scene) - first) > 30).any(axis=2).mean() < 0.01
        painter.press("ArrowLeft", "ArrowLeft")
        assert (abs((turned := shot(scene)) - first) > 30).any(axis=2).mean() > 0.05
        with painter.page.expect_response("**/api/scene"):
            painter.page.get_by_label("Biome").select_option("desert")
        expect(scene).to_have_attribute("aria-busy", "false")
        assert (abs(shot(scene) - turned) > 30).any(axis=2).mean() > 0.05


def test_a_change_on_disk_appears_under_unsaved_strokes_and_is_not_saved_over_unasked(browser):
    with painting(browser, saved(meadow())) as painter:
        page = painter.page
        saved(meadow(RIVER))
        expect(page.locator("#verdict")).to_have_attribute("data-light", "red")
        expect(page.locator("#banner")).to_be_hidden()
        painter.click("sand", "Rectangle tool")
        painter.drag((2, 2), (6, 6))
        theirs = saved(meadow(("f", 5, 5, 9, 9))).read_bytes()
        expect(page.locator("#banner")).to_contain_text("changed on the disk")
        assert (painter.paint_at(6, 6), painter.paint_at(9, 9), painter.light) == ("sand", "forest", "green")
        painter.click("Save", "Cancel")
        assert Path("map.png").read_bytes() == theirs
        painter.click("Save", "Save both")
        expect(page.locator("#unsaved")).to_be_hidden()
    assert np.array_equal(pixels("map.png"), picture_of(meadow(("f", 5, 5, 9, 9), ("s", 2, 2, 6, 6))))


def test_strokes_outlive_a_change_of_size_on_disk(browser):
    with painting(browser, saved(meadow())) as painter:
        painter.click("sand", "Rectangle tool")
        painter.drag((2, 2), (6, 6))
        theirs = saved(meadow(size=(90, 70))).read_bytes()
        painter.click("Save mine as…")
        expect(painter.question).to_be_visible()
        painter.press("Enter")
        expect(painter.page.locator("#file")).to_have_text("map-2.png")
        expect(painter.page.locator("#banner")).to_be_hidden()
    assert Path("map.png").read_bytes() == theirs
    assert np.array_equal(pixels("map-2.png"), picture_of(meadow(("s", 2, 2, 6, 6))))


def test_a_new_map_is_set_up_painted_and_named_in_the_page(browser):
    with painting(browser, None) as painter:
        painter.page.locator("#mirror").select_option("rot90")
        expect(painter.page.locator("#fairness tbody tr")).to_have_count(4)
        painter.drag((70, 70), (75, 75))
        painter.click("Save")
        painter.page.get_by_label("Save under a new name").fill("../lake")
        painter.press("Enter")
        expect(painter.page.locator("#question")).to_contain_text("plain file name")
        painter.page.get_by_label("Save under a new name").fill("lake")
        painter.press("Enter")
        expect(painter.page.locator("#file")).to_have_text("lake.png")
        expect(painter.page.locator("#starter")).to_be_hidden()
    assert_sheet_is_converts("lake.png")
    assert read_sheet("lake.json").symmetry == "rot90"


def test_closing_warns_only_while_work_is_unsaved(browser):
    with painting(browser, saved(meadow())) as painter:
        painter.drag((40, 10))
        with painter.page.expect_event("dialog") as warning:
            painter.page.close(run_before_unload=True)
        assert warning.value.type == "beforeunload"
        warning.value.dismiss()
        painter.save()
        painter.page.on("dialog", lambda dialog: dialog.dismiss())
        with painter.page.expect_event("close"):
            painter.page.close(run_before_unload=True)


def test_downloads_hold_the_unsaved_work(browser):
    with painting(browser, saved(meadow())) as painter:
        painter.drag((40, 10))
        files = {}
        for label in ("Sheet", "Schematic", TARGETS["warzone2100"].title):
            with painter.page.expect_download() as download:
                painter.click("Download", label)
            files[Path(download.value.suggested_filename).suffix] = io.BytesIO(download.value.path().read_bytes())
    assert json.load(files[".json"])["paint"][10][40] == "w"
    assert Image.open(files[".png"]).width > 800
    assert zipfile.ZipFile(files[".wz"]).testzip() is None
    assert [path.name for path in Path().iterdir()] == ["map.png"]


def test_names_are_shown_as_text(browser):
    markup = "<img src=x onerror=alert(1)>"
    Path("key.toml").write_text(f'extends = "default"\n[pins]\n"{markup}" = {{ colour = "#00ff99", object = "<b>" }}')
    with painting(browser, saved(meadow(), "a&amp;b.png"), palette="key.toml", name=markup) as painter:
        painter.click(markup)
        painter.drag((40, 10))
        assert painter.paint_at(40, 10) == markup
        expect(painter.page.locator("#file")).to_have_text("a&amp;b.png")
        expect(painter.page.get_by_label("Name")).to_have_value(markup)
        expect(painter.page.locator("img:not([src='icon.svg'])")).to_have_count(0)
