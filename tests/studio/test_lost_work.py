"""Ways to lose work in the page, each tried in real Chromium."""

from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from playwright.sync_api import expect

from maptools import read_sheet
from maptools.project.map_file import open_map
from tests.kit import COLOURS, meadow, picture_of, run, saved, west_half
from tests.studio.kit import RIVER, pixels, running, softened
from tests.studio.painter import PATCH, Painter, painting, visiting


def assert_painted(path, grid):
    assert np.array_equal(pixels(path), picture_of(grid))


def test_a_new_map_outlives_a_kill_and_the_same_command_again(browser):
    with running("--no-browser") as (first, url), visiting(browser, url) as painter:
        painter.settled().page.locator("#mirror").select_option("rot90")
        expect(painter.page.locator("#fairness tbody tr")).to_have_count(4)
        painter.patch()
        first.kill()
        first.wait()
        expect(painter.banner).to_contain_text("has stopped")
        with running("--no-browser") as (_, again):
            assert again == url
            painter.click("Save")
            painter.answer("lake")
            expect(painter.badge).to_be_hidden()
            expect(painter.banner).to_be_hidden()
    assert tuple(pixels("lake.png")[4, 4]) == COLOURS["s"]
    assert len(read_sheet("lake.json").starts) == 4


def test_a_renamed_map_outlives_a_restart_on_its_old_name(browser):
    with painting(browser, saved(west_half()), mirror="rot180") as painter:
        painter.save_as("final")
        painter.patch()
        painter.stop()
        painter.start("map.png", mirror="rot180")
        painter.save()
        painter.reload()
        expect(painter.page.locator("#file")).to_have_text("final.png")
    assert_painted("final.png", west_half(PATCH))
    assert_painted("map.png", west_half())


def test_strokes_outlive_a_restart_with_other_options(browser):
    with painting(browser, saved(west_half()), mirror="rot180") as painter:
        painter.patch()
        painter.stop()
        painter.start("map.png")
        expect(painter.banner).to_contain_text("another size, mirror or palette")
        painter.save()
        expect(painter.banner).to_be_hidden()
    assert_painted("map.png", west_half(PATCH))
    assert open_map("map.png").options.mirror == "rot180"


@pytest.mark.parametrize("meanwhile", ["resized", "moved"])
def test_strokes_outlive_what_happens_to_the_files_while_the_studio_is_down(browser, meanwhile):
    run("convert", saved(west_half()), "--mirror", "--save")
    with painting(browser, "map.map.toml") as painter:
        painter.patch()
        painter.stop()
        if meanwhile == "resized":
            saved(meadow())
        else:
            Path("map.png").rename("other.png")
            Path("map.map.toml").unlink()
        painter.start(None)
        painter.save_as("mine")
    assert_painted("mine.png", west_half(PATCH))
    assert len(read_sheet("mine.json").starts) == 2


def test_a_name_that_another_maps_sheet_has_is_asked_about(browser):
    run("convert", saved(meadow(("f", 5, 5, 9, 9)), "other.png"), "-o", "final.json")
    theirs = Path("final.json").read_bytes()
    with painting(browser, saved(meadow())) as painter:
        painter.press("Control+Shift+s")
        painter.answer("final")
        expect(painter.question).to_contain_text("final.json is there already")
        painter.click("Cancel")
    assert Path("final.json").read_bytes() == theirs
    assert not Path("final.png").exists()


def test_a_new_name_leaves_the_sheet_that_the_command_line_named(browser):
    with painting(browser, saved(meadow()), output="out/first.json") as painter:
        painter.save()
        first = Path("out/first.json").read_bytes()
        painter.patch()
        painter.save_as("second")
        painter.drag((40, 10))
        painter.save()
    assert Path("out/first.json").read_bytes() == first
    assert read_sheet("second.json").id == "second"


