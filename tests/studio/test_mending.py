"""The buttons that mend findings."""

import math

import numpy as np
from playwright.sync_api import expect

from maptools import load_map
from tests.kit import meadow, saved, stroked, west_half
from tests.studio.kit import RIVER, Client, serving
from tests.studio.painter import painting


def test_a_finding_is_mended_by_its_button_and_one_undo_takes_it_back(browser):
    grid = west_half(("w", 37, 0, 39, 63), ("w", 20, 48, 24, 52), ("U", 22, 50))
    with painting(browser, saved(grid), mirror="rot180") as painter:
        broken = painter.rules
        painter.page.locator("#findings li", has_text="start-unreachable").get_by_text("Mend", exact=True).click()
        expect(painter.field("What was mended")).to_contain_text("bridge at pixel")
        assert set(broken) - set(painter.rules) == {"start-unreachable"}
        painter.press("Control+z")
        assert (painter.rules, painter.toast.inner_text(), painter.badge.is_hidden()) == (broken, "", True)

        painter.click("Mend all")
        assert painter.light == "green"
        painter.press("Control+z")
        assert painter.rules == broken

        painter.press("e")
        painter.drag((10, 30), (10, 22))
        painter.click("Add starts", "Add")
        expect(painter.field("What was mended")).to_be_visible()
        assert (painter.light, len(painter.pins["Start"])) == ("green", 2)


def test_added_starts_take_their_teams_and_oil(browser):
    with painting(browser, saved(stroked(np.full((72, 96), "g"), ("w", 44, 32, 51, 39)))) as painter:
        painter.click("Add starts")
        painter.question.get_by_label("Players").fill("4")
        painter.question.get_by_label("Teams").select_option("2 teams of 2")
        painter.question.get_by_label("Oil each").fill("2")
        painter.click("Add")
        expect(painter.field("What was mended")).to_be_visible()
        expect(painter.page.locator("#fairness tbody tr")).to_have_count(2)
        painter.save()
    sheet = load_map("map.png")
    assert len(sheet.resources) == 8
    for start in sheet.starts:
        others = sorted(sheet.starts, key=lambda other: math.dist((start.x, start.y), (other.x, other.y)))
        assert others[1].team == start.team


def test_every_change_is_listed_beside_the_map(browser):
    ponds = [(x, y) for x in (24, 50) for y in (4, 16, 28, 40, 52)]
    strokes = [stroke for x, y in ponds for stroke in (("w", x, y, x + 4, y + 4), ("U", x + 2, y + 2))]
    with painting(browser, saved(meadow(*strokes))) as painter:
        painter.click("Mend all")
        changes = painter.field("What was mended").get_by_role("button")
        expect(changes).to_have_count(10)
        board = painter.page.locator("#board").bounding_box()
        assert changes.first.bounding_box()["x"] >= board["x"] + board["width"]
        assert painter.toast.inner_text() == ""
        changes.last.click()
        expect(painter.page.locator("#fit")).to_contain_text("12.0")
        painter.press("Control+z")
        expect(changes).to_have_count(0)


def test_a_remedy_follows_the_unsaved_fields_and_says_when_there_is_none():
    with serving(saved(meadow(RIVER))) as studio:
        client = Client(studio)
        assert "no longer" in client.ask("mend", 422, draft=client.draft(), rule="bridge-size", cell=[1, 1])["error"]
        client.edit("mend")
        assert not client.errors()
        assert "No remedy" in client.ask("mend", 422, draft=client.draft())["error"]
    sea = meadow(("e", 30, 0, 49, 63), ("D", 30, 30), ("D", 49, 30))
    with serving(saved(sea)) as studio:
        client = Client(studio)
        assert client.ask("mend", draft=client.draft())["changes"]
        client.ask("mend", 422, draft=client.draft(naval=True))
