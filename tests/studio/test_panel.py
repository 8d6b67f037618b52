"""The fields beside the map, the measures, and the words of messages."""

import io
import tomllib
import zipfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from maptools import analyse, load_map, read_sheet
from tests.kit import ROOT, meadow, saved
from tests.studio.kit import RIVER, Client, serving
from tests.studio.painter import painting

_BARRICADED = """async () => {
    const { kinds } = (await import("./store.js")).state.verdict;
    return kinds[30 * 80 + 40] !== kinds[30 * 80 + 20];
}"""
_CHOKES = """async () => {
    const { lines } = (await import("./store.js")).state.measures.overlay;
    return lines.filter(({ points }) => points.length === 3).map(({ points }) => points[1]);
}"""


def figure(painter, column):
    """The first team's cell of the fairness table."""
    return painter.page.locator("#fairness tbody td").nth(["Rush", "Oil", "Share", "Land"].index(column))


def test_the_fields_shape_the_map_and_are_saved(browser):
    with painting(browser, saved(meadow(("O", 20, 10, 28, 10), ("O", 51, 10, 59, 10)))) as painter:
        page = painter.page
        painter.patch()
        painter.field("Game").select_option("Warzone 2100")
        painter.click("camp")
        painter.drag((40, 50))
        painter.field("Game").select_option("0 A.D.")
        expect(painter.toast).to_contain_text("no camp")
        expect(painter.field("Game")).to_have_value("warzone2100")
        page.locator("#board").focus()
        painter.press("Control+z")
        painter.settled().field("Game").select_option("0 A.D.")
        expect(page.get_by_role("button", name="camp")).to_be_hidden()
        assert painter.paint_at(4, 4) == "sand"
        painter.field("Game").select_option("Warzone 2100")
        expect(page.get_by_role("button", name="camp")).to_be_visible()

        assert "pin-merged" in painter.rules
        expect(page.locator("#findings")).to_contain_text("“Oil fields”")
        painter.field("Oil fields").check()
        painter.field("Base").select_option("none")
        assert "pin-merged" not in painter.rules
        painter.field("Roughen").fill("2")
        page.get_by_text("Credits and extras").click()
        painter.field("Author").fill("Ada")
        painter.field("Border").fill("4")
        for label in ("Relief", "Props", "Gateways"):
            painter.field(label).uncheck()
        painter.save()
    assert len(read_sheet("map.json").resources) == 20
    chosen = {"game": "warzone2100", "oil_fields": True, "base": "none", "roughen": 2, "author": "Ada", "border": 4}
    unticked = {"relief": False, "props": False, "gateways": False}
    assert tomllib.loads(Path("map.map.toml").read_text()) == {"seed": "map", **chosen, **unticked}


def test_a_game_and_a_base_of_ones_own_are_kept():
    Path("mod.toml").write_text('extends = "warzone2100"')
    Path("fort.toml").write_text('[[objects]]\ntype = "A0LightFactory"\nat = [5, 0]')
    text = 'game = "mod.toml"\nbase = "fort.toml"\n'
    Path("map.map.toml").write_text(text)
    with serving(saved(meadow())) as studio:
        Client(studio).save(roughen=1)
    assert Path("map.map.toml").read_text() == f"{text}roughen = 1\n"


def test_messages_name_the_controls_and_a_heightmap_takes_its_size(browser):
    with painting(browser, saved(meadow(RIVER))) as painter:
        page = painter.page
        expect(page.locator("#findings")).to_contain_text("use “Naval map” if ships")
        painter.field("Clamp").fill("-1")
        expect(page.locator("#verdict")).to_contain_text("“Clamp”: this must be")
        painter.field("Clamp").fill("")
        reworded = page.evaluate(
            "async (text) => (await import('./wording.js')).reworded(text)",
            "a--naval.png: --no-props, --cells, --force",
        )
        assert reworded == "a--naval.png: “Props” off, the map file's `cells`, --force"

        painter.click("Mend", "Download")
        painter.field("Heightmap size").fill("1")
        painter.click("Heightmap (Unity, Unreal)")
        expect(painter.toast).to_contain_text("“Heightmap size” '1' must be")
        painter.click("Download")
        painter.field("Heightmap size").fill("65x33")
        with page.expect_download() as download:
            painter.click("Heightmap (Unity, Unreal)")
        files = zipfile.ZipFile(download.value.path())
        assert Image.open(io.BytesIO(files.read("map/map.heightmap.png"))).size == (65, 33)
        with page.expect_download():  # the size is no obstacle to another export
            painter.click("Download", "Tiled")


def test_the_map_is_measured_with_its_landscape_and_can_be_cleared(browser):
    walled = meadow(("z", 39, 0, 40, 50), ("h", 20, 40, 34, 62))
    with painting(browser, saved(walled)) as painter:
        built = load_map("map.png")
        assert built.drivable.sum() < (walled != "z").sum()
        for sheet in (built, built.cleared()):
            painter.field("Barricades cleared").set_checked(sheet is not built)
            team = analyse(sheet).teams[0]
            expect(figure(painter, "Rush")).to_have_text(f"{team.rush_cells:.0f}")
            expect(figure(painter, "Land")).to_have_text(str(team.land_cells))
            assert painter.settled().page.evaluate(_BARRICADED) == (sheet is built)
        assert painter.badge.is_hidden()
        expect(painter.page.locator("#fairness")).not_to_contain_text("grid")


def test_a_radial_maps_gaps_are_put_down_to_the_grid(browser):
    with painting(browser, None, mirror="radial5") as painter:
        expect(painter.page.locator("#fairness")).to_contain_text("only from turning them on a square grid")


def test_chokes_for_ships_are_marked_in_every_mirror_image(browser):
    with painting(browser, ROOT / "examples/coral-straits.png") as painter:
        painter.field("Who moves").select_option("ship:small")
        painter.click("Chokes")
        expect(painter.page.locator("#key")).to_contain_text("Choke widths (ship:small)", ignore_case=True)
        marked = {tuple(middle) for middle in painter.page.evaluate(_CHOKES)}
    assert marked
    assert marked == {(191 - x, y) for x, y in marked} == {(x, 159 - y) for x, y in marked}
