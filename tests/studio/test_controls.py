"""The page's controls, on a small screen."""

from playwright.sync_api import expect

from tests.kit import meadow, saved
from tests.studio.kit import RIVER
from tests.studio.painter import painting


def test_a_starter_takes_any_size_and_its_dropdowns_take_no_shortcuts(browser):
    with painting(browser, None) as painter:
        page, extent = painter.page, painter.page.locator("#extent")
        mirror, side = page.locator("#mirror"), painter.field("Cells a side")
        for typed in ("513", "70"):
            side.fill(typed)
            painter.press("Enter")
            if typed == "513":
                expect(painter.toast).to_contain_text("to 512")
        expect(extent).to_contain_text("70 \N{MULTIPLICATION SIGN} 70")
        mirror.select_option("rot180")
        expect(extent).to_have_text("70 \N{MULTIPLICATION SIGN} 70 cells · mirror rot180")

        painter.drag((30, 30))
        mirror.focus()  # as a pick with the mouse leaves it
        painter.press("r", "x", "ArrowDown", "End", "Control+z")
        expect(page.get_by_label("Rectangle tool")).to_have_attribute("aria-pressed", "true")
        expect(page.get_by_label("Undo")).to_be_disabled()
        expect(mirror).to_have_value("rot180")

        painter.press("Tab", "Shift+Tab", "ArrowDown")  # the keyboard still works it
        expect(extent).to_contain_text("mirror x")


def test_findings_and_stamps_fit_the_window_and_a_complaint_goes_with_the_next_edit(browser):
    ponds = [stroke for y in (6, 14, 44, 54) for stroke in (("w", 20, y, 24, y + 4), ("U", 22, y + 2))]
    with painting(browser, saved(meadow(RIVER, *ponds))) as painter:
        page = painter.page
        for shown in (page.locator("#findings li").nth(4), page.locator("#palette button").last):
            expect(shown).to_be_in_viewport(ratio=1)
        expect(page.locator("#fairness tfoot")).to_be_in_viewport(ratio=1)
        painter.press("j")
        painter.drag((55, 10))
        expect(painter.toast).to_contain_text("nothing to bridge")
        painter.drag((40, 10))
        assert (painter.toast.inner_text(), painter.paint_at(40, 10)) == ("", "bridge")


def test_keys_work_in_a_cyrillic_layout_and_the_overlays_fit_a_narrow_window(browser):
    with painting(browser, saved(meadow())) as painter:
        page = painter.page
        painter.drag((40, 10))
        page.dispatch_event("#board", "keydown", {"key": "я", "code": "KeyZ", "ctrlKey": True})
        expect(painter.badge).to_be_hidden()
        page.set_viewport_size({"width": 900, "height": 600})
        last, panel = page.locator("#overlays button").last.bounding_box(), page.locator("#inspector").bounding_box()
        assert last["x"] + last["width"] <= panel["x"]


def test_the_starter_for_16_players_on_64_cells_is_playable(browser):
    with painting(browser, None) as painter:
        painter.field("Cells a side").fill("64")
        painter.press("Enter")
        painter.page.locator("#players").select_option("16")
        expect(painter.page.locator("#fairness tbody tr")).to_have_count(16)
        assert (painter.state("doc.width"), painter.light) == (64, "green")
