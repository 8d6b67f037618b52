"""From a picture or a Warzone map to a painting, and on to the game."""

import base64
import os
import tomllib
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from maptools import load_map
from maptools.jobs.export import download
from maptools.warzone.package import read_package
from tests.kit import meadow, saved, sheet_of
from tests.studio.firefox import firefox
from tests.studio.kit import Client, pixels, serving, until
from tests.studio.painter import visiting

LAKE = "#3b7fb0"
_RESULT = """([x, y]) => [...document.getElementById("import-result").getContext("2d").getImageData(x, y, 1, 1).data]"""
_DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def art(path):
    """An olive plain with a lake in the middle, in colours that are not the key's."""
    picture = Image.new("RGB", (600, 600), "#8a9a52")
    ImageDraw.Draw(picture).ellipse((220, 220, 379, 379), LAKE)
    picture.save(path)
    return Path(path)


def sketched(painter):
    expect(painter.page.locator("#import-fields")).to_have_attribute("aria-busy", "false")
    return painter.page.locator("#import-extent").inner_text()


def test_a_jpeg_becomes_a_package_with_the_chosen_cells_paints_and_teams(browser):
    original = art("lake.jpg").read_bytes()
    with serving("lake.jpg") as studio, visiting(browser, studio.url) as painter:
        page = painter.page
        form = page.locator("#import-fields")
        assert sketched(painter).startswith("128 \N{MULTIPLICATION SIGN} 128")
        expect(page.locator("#import-remarks")).to_contain_text("With “Mirror” none it stays as drawn")
        form.get_by_label("Cells").fill("9000")
        painter.press("Tab")
        expect(page.locator("#import-status")).to_contain_text("“Cells”")
        form.get_by_label("Cells").fill("96")
        painter.press("Tab")
        form.get_by_label("Mirror").select_option("xy")
        form.get_by_label("Game").select_option("Warzone 2100")
        form.get_by_label("Players").fill("4")
        form.get_by_label("Teams").select_option("2 teams of 2")
        form.get_by_label("Oil each").fill("2")
        painter.press("Tab")
        assert sketched(painter) == "96 \N{MULTIPLICATION SIGN} 96 cells · mirror xy"

        red, _, blue, _ = page.evaluate(_RESULT, [48, 48])
        assert blue > red
        lake = page.locator("#import-groups select").nth(1)
        expect(lake).to_have_value("water")
        lake.select_option("lava")
        sketched(painter)
        red, _, blue, _ = page.evaluate(_RESULT, [48, 48])
        assert red > blue
        assert [path.name for path in Path().iterdir()] == ["lake.jpg"]

        painter.click("Import")
        expect(page.locator("#file")).to_have_text("lake.png")
        assert (painter.light, painter.paint_at(48, 48), painter.badge.is_hidden()) == ("green", "lava", True)
        assert "map=lake.png" in page.url
        with page.expect_download() as package:
            painter.click("Download", "Warzone 2100")
        assert read_package(package.value.path()).level.players == 4

        page.goto(studio.url)  # the picture does not take the new map's options for its own
        expect(form.get_by_label("Save as")).to_have_attribute("placeholder", "lake-2.png")
        form.get_by_label("Save as").fill("lake")
        painter.click("Import")
        expect(page.locator("#import-status")).to_contain_text("lake.png is there already")
    sheet = load_map("lake.png")
    assert ([start.team for start in sheet.starts], len(sheet.resources)) == ([1, 1, 2, 2], 8)
    assert Path("lake.jpg").read_bytes() == original


def test_a_warzone_map_that_is_dropped_on_the_page_is_imported(browser, tmp_path_factory):
    package = download(sheet_of(meadow(), game="warzone2100"), "warzone2100")
    saved(meadow(), "other.png")
    with serving(None) as studio, visiting(browser, studio.url) as painter:
        page = painter.page
        expect(page.get_by_role("button", name="From a picture")).to_be_visible()
        page.evaluate(_DROP, ["notes.txt", [1]])
        expect(page.locator("#folder-problem")).to_contain_text("neither a picture nor")
        page.evaluate(_DROP, ["duel.wz", list(package.data)])
        assert sketched(painter).endswith("mirror none")
        expect(page.locator("#import-cells")).to_be_hidden()
        expect(painter.field("Players").first).to_have_value("")
        painter.field("Save as").fill("duel")
        painter.click("Import")
        expect(page.locator("#file")).to_have_text("duel.png")
        assert len(painter.pins["Start"]) == 2

        photo = art(tmp_path_factory.mktemp("phone") / "photo.jpg")
        os.truncate(photo, 12_000_000)  # padded to a phone's size
        page.set_input_files("#picker", photo)
        expect(page.locator("#import-title")).to_have_text("Import photo.jpg")
    assert Path("photo.jpg").read_bytes() == photo.read_bytes()
    assert Path("duel.wz").read_bytes() == package.data
    assert tomllib.loads(Path("duel.map.toml").read_text())["original"] == "duel.original.zip"


def test_only_what_cannot_be_painted_on_is_imported_and_an_upload_replaces_nothing():
    art("art.png")
    art("own.jpg")
    Path("own.map.toml").write_text("cells = 64")
    Image.open(saved(meadow())).save("lossy.jpg")
    Image.fromarray(np.asarray(Image.open("map.png")).repeat(10, 0).repeat(10, 1)).save("large.png")
    with serving(None) as studio:
        client = Client(studio)
        names = ("art.png", "large.png", "lossy.jpg", "map.png", "own.jpg", "own.map.toml", "missing.png")
        assert [name for name in names if client.ask("importable", file=name)] == list(names[:3])
        data = base64.b64encode(b"new").decode()
        assert [client.ask("upload", name=name, data=data) for name in ("map.png", "own.png")] == [
            "map-2.png",
            "own-2.png",
        ]
        assert client.ask("upload", name="map-2.png", data=data) == "map-2.png"  # it is that very file
        client.ask("upload", 422, name="..%2Fout.png", data=data)
        client.ask("sketch", 422, file="map-2.png")
        client.ask("adopt", 422, file="art.png", name="../out")


def test_a_picture_goes_to_the_game_in_firefox(tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    downloads = elsewhere / "firefox"
    with serving(None) as studio, firefox(downloads) as tab:
        tab.visit(studio.url)
        tab.find("#from-picture")
        picker = {"sharedId": tab.evaluate("document.getElementById('picker')")["sharedId"]}
        tab.send("input.setFiles", context=tab.context, element=picker, files=[str(art(elsewhere / "lake.jpg"))])
        until(Path("lake.jpg").exists)
        tab.find("#import-groups select")
        tab.select("#import-game", "warzone2100")
        tab.click("#import-fields button", "Import")
        tab.find("#verdict", "Playable")
        imported = pixels("lake.png")
        tab.click("#palette button", "deep")
        tab.click("#board", drag_px=20)
        tab.find("#unsaved", "unsaved")
        tab.click("#save")
        tab.find("#toasts", "Saved lake.png")
        tab.find("#fairness", "Gap")
        tab.click("header button", "Download")
        tab.click("#downloads button", "Warzone 2100")
        package = until(lambda: next((path for path in downloads.glob("*.wz") if path.stat().st_size), None))
    assert read_package(package).level.players == len(load_map("lake.png").starts)
    assert (pixels("lake.png") != imported).any()
