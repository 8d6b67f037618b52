"""Objects, units and zones with owners, runs and mirror images, in map files and in stamps."""

import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maptools import InputError, Options
from maptools.grid.mirror import MIRRORS
from maptools.layout.scenario import scenario_remarks
from maptools.painting.image import Picture
from maptools.project.conversion import Conversion
from maptools.project.sources import changed_sources
from maptools.sheet.footprints import footprint
from maptools.sheet.reading import decode_sheet, read_sheet
from tests.kit import edited, letters, meadow, picture_of, run, saved, sheet_of, stroked, west_half

WARZONE = {"game": "warzone2100", "base": "none"}
SIDE = 64
FORT = """
objects = [
    { type = "Factory", at = [4, 0] },
    { type = "CyborgFactory", at = [-3, 0], facing = 90 },
    { type = "Wall", at = [-2, 4], to = [2, 4] },
    { type = "Derrick", at = [0, -3] },
    { type = "Boulder", at = [3, 3] },
]
units = [{ type = "Truck", at = [2, -3], facing = 30 }]
"""
mirrors = st.sampled_from([mirror for mirror in MIRRORS.values() if mirror.copies <= 8])
cells = st.lists(st.integers(16, 40), min_size=2, max_size=2)


def square(mirror, camp=None, **options):
    """A map with a start at the left, in the painted part of every mirror, and perhaps a camp's dot."""
    grid = stroked(np.full((SIDE, SIDE), "g"), ("S", 8, 28))
    pixels = np.array(picture_of(grid).convert("RGBA"))
    if camp:
        pixels[camp[::-1]] = 0x5A, 0, 0xB4, 255
    conversion = Conversion.prepare(
        "map.png", Options(**WARZONE | options, mirror=mirror, full_canvas=mirror != "none")
    )
    return conversion.sheet(conversion.read(Picture(pixels)))


def coverage(sheet, things):
    """How many of the things fill each cell."""
    counts = np.zeros(sheet.shape, int)
    for thing in things:
        counts[footprint(sheet, thing)] += 1
    return counts


def owned(sheet, player):
    return [thing for thing in (*sheet.objects, *sheet.units) if thing.player == player]


def places(things):
    return [(thing.type, thing.x, thing.y) for thing in things]


@given(mirrors, st.sampled_from(["Wall", "Factory", "Generator", "CyborgFactory"]), cells, st.integers(0, 359))
def test_an_image_fills_the_mirrored_cells_and_belongs_to_the_mirrored_start(mirror, name, at, facing):
    sheet = square(mirror, objects=[{"type": name, "player": 1, "at": at, "facing": facing, "mirror": True}])
    assert mirror.holds(coverage(sheet, sheet.objects) > 0) or len(sheet.objects) < mirror.copies
    drawn = sheet.objects[0]
    starts = {start.player: (start.x, start.y) for start in sheet.starts}
    away = math.dist((drawn.x, drawn.y), starts[1])
    for image in sheet.objects:
        assert math.dist((image.x, image.y), starts[image.player]) == pytest.approx(away, abs=mirror.slack_cells / 2)
    assert decode_sheet(sheet.encoded).objects == sheet.objects


@given(mirrors, st.integers(0, 7), st.integers(0, 2))
def test_every_copy_of_a_run_has_as_many_pieces(mirror, length, thickness):
    entry = {"type": "Wall", "player": 1, "at": [12, 22], "to": [12 + thickness, 22 + length], "mirror": True}
    sheet = square(mirror, objects=[entry])
    assert [len(owned(sheet, start.player)) for start in sheet.starts] == [
        (length + 1) * (thickness + 1)
    ] * mirror.copies
    assert coverage(sheet, sheet.objects).max() == 1
    assert mirror.holds(coverage(sheet, sheet.objects))


@given(mirrors, cells, st.integers(0, 9), st.integers(0, 3))
def test_a_zones_images_have_its_size_and_the_mirror(mirror, first, width, height):
    zone = {"id": "gate", "role": "gateway", "from": first, "to": [first[0] + width, first[1] + height], "mirror": True}
    sheet = square(mirror, zones=[zone])
    assert mirror.holds(sheet.zoned)
    assert {(z.role, *sorted((z.x_max - z.x_min, z.y_max - z.y_min))) for z in sheet.zones} == {
        ("gateway", *sorted((width, height)))
    }
    assert len({zone.id for zone in sheet.zones}) == len({zone[2:] for zone in sheet.zones}) == len(sheet.zones)


