"""The ellipse, the eraser, the pen, and the marks that are drawn over the map."""

from itertools import combinations

import numpy as np
from playwright.sync_api import expect

from maptools import read_sheet
from tests.kit import letters, meadow, saved, west_half
from tests.studio.kit import RIVER
from tests.studio.painter import painting

# Keeps what the board's last frame wrote, as [text, x, y, width].
RECORD_TEXT = """() => {
    const pen = document.getElementById("board").getContext("2d");
    const { reset, fillText } = pen;
    pen.reset = () => { window.written = []; reset.call(pen); };
    pen.fillText = (text, x, y) => {
        written.push([text, x, y, pen.measureText(text).width]);
        fillText.call(pen, text, x, y);
    };
}"""


def test_an_ellipse_fills_its_box_and_the_eraser_keeps_to_the_step_that_it_begins_on(browser):
    high = (
        ("p", 24, 36, 60, 60),
        ("j", 44, 42, 56, 54),
        ("f", 28, 40, 32, 44),
        ("m", 28, 50, 31, 53),
        ("r", 47, 48, 53, 48),
    )
    with painting(browser, saved(meadow(*high))) as painter:
        painter.click("water", "Ellipse tool")
        painter.drag((50, 16), (30, 6))
        ys, xs = np.mgrid[:64, :80]
        assert np.array_equal(painter.paints == "water", np.hypot((xs - 40) / 10.5, (ys - 11) / 5.5) <= 1)
        painter.press("Control+z")
        painter.drag_with("Shift", (30, 6), (38, 8))
        assert np.array_equal(painter.paints == "water", np.hypot(xs - 34, ys - 10) <= 4.5)

        painter.press("e", *"]" * 5)
        painter.drag((30, 42), (30, 63))  # a forest, a mountain, and off the edge
        painter.drag((48, 48), (52, 48))
        painter.drag((34, 10), (33, 9), (35, 11), (33, 11), (35, 9))
        paints = painter.paints
        assert set(paints[36:61, 24:44].flat) == {"plateau"}
        assert set(paints[42:55, 44:57].flat) == {"highland"}
        assert set(paints[61:].flat) == set(paints[:20].flat) == {"grass"}
        painter.drag((20, 48), (26, 48))  # from the plain, it trims the plateau
        assert painter.paints[48, 26] == "grass"


def test_labels_hide_no_other_and_each_mended_place_has_its_number(browser):
    wells = [("O", x, y) for x in (20, 33, 46, 59) for y in (6, 19, 42, 55)]
    walls = [("m", x, y, x + 1, y + 8) for x in (26, 52) for y in range(2, 56, 13)]
    with painting(browser, saved(meadow(*wells, *walls))) as painter:
        page = painter.page
        page.evaluate(RECORD_TEXT)
        painter.click("Expansions")
        expect(page.locator("#key")).to_contain_text("Expansions")
        painter.press("-", "-")
        painter.at(0, 0)
        labels = page.evaluate("written")[2:]  # after the starts' numbers
        assert len(labels) == sum(bool(line["label"]) for line in painter.state("measures.overlay.lines")) > 8
        for (_, x, y, width), (_, left, top, other) in combinations(labels, 2):
            assert abs(x - left) >= (width + other) / 2 + 12 or abs(y - top) >= 18

        painter.click("Map", "water", "Rectangle tool")
        painter.drag((18, 4), (22, 8))
        painter.drag((57, 53), (61, 57))
        painter.click("Mend all")
        count = len(painter.state("mended.changes"))
        painter.at(0, 0)
        assert count > 1
        assert [text for text, *_ in page.evaluate("written")][2 : 2 + count] == [str(n + 1) for n in range(count)]
        expect(painter.toast).to_be_empty()


def test_a_pen_paints_bridges_selects_and_erases_while_a_palm_rests_on_the_map(browser):
    with painting(browser, saved(west_half()), mirror="rot180") as painter:
        page = painter.page
        device = page.context.new_cdp_session(page)
        page.evaluate(
            'addEventListener("pointerdown", ({ pointerType }) => (window.used ??= new Set()).add(pointerType))'
        )

        def pen(kind, place, buttons=1):
            event = {"type": kind, "x": place[0], "y": place[1], "pointerType": "pen", "force": 0.6 * buttons}
            device.send("Input.dispatchMouseEvent", event | {"button": "left", "buttons": buttons, "clickCount": 1})

        def stroke(*places, palm=None):
            pen("mousePressed", places[0])
            if palm:
                device.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [palm]})
                device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            for place in places[1:]:
                pen("mouseMoved", place)
            pen("mouseReleased", places[-1], buttons=0)
            painter.settled()

        def draw(*spots, **options):
            stroke(*(painter.at(*spot) for spot in spots), **options)

        def tap(name):
            box = page.get_by_role("button", name=name, exact=True).bounding_box()
            stroke((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))

        draw((38, -2), (38, 66), palm=dict(zip("xy", painter.at(20, 55), strict=True)))
        assert painter.light == "red"
        tap("Bridge tool")
        draw((33, 12), (46, 13))
        assert painter.light == "green"
        tap("Lasso tool")
        draw((7, 19), (13, 19), (13, 25), (7, 25))
        draw((10, 22), (14, 24))
        tap("supply")
        draw((20, 40))
        tap("Eraser tool")
        draw((18, 40), (22, 40))
        tap("Save")
        expect(painter.toast).to_contain_text("Saved")
        assert page.evaluate("[...used]") == ["pen", "touch"]
    sheet = read_sheet("map.json")
    assert {(item.type, item.x, item.y) for item in sheet.objects} == {("Oil", 14, 24), ("Oil", 65, 39)}
    paint = letters(sheet.paint)
    assert set(paint[:, RIVER[1] : RIVER[3] + 1].flat) == {"w", "b"}
    assert set(paint[20:, :34].flat) == {"g"}
