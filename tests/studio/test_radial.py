"""Painting a radial map, in whichever wedge."""

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import ndimage

from maptools import read_sheet
from maptools.grid.mirror import Mirror
from tests.kit import letters, saved, stroked
from tests.studio.painter import painting

SIDE = 96
_SHOWN = """async (spots) => {
    const { painting } = (await import("./store.js")).state;
    return spots.map((spot) => painting.palette[painting.entries[painting.cellAt(spot)]].name);
}"""


def images(x, y):
    return np.rint(Mirror.radial(5).orbit(x, y, (SIDE, SIDE))).astype(int).tolist()


def test_a_size_that_is_being_typed_outlasts_a_canvas_that_arrives(browser):
    def type_then_answer(route):
        page.locator("#side").fill(str(SIDE))
        route.continue_()

    with painting(browser, "star.png") as painter:
        page = painter.page
        page.route("**/api/document", type_then_answer)
        page.locator("#mirror").select_option("radial5")
        expect(page.locator("#extent")).to_contain_text("radial5")
        expect(page.locator("#side")).to_have_value(str(SIDE))


def test_a_size_that_is_selected_is_still_typed_over_once_a_canvas_arrives(browser):
    def select_then_answer(route):
        page.locator("#side").select_text()
        route.continue_()

    with painting(browser, "star.png") as painter:
        page = painter.page
        page.route("**/api/document", select_then_answer)
        page.locator("#mirror").select_option("radial5")
        expect(page.locator("#side")).to_have_value("160")
        page.keyboard.type(str(SIDE))
        assert page.locator("#side").input_value() == str(SIDE)


def test_a_radial_starter_is_painted_in_any_wedge(browser):
    with painting(browser, "star.png") as painter:
        page = painter.page
        page.locator("#mirror").select_option("radial5")
        painter.field("Cells a side").fill(str(SIDE))
        painter.press("Enter")
        expect(page.locator("#extent")).to_have_text("96 \N{MULTIPLICATION SIGN} 96 cells · mirror radial5")
        assert (painter.light, len(painter.pins["Start"])) == ("green", 5)

        painter.click("sand", "Rectangle tool")
        painter.drag((70, 44), (78, 52), release=False)
        assert page.evaluate(_SHOWN, images(74, 48)) == ["sand"] * 5
        page.mouse.up()
        painter.click("road")
        painter.press("b", "[", "[")
        painter.drag((59, 37), (59, 59))  # across two seams, so that its images make a ring
        painter.click("snow", "Fill tool")
        painter.drag((48, 48))
        painter.drag((94, 94))
        expect(painter.toast).to_contain_text("Outside its circle")
        painter.click("water")
        painter.drag((94, 94))

        painter.click("supply")
        painter.drag((74, 48))
        painter.press("v")
        painter.drag(images(74, 48)[2], images(76, 50)[2])
        supplies = np.array(list(painter.pins["Supply"]))
        assert len(supplies) == 5
        assert abs(supplies - (76, 50)).max(axis=1).min() <= 1
        painter.save()
    paint = letters(read_sheet("star.json").paint)
    assert (paint[45:52, 71:78] == "s").all()
    assert ndimage.label((paint == "r") & Mirror.radial(5).painted_part(paint.shape))[1] == 1
    assert 300 < (paint == "n").sum() < 500  # only inside the ring
    assert paint[0, 0] == paint[-1, -1] == "w"


@pytest.mark.parametrize("copies", [3, 5])
def test_every_tool_works_in_every_wedge(browser, copies):
    mirror = Mirror.radial(copies)
    ys, xs = np.mgrid[:SIDE, :SIDE] - (SIDE - 1) / 2
    moat = np.where(abs(np.hypot(xs, ys) - 21) < 3, "w", "g")
    with painting(browser, saved(stroked(moat, ("S", 8, 48), ("O", 8, 42), ("U", 47, 47))), mirror=mirror) as painter:
        stranded = painter.rules
        assert "objective-unreachable" in stranded
        painter.click("Bridge tool")
        for x, y in [*mirror.orbit(26, 48, moat.shape)[:3], (69, 48)]:  # the last is on a seam
            painter.drag((x, y))
            assert "objective-unreachable" not in painter.rules
            assert ndimage.label(painter.paints != "road")[1] == 1  # no holes in the deck
            painter.press("Control+z")

        def far(x, y):
            return mirror.orbit(x, y, moat.shape)[2]

        painter.click("sand", "Ellipse tool")
        x, y = np.rint(far(15, 55))
        painter.drag((x - 3, y - 3), (x + 3, y + 3))
        assert 33 <= ((painter.paints == "sand") & mirror.painted_part(moat.shape)).sum() <= 43
        painter.press("e")
        painter.drag(far(15, 55))
        painter.drag(far(8, 42))
        assert (painter.paints[55, 15], "Oil" in painter.pins) == ("grass", False)
        painter.click("grove")
        painter.drag(far(14, 38))
        assert painter.paints[37:40, 13:16].ravel().tolist().count("grove") == 1
        painter.press("u")
        painter.field("Mirrored").check()
        painter.drag(far(14, 48))
        painter.press("v")
        painter.drag((14, 48), (18, 48))
        units = np.array(painter.state("verdict.units.flatMap(({ places }) => places)"))[:, :2]
        assert len(units) == copies
        assert abs(units - (18, 48)).max(axis=1).min() <= 1
