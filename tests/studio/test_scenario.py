"""Units, zones and the briefing are edited in the page and kept in the map file."""

import tomllib
from pathlib import Path

from playwright.sync_api import expect

from maptools import read_sheet
from tests.kit import meadow, saved, west_half
from tests.studio.kit import Client, serving
from tests.studio.painter import painting

TEXT = "\"Hold\" <img src=x onerror=alert(1)> & </textarea>\n''' \\n"
DRAWN_UNITS = 'import("./store.js").then(({ state }) => state.verdict.units.map(({ type }) => type))'
STARTS = "verdict.starts.map(({ player, x, y }) => [player, x, y])"
MAP_FILE = """\
mirror = "x"

[[units]]  # the guard
type = "Truck"
player = 2
at = [60, 40]
id = "guard"

[[mission.objectives]]
kind = "survive"
seconds = 60
"""


def map_file():
    return tomllib.loads(Path("map.map.toml").read_text())


def test_units_and_zones_are_placed_moved_deleted_undone_and_saved(browser):
    Path("map.map.toml").write_text(MAP_FILE)
    with painting(browser, saved(west_half(("w", 20, 50, 26, 56)))) as painter:
        painter.press("u")
        painter.field("Unit type").select_option("Scout")
        painter.drag((23, 53))
        assert painter.page.evaluate(DRAWN_UNITS) == ["Truck", "Scout"]
        painter.field("Unit type").select_option("Tank")  # for the next one
        painter.field("Player").select_option("2")
        painter.drag((50, 10))
        painter.press("v")
        painter.drag((23, 53), (20, 40))
        painter.drag((60, 40), (62, 44))
        painter.drag((50, 10))
        painter.press("Delete", "z")
        painter.drag((40, 20), (30, 10))
        painter.drag((35, 15), (35, 25))
        painter.drag((40, 30), (45, 33))
        painter.field("Role").fill("objective")
        painter.press("Enter")
        painter.field("Zone id").fill(name := TEXT.partition("\n")[0])
        painter.field("Briefing").fill(TEXT)
        painter.save()
        units = [
            {"type": "Truck", "player": 2, "at": [62, 44], "id": "guard"},
            {"type": "Scout", "player": 1, "at": [20, 40]},
        ]
        assert map_file()["units"] == units
        assert map_file()["zones"] == [{"id": name, "role": "objective", "from": [30, 20], "to": [45, 33]}]
        assert map_file()["mission"] == {"briefing": TEXT, "objectives": [{"kind": "survive", "seconds": 60}]}
        assert "# the guard" in Path("map.map.toml").read_text()
        assert len(read_sheet("map.json").units) == 2

        painter.page.locator("#board").focus()
        painter.press(*["Control+z"] * 6)  # the zone's five steps, and the deletion
        painter.save()
        assert "zones" not in map_file()
        assert map_file()["units"] == [*units, {"type": "Tank", "player": 2, "at": [50, 10]}]

        painter.press("u")
        painter.drag((30, 5))
        with Path("map.map.toml").open("a") as file:  # meanwhile, in a text editor
            file.write(f"\n[[units]]\ntype = '{name}'\nplayer = 9\nat = [5, 5]\n")
        expect(painter.field("Unit type")).to_contain_text(name)
        painter.press("Control+z", "Control+z", "Control+y", "Control+y", "Control+s")
        expect(painter.toast).to_contain_text("Saved")
        assert sorted(unit["at"] for unit in map_file()["units"]) == [[5, 5], [20, 40], [30, 5], [50, 10], [62, 44]]

        painter.reload()
        painter.press("u")
        expect(painter.field("Unit type")).to_contain_text(name)
        expect(painter.field("Briefing")).to_have_value(TEXT)
        expect(painter.page.locator("img:not([src='icon.svg'])")).to_have_count(0)


def test_a_save_leaves_a_scenario_that_was_not_edited_as_it_was_typed():
    Path("map.map.toml").write_text(text := 'painting = "map.png"\nid = "map"\n' + MAP_FILE)
    with serving(saved(west_half())) as studio:
        client = Client(studio)
        client.paint("sand", 2, 2, 6, 6)
        client.save()
        zone = {"id": "twice", "from": [1, 1], "to": [2, 2]}
        assert "2 zones have the id" in client.save(status=422, zones=[zone, zone])["error"]
    assert Path("map.map.toml").read_text() == text


OWNED = """\
game = "warzone2100"
mirror = "x"
base = "small"
gateways = false
objects = [{ type = "Wall", player = 1, at = [30, 40], to = [30, 44], facing = 90, mirror = true }]
units = [{ type = "BaBaPeople", player = "scavengers", at = [24, 50], to = [26, 50], mirror = true }]
zones = [{ id = "gate", role = "gateway", from = [20, 10], to = [30, 20], mirror = true }]
"""
DRAWN_BODIES = """import("./store.js").then(({ state }) => state.verdict.structures.flatMap(({ colour, places }) =>
    places.filter(([, y]) => y === 42).map(([x]) => [x, colour])))"""


