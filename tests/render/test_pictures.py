import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.spatial.distance import pdist

from maptools import judge
from maptools.painting.oklab import oklab
from maptools.render.legend import legend_sections
from maptools.render.oblique import draw_oblique
from maptools.render.overlays import OVERLAYS, make_overlay
from maptools.render.plan import draw_plan, unreached_land
from maptools.render.schematic import draw_schematic
from maptools.render.style import PAPER, SEVERITY, team_colours
from maptools.rules.findings import Finding, Ring, Severity
from maptools.sheet.records import Start
from tests.kit import drawn, meadow, sheet_of
from tests.rules.cases import CASES
from tests.rules.cases.kit import BRIDGE
from tests.strategies import paintings, symmetries


def plan(sheet, **marks):
    return np.asarray(draw_plan(sheet, 10, unreached_land(sheet), **marks)).astype(int)


def test_the_grounds_that_matter_look_different():
    kinds = "gkmhwbr"
    pixels = plan(sheet_of(np.array([list(kinds)]).repeat(5, axis=0).repeat(5, axis=1)))
    means = [pixels[20:30, 50 * index + 20 : 50 * index + 30].mean(axis=(0, 1)) for index in range(len(kinds))]
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(means, 2)) > 25


@pytest.mark.parametrize("ground", "gsn")
def test_each_step_has_its_own_tone_and_a_row_in_the_legend(ground):
    terraces = [("p", 20, 4, 59, 50), ("j", 30, 10, 49, 24), ("u", 36, 25, 41, 28), ("u", 36, 51, 41, 54)]
    patches = [(ground, 44, y, 46, y + 2) for y in (14, 38, 58) if ground != "g"]
    sheet = sheet_of(meadow(*terraces, *patches, ("z", 2, 2, 4, 4)))
    tones = plan(sheet)[[155, 395, 595, 35], [455, 455, 455, 35]]
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(tones, 2)) > 25
    legend = legend_sections(sheet, unreached_land(sheet), None)
    assert [row.label for row in legend["Steps"]] == ["highland, 60 m up", "plateau, 30 m up", "plain"]
    assert legend["Barriers"][-1].label == "barricade, until destroyed"


def test_land_that_no_start_reaches_is_dimmed():
    island = [("w", 30, 5, 50, 25), ("g", 35, 10, 45, 20)]
    pixels = plan(sheet_of(meadow(*island)))
    assert pixels[155, 405].sum() < 0.7 * pixels[555, 405].sum()
    assert not unreached_land(sheet_of(meadow(*island), naval=True)).any()


def test_a_fault_is_ringed_where_it_is():
    sheet = CASES["pin-on-impassable"].broken()
    ys, xs = np.nonzero((plan(sheet, findings=judge(sheet).errors) == SEVERITY["error"]).all(axis=-1))
    assert (np.median(xs), np.median(ys)) == pytest.approx((405, 305), abs=15)


def test_the_legend_holds_only_what_is_on_the_map():
    sheet = sheet_of(meadow(*BRIDGE))
    sections = legend_sections(sheet, unreached_land(sheet), None)
    labels = [row.label for rows in sections.values() for row in rows]
    assert labels == ["start 1", "start 2", "oil (2)", "grass", "road", "bridge", "water, to 8 m deep"]


@pytest.mark.parametrize("name", OVERLAYS)
def test_each_overlay_shows_something(name):
    sheet = sheet_of(meadow(*BRIDGE))
    assert (plan(sheet, overlay=make_overlay(name, sheet)) != plan(sheet)).any(axis=-1).sum() > 200


def test_high_ground_stands_up_in_the_oblique_view():
    def covered(*strokes):
        return (np.asarray(draw_oblique(sheet_of(meadow(*strokes)))) != PAPER).any(axis=-1).sum()

    assert covered(("m", 0, 0, 79, 10)) > 1.05 * covered()


@pytest.mark.parametrize("text", ["g", "w", "m", "S", "gm" * 150, "g m " * 150])
def test_the_oddest_maps_can_be_drawn(text):
    sheet = sheet_of(drawn(text), name="Ünïcode\n<b>" * 99)
    assert draw_schematic(sheet, judge(sheet)).width < 1500
    assert draw_oblique(sheet).height < 1500


@settings(max_examples=8)
@given(paintings(), symmetries)
def test_every_overlay_can_be_drawn_on_any_map(grid, mirror):
    sheet = sheet_of(grid, mirror=mirror)
    for name in OVERLAYS:
        assert draw_plan(sheet, 2, unreached_land(sheet), (), make_overlay(name, sheet)).width == 2 * sheet.width


@pytest.mark.parametrize(("count", "least"), [(16, 0.11), (64, 0.07)])
def test_many_teams_get_colours_that_can_be_told_apart(count, least):
    sheet = sheet_of(meadow()).replace(starts=[Start(player, player, player, 5) for player in range(1, count + 1)])
    assert pdist(oklab(np.array(list(team_colours(sheet).values()), np.uint8))).min() > least


def test_a_games_own_step_and_barricade_have_one_row_each(tmp_path):
    (game := tmp_path / "game.toml").write_text(
        'ground.walk_cap_levels = 5\nterrains.summit = { like = "plateau", step = 3, colour = "#461e64" }\n'
        'terrains.gate = { like = "barricade", colour = "#f3a700" }'
    )
    sheet = sheet_of(meadow(("t", 30, 5, 45, 15), ("o", 30, 40, 31, 45)), game=str(game))
    legend = legend_sections(sheet, np.zeros(sheet.shape, bool), None)
    labels = [row.label for title in ("Steps", "Ground", "Barriers") for row in legend[title]]
    assert labels == ["summit, 90 m up", "plain", "grass", "cliff or mountain", "barricade, until destroyed"]


def test_the_legend_follows_the_overlay_and_its_mover():
    sheet = sheet_of(meadow(("h", 38, 0, 41, 63)))

    def labels(*overlay):
        sections = legend_sections(sheet, unreached_land(sheet), make_overlay(overlay[0], sheet, *overlay[1:]))
        return {title: [row.label for row in sections[title]] for title in ("Ground", "Barriers") if title in sections}

    assert labels("routes") == {"Ground": ["grass"], "Barriers": ["ford, infantry only"]}
    assert labels("routes", "infantry") == {"Ground": ["grass", "ford"]}
    assert labels("height") == {"Barriers": ["ford, infantry only"]}
    assert labels("territory") == {}


def test_a_ring_that_meets_its_own_image_is_drawn_once():
    sheet, ring = sheet_of(meadow()), Ring(39.5, 31, 3)
    one, both = (Finding("x", Severity.ERROR, "", (), rings) for rings in ((ring,), (ring, ring._replace(y=32))))
    assert (plan(sheet, findings=[one]) == plan(sheet, findings=[both])).all()