@pytest.mark.parametrize("mirror", ["none", "rot180", "x", "xy", "rot90", "diag", "radial3", "radial6"])
def test_every_start_gets_the_base_stamp(mirror):
    Path("fort.toml").write_text(FORT)
    sheet = square(mirror, base="fort.toml")
    assert places(owned(sheet, 1))[:2] == [("Factory", 12, 28), ("CyborgFactory", 4.5, 28)]
    for start in sheet.starts:
        own = owned(sheet, start.player)
        assert Counter(thing.type for thing in own) == Counter(Factory=1, CyborgFactory=1, Wall=5, Derrick=1, Truck=1)
        assert math.dist((own[0].x, own[0].y), (start.x, start.y)) == 4
    assert Counter(item.type for item in owned(sheet, None)) == dict.fromkeys(["Oil", "Boulder"], len(sheet.starts))
    assert MIRRORS[mirror].holds(coverage(sheet, [*sheet.objects, *sheet.units]))


def test_a_base_stamp_has_templates_in_0ad_and_may_have_paint():
    Path("fort.toml").write_text('objects = [{ type = "structures/athen/house", at = [4, 0] }]')
    picture_of(np.full((5, 5), "c")).save("fort.png")
    sheet = sheet_of(west_half(("w", 12, 28)), mirror="x", game="0ad", base="fort.toml")
    assert places(owned(sheet, 2)) == [("structures/athen/house", 65, 30)]
    assert Counter(letters(sheet.paint)[28:33, 67:72].ravel()) == {"c": 24, "w": 1}


def test_a_changed_base_stamp_makes_the_sheet_stale():
    Path("fort.toml").write_text(FORT)
    run("convert", saved(west_half()), "--mirror", "--base", "fort.toml", "--save", "--draft", "--no-schematic")
    Path("fort.toml").write_text("# a comment\n" + FORT)
    assert changed_sources(read_sheet("map.json"), Path("map.json")) == []
    Path("fort.toml").write_text(FORT.replace("[4, 0]", "[5, 0]"))
    assert changed_sources(read_sheet("map.json"), Path("map.json")) == ["fort.toml"]


@pytest.mark.parametrize(
    ("mirror", "dot", "derricks"),
    [
        ("rot180", (20, 12), 2),
        ("rot180", (31, 31), 2),
        ("xy", (31, 12), 4),
        ("diag", (20, 20), 1),
        ("radial3", (18, 40), 3),
        ("radial3", (31, 31), 1),
    ],
)
def test_a_camp_is_neutral_and_symmetric_even_on_a_seam(mirror, dot, derricks):
    sheet = square(mirror, camp=dot)
    structures = [item for item in sheet.objects if sheet.game.object_type(item.type).structure]
    assert {thing.player for thing in (*structures, *sheet.units)} == {"neutral"}
    assert len(sheet.resources) == len(sheet.objects_of("A0ResourceExtractor")) == derricks
    assert sheet.objects_of("A0BaBaFactory")
    filled = coverage(sheet, [*(item for item in sheet.objects if item.type != "Oil"), *sheet.units])
    assert filled.max() == 1
    assert MIRRORS[mirror].holds(filled)


def test_a_derrick_leaves_one_oil_and_follows_it_round_a_radial_map():
    derricks = [{"type": "derrick", "player": 1, "at": at, "mirror": True} for at in ([10, 22], [12, 22])]
    sheet = sheet_of(west_half(), mirror="rot180", objects=derricks, **WARZONE)
    assert sorted(item.x for item in sheet.resources) == [10, 12, 67, 69]
    grid = stroked(np.full((SIDE, SIDE), "g"), ("S", 8, 28), ("s", 0, 0, 63, 25), ("O", 12, 26))
    sheet = sheet_of(grid, mirror="radial5", objects=[derricks[0] | {"at": [12, 26]}], **WARZONE)
    assert len(sheet.resources) == 5


def test_a_run_steps_by_the_footprint_and_modules_stack():
    module = {"type": "FactoryModule", "player": "Scavengers", "at": [30, 40], "modules": 2}
    sheet = sheet_of(meadow(), objects=[{"type": "Generator", "at": [35, 9], "to": [30, 9]}, module, module], **WARZONE)
    assert [item.x for item in sheet.objects_of("A0PowerGenerator")] == [34.5, 32.5, 30.5]
    assert [(item.player, item.modules) for item in sheet.objects_of("A0FacMod1")] == [("neutral", 2)] * 2


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ({"type": "A0LightFactry"}, "entry 1: Warzone 2100 has no 'A0LightFactry'; did you mean 'A0LightFactory'"),
        ({"to": [10**6, 10**6]}, "entry 1: 1000000000000 objects is over the limit of 16384"),
        ({"to": [99, 99], "at": [0, 100], "player": "me"}, "and not 'me'"),
        ({"at": [0, 0], "to": [39, 299], "mirror": True}, "24000 objects is over the limit of 16384"),
        ({"at": [1.25, 0]}, "multiple of 0.5"),
    ],
)
def test_a_wrong_entry_is_refused(entry, complaint):
    with pytest.raises(InputError, match=complaint):
        sheet_of(west_half(), mirror="x", objects=[{"type": "Wall", "at": [1, 1]} | entry], **WARZONE)


