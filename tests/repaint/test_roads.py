from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from maptools import Options, judge, read_sheet
from maptools.grid.arrays import dilate
from maptools.grid.components import Components
from maptools.grid.mirror import EXACT_MIRRORS
from maptools.jobs.roads import propose_roads
from tests.elevation.rasters import grey, slope
from tests.kit import COLOURS, ROOT, among, meadow, picture_of, run, run_json, saved, sheet_of, stroked, west_half


def proposed(painting, **options):
    Path("new.png").unlink(missing_ok=True)
    return propose_roads(saved(painting), "new.png", Options(**options))


def roads_of(sheet):
    return among(sheet.paint, "rb")


def are_joined(sheet):
    """Whether one network comes to every pin. A dot is never painted over, so it counts as part of the network."""
    dots = np.zeros(sheet.shape, bool)
    for x, y in (cell for pin in (*sheet.starts, *sheet.objects) for cell in sheet.cells_under(pin)):
        dots[y, x] = True
    return len(set(Components(roads_of(sheet) | dilate(dots, corners=True), corners=True).labels[dots])) == 1


def grave(report):
    return {f.rule for f in report.findings if f.severity == "error" or f.rule in ("seam-dead-end", "road-blocked")}


def test_only_road_is_added_and_the_authors_pixels_and_dots_stay():
    pixels = np.array(picture_of(meadow(("o", 30, 26, 34, 34), ("w", 45, 20, 50, 40))).convert("RGBA"))
    pixels[:5] = 0
    pixels[60:] = (72, 170, 70, 255)
    Image.fromarray(pixels).save("map.png")
    made = run_json("roads", "map.png", "-o", "new.png")
    new = np.asarray(Image.open("new.png").convert("RGBA"))
    changed = (new != pixels).any(axis=-1)
    assert changed.sum() == made["roadCells"] > 100
    assert (new[changed] == (*COLOURS["r"], 255)).all()
    assert (pixels[changed] == (*COLOURS["g"], 255)).all()
    run("convert", "new.png", "--no-schematic")
    assert are_joined(read_sheet("new.json"))


def test_a_road_goes_round_a_drivable_hill():
    ys, xs = np.mgrid[:64, :80]
    hill = np.maximum(0, 100 - 9 * np.hypot(xs - 40, ys - 30))
    sheet = proposed(meadow(), **grey(10 + hill)).sheet
    assert sheet.drivable.all()
    assert are_joined(sheet)
    assert hill[roads_of(sheet)].max() < 15
    assert roads_of(proposed(meadow(), **grey(slope(10, 10))).sheet)[30, 40]


def test_roads_cross_by_the_bridge_and_climb_by_the_ramp():
    crossing = ("w", 37, 0, 42, 63), ("r", 36, 50, 43, 53), ("b", 37, 50, 42, 53)
    painting = stroked(meadow(*crossing, ("p", 2, 14, 20, 38), ("u", 8, 39, 12, 42)), ("S", 10, 30), ("O", 10, 22))
    proposal = proposed(painting)
    assert are_joined(proposal.sheet)
    assert not grave(proposal.report)
    assert np.array_equal(proposal.sheet.heights, sheet_of(painting).heights)


def test_a_turned_map_gets_one_straight_road_through_its_middle():
    sheet = proposed(stroked(west_half(("g", 10, 20, 10, 30)), ("S", 8, 12), ("O", 8, 4)), mirror="rot180").sheet
    assert are_joined(sheet)
    assert Components(roads_of(sheet)[:, 20:60], corners=True).count == 1
    assert roads_of(sheet)[31:33, 39:41].any()


def test_a_road_does_not_cut_rock_into_walls():
    painting = meadow(("k", 37, 0, 42, 63))
    before, proposal = judge(sheet_of(painting)), proposed(painting)
    assert [f.rule for f in proposal.report.warnings] == [f.rule for f in before.warnings] == ["flat-rock-wall"]
    assert proposal.road_cells > 100


@pytest.mark.parametrize("copies", [3, 5, 8])
def test_a_radial_map_gets_roads_in_every_copy(copies):
    painting = stroked(np.full((96, 96), "g"), ("S", 10, 47), ("O", 18, 44), ("m", 26, 44, 30, 50))
    proposal = proposed(painting, mirror=f"radial{copies}")
    assert are_joined(proposal.sheet)
    assert not grave(proposal.report)


def test_proposing_again_adds_nothing():
    proposed(meadow(("m", 35, 20, 45, 45)))
    assert propose_roads("new.png", "again.png").road_cells == 0


def test_what_cannot_be_joined_is_named_at_its_pixel():
    proposal = proposed(meadow(("w", 37, 0, 42, 63)))
    assert proposal.road_cells
    assert "start 2 at pixel (69, 30)" in proposal.remarks[0]


@pytest.mark.parametrize("painting", [np.full((8, 8), "g"), np.full((8, 8), "w"), west_half(("w", 5, 15, 15, 35))])
def test_a_painting_with_nothing_to_join_is_copied(painting):
    assert proposed(painting).road_cells == 0


def test_nothing_is_overwritten():
    before = saved(meadow()).read_bytes()
    assert "never overwritten" in run("roads", "map.png", "-o", "map.png", status=2).output
    assert Path("map.png").read_bytes() == before


def test_larger_art_keeps_its_size_and_its_dots():
    art = picture_of(west_half(("m", 25, 20, 30, 40))).resize((160, 256), Image.Resampling.NEAREST)
    art.paste(COLOURS["S"], dot := (39, 119, 45, 125))
    art.save("map.png")
    proposal = propose_roads("map.png", "new.png", Options(cells="40x64", mirror="x"))
    assert Image.open("new.png").size == art.size
    assert Image.open("new.png").convert("RGB").crop(dot).getcolors() == [(36, COLOURS["S"])]
    assert are_joined(proposal.sheet)
    assert [(start.x, start.y) for start in proposal.sheet.starts] == [(10, 30), (69, 30)]
    assert proposal.road_cells > 100


def test_a_lossy_painting_reads_the_same_but_for_its_roads():
    options = ("--cells", "128", "--mirror", "--full-canvas")
    run("convert", ROOT / "examples/ember-isle.jpg", *options, "-o", "old.json", "--no-schematic")
    assert run_json("roads", ROOT / "examples/ember-isle.jpg", *options, "-o", "new.png")["roadCells"]
    run("convert", "new.png", *options, "--no-schematic")
    old, new = read_sheet("old.json"), read_sheet("new.json")
    assert among(new.paint, "r")[old.paint != new.paint].all()
    assert old.starts == new.starts


blocks = st.tuples(st.sampled_from("wmipuflko"), *[st.integers(0, 38)] * 2, *[st.integers(1, 12)] * 2)
places = st.tuples(st.integers(2, 18), st.integers(2, 37))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(EXACT_MIRRORS), st.lists(blocks, max_size=8), st.lists(places, min_size=4, max_size=4, unique=True)
)
def test_roads_never_move_the_ground_or_break_a_rule(mirror, obstacles, pins):
    painting = stroked(
        np.full((40, 40), "g"),
        *((paint, x, y, x + w, y + h) for paint, x, y, w, h in obstacles),
        *((dot, *place) for dot, place in zip("SSOO", pins, strict=True)),
    )
    before, proposal = sheet_of(painting, mirror=mirror), proposed(painting, mirror=mirror)
    assert np.array_equal(proposal.sheet.heights, before.heights)
    assert (proposal.sheet.starts, proposal.sheet.objects) == (before.starts, before.objects)
    assert grave(proposal.report) <= grave(judge(before))
