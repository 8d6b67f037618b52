"""A part of the map is selected, and moved, copied, flipped, turned or deleted with all that stands on it."""

import tomllib
from pathlib import Path

import numpy as np
from playwright.sync_api import expect
from scipy import ndimage

from maptools.grid.mirror import Mirror
from tests.kit import meadow, picture_of, saved, stroked
from tests.studio.kit import pixels
from tests.studio.painter import painting

CAMP = """\
game = "warzone2100"
base = "none"
objects = [
    { type = "Generator", player = 1, at = [27, 12] },  # 2x2, so its middle is (26.5, 11.5)
    { type = "Wall", player = 1, at = [20, 15], to = [23, 15] },
]
units = [{ type = "Truck", player = 1, at = [28, 8], facing = 90 }, { type = "Truck", player = 2, at = [60, 40] }]
zones = [{ id = "camp", from = [20, 6], to = [25, 9] }]
"""
LAKE = ("w", 21, 7, 24, 8), ("w", 21, 9, 21, 11), ("T", 23, 11, 25, 13)
FOREST = ("f", 38, 4, 52, 18)
BOX = (20, 6), (29, 15)


def cells(paints, name):
    return {(x, y) for y, x in np.argwhere(paints == name).tolist()}


def things(painter):
    """The places and facings of the map file's entries."""
    choices = painter.state("choices")
    placed = [(thing["at"], thing["to"], thing["facing"]) for thing in choices["objects"] + choices["units"]]
    return placed + [(zone["id"], zone["from"], zone["to"]) for zone in choices["zones"]]


def test_a_rectangle_is_moved_flipped_turned_copied_and_deleted_with_what_stands_on_it(browser):
    Path("map.map.toml").write_text(CAMP)
    with painting(browser, saved(meadow(*LAKE, FOREST))) as painter:
        original, placed = painter.paints, things(painter)
        piece = original[6:16, 20:30]

        def select():
            painter.press("Escape", "m")
            painter.drag(*BOX)

        def undo():
            painter.press("Control+z")
            assert np.array_equal(painter.paints, original)
            assert things(painter) == placed
            expect(painter.badge).to_be_hidden()

        select()
        painter.drag((25, 10))  # a click inside changes nothing
        expect(painter.page.locator("#undo")).to_be_disabled()
        painter.click("Flip left to right")
        assert np.array_equal(painter.paints[6:16, 20:30], piece[:, ::-1])
        flipped = [([23, 12], None, None), ([29, 15], [26, 15], None), ([21, 8], None, 270)]
        assert things(painter) == [*flipped, placed[3], ("camp", [24, 6], [29, 9])]
        undo()

        painter.click("Turn right")  # undo has selected it again
        assert np.array_equal(painter.paints[6:16, 20:30], np.rot90(piece, -1))
        turned = [([24, 13], None, 270), ([20, 6], [20, 9], 270), ([27, 14], None, 180)]
        assert things(painter) == [*turned, placed[3], ("camp", [26, 6], [29, 11])]
        undo()

        painter.press("Escape")
        painter.drag((20, 6), (29, 14))  # an even side and an odd one
        painter.press(*["Shift+L"] * 4, "Shift+V", "Shift+V")
        assert np.array_equal(painter.paints, original)
        assert things(painter) == placed

        select()
        painter.click("Delete")
        assert set(painter.paints[6:16, 20:30].flat) == {"grass"}
        assert things(painter) == [placed[3]]
        undo()

        painter.drag_with("Control", (25, 10), (25, 50))
        assert np.array_equal(painter.paints[[*range(6, 16), *range(46, 56)], 20:30], np.vstack([piece, piece]))
        assert things(painter)[-2:] == [placed[4], ("camp2", [20, 46], [25, 49])]
        undo()

        painter.press("Control+x")
        painter.page.mouse.move(*painter.at(45, 51))
        painter.press("Control+v")
        assert np.array_equal(painter.paints[47:57, 41:51], piece)
        assert things(painter)[-1] == ("camp", [41, 47], [46, 50])
        painter.press("Control+z")
        undo()

        painter.drag((25, 10), (45, 10), release=False)
        painter.press("Escape")
        painter.page.mouse.up()
        assert np.array_equal(painter.paints, original)

        select()
        painter.drag((25, 10), (45, 10))  # onto the forest, which shows again when the piece goes on
        painter.drag((45, 10), (44, 42))
        painter.press("ArrowRight", "Shift+ArrowDown")
        painter.save()
    moved = [(letter, x0 + 20, y0 + 40, x1 + 20, y1 + 40) for letter, x0, y0, x1, y1 in LAKE]
    assert np.array_equal(pixels("map.png"), picture_of(meadow(*moved, FOREST)))
    text = Path("map.map.toml").read_text()
    assert '{ type = "Generator", player = 1, at = [47, 52] },  # 2x2' in text
    assert tomllib.loads(text)["zones"] == [{"id": "camp", "from": [40, 46], "to": [45, 49]}]


