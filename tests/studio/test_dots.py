"""Pins and stamps behave as things that stand on the ground."""

import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from PIL import ImageFilter
from playwright.sync_api import expect

from maptools import InputError, Options, convert, read_sheet
from maptools.painting.palette import Kind
from maptools.studio.canvas import DraftCanvas
from maptools.studio.messages import Source
from maptools.studio.workbench import Launch, Workbench
from tests.kit import letters, meadow, picture_of, saved, stroked, west_half
from tests.studio.kit import RIVER, Client, pixels, serving
from tests.studio.painter import painting


def canvas_of(grid, **options):
    revision = Workbench(Launch(path=saved(grid), options=Options(**options))).open(Source(file="map.png"))
    reading = revision.artwork.reading
    return DraftCanvas(revision, reading.entries, reading.guessed, revision.source.options.oil_fields)


def count_dots(canvas, entry):
    """How many dots of an entry the painted part has."""
    cells = np.flatnonzero((canvas.entries == entry) & canvas.revision.painted_part)
    return len({canvas.dot_at(int(cell)) for cell in cells})


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    mirror=st.sampled_from(["none", "x", "rot180", "rot90", "diag", "octant", "radial3", "radial5"]),
    targets=st.lists(st.tuples(*[st.integers(8, 26) | st.integers(-2, 50)] * 2), min_size=1, max_size=4),
)
@example(mirror="radial3", targets=[(9, 10)])  # in the hub
@example(mirror="radial3", targets=[(14, 8), (8, 10)])
def test_placing_and_moving_never_loses_a_pin(mirror, targets):
    canvas = canvas_of(stroked(np.full((24, 24), "g"), ("O", 2, 10, 4, 12)), mirror=mirror)
    oil, large = canvas.palette.index(Kind.PIN, "oil"), 11 * 24 + 3
    for count, target in enumerate(targets, 2):
        canvas = canvas.with_strokes(canvas.place(oil, target)[0])
        assert count_dots(canvas, oil) == count
        strokes, large = canvas.place(oil, target, large)
        canvas = canvas.with_strokes(strokes)
        assert count_dots(canvas, oil) == count


def test_a_large_dot_shrinks_to_a_cell_where_it_would_hide_ground():
    canvas = canvas_of(meadow(("U", 20, 10, 24, 14), ("w", 41, 41)))
    strokes, _ = canvas.place(supply := canvas.palette.index(Kind.PIN, "supply"), (40, 40), 10 * 80 + 20)
    assert np.argwhere(strokes == supply).tolist() == [[40, 40]]


def test_a_soft_dot_is_lifted_with_its_fringe():
    picture = picture_of(meadow(("U", 40, 40, 44, 44)))
    picture.paste(picture.crop((30, 30, 55, 55)).filter(ImageFilter.GaussianBlur(0.5)), (30, 30))
    picture.save("map.png")
    with serving("map.png") as studio:
        client = Client(studio)
        client.edit("lift", cells=[42 * 80 + 42])
        client.save()
    sheet = read_sheet("map.json")
    assert (len(sheet.objects_of("Supply")), set(letters(sheet.paint).flat)) == (0, {"g"})


def test_oil_on_the_road_beside_a_deck_is_no_fault_and_leaves_the_road():
    grid = meadow(RIVER, ("r", 34, 10, 45, 13), ("b", 37, 10, 42, 13))
    with serving(saved(grid)) as studio:
        client = Client(studio)
        oil = [entry["name"] for entry in client.doc["palette"]].index("oil")
        for y in range(10, 14):
            dot = client.edit("place", entry=oil, position=[36, y])["dot"]
            assert not client.errors()
            client.edit("lift", cells=[dot["cell"]])
        client.save()
    assert np.array_equal(pixels("map.png"), picture_of(grid))


def test_an_edit_of_what_is_not_there_is_refused():
    canvas = canvas_of(meadow())
    oil = canvas.palette.index(Kind.PIN, "oil")
    for edit in (
        lambda: canvas.place(0, (5, 5)),
        lambda: canvas.place(oil, (5, 5), moved=0),
        lambda: canvas.place(oil, (5, 5), moved=10**6),
        lambda: canvas.fill((5, 5), oil),
        lambda: canvas.fill((5, 5), 999),
    ):
        with pytest.raises(InputError):
            edit()


