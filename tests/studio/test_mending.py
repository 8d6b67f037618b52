"""The buttons that mend findings."""

from playwright.sync_api import expect

from tests.kit import meadow, saved, west_half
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
        expect(painter.field("What was mended")).to_contain_text("Undo takes it back")
        assert (painter.light, len(painter.pins["Start"])) == ("green", 2)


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