def test_a_lasso_leaves_the_surrounding_ground_and_loses_no_pin(browser):
    coast = ("w", 0, 44, 79, 63), ("s", 10, 52, 14, 56), ("U", 12, 54), ("k", 38, 41, 42, 46), ("r", 40, 0, 40, 40)
    with painting(browser, saved(meadow(*coast, ("U", 30, 10), ("V", 60, 10)))) as painter:
        original = painter.paints
        painter.press("f")
        painter.drag((12, 48), (19, 54), (12, 60), (5, 54))  # an island
        painter.press("Delete")
        assert set(painter.paints[44:, :30].flat) == {"water"}
        painter.press("Control+z")
        painter.drag((34, 38), (46, 38), (46, 49), (34, 49))  # rocks on the shore, with the end of a road
        painter.press("Delete")
        assert set(painter.paints[38:44, 34:47].flat) == {"grass"}
        assert set(painter.paints[44:, 30:].flat) == {"water"}
        painter.press("Control+z")

        painter.drag((12, 48), (19, 54), (12, 60), (5, 54))
        painter.drag((12, 54), (30, 11))  # against the other supply
        assert len(painter.pins["Supply"]) == 2
        assert painter.paints[6, 24] == "grass"  # in the corner of the lasso's box
        painter.drag((30, 11), (-3, 11))  # off the map
        assert painter.pins["Supply"] == {(30, 10), (0, 11)}
        painter.drag((58, 8), (62, 8), (62, 12), (58, 12))
        painter.click("Duplicate")
        assert cells(painter.paints, "village") == {(60, 10), (64, 14)}
        painter.press("Control+z", "Control+z", "Control+z", "Control+a", "Shift+H")
        assert np.array_equal(painter.paints, original[:, ::-1])
        assert painter.state("verdict.starts.map(({ x }) => x)") == [69, 10]


def test_a_piece_moves_alike_from_any_copy_under_every_kind_of_mirror(browser):
    side = 72
    saved(
        stroked(np.full((side, side), "g"), ("S", 5, 31), ("w", 12, 28, 17, 30), ("w", 12, 31, 12, 33), ("U", 15, 32))
    )
    truck = 'units = [{ type = "Truck", player = 1, at = [17, 32], mirror = true }]'
    with painting(browser, "map.png") as painter:
        for name in ("y", "rot90", "antidiag", "octant", "radial3", "radial5"):
            Path("map.map.toml").write_text(f'mirror = "{name}"\nfull_canvas = true\n{truck}')
            expect(painter.page.locator("#extent")).to_contain_text(f"mirror {name}")
            mirror = Mirror(name)
            before = painter.paints

            def image(x, y, last=mirror.transforms[-1]):
                return np.rint(last.point(x, y, (side, side))).astype(int).tolist()

            painter.press("f")
            painter.drag(image(10, 26), image(19, 26), image(19, 35), image(10, 35))
            painter.drag(image(15, 30), image(19, 32))
            after = painter.paints
            wedge = mirror.painted_part(after.shape)
            [(x, y)] = cells(np.where(wedge, after, ""), "supply")
            slack = int(mirror.is_radial)  # the pointer is rounded to a cell of a turned copy
            assert max(abs(x - 19), abs(y - 34)) <= slack, name
            lake = {(left + x - 15, top + y - 32) for left, top in cells(np.where(wedge, before, ""), "water")}
            assert cells(np.where(wedge, after, ""), "water") == lake, name
            assert painter.state("choices.units[0].at") == [x + 2, y], name
            painter.press("Shift+R", "Shift+H")
            assert len(painter.pins["Supply"]) == mirror.copies, name
            assert ndimage.label(wedge & (painter.paints == "water"), np.ones((3, 3)))[1] == 1, name
            painter.press(*["Control+z"] * 3)
            expect(painter.settled().badge).to_be_hidden()


def test_a_piece_that_holds_its_own_image_doubles_no_start_and_keeps_its_oil_field(browser):
    grid = meadow(("w", 36, 40, 39, 45), ("O", 20, 10, 23, 12))
    with painting(browser, saved(grid), mirror="x", full_canvas=True, oil_fields=True) as painter:
        painter.press("m")
        painter.drag((33, 38), (46, 47))
        painter.drag((40, 42), (60, 42))  # a lake on the seam becomes one on each side
        assert np.flatnonzero(painter.paints[42] == "water").tolist() == [*range(16, 24), *range(56, 64)]
        painter.press("Control+a", "ArrowRight")
        assert painter.pins["Start"] == {(9, 30), (70, 30)}
        assert np.argwhere(painter.paints[:20, :40] == "oil").tolist() == [
            [y, x] for y in (10, 11, 12) for x in range(19, 23)
        ]
