"""What stands on the ground is drawn as the game will get it."""

import io
import json
import zipfile

import numpy as np
import pytest

from maptools.game.schema import Role
from maptools.grid.noise import Noise
from maptools.jobs.export import download
from maptools.render import style
from maptools.render.legend import legend_sections
from maptools.render.marker_models import place_figures
from maptools.render.plan import draw_plan, unreached_land
from maptools.render.scenario import as_exported
from maptools.render.structures import place_structures
from maptools.scene.models import turn
from maptools.sheet.props import Family, family_of
from maptools.sheet.records import Item, PlacedObject, Unit
from tests.kit import build_landscape, meadow, sheet_of, west_half

SCALE = 12
BORDER_TILES = 3
WOODED_PASS = ("m", 28, 0, 33, 26), ("m", 28, 35, 33, 63), ("f", 0, 48, 20, 63)


def bare():
    return sheet_of(meadow(), game="warzone2100", base="none")


def holding(*things):
    return bare().with_things([PlacedObject(type=kind, x=x, y=y, **more) for kind, x, y, more in things])


def plan(sheet):
    return np.asarray(draw_plan(sheet, SCALE, np.zeros(sheet.shape, bool))).astype(int)


def drawn_cells(sheet):
    """The cells of which the sheet's added things change over a third."""
    changed = (plan(sheet) != plan(bare())).any(axis=-1)
    return np.argwhere(changed.reshape(sheet.height, SCALE, sheet.width, SCALE).mean(axis=(1, 3)) > 1 / 3)[:, ::-1]


@pytest.mark.parametrize(
    ("kind", "x", "y", "yaw_deg", "corners"),
    [
        ("Factory", 30, 10, None, [[29, 9], [31, 11]]),
        ("Generator", 30.5, 10.5, 270, [[30, 10], [31, 11]]),
        ("CyborgFactory", 30, 10.5, 0, [[30, 10], [30, 11]]),
        ("CyborgFactory", 30.5, 10, 90, [[30, 10], [31, 10]]),
    ],
)
def test_a_structure_fills_its_footprint_from_above_and_as_a_model(kind, x, y, yaw_deg, corners):
    sheet = holding((kind, x, y, {"player": 1, "yaw_deg": yaw_deg}))
    cells = drawn_cells(sheet)
    assert [cells.min(axis=0).tolist(), cells.max(axis=0).tolist()] == corners
    scenery = place_figures(sheet, Noise("", sheet.mirror))
    figure = scenery.things[sheet.objects[-1]]
    parts = scenery.models[figure.model]
    points = turn(np.concatenate([part.triangles for part in parts]), figure.yaw_deg).reshape(-1, 3)[:, ::2] + (x, y)
    assert np.allclose([points.min(axis=0) + 0.5, points.max(axis=0) - 0.5], corners)
    assert all((part.normals[:, 1] > 0).all() for part in parts), "every face is wound outward"


def test_a_structure_has_its_owners_colour():
    owners = {1: style.TEAMS[0], 2: style.TEAMS[1], "neutral": style.NEUTRAL}
    pixels = plan(holding(*(("Factory", 30 + 5 * n, 10, {"player": owner}) for n, owner in enumerate(owners))))
    assert [tuple(pixels[10 * SCALE, (29 + 5 * n) * SCALE + 4]) for n in range(3)] == list(owners.values())


def test_a_wall_reaches_out_to_the_gates_and_towers_beside_it():
    things = [("Tower", 30, 9), ("Wall", 30, 10), ("Gate", 31, 10), ("Generator", 28.5, 10.5)]
    structures, _ = place_structures(holding(*((*thing, {"player": 1}) for thing in things)))
    assert [look.joins for _, look, *_ in structures if look.role is Role.WALL] == [(True, True, False, False)]


def test_a_field_is_drawn_cell_by_cell_and_a_derrick_hides_its_oil():
    field = [Item(type="Oil", x=x, y=y) for x in range(30, 34) for y in range(10, 20)]
    sheet = holding(("Derrick", 30, 10, {"player": 1})).with_things(field)
    assert sorted(map(tuple, drawn_cells(sheet))) == [(oil.x, oil.y) for oil in field]
    assert [row.label for row in legend_sections(sheet, unreached_land(sheet), None)["Structures"]] == [
        "derrick (1)",
        "oil in a field (39)",
    ]


def test_the_legend_has_a_few_rows_for_all_that_the_engine_has():
    catalogue = bare().game.catalogue
    objects, units = (
        [name for group in groups for name in group.names.split()] for groups in (catalogue.objects, catalogue.units)
    )
    sheet = bare().with_things(
        [PlacedObject(type=name, x=5 + n % 60, y=5 + n // 60, player=1) for n, name in enumerate(objects)],
        [Unit(type=name, x=5 + n % 60, y=45 + n // 60, player=1) for n, name in enumerate(units)],
    )
    legend = legend_sections(sheet, unreached_land(sheet), None)
    assert len(objects) + len(units) > 500
    assert len(legend["Structures"]) + len(legend["Units"]) <= 16
    assert "Barriers" not in legend


def test_pictures_have_the_scenery_and_the_gateways_of_the_export():
    sheet = build_landscape(sheet_of(west_half(*WOODED_PASS), mirror="x", game="warzone2100"))
    with zipfile.ZipFile(io.BytesIO(download(sheet, "warzone2100").data)) as archive:
        files = {name.rpartition("/")[2]: archive.read(name) for name in archive.namelist()}
    shown = as_exported(sheet)
    figures = place_figures(shown, Noise("", sheet.mirror))
    trees = [feature for feature in json.loads(files["feature.json"])["features"] if "Tree" in feature["name"]]
    assert sum(family_of(prop) is Family.TREE for prop in shown.props) == len(trees) > 0
    assert not figures.woods
    gateways = np.array([zone[2:] for zone in shown.zones], np.uint8) + BORDER_TILES
    assert gateways.size
    assert files["game.map"].endswith(gateways.tobytes())