def test_a_padded_indexed_png_stays_indexed_with_its_colour_chunks(browser):
    image, chunks = picture_of(meadow()).quantize(8), PngInfo()
    image.putpalette((image.getpalette() + [0] * 768)[:768])
    chunks.add(b"gAMA", (45455).to_bytes(4))
    chunks.add(b"sRGB", b"\0")
    image.save("map.png", pnginfo=chunks)
    with painting(browser, "map.png") as painter:
        painter.patch()
        painter.save()
    image = Image.open("map.png")
    assert (image.mode, image.info) == ("P", {"gamma": 0.45455, "srgb": 0})
    assert_painted("map.png", meadow(PATCH))


def test_saved_strokes_that_an_older_copy_replaces_can_be_put_back_even_after_a_reload(browser):
    theirs = ("f", 20, 5, 24, 9)
    with painting(browser, saved(meadow())) as painter:
        painter.patch()
        painter.save()
        saved(meadow(PATCH, theirs))  # a copy that has the strokes is no news
        painter.page.mouse.move(*painter.at(22, 7))
        expect(painter.page.locator("#place")).to_contain_text("forest")
        expect(painter.banner).to_be_hidden()
        saved(meadow(theirs))
        expect(painter.banner).to_contain_text("over 25 cells")
        painter.reload()
        painter.click("Put my strokes back")
        expect(painter.banner).to_be_hidden()
        painter.save()
        assert_painted("map.png", meadow(PATCH, theirs))
        saved(meadow())
        painter.click("Keep theirs")
        painter.reload()
        expect(painter.banner).to_be_hidden()


def test_saved_strokes_outlive_an_older_copy_of_another_size(browser):
    with painting(browser, saved(meadow())) as painter:
        painter.patch()
        painter.save()
        saved(meadow(size=(90, 70)))
        painter.click("Save mine as…")
        painter.answer("mine")
        expect(painter.badge).to_be_hidden()
    assert_painted("mine.png", meadow(PATCH))


def test_a_changed_field_is_unsaved_and_ctrl_s_saves_from_it(browser):
    with painting(browser, saved(meadow())) as painter:
        for label, text in (("Seed", "fern"), ("Clamp", "3.2")):
            painter.field(label).fill(text)
            expect(painter.badge).to_have_text("unsaved")
            painter.press("Control+s")
            expect(painter.badge).to_be_hidden()
            expect(painter.field(label)).to_be_focused()
        painter.field("Clamp").fill("-1")
        painter.press("Control+s")
        expect(painter.toast).to_contain_text("Could not save")
        expect(painter.badge).to_have_text("unsaved")
    options = open_map("map.png").options
    assert (options.seed, options.clamp) == ("fern", 3.2)


def test_a_refused_save_shows_as_unsaved(browser):
    with painting(browser, "fresh.png") as painter:
        Path("fresh.json").write_text("{}")
        painter.click("Save", "Cancel")
        expect(painter.badge).to_have_text("unsaved")
        Path("fresh.json").unlink()
        painter.save()
        Path("fresh.json").write_text("{}")
        painter.field("Name").fill("Fresh")
        painter.click("Save")
        expect(painter.badge).to_have_text("sheet unsaved")
    assert Path("fresh.json").read_text() == "{}"


def test_a_sheet_that_errors_hold_back_shows_as_unsaved(browser):
    with painting(browser, saved(meadow(RIVER))) as painter:
        painter.click("Save")
        expect(painter.badge).to_have_text("sheet unsaved")


def test_a_deleted_painting_stays_in_the_page_and_a_new_map_of_its_name_is_not_taken_for_it(browser):
    with painting(browser, "fresh.png") as painter:
        painter.patch()
        painter.save()
        before = pixels("fresh.png")
        Path("fresh.png").unlink()
        expect(painter.banner).to_contain_text("fresh.png is no longer there")
        painter.save()
        assert np.array_equal(pixels("fresh.png"), before)

        for path in Path().glob("fresh.*"):
            path.unlink()
        painter.reload()
        expect(painter.banner).to_be_hidden()
        painter.save()
        expect(painter.toast).to_contain_text("Saved")
        expect(painter.banner).to_be_hidden()


