"""What comes in the middle of a save or a drag: another save, a change on the disk, a question or a second pointer."""

import tomllib
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from tests.kit import meadow, picture_of, saved
from tests.studio.kit import pixels
from tests.studio.painter import PATCH, painting


def test_a_save_during_another_follows_it(browser):
    with painting(browser, saved(meadow())) as painter:
        held = []
        painter.page.route("**/api/save", lambda route: held.append(route), times=1)
        painter.patch()
        painter.press("Control+s")
        expect(painter.badge).to_have_text("saving…")
        painter.drag((20, 2), (22, 4))
        painter.press("Control+s")
        held[0].continue_()
        expect(painter.badge).to_be_hidden()
    assert np.array_equal(pixels("map.png"), picture_of(meadow(PATCH, ("s", 20, 2, 22, 4))))


def test_a_unit_that_the_map_file_gains_during_a_drag_outlives_taking_the_drag_back(browser):
    with painting(browser, saved(meadow())) as painter:
        held = []
        painter.page.route("**/api/document", lambda route: held.append(route), times=1)
        with painter.page.expect_request("**/api/document"):
            Path("map.map.toml").write_text("[[units]]\ntype = 'Tank'\nplayer = 1\nat = [5, 5]\nid = 'theirs'")
        painter.drag((30, 5), (35, 5), release=False)
        with painter.page.expect_request_finished(lambda request: request.url.endswith("/api/document")):
            held[0].continue_()
        painter.at(0, 0)  # a frame later
        painter.press("Escape")
        painter.page.mouse.up()
        painter.settled().field("Name").fill("Mine")
        painter.save()
    assert [unit["id"] for unit in tomllib.loads(Path("map.map.toml").read_text())["units"]] == ["theirs"]


def test_a_second_question_does_not_leave_save_waiting_for_ever(browser):
    with painting(browser, None) as painter:
        painter.patch()
        painter.field("Cells a side").focus()
        painter.press("Control+a", "Delete")  # the standard size, which asks before it starts over
        with painter.page.expect_response("**/api/document"):  # the field changes as Save's question takes the focus
            painter.press("Control+s")
        painter.answer("lake")
        expect(painter.toast).to_contain_text("Saved lake.png")
        expect(painter.question).to_be_hidden()
    assert (pixels("lake.png")[2:7, 2:7] == np.asarray(picture_of(meadow(PATCH)))[2, 2]).all()


def test_a_palm_beside_the_pen_neither_paints_nor_ends_the_stroke(browser):
    with painting(browser, saved(meadow())) as painter:
        devices, (x, y) = painter.page.context.new_cdp_session(painter.page), painter.at(30, 50)
        painter.drag((30, 5), release=False)
        for kind, points in (("Start", [{"x": x, "y": y}]), ("Move", [{"x": x + 40, "y": y}]), ("End", [])):
            devices.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        painter.page.mouse.move(*painter.at(50, 5))
        painter.page.mouse.up()
        assert (painter.settled().paint_at(45, 5), painter.paint_at(35, 50)) == ("water", "grass")