def test_pins_are_moved_filled_round_and_deleted_whole(browser):
    road, large = ("r", 2, 50, 30, 50), ("T", 20, 8, 24, 12)
    with painting(browser, saved(west_half(road, large, ("U", 12, 50), ("O", 20, 22))), mirror="x") as painter:
        painter.press("v")
        painter.drag((20, 22), (15, 22), (11, 22))  # against the other oil
        assert len(painter.pins["Oil"]) == 4
        painter.press("Control+z")
        painter.drag((59, 22), (69, 22))  # onto it, on the far side
        assert len(painter.pins["Oil"]) == 4
        painter.press("Control+z")
        painter.drag((20, 22), (39, 22))
        expect(painter.toast).to_contain_text("the map has 1 of it, and not 2")
        painter.press("Control+z")

        painter.drag((24, 12))  # a click on a large dot's corner
        expect(painter.badge).to_be_hidden()
        painter.drag((24, 12), (25, 12))
        assert painter.pins["Strategic"] == {(23, 10), (56, 10)}

        painter.click("cobble", "Fill tool")
        painter.drag((12, 50))  # on the pin, so the road on both sides of it
        assert painter.pins["Supply"] == {(12, 50), (67, 50)}
        painter.press("v")
        painter.drag((12, 50))
        painter.press("Delete")
        painter.save()
        expected = west_half(("q", *road[1:]), ("T", 21, 8, 25, 12), ("O", 20, 22))
        assert np.array_equal(pixels("map.png"), picture_of(expected))

        painter.press("e")
        painter.drag((23, 6), (23, 14))  # which would cut the dot in two
        assert "Strategic" not in painter.pins


def test_clicks_and_keys_keep_their_order_while_the_server_is_slow(browser):
    with painting(browser, saved(meadow())) as painter:
        held = []
        painter.page.route("**/api/grab", lambda route: held.append(route), times=1)
        painter.click("supply")
        for x in (30, 35, 40):
            painter.page.mouse.click(*painter.at(x, 10))
        painter.click("water")
        painter.press("Control+z", "Control+s")
        held[0].continue_()
        expect(painter.toast).to_contain_text("Saved")
    assert np.array_equal(pixels("map.png"), picture_of(meadow(("U", 30, 10), ("U", 35, 10))))


def test_a_village_is_dragged_by_any_part_and_takes_no_paint_that_it_would_hide(browser):
    with painting(browser, saved(west_half(("V", 24, 46))), mirror="rot180") as painter:
        painter.click("snow")
        painter.drag((24, 44), (24, 43))
        expect(painter.toast).to_contain_text("Nothing was painted, as the village would hide it")
        expect(painter.badge).to_be_hidden()
        painter.click("road")
        painter.drag((24, 43))
        expect(painter.toast).to_be_empty()
        expect(painter.badge).to_be_visible()
        painter.press("Control+z")

        painter.click("snow", "Rectangle tool")
        painter.drag((14, 36), (34, 56))
        expect(painter.toast).to_contain_text("The village stands on part of this paint")
        painter.press("v")
        painter.drag((79 - 24, 63 - 42), (79 - 26, 63 - 10))  # its image, by the north road
        painter.save()
    assert np.array_equal(pixels("map.png"), picture_of(west_half(("n", 14, 36, 34, 56), ("V", 26, 14))))
    assert (letters(read_sheet("map.json").paint)[36:57, 14:35] == "n").all()


@pytest.mark.parametrize("top", [14, 46])
def test_a_stamp_is_outlined_where_it_is_laid(top):
    """The middle of a 2x2 dot lies between cells, and is rounded toward the middle of the map."""
    path = saved(meadow(("V", 30, top, 31, top + 1)))
    with serving(path) as studio:
        client = Client(studio)
        [stamp] = client.ask("check", **client.draft())["stamps"]
    paint = letters(convert(path, draft=True, schematic=False).sheet.paint)
    assert (paint != "g").any()
    assert set(np.flatnonzero(paint != "g")) <= set(stamp["cells"])


def test_a_cell_of_a_field_moves_by_itself():
    canvas = canvas_of(meadow(("O", 20, 10, 24, 14)), oil_fields=True)
    oil = canvas.palette.index(Kind.PIN, "oil")
    strokes, _ = canvas.place(oil, (25, 12), moved=12 * 80 + 22)
    changed = canvas.with_strokes(strokes).entries != canvas.entries
    assert np.argwhere(changed).tolist() == [[12, 22], [12, 25]]
