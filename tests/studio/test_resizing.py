"""A canvas grows or is cropped at any side, and all that is on it follows."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from playwright.sync_api import expect

from maptools import Options, read_sheet
from maptools.grid.mirror import EXACT_MIRRORS, Mirror
from maptools.jobs.export import download
from maptools.layout.canvas import whole_map
from maptools.project.conversion import Conversion
from maptools.project.map_file import open_map
from maptools.studio.resizing import Resizing, tied_sides
from maptools.warzone.package import read_package
from tests.kit import COLOURS, meadow, picture_of, run, saved, sheet_of, west_half
from tests.studio.kit import RIVER, Client, pixels, serving, softened
from tests.studio.painter import painting

MAP_FILE = """\
mirror = "x"
teams = [[1, 4], [2, 3]]
player_places = [[69, 30], [10, 30], [10, 46], [69, 46]]
starts = [{ at = [10, 46], faction = "gaul" }]
objects = [{ type = "Wall", player = 1, at = [20, 52], to = [20, 62] }]
units = [{ type = "Tank", player = 1, at = [60, 40] }, { type = "Tank", player = 2, at = [30, 62] }]

[[zones]]  # the way in
id = "gate"
role = "gateway"
from = [30, 50]
to = [30, 63]
"""


def resize(painter, **cells):
    painter.click("Resize…")
    for side, margin in cells.items():
        painter.field(side.title()).fill(str(margin))


def players(path):
    return [(start.player, start.team, start.x, start.y) for start in read_sheet(path).starts]


@pytest.mark.parametrize("mirror", [*EXACT_MIRRORS, Mirror.RADIAL3, Mirror.RADIAL8])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=6)
@given(wanted=st.tuples(*[st.integers(-4, 5)] * 4), full_canvas=st.booleans(), side=st.integers(12, 15))
def test_the_map_stays_as_it_was_and_gains_only_ground(mirror, wanted, full_canvas, side):
    conversion = Conversion.prepare("map.png", Options(mirror=mirror, full_canvas=full_canvas))
    is_dot = conversion.palette.is_dot
    entries = np.random.default_rng(side).integers(len(is_dot), size=(side, side)).astype(np.uint8)
    entries[0, 0] = 0
    left, top, right, bottom = margins = tuple(wanted[tied] for tied in tied_sides(mirror))
    before = whole_map(entries, conversion.options)
    after = whole_map(entries.take(Resizing(conversion, entries, margins).sources), conversion.options)
    assert after.shape == (top + before.shape[0] + bottom, left + before.shape[1] + right)
    ys, xs = np.indices(after.shape)
    is_old = np.pad(mirror.covered(before.shape), 5)[ys - top + 5, xs - left + 5]
    is_read = mirror.painted_part(after.shape) if mirror.is_radial else np.ones_like(is_old)  # turned copies round
    assert np.array_equal(after[is_old & is_read], before[ys[is_old & is_read] - top, xs[is_old & is_read] - left])
    assert not is_dot[after[~is_old & is_read]].any()


def test_everything_follows_a_resize_and_comes_back_with_undo_past_a_save(browser):
    softened(west_half(("S", 10, 46), ("w", 25, 0, 29, 12), ("s", 2, 58, 9, 61))).save("map.png")
    Path("map.map.toml").write_text(MAP_FILE)
    run("convert", "map.png")
    original, options, seats = pixels("map.png"), open_map("map.png").options, players("map.json")
    with painting(browser, "map.png") as painter:
        painter.click("snow", "Rectangle tool")
        painter.drag((34, 0), (36, 2))
        resize(painter, left=-12)
        expect(painter.page.locator("#resize-note")).to_contain_text("cut off player 1's start")
        expect(painter.field("Right")).to_have_value("-12")
        for side, margin in (("Left", "4"), ("Top", "6"), ("Bottom", "-5")):
            painter.field(side).fill(margin)
        painter.press("Enter")
        expect(painter.toast).to_contain_text("88 \u00d7 65 cells. The crop leaves out 1 unit.")
        expect(painter.badge).to_have_text("unsaved")
        painter.stop()
        painter.start("map.png")
        painter.save()

        grown = pixels("map.png")
        assert np.array_equal(grown[6:, 4:38], original[:59, :34])
        assert [tuple(grown[0, x]) for x in (0, 31, 39)] == [COLOURS[letter] for letter in "gwn"]
        moved = open_map("map.png").options
        assert players("map.json") == [(player, team, x + 4, y + 6) for player, team, x, y in seats]
        assert moved.starts == [{"at": [14, 52], "faction": "gaul"}]
        assert [unit["at"] for unit in moved.units] == [[64, 46]]
        assert (moved.objects[0]["at"], moved.objects[0]["to"]) == ([24, 58], [24, 64])
        assert (moved.zones[0]["from"], moved.zones[0]["to"]) == ([34, 56], [34, 64])
        assert "# the way in" in Path("map.map.toml").read_text()

        painter.click("Undo", "Undo")
        painter.save()
        assert np.array_equal(pixels("map.png"), original)
        assert open_map("map.png").options == options
        painter.click("Redo", "Redo")
        painter.save()
        assert np.array_equal(pixels("map.png"), grown)
        expect(painter.banner).to_be_hidden()

        resize(painter, top=3)
        painter.click("Resize")
        expect(painter.toast).to_contain_text("88 \u00d7 68")
        Image.fromarray(grown[::-1]).save("map.png")
        expect(painter.banner).to_contain_text("after you resized it")
        painter.click("Drop my strokes")
        expect(painter.page.locator("#extent")).to_contain_text("88 \u00d7 65")
        expect(painter.badge).to_be_hidden()


def test_a_new_size_keeps_what_is_painted_on_a_starter(browser):
    with painting(browser, "fresh.png", mirror="radial3") as painter:
        side = int(painter.field("Cells a side").input_value())
        painter.click("sand", "Rectangle tool")
        painter.drag((4, side // 2), (5, side // 2 + 1))
        starts = painter.pins["Start"]
        painter.field("Cells a side").fill(str(side + 20))
        painter.press("Enter")
        expect(painter.toast).to_contain_text(f"now {side + 20} \u00d7 {side + 20}")
        assert np.allclose(sorted(painter.pins["Start"]), np.add(sorted(starts), 10))
        painter.save()
    assert pixels("fresh.png").shape[:2] == (side + 20, side + 20)
    assert tuple(pixels("fresh.png")[side // 2 + 10, 14]) == COLOURS["s"]


def test_things_on_a_starter_follow_its_size_and_game_and_go_when_it_starts_over(browser):
    with painting(browser, None, mirror="x") as painter:
        first = painter.state("verdict.starts[0]")
        painter.press("u")
        painter.drag((100, 100))
        painter.field("Cells a side").fill("140")
        painter.press("Enter")
        expect(painter.page.locator("#extent")).to_contain_text("140")
        assert painter.state("choices.units[0].at") == [106, 106]
        painter.press("v")
        painter.drag((first["x"] + 6, first["y"] + 6), (20, 20))
        assert painter.state("choices.playerPlaces")
        pins = painter.pins
        painter.field("Game").select_option("Warzone 2100")  # whose own starter has its pins elsewhere
        expect(painter.page.get_by_role("button", name="camp")).to_be_visible()
        assert painter.pins == pins
        painter.page.locator("#mirror").select_option("y")
        painter.click("Start over")
        expect(painter.page.locator("#extent")).to_contain_text("mirror y")
        assert painter.state("choices.units") == painter.state("choices.playerPlaces") == []


def test_what_is_cut_before_a_resize_is_pasted_after_it(browser):
    truck = '{ type = "Truck", player = 1, at = [24, 12], mirror = true }'
    Path("map.map.toml").write_text(f'mirror = "x"\nunits = [{truck}]')
    with painting(browser, saved(west_half(("w", 21, 7, 24, 8), ("w", 21, 9, 21, 11), ("U", 23, 11)))) as painter:
        piece = painter.paints[6:15, 53:62]
        painter.press("m")
        painter.drag((53, 6), (61, 14))  # in the mirror image, which the resize moves
        painter.press("Control+x")
        resize(painter, left=10, bottom=8)
        painter.press("Enter")
        expect(painter.toast).to_contain_text("100 \u00d7 72")
        painter.page.mouse.move(*painter.at(94, 66))
        painter.press("Control+v")
        assert np.array_equal(painter.paints[62:71, 90:99], piece)
        assert painter.state("choices.units.map(({ at }) => at)") == [[7, 68]]


def test_a_painting_of_several_pixels_a_cell_keeps_them_under_a_new_name():
    softened(meadow(("w", 30, 0, 40, 12)), scale=3).save("map.png")
    with serving("map.png", cells=80) as studio:
        (client := Client(studio)).resize(5, 2, -4, 0)
        assert client.save(status=422)["remedy"] == "rename"
        assert client.save("wider")["document"]["entries"] == client.doc["entries"]
    assert np.array_equal(pixels("wider.png")[6:, 15:], pixels("map.png")[:, :-12])
    assert (open_map("wider.png").options.cells, read_sheet("wider.json").shape) == ("81x66", (66, 81))


def test_an_indexed_png_stays_indexed():
    picture_of(meadow(RIVER)).quantize(8).save("map.png")
    with serving("map.png") as studio:
        (client := Client(studio)).resize(0, 0, 0, 6)
        client.save()
    assert Image.open("map.png").mode == "P"
    assert np.array_equal(pixels("map.png"), picture_of(meadow(("w", 37, 0, 42, 69), size=(80, 70))))


def test_the_ground_of_an_imported_map_moves_with_it_into_a_new_file():
    Path("old.wz").write_bytes(download(sheet_of(meadow(("h", 24, 6, 44, 20))), "warzone2100").data)
    run("import", "old.wz", "-o", "map.png")
    files = {path: path.read_bytes() for path in Path().iterdir()}
    with serving("map.png") as studio:
        client = Client(studio)
        assert "tiles a side" in client.ask("resize", 422, draft=client.draft(), margins=[200, 0, 0, 0])["error"]
        client.resize(7, 3, 0, 0)
        assert "map.original.zip is never replaced" in client.save(status=422)["error"]
        client.save("wider", units=[], objects=[], zones=[])
    assert files == {path: path.read_bytes() for path in files}
    Path("wider.wz").write_bytes(download(read_sheet("wider.json"), "warzone2100").data)
    old, new = (read_package(Path(name)).ground for name in ("old.wz", "wider.wz"))
    assert np.ptp(old.heights[6:-6, 6:-6]) > 0
    assert np.array_equal(new.heights[9:-6, 13:-6], old.heights[6:-6, 6:-6])
    assert np.array_equal(new.words[9:-6, 13:-6], old.words[6:-6, 6:-6])


def test_what_cannot_be_resized_is_refused_with_the_reason():
    Image.new("L", (40, 64), 128).save("ground.png")
    refusals = {(3, 0, 0, 0): "mirror", (0, -64, 0, 0): "nothing", (0, -70, 0, 70): "nothing", (0, 2048, 0, 0): "2048"}
    with serving(saved(west_half()), mirror="x") as studio:
        client = Client(studio)
        for margins, reason in refusals.items():
            assert reason in client.ask("resize", 422, draft=client.draft(), margins=margins)["error"]
        saved(west_half(RIVER))
        assert "changed on the disk" in client.ask("resize", 422, draft=client.draft(), margins=[0, 1, 0, 0])["error"]
    with serving("map.png", heights="ground.png", height_range="0,40") as studio:
        client = Client(studio)
        assert "elevation" in client.ask("resize", 422, draft=client.draft(), margins=[1, 0, 0, 0])["error"]
