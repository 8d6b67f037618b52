"""Roughening keeps its promises, on random sketches in every mirror mode."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from maptools import Options, find_route, read_sheet
from maptools.grid.mirror import EXACT_MIRRORS, Mirror
from maptools.movement.domains import passable
from maptools.project.conversion import Conversion
from maptools.rules.findings import Severity
from maptools.rules.ruler import judge
from tests.kit import ROOT, among, drawn, letters, meadow, run, run_json, saved, sheet_of, stroked, west_half

SIDE = 96
LAND_MOVERS = ("ground", "infantry", "amphibious", "hover")
seeds = st.integers(0, 10**6)
reaches = st.integers(1, 8)


def sketch(seed, paints="wwwmmmffshpple"):
    """Rectangles, discs and thin walls, with two bases and a dock."""
    random = np.random.default_rng(seed)
    grid = np.full((SIDE, SIDE), "g")
    ys, xs = np.indices(grid.shape)
    for paint in random.choice(list(paints), 22):
        x, y = random.integers(0, SIDE, 2)
        across, down = random.choice([1, 2, 3, 5, 9, 14, 20, 32], 2)
        is_disc = random.random() < 0.3
        grid[np.hypot(xs - x, ys - y) < across / 2 if is_disc else np.s_[y : y + down, x : x + across]] = paint
    bases = [("g", 9, 40, 21, 52), ("S", 15, 46), ("O", 11, 45), ("g", 74, 40, 86, 52), ("S", 80, 46), ("O", 84, 45)]
    return stroked(grid, *bases, ("w", 2, 54, 20, 60), ("D", 12, 53))


def both(grid, reach, mirror=Mirror.NONE, **options):
    return [sheet_of(grid, roughen=cells, mirror=mirror.value, full_canvas=True, **options) for cells in (0, reach)]


def findings(sheet):
    return Counter(found.rule for found in judge(sheet).findings if found.severity is not Severity.NOTE)


def is_never_parted(before, after, reach):
    """Whether each old land is in one new land, going by cells that no wall can have passed over."""
    old, new = (ndimage.label(mask)[0] for mask in (before, after))
    inland = (ndimage.distance_transform_edt(before) > reach) & (np.bincount(new.ravel()) >= 25)[new] & after
    return len(set(zip(old[inland], new[inland], strict=True))) == len(set(old[inland]))


def fitting(mask, side):
    return ndimage.binary_erosion(mask, np.ones((side, side)))


def straight_share(mask):
    """The share of an outline that lies in straight runs of 8 cells or more."""
    edges = np.concatenate([np.pad(np.diff(side, axis=0), ((0, 0), (0, 1))).ravel() for side in (mask, mask.T)])
    runs = np.bincount(ndimage.label(edges)[0])[1:]
    return runs[runs >= 8].sum() / runs.sum()


@settings(max_examples=25)
@given(seeds, reaches, st.sampled_from(Mirror))
def test_the_map_plays_as_it_did(seed, reach, mirror):
    plain, rough = both(sketch(seed), reach, mirror)
    assert not findings(rough) - findings(plain)
    assert mirror.holds(rough.paint)
    assert rough.starts == plain.starts
    for mover in plain.game.movers:
        before, after = passable(plain, mover), passable(rough, mover)
        assert is_never_parted(before, after, reach), mover
        assert is_never_parted(after, before, reach), mover
    for mover in LAND_MOVERS:
        old, new = (find_route(sheet, sheet.starts[0], sheet.starts[-1], mover) for sheet in (plain, rough))
        assert new is old or new.length_cells == pytest.approx(old.length_cells, rel=0.1), mover


@settings(max_examples=20)
@given(seeds, reaches, st.sampled_from(EXACT_MIRRORS))
def test_edges_stay_within_reach_and_ways_and_walls_keep_their_width(seed, reach, mirror):
    plain, rough = both(sketch(seed), reach, mirror)
    for paint in np.unique(rough.paint):
        assert ndimage.distance_transform_edt(plain.paint != paint)[rough.paint == paint].max() <= reach
    for mover in ("ground", "infantry", "hover", "ship:small"):
        before, after = passable(plain, mover), passable(rough, mover)
        for side in range(2, 6):
            assert is_never_parted(fitting(before, side), fitting(after, side), reach), (mover, side)
        thick_walls = [ndimage.binary_opening(~mask, np.ones((2, 2)), border_value=1) for mask in (before, after)]
        assert is_never_parted(~thick_walls[1], ~thick_walls[0], reach), mover


@pytest.mark.parametrize("paint", "wmlpjifsdno")
def test_every_kind_of_edge_is_bent(paint):
    plain, rough = both(meadow((paint, 28, 14, 52, 50)), 3)
    assert straight_share(among(plain.paint, paint)) == 1
    assert straight_share(among(rough.paint, paint)) < 0.4


@pytest.mark.parametrize("mirror", Mirror)
def test_every_mirror_bends_a_lake(mirror):
    grid = stroked(np.full((SIDE, SIDE), "g"), ("w", 8, 36, 24, 58), ("S", 36, 47))
    plain, rough = both(grid, 4, mirror)
    shore = plain.water & ndimage.binary_dilation(~plain.water)
    assert (plain.water != rough.water).sum() > shore.sum() / 2


def test_a_radial_map_whose_draft_differs_between_copies_is_bent():
    conversion = Conversion.prepare(ROOT / "examples/six-wells.map.toml", Options(roughen=4))
    reading = conversion.read()
    assert (conversion.sheet(reading).paint != conversion.sheet_as_painted(reading).paint).mean() > 0.04


@pytest.mark.parametrize("seed", "abcd")
def test_the_lane_between_a_built_wall_and_a_lake_keeps_its_width(seed):
    walls = [{"type": "Wall", "at": [25, 40], "to": [55, 40]}]
    _, rough = both(meadow(("w", 20, 46, 60, 58)), 5, game="warzone2100", objects=walls, seed=seed)
    assert rough.drivable[41:46, 25:56].all()
    assert not rough.water[46:59, 20:61].all()


def test_what_was_built_or_placed_keeps_its_ground():
    river = [("w", 36, 0, 43, 63), ("r", 20, 29, 60, 31), ("b", 36, 29, 43, 31), ("z", 48, 29, 48, 31)]
    heights = [("p", 50, 40, 75, 58), ("u", 46, 48, 49, 52), ("f", 2, 44, 30, 60), ("V", 55, 12)]
    placed = {
        "units": [{"type": "Tank", "player": 1, "at": [35, 10]}, {"type": "Boat", "player": 1, "at": [36, 18]}],
        "objects": [{"type": "Supply", "at": [20, 44]}],
        "zones": [{"id": "ford", "from": [30, 50], "to": [40, 56]}],
    }
    plain, rough = both(meadow(*river, *heights), 8, **placed)
    things = plain.radius_mask([*plain.units, *plain.objects, *plain.props], 2)
    kept = things | plain.zoned | ndimage.binary_dilation(among(plain.paint, "rbzuqc"), iterations=2)
    changed = plain.paint != rough.paint
    assert changed.sum() > 200
    assert not changed[kept].any()
    assert (rough.objects, rough.units, rough.props) == (plain.objects, plain.units, plain.props)


@settings(max_examples=8)
@given(seeds, st.integers(1, 8))
def test_an_edit_changes_only_its_surroundings(seed, reach):
    grid = sketch(seed, paints="mmffsd")
    one, other = (sheet_of(each, roughen=reach) for each in (grid, stroked(grid, ("n", 40, 10, 42, 12))))
    far = np.ones(grid.shape, bool)
    far[: 13 + 24, 40 - 24 : 43 + 24] = False
    assert np.array_equal(one.paint[far], other.paint[far])


@pytest.mark.parametrize("grid", [np.full((1, 1), "g"), np.full((40, 40), "w"), drawn(".w.m  wS.."), meadow()])
def test_a_map_with_no_edge_to_move_is_as_it_was(grid):
    plain, rough = both(grid, 8, objects=[{"type": "Oil", "at": [900, 900]}])
    assert np.array_equal(plain.paint, rough.paint)


@pytest.mark.parametrize(("tries", "said"), [(4, False), (0, True)])
def test_the_author_is_told_if_edges_moved_less_than_was_asked(monkeypatch, tries, said):
    monkeypatch.setattr("maptools.layout.roughen.TRIES_A_REACH", tries)
    saved(meadow(("w", 30, 40, 50, 60)))
    assert ("Roughened by 0 and not by 3" in run("convert", "map.png", "--roughen", 3).output) is said


def test_the_seed_chooses_the_coast_and_is_kept():
    saved(west_half(("w", 20, 40, 39, 60)))
    sheets = []
    for number, seed in enumerate("aab"):
        said = run("convert", "map.png", "--mirror", "--roughen", 3, "--seed", seed, "-o", f"{number}/map.json").output
        sheets.append(read_sheet(f"{number}/map.json"))
        assert "only `build`" not in said
    assert sheets[0].encoded == sheets[1].encoded
    assert (sheets[0].paint != sheets[2].paint).any()
    assert "--seed" in run("convert", "map.png", "--mirror", "--roughen", 3, "-o", "2/map.json", status=2).output


def test_mend_paints_on_the_plain_shapes_and_leaves_nothing_to_mend():
    saved(west_half(("w", 26, 0, 31, 63), ("m", 4, 44, 20, 56), ("O", 12, 50)))
    options = "--mirror", "--roughen", 5
    assert run_json("mend", "map.png", *options, "-o", "once.png")["changes"]
    run("convert", "once.png", *options)
    assert Path("once.json").exists()
    assert straight_share(letters(read_sheet("once.json").paint) == "m") < 0.5
    assert not run_json("mend", "once.png", *options, "-o", "twice.png")["changes"]
