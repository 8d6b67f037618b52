"""The page's fields are the map file's keys, and its first screen is the folder."""

import tomllib
from pathlib import Path

from playwright.sync_api import expect

from maptools import read_sheet
from tests.kit import meadow, picture_of, run, saved, west_half
from tests.studio.kit import RIVER, Client, serving
from tests.studio.painter import painting

FIELDS = {"Name": "Dune Duel", "Seed": "alps", "Clamp": "3.2"}


def stored(stem="map"):
    return tomllib.loads(Path(f"{stem}.map.toml").read_text())


def teams_in(sheet):
    return [start.team for start in read_sheet(sheet).starts]


def test_the_fields_come_back_after_a_reload_and_a_restart(browser):
    with painting(browser, saved(west_half()), mirror="rot180") as painter:
        for label, text in FIELDS.items():
            painter.field(label).fill(text)
        painter.page.get_by_label("Biome").select_option("desert")
        painter.field("Naval map").check()
        painter.field("Save the sheet with its landscape").check()
        painter.save()
        painter.stop()
        painter.start("map.png")
        painter.reload()
        assert {label: painter.field(label).input_value() for label in FIELDS} == FIELDS
        expect(painter.page.get_by_label("Biome")).to_have_value("desert")
        expect(painter.field("Naval map")).to_be_checked()
        expect(painter.field("Save the sheet with its landscape")).to_be_checked()
        expect(painter.page.locator("#extent")).to_contain_text("mirror rot180")
        expect(painter.badge).to_be_hidden()
    assert stored() == {
        "name": "Dune Duel",
        "mirror": "rot180",
        "biome": "desert",
        "seed": "alps",
        "clamp": 3.2,
        "naval": True,
    }
    run("build", "map.png", "-o", "again/map.json")
    assert Path("map.json").read_bytes() == Path("again/map.json").read_bytes()


def test_an_edit_of_the_map_file_joins_unsaved_fields_and_keeps_its_comments(browser):
    Path("map.map.toml").write_text('# mine\nname = "Old"\nauthor = "Åsa"  # stays\n', "utf-8")
    with painting(browser, saved(meadow())) as painter:
        painter.field("Seed").fill("fern")
        Path("map.map.toml").write_text('# mine\nname = "New"\nauthor = "Åsa"  # stays\n', "utf-8")
        expect(painter.field("Name")).to_have_value("New")
        expect(painter.field("Seed")).to_have_value("fern")
        painter.save()
    assert Path("map.map.toml").read_text("utf-8").startswith('# mine\nname = "New"\nauthor = "Åsa"  # stays\n')
    assert stored()["seed"] == "fern"


def test_an_older_painting_opens_with_the_options_of_its_sheet(browser):
    run("build", saved(west_half()), "--mirror", "--name", "Quad", "--biome", "desert", "--seed", "alps")
    before = Path("map.json").read_bytes()
    with painting(browser, "map.png") as painter:
        expect(painter.page.locator("#extent")).to_contain_text("mirror rot180")
        expect(painter.field("Name")).to_have_value("Quad")
        expect(painter.badge).to_be_hidden()
        painter.save()
    assert Path("map.json").read_bytes() == before
    assert (stored()["mirror"], stored()["seed"]) == ("rot180", "alps")


def test_naval_changes_the_verdict(browser):
    with painting(browser, saved(meadow(("w", 30, *RIVER[2:]), ("e", 33, 0, 39, 63)))) as painter:
        assert "start-unreachable" in painter.rules
        painter.field("Naval map").check()
        assert "start-unreachable" not in painter.rules
        painter.field("Naval map").uncheck()
        assert "start-unreachable" in painter.rules


def test_teams_are_chosen_by_player_and_follow_the_starts(browser):
    with painting(browser, saved(west_half(("S", 10, 52))), mirror="rot180") as painter:
        rows, teams = painter.page.locator("#fairness tbody tr"), painter.page.locator("#teams")
        teams.select_option("ffa")
        expect(rows).to_have_count(4)
        painter.settled()
        teams.select_option("chosen")
        for player, team in ((2, "1"), (3, "2"), (4, "2")):
            painter.field(f"Player {player}'s team").select_option(team)
        expect(rows).to_have_count(2)
        painter.save()
        assert (stored()["teams"], teams_in("map.json")) == ([[1, 2], [3, 4]], [1, 1, 2, 2])
        painter.reload()
        expect(painter.field("Player 3's team")).to_have_value("2")
        painter.click("start")
        painter.drag((30, 58))
        expect(painter.field("Player 6's team")).to_have_value("4")
        painter.save()
    assert stored()["teams"] == [[1, 2], [3, 4], [5], [6]]


def test_with_no_argument_the_folders_maps_are_listed_beside_new(browser):
    run("convert", saved(west_half(), "duel.png"), "--mirror", "--name", "<b>Duel", "--save")
    run("convert", saved(meadow(), "older.png"))
    saved(meadow(), "bare.png")
    saved(meadow(), "broken.png")
    Path("broken.map.toml").write_text('mirrer = "x"')
    Path("shipped.wz").write_bytes(b"")
    picture_of(meadow()).save("bare.jpg", quality=100, subsampling=0)
    with serving("bare.jpg", cells=80) as studio:
        Client(studio).save()  # its map file has the stem of bare.png too
    with painting(browser, None) as painter:
        page = painter.page
        titles = ["New", "From a picture", "bare", "broken", "<b>Duel", "bare", "older", "shipped"]
        expect(page.locator("#maps strong")).to_have_text(titles)
        expect(page.get_by_role("link", name="Duel")).to_contain_text("mirror rot180")
        page.get_by_role("link", name="broken").click()
        expect(page.get_by_role("alert")).to_contain_text("mirrer")
        page.get_by_role("link", name="Duel").click()
        expect(painter.field("Name")).to_have_value("<b>Duel")
        page.get_by_role("link", name="Maps").click()
        page.get_by_role("link", name="bare.png").click()
        painter.settled().click("Save")
        expect(painter.question).to_contain_text("bare.map.toml is the map file of bare.jpg")
        painter.click("Cancel")
        page.on("dialog", lambda warning: warning.accept())  # that the refused save is unsaved
        page.get_by_role("link", name="Maps").click()
        page.get_by_role("link", name="New").click()
        expect(page.locator("#starter")).to_be_visible()
    assert stored("bare")["painting"] == "bare.jpg"


def test_the_command_lines_options_do_not_reach_other_maps():
    run("convert", saved(meadow(), "other.png"), "--name", "Other", "--save")
    for launched in (None, saved(west_half())):
        with serving(launched, mirror="rot180", name="Mine", output="out/mine.json") as studio:
            (client := Client(studio)).open("other.map.toml")
            assert (client.doc["images"], client.doc["choices"]["name"]) == (1, "Other")
            assert client.save()["sheet"] == "other.json"


def test_a_field_that_is_saved_outranks_the_command_line_from_then_on():
    with serving(saved(meadow()), name="First") as studio:
        (client := Client(studio)).save(name=None, biome="snow")
        client.open("map.png")
        client.ask("save", draft=client.draft(name="Second"))
        client.open("map.png")
        assert client.doc["choices"] == client.doc["savedChoices"]
    assert (stored()["name"], read_sheet("map.json").name) == ("Second", "Second")