def test_a_stamp_names_no_player():
    Path("fort.toml").write_text('units = [{ type = "Truck", at = [2, 0], player = 1 }]')
    with pytest.raises(InputError, match=r"fort\.toml: a stamp cannot name a player"):
        sheet_of(meadow(), base="fort.toml")


def test_odd_values_from_other_tools_are_passed_over():
    def edit(values):
        values["objects"][0] |= {"player": [1], "yawDeg": 90}
        values["objects"][1] |= {"player": 2, "yawDeg": "north"}

    first, second = edited(sheet_of(meadow()), edit).objects
    assert (first.player, first.yaw_deg, second.player, second.yaw_deg) == (None, 90, 2, None)


def test_a_changed_copy_keeps_owners():
    sheet = sheet_of(meadow(), objects=[{"type": "Tower", "player": 2, "at": [30, 9], "facing": 90}], **WARZONE)
    copy = sheet_of(meadow(), **WARZONE).replace(objects=sheet.objects)
    assert decode_sheet(copy.encoded).objects == sheet.objects


def test_an_entry_whose_start_is_gone_is_recorded_and_the_rest_keep_their_numbers():
    starts = [{"at": at, "player": player} for player, at in enumerate([[69, 30], [40, 50], [10, 30]], 1)]
    sheet = sheet_of(meadow(), starts=starts, teams="1,2/3")
    assert [(start.player, start.team, start.x) for start in sheet.starts] == [(1, 1, 69), (3, 2, 10)]
    assert sheet.provenance.painting.lost_starts == ((40, 50),)


def test_players_keep_their_places_and_a_new_start_comes_last():
    sheet = sheet_of(meadow(("S", 40, 8)), player_places=[[67, 33], [10, 30]])
    assert [(start.player, start.x) for start in sheet.starts] == [(1, 69), (2, 10), (3, 40)]


def test_a_moved_dot_that_changes_typed_teams_is_pointed_out():
    corners = meadow(("S", 10, 55), ("S", 69, 55))
    Path("map.map.toml").write_text("teams = [[1, 3], [2, 4]]\n")
    run("convert", saved(corners), "--draft", "--no-schematic")
    said = run("convert", saved(stroked(corners, ("g", 10, 30), ("S", 10, 32))), "--draft", "--no-schematic").output
    line = "player_places = [[10, 30], [69, 30], [10, 55], [69, 55]]"
    assert line in " ".join(said.split())
    Path("map.map.toml").write_text(f"{line}\nteams = [[1, 3], [2, 4]]\n")
    assert "renumbered" not in run("convert", "map.png", "--draft", "--no-schematic").output
    assert {(start.x, start.team) for start in read_sheet("map.json").starts} == {(10, 1), (69, 2)}


def test_a_type_in_the_wrong_list_is_not_called_unknown():
    with pytest.raises(InputError, match="PillBox1 belongs in `objects`"):
        sheet_of(meadow(), game="warzone2100", units=[{"type": "PillBox1", "at": [30, 30], "player": 1}])


def test_a_stamp_cannot_mirror_its_own_things():
    Path("fort.toml").write_text('objects = [{ type = "Supply", at = [5, 0], mirror = true }]')
    with pytest.raises(InputError, match="leave out `mirror`"):
        sheet_of(meadow(), base="fort.toml")


def test_an_option_below_an_entry_is_told_where_to_go():
    with pytest.raises(InputError, match="entry 1: `roughen` is an option of the whole map; move it above"):
        sheet_of(meadow(), objects=[{"type": "Supply", "at": [30, 30], "roughen": 3}])


@pytest.mark.parametrize(("kind", "remarks"), [("Tower", 1), ("Factory", 0)])
def test_modules_on_what_takes_none_get_a_remark(kind, remarks):
    sheet = sheet_of(meadow(), game="warzone2100", objects=[{"type": kind, "at": [30, 30], "modules": 2}])
    assert len(scenario_remarks(sheet, ())) == remarks


@pytest.mark.parametrize("mirror", ["radial3", "radial5", "radial6"])
def test_neighbouring_entries_keep_their_own_cells_in_every_turned_copy(mirror):
    block = [{"type": "Wall", "player": 1, "at": [x, y], "mirror": True} for x in (14, 15, 16) for y in range(28, 35)]
    sheet = square(MIRRORS[mirror], objects=block, **WARZONE)
    assert len({(item.x, item.y) for item in sheet.objects_of("Wall")}) == len(block) * MIRRORS[mirror].copies