def test_saved_fields_and_units_that_an_older_map_file_replaces_can_be_put_back(browser):
    map_file, older = Path("map.map.toml"), 'seed = "fern"\n'
    guard = "\n[[units]]\ntype = 'Truck'\nplayer = 2\nat = [60, 40]\n"
    map_file.write_text(older)
    with painting(browser, saved(meadow())) as painter:
        painter.patch()
        painter.press("u")
        painter.drag((20, 10))
        painter.save()
        painter.drag((24, 10))
        painter.field("Briefing").fill("Hold the ford.")
        painter.save()
        map_file.write_text(f'name = "Ford"\n{map_file.read_text()}{guard}')  # a copy that has them is no news
        expect(painter.field("Name")).to_have_value("Ford")
        expect(painter.banner).to_be_hidden()
        map_file.write_text(older + guard)
        expect(painter.banner).to_contain_text("over the units and briefing that you had saved")
        painter.reload()

        saved(meadow())  # no notice hides another
        expect(painter.banner).to_contain_text("over 25 cells")
        painter.stop()
        expect(painter.banner).to_contain_text(f"--port {urlsplit(painter.page.url).port}")
        painter.start("map.png")
        painter.click("Put my strokes back", "Put mine back")
        painter.save()
        expect(painter.banner).to_be_hidden()
        options = open_map("map.png").options
        assert sorted(unit["at"] for unit in options.units) == [[20, 10], [24, 10], [60, 40]]
        assert options.mission == {"briefing": "Hold the ford."}

        map_file.write_text(older)
        painter.click("Keep theirs")
        painter.reload()
        expect(painter.banner).to_be_hidden()


def test_a_tab_asks_before_it_replaces_a_field_that_another_has_saved(browser):
    with painting(browser, saved(meadow())) as first:
        second = Painter(first.page.context.new_page())
        second.page.goto(first.page.url)
        second.settled().field("Briefing").fill("Attack.")
        first.field("Briefing").fill("Defend.")
        first.save()
        expect(second.banner).to_contain_text("briefing")
        second.click("Save", "Cancel")
        assert open_map("map.png").options.mission == {"briefing": "Defend."}
        second.click("Take theirs")
        expect(second.field("Briefing")).to_have_value("Defend.")
        expect(second.banner).to_be_hidden()

        second.field("Briefing").fill("Flank.")
        first.field("Briefing").fill("Wait.")
        first.save()
        expect(second.banner).to_be_visible()
        second.click("Save", "Save both")
        expect(first.field("Briefing")).to_have_value("Flank.")
        expect(first.banner).to_be_hidden()


def test_undoing_past_a_save_gives_a_soft_painting_its_own_pixels_back(browser):
    softened(meadow(("w", 3, 3, 20, 12))).save("map.png")
    original = pixels("map.png")
    with painting(browser, "map.png") as painter:
        painter.patch()
        painter.save()
        patched = pixels("map.png")
        painter.click("water")  # which these pixels are read as already
        painter.drag((15, 8), (20, 12))
        painter.save()
        painter.stop()
        painter.start("map.png")
        painter.click("Undo", "Undo")
        painter.save()
        assert np.array_equal(pixels("map.png"), original)
        painter.click("Redo")
        painter.save()
        assert np.array_equal(pixels("map.png"), patched)
        painter.click("Undo")
        expect(painter.badge).to_have_text("unsaved")
        painter.click("Redo")
        expect(painter.badge).to_be_hidden()
        expect(painter.banner).to_be_hidden()


def test_a_landscape_that_is_built_while_the_map_is_open_stays_until_it_is_unticked(browser):
    run("convert", saved(meadow()), "--save")
    with painting(browser, "map.png") as painter:
        box = painter.field("Save the sheet with its landscape")
        run("build", "map.png")
        built = Path("map.json").read_bytes()
        painter.save()
        assert Path("map.json").read_bytes() == built
        expect(box).to_be_checked()
        box.uncheck()
        painter.save()
        assert not read_sheet("map.json").provenance.passes
        run("build", "map.png", "--name", "Built", "--save")
        expect(box).to_be_checked()
