"""Radial maps: every copy has the wedge's pins, and joins and parts what the wedge does."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from maptools import Options, read_sheet
from maptools.grid.mirror import Mirror
from maptools.layout.canvas import canvas_cells
from maptools.movement.bases import has_building_site
from maptools.movement.domains import passable
from maptools.movement.fairness import land_reached_first
from maptools.movement.network import Network
from maptools.movement.solids import solid_cells
from maptools.rules.ruler import judge
from maptools.sheet.asymmetry import asymmetries
from maptools.sheet.props import with_mirror_images
from maptools.sheet.records import Prop
from tests.kit import among, build_landscape, letters, run, saved, sheet_of, stroked

SIDE, MIDDLE = 128, 64
COUNTS = range(3, 17)


def radii(side=SIDE):
    return np.hypot(*(np.indices((side, side)) - (side - 1) / 2))


def wedge(*strokes, side=SIDE):
    """Grass with a start and oil on the wedge's axis, and then the strokes."""
    return stroked(np.full((side, side), "g"), ("S", 8, side // 2), ("O", 12, side // 2), *strokes)


def flood(open_cells, x, y):
    """The cells that steps to the four sides reach, found without the product's code."""
    seen, waiting = set(), [(x, y)]
    while waiting:
        x, y = cell = waiting.pop()
        if cell not in seen and min(cell) >= 0 and max(cell) < len(open_cells) and open_cells[y][x]:
            seen.add(cell)
            waiting += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
    return seen


def reaches_middle(sheet, domain):
    reached = flood(passable(sheet, domain).tolist(), sheet.width // 2, sheet.width // 2)
    return [sheet.cells_under(start)[0] in reached for start in sheet.starts]


def findings(sheet, rule):
    return [finding for finding in judge(sheet).findings if finding.rule == rule]


@st.composite
def barriers(draw):
    """A ring between the start and the middle, thin or thick, with a winding way through it or none."""
    side = draw(st.integers(84, 91))
    radius, paint, way = draw(st.floats(18, 24)), draw(st.sampled_from("mwhzlp")), draw(st.sampled_from("-ghu"))
    grid, inner, y = wedge(side=side), radii(side) < radius, side // 2
    ring = inner & ~ndimage.binary_erosion(inner, iterations=draw(st.sampled_from([1, 1, 2, 5])))
    grid[inner if paint == "p" else ring] = paint
    edge = int(np.argmax(inner[y]))
    if way == "u":
        grid[y : y + draw(st.integers(1, 2)), edge - draw(st.integers(2, 4)) : edge + 1] = way
    elif way != "-":
        for x in range(edge - 2, edge + 8):
            grid[y, x] = way
            y = int(np.clip(y + draw(st.integers(-1, 1)), side // 2 - 1, side // 2))
            grid[y, x] = way
    return grid


@pytest.mark.parametrize("copies", COUNTS)
@settings(max_examples=5)
@given(barriers())
def test_every_copy_joins_and_parts_what_the_wedge_does(copies, grid):
    painted, turned = sheet_of(grid), sheet_of(grid, mirror=f"radial{copies}")
    for domain in ("ground", "infantry", "hover"):
        assert reaches_middle(turned, domain) == reaches_middle(painted, domain) * copies
    assert reaches_middle(turned.cleared(), "ground") == reaches_middle(painted.cleared(), "ground") * copies
    assert len(turned.resources) == turned.meta["radial"] == copies
    assert not asymmetries(turned, turned.declared_mirror.exact)


def test_a_diagonal_stream_stays_a_wall_though_its_banks_are_one_to_ships():
    grid, inner = wedge(side=91), radii(91) < 23.82
    grid[inner & ~ndimage.binary_erosion(inner)] = "w"
    assert not any(reaches_middle(sheet_of(grid, mirror="radial5"), "ground"))


@pytest.mark.parametrize("copies", COUNTS)
def test_a_way_one_cell_wide_crosses_every_seam(copies):
    grid, inner = wedge(), radii() < 24 + copies / 3
    grid[radii() < 36] = "m"
    grid[inner & ~ndimage.binary_erosion(inner, np.ones((3, 3)))] = "g"
    drivable = sheet_of(grid, mirror=f"radial{copies}").drivable
    assert ndimage.label(drivable)[1] == 2
    assert ndimage.label(~drivable & (radii() < 40), np.ones((3, 3)))[1] == 2


@pytest.mark.parametrize(("copies", "exact"), [(3, "none"), (4, "rot90"), (6, "rot180"), (12, "rot90")])
def test_the_sheet_declares_the_exact_symmetry_too(copies, exact):
    sheet = sheet_of(wedge(("w", 30, 60, 36, 66)), mirror=f"RADIAL{copies}")
    assert (sheet.meta["radial"], sheet.meta["symmetry"]) == (copies, exact)
    bearings = [np.degrees(np.arctan2(63.5 - start.y, 63.5 - start.x)) for start in sheet.starts]
    assert np.diff(bearings) % 360 == pytest.approx(360 / copies, abs=1.5)
    assert [(start.player, start.team) for start in sheet.starts] == [(n, n) for n in range(1, copies + 1)]


@pytest.mark.parametrize(("corner", "outside"), [("g", "m"), ("w", "w"), ("l", "l"), ("O", "m")])
def test_outside_the_circle_is_the_corners_paint_if_that_is_impassable(corner, outside):
    sheet = sheet_of(wedge((corner, 0, 0)), mirror="radial5")
    assert set(letters(sheet.paint)[radii() > 64]) == {outside}
    assert set(letters(sheet.paint)[radii() < 64]) == {"g"}


def test_paint_outside_the_wedge_is_not_read():
    grid = wedge(("w", 30, 40, 36, 90))
    noise = np.random.default_rng(1).choice(list("gmwpu"), grid.shape)
    noise[0, 0] = "g"
    scribbled = np.where(Mirror.radial(7).painted_part(grid.shape), grid, noise)
    first, second = (sheet_of(each, mirror="radial7") for each in (grid, scribbled))
    assert np.array_equal(first.paint, second.paint)
    assert np.array_equal(first.heights, second.heights)


def test_each_cell_knows_the_canvas_cell_that_paints_it():
    cells = canvas_cells((SIDE, SIDE), Options(mirror="radial3"))
    for x, y in Mirror.radial(3).orbit(20, 70, (SIDE, SIDE)):
        assert np.divmod(cells[round(y), round(x)], SIDE) == pytest.approx((70, 20), abs=1)


def test_a_dot_at_the_middle_is_one_pin_and_a_dot_on_both_seams_counts_once():
    seams = [("U", round(SIDE * x / 2) + 31, round(SIDE * y / 2) + 31) for _, (x, y) in Mirror.radial(5).seams]
    dots = [(letter, x - 1, y - 1, x + 2, y + 2) for letter, x, y in seams]
    sheet = sheet_of(wedge(("T", 62, 62, 65, 65), *dots), mirror="radial5")
    assert [(pin.x, pin.y) for pin in sheet.objects_of("Strategic")] == [(63.5, 63.5)]
    assert len(sheet.objects_of("Supply")) == 5
    assert not findings(sheet, "pin-unread")


def test_a_dot_outside_the_wedge_is_reported_where_it_was_painted():
    (finding,) = findings(sheet_of(wedge(("U", 100, 40)), mirror="radial3"), "pin-unread")
    assert "pixel (100, 40)" in finding.message


@pytest.mark.parametrize("copies", [3, 5, 8, 11])
def test_a_fault_and_its_copies_are_one_finding_in_the_wedge(copies):
    sheet = sheet_of(
        wedge(
            ("w", 22, 61, 28, 67),
            ("O", 25, 64),
            ("m", 32, 61, 38, 67),
            ("g", 33, 62, 37, 66),
            ("U", 35, 64),
            ("k", 2, 55, 24, 56),
        ),
        mirror=f"radial{copies}",
    )
    assert [len(findings(sheet, rule)) for rule in ("objective-unreachable", "flat-rock-wall")] == [1, 1]
    (finding,) = findings(sheet, "pin-on-impassable")
    assert "pixel (25, 64)" in finding.message
    assert (finding.cells[0], len(finding.rings)) == ((25, 64), copies)


@pytest.mark.parametrize("copies", [3, 4, 6, 8, 13])
def test_the_copies_of_a_bridge_are_all_legal_decks_or_all_road(copies):
    grid = wedge(("r", 22, 63, 42, 65))
    river = abs(radii() - 32) < 2
    grid[river] = "w"
    sheet = sheet_of(stroked(grid, ("b", 29, 63, 34, 65)), mirror=f"radial{copies}")
    assert all(reaches_middle(sheet, "ground"))
    assert ndimage.label(among(sheet.paint, "b"))[1] == (4 if copies == 4 else 0)
    assert not [finding for finding in judge(sheet).findings if finding.rule.startswith("bridge")]


@pytest.mark.parametrize("copies", COUNTS)
@pytest.mark.parametrize("wall", "mwf")
def test_a_base_that_is_just_legal_in_the_wedge_is_legal_in_each_copy(copies, wall):
    sheet = sheet_of(
        wedge((wall, 4, 58, 5, 70), (wall, 4, 61, 12, 61), (wall, 6, 63), (wall, 7, 62)), mirror=f"radial{copies}"
    )
    assert sheet.buildable[sheet.radius_mask(sheet.starts, 2)].all()


@pytest.mark.parametrize("copies", [5, 7, 8, 9])
@pytest.mark.parametrize(
    "base",
    [
        [("m", 2, 59, 22, 69), ("g", 6, 62, 13, 66), ("g", 13, 64, 23, 65)],
        [("p", 5, 61, 12, 67), ("u", 13, 64, 17, 65)],
    ],
)
def test_each_copy_of_a_tight_base_has_a_building_site_and_a_way_out(copies, base):
    sheet = sheet_of(wedge(*base, ("S", 8, 64)), mirror=f"radial{copies}")
    assert [has_building_site(sheet, start, solid_cells(sheet)) for start in sheet.starts] == [True] * copies
    assert all(reaches_middle(sheet, "ground"))


@pytest.mark.parametrize("copies", [3, 5, 8])
def test_a_stamp_is_turned_with_its_props(copies):
    one, turned = (sheet_of(wedge(("V", 30, 64)), mirror=mirror) for mirror in ("none", f"radial{copies}"))
    assert len(turned.props) == copies * len(one.props) > 0
    assert (turned.paint != ord("g"))[radii() < 60].sum() == pytest.approx(copies * (one.paint != ord("g")).sum(), 0.1)
    assert {round((prop.yaw_deg - one.props[0].yaw_deg) % 360) for prop in turned.props[:copies]} == set(
        range(0, 360, 360 // copies)
    )


@pytest.mark.parametrize("copies", [3, 6, 7])
def test_the_passes_treat_the_copies_alike(copies):
    radial = Mirror.radial(copies)
    before = sheet_of(wedge(("w", 30, 68, 35, 73), ("r", 20, 62, 50, 62)), mirror=radial)
    sheet = build_landscape(before)
    land = np.bincount(radial.wedges.copy_of_cells(sheet.shape)[sheet.drivable])
    assert land.min() > 0.96 * land.max()
    disc = radii() < 60
    assert (
        np.corrcoef(sheet.heights[disc], ndimage.rotate(sheet.heights, 360 / copies, reshape=False, order=1)[disc])[
            0, 1
        ]
        > 0.95
    )
    assert len(sheet.props) % copies == 0 < len(sheet.props)
    assert not any(among(sheet.paint, "wr")[round(prop.y), round(prop.x)] for prop in sheet.props)
    assert judge(sheet).ok


@pytest.mark.parametrize(
    ("shape", "mirror", "complaint"),
    [
        ((64, 80), "radial3", "square"),
        *(((64, 64), mode, "from 3 to 16") for mode in ("radial2", "radial17", "radial")),
    ],
)
def test_bad_input_is_refused(shape, mirror, complaint):
    assert complaint in run("convert", saved(np.full(shape, "g")), "--mirror", mirror, status=2).output


def test_a_stamp_across_a_seam_is_whole():
    one, turned = (sheet_of(wedge(("V", 34, 44)), mirror=mirror) for mirror in ("none", "radial5"))
    stamp = one.paint != ord("g")
    assert (stamp & ~Mirror.radial(5).painted_part(stamp.shape)).any()
    assert (turned.paint == one.paint)[stamp].mean() > 0.85
    assert len(turned.props) == 5 * len(one.props)


def test_real_ground_is_turned_and_meets_itself_with_no_cliff():
    Image.fromarray(np.indices((SIDE, SIDE))[0].astype(np.uint8) * 2).save("slope.png")
    sheet = sheet_of(wedge(), mirror="radial5", heights="slope.png", height_range="10,260", metres_per_cell=20)
    assert sheet.drivable[radii() < 60].all()
    heights = [sheet.heights[round(y), round(x)] for x, y in Mirror.radial(5).orbit(25, 74, sheet.shape)]
    assert heights == pytest.approx([10 + 74 * 2 * 250 / 255] * 5, abs=3)


@pytest.mark.parametrize(
    ("mirror", "players"),
    [
        *(("none", players) for players in range(2, 17)),
        ("rot180", 6),
        ("radial3", 6),
        ("radial5", 15),
        ("radial16", 16),
    ],
)
def test_a_starter_shares_its_land_equally(mirror, players):
    run("new", "map.png", "--mirror", mirror, "--players", players)
    run("convert", "map.png", "--no-schematic")
    sheet = read_sheet("map.json")
    land = land_reached_first(Network(sheet), [[start] for start in sheet.starts])
    assert (len(land), len(sheet.resources)) == (players, 3 * players)
    assert land.min() > 0.9 * land.max()
    assert not judge(sheet).findings


@pytest.mark.parametrize(("rule", "reach"), [("pin-on-impassable", 0), ("objective-unreachable", 1)])
def test_a_fault_in_one_copy_alone_is_reported(rule, reach):
    sheet = sheet_of(wedge(("O", 30, MIDDLE)), mirror="radial5")
    x, y = sheet.cells_under(sheet.objects[-1])[0]
    tiles = sheet.tiles.copy()
    tiles[y - reach : y + reach + 1, x - reach : x + reach + 1] = 3
    tiles[y, x] = 0 if reach else 3
    assert rule in {finding.rule for finding in judge(sheet.with_fields(tiles=tiles)).errors}


@pytest.mark.parametrize("copies", [5, 7, 11])
def test_an_object_is_not_drowned_by_the_clearing_of_a_base(copies):
    lake = ("w", 11, MIDDLE - 4, 18, MIDDLE + 4)
    for y in range(MIDDLE - 3, MIDDLE + 4):
        grid = stroked(wedge(lake), ("g", 11, y), ("O", 11, y))
        sheet = sheet_of(grid, mirror=f"radial{copies}")
        assert all(sheet.drivable[y, x] for item in sheet.objects for x, y in sheet.cells_under(item))


def test_a_start_in_a_lake_does_not_grow_the_land_of_its_copies():
    grid = stroked(
        np.full((64, 64), "g"), ("w", 2, 20, 24, 32), ("w", 7, 20, 24, 45), ("p", 4, 30, 6, 38), ("S", 9, 26)
    )
    sheet = sheet_of(grid, mirror="radial10")
    sizes = np.bincount(Mirror.RADIAL10.wedges.copy_of_cells(sheet.shape)[sheet.painted("plateau")])
    assert sizes.max() <= 1.5 * sizes[0]


def test_a_prop_that_a_turn_takes_off_the_map_is_left_out_of_every_copy():
    props = [Prop(type="Rock", x=-0.4, y=25.7), Prop(type="Oak", x=1, y=31)]
    assert [prop.type for prop in with_mirror_images(props, Mirror.RADIAL13, (64, 64))] == ["Oak"] * 13


@pytest.mark.parametrize("cell", [(63, 63), (64, 63), (63, 64), (64, 64), (61, 64), (65, 62), (60, 62, 62, 64)])
def test_a_dot_on_or_near_the_middle_is_one_pin(cell):
    sheet = sheet_of(stroked(np.full((SIDE, SIDE), "g"), ("S", 20, MIDDLE), ("O", *cell)), mirror="radial5")
    assert [(item.x, item.y) for item in sheet.objects] == [(63.5, 63.5)]
    assert not sheet.provenance.painting.unread_dots


@pytest.mark.parametrize(("copies", "dots", "pins"), [(5, [61, 66], 1), (16, [59], 1), (5, [59], 5), (16, [57], 16)])
def test_the_copies_of_a_dot_stand_apart_or_are_one(copies, dots, pins):
    sheet = sheet_of(wedge(*(("U", x, MIDDLE) for x in dots)), mirror=f"radial{copies}")
    assert len(sheet.objects_of("Supply")) == pins