def test_owners_runs_and_mirrors_are_shown_and_outlive_an_edit(browser):
    Path("map.map.toml").write_text(OWNED)
    with painting(browser, saved(west_half())) as painter:
        assert painter.page.evaluate(DRAWN_BODIES) == [[30, "#2f7bff"], [49, "#f0364a"]]
        painter.press("v")
        painter.drag((24, 50), (22, 54))
        painter.field("Facing").fill("90")
        painter.press("Enter")
        painter.drag((30, 20), (32, 22))
        painter.save()
    wanted = tomllib.loads(OWNED)
    wanted["units"][0] |= {"at": [22, 54], "to": [24, 54], "facing": 90}
    wanted["zones"][0]["to"] = [32, 22]
    assert {key: map_file()[key] for key in wanted} == wanted


def test_objects_are_placed_with_owners_and_taken_by_any_cell_of_any_image(browser):
    Path("map.map.toml").write_text('game = "warzone2100"\nmirror = "x"\nbase = "none"\n')
    with painting(browser, saved(west_half())) as painter:
        painter.press("o")
        painter.field("Object type").select_option("Factory")
        painter.drag((20, 40))
        painter.field("Object type").select_option("Wall")
        painter.field("Player").select_option("2")
        painter.drag((50, 10), (51, 14))
        painter.field("Object type").select_option("Tower")
        painter.field("Player").select_option(label="Scavengers")
        painter.field("Mirrored").uncheck()
        painter.drag((30, 50))
        painter.field("Object type").select_option("Tree")
        expect(painter.field("Player")).to_be_disabled()
        painter.drag((30, 55))
        painter.drag((34, 55))
        painter.drag((34, 55))
        painter.press("Delete", "v")
        painter.drag((60, 41), (57, 43))  # a corner of the factory's image
        painter.field("Facing").fill("90")
        painter.press("Enter")
        painter.save()
        objects = [
            {"type": "Factory", "player": 1, "at": [23, 42], "facing": 90, "mirror": True},
            {"type": "Wall", "player": 2, "at": [50, 10], "to": [50, 14], "mirror": True},
            {"type": "Tower", "player": "neutral", "at": [30, 50]},
            {"type": "Tree", "at": [30, 55]},
        ]
        assert map_file()["objects"] == objects
        factories = read_sheet("map.json").objects_of("Factory")
        assert [(item.x, item.player, item.yaw_deg) for item in factories] == [(23, 1, 90), (56, 2, 270)]
        painter.press(*["Control+z"] * 6)
        painter.save()
        assert [item["at"] for item in map_file()["objects"]] == [[20, 40], [50, 10]]


FACTIONS = """\
starts = [{ at = [10, 30], player = 1, faction = "Lowlanders" }, { at = [69, 30], player = 2, faction = "Garrison" }]
units = [{ type = "Tank", player = 2, at = [60, 40] }]
mission.objectives = [{ kind = "survive", player = 2, seconds = 60 }]
"""


def test_a_start_keeps_its_player_when_it_is_moved_swapped_or_deleted_and_placed_again(browser):
    Path("map.map.toml").write_text(FACTIONS)
    with painting(browser, saved(meadow())) as painter:
        painter.press("v")
        painter.drag((10, 30), (20, 30))
        painter.drag((69, 30), (10, 30))
        painter.drag((20, 30), (69, 30))
        assert painter.state(STARTS) == [[1, 69, 30], [2, 10, 30]]
        painter.press("Delete")
        assert "start-gone" in painter.rules
        expect(painter.page.locator("#verdict strong")).to_have_text("Not playable")
        painter.click("start")
        painter.drag((45, 55))
        assert (painter.state(STARTS), "start-gone" in painter.rules) == ([[1, 45, 55], [2, 10, 30]], False)
        assert painter.state("choices.starts.map(({ faction }) => faction)") == ["Lowlanders", "Garrison"]
        painter.press(*["Control+z"] * 5)
        expect(painter.settled().badge).to_be_hidden()


def test_players_who_are_numbered_by_their_places_keep_their_numbers_and_allies(browser):
    with painting(browser, saved(west_half(("S", 10, 50), ("O", 10, 56))), mirror="x") as painter:
        painter.press("v")
        painter.drag((69, 50), (69, 14))  # above the first, which would make it the first
        assert painter.state(STARTS) == [[1, 10, 30], [2, 69, 30], [3, 10, 14], [4, 69, 14]]
        painter.press("Control+s")
        expect(painter.toast).to_contain_text("Saved")
    assert map_file()["player_places"] == [[10, 30], [69, 30], [10, 14], [69, 14]]


def test_chosen_teams_outlast_the_deletion_of_a_start_that_the_map_file_numbers():
    starts = ", ".join(f"{{ at = [{x}, 30], player = {player} }}" for player, x in enumerate((10, 40, 69), 1))
    Path("map.map.toml").write_text(f"starts = [{starts}]\nteams = [[1], [2, 3]]")
    with serving(saved(meadow(("S", 40, 30), ("O", 40, 22)))) as studio:
        client = Client(studio)
        client.edit("lift", cells=[30 * 80 + 10])
        verdict = client.ask("check", **client.draft())
    assert [(start["player"], start["team"]) for start in verdict["starts"]] == [(2, 2), (3, 2)]
