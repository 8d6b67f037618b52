"""The passes keep clear of a scenario, and keep the map symmetric while they do."""

import json
from pathlib import Path

import numpy as np
import pytest

from maptools import judge, read_sheet
from maptools.grid.mirror import Mirror
from maptools.sheet.asymmetry import asymmetries
from tests.kit import build_landscape, run, saved, sheet_of, west_half

HALF = west_half(("w", 30, 100, 45, 112), ("m", 40, 10, 52, 22), size=(64, 128))
ZONES = [{"id": "a", "from": [78, 100], "to": [110, 124]}, {"id": "b", "from": [22, 94], "to": [40, 108]}]


@pytest.mark.parametrize(("mirror", "biome"), [("rot180", "temperate"), ("x", "desert"), ("none", "snow")])
def test_a_zone_and_its_images_stay_as_painted(mirror, biome):
    grid = np.hstack([HALF, HALF[:, ::-1]]) if mirror == "none" else HALF
    before = sheet_of(grid, mirror=mirror, biome=biome, zones=ZONES)
    after, unzoned = build_landscape(before), build_landscape(before.with_fields(zones=[]))
    kept = Mirror(mirror).spread(before.zoned)
    for layer in ("heights", "tiles", "terrain"):
        assert np.array_equal(getattr(after, layer)[kept], getattr(before, layer)[kept])
    assert not any(kept[round(prop.y), round(prop.x)] for prop in after.props)
    assert (unzoned.heights != before.heights)[kept].any()
    assert (unzoned.terrain != before.terrain)[kept].any()
    assert (after.heights != before.heights).any()
    assert not asymmetries(after, Mirror(mirror))
    assert judge(after).ok


def test_units_and_placed_objects_stay_in_the_open_and_in_reach():
    bare = build_landscape(plain := sheet_of(HALF, mirror="rot180"))
    spots = np.argwhere(bare.cliffs & plain.drivable)[::150, ::-1].tolist()
    units = [{"type": "Tank", "player": 1, "at": spot} for spot in spots[1:]]
    zones = [{"id": "peak", "from": spots[1], "to": spots[1]}]
    mission = {"objectives": [{"kind": "reach", "player": 2, "zone": "peak"}]}
    objects = [{"type": "Supply", "at": spots[0]}]
    built = build_landscape(sheet_of(HALF, mirror="rot180", units=units, objects=objects, zones=zones, mission=mission))
    assert judge(built).ok
    assert not asymmetries(built.without_placed_objects(), Mirror.ROT180)
    assert all(max(abs(prop.x - x), abs(prop.y - y)) > 2 for prop in built.props for x, y in spots)


def test_a_layers_block_comes_through_every_pass():
    Path("map.map.toml").write_text(
        'mirror = "x"\n[sheet.layers]\nindex = 1\ngap = 2.5\nsheets = ["cellar.json", "map.json"]\n'
        '[[sheet.layers.links]]\nkind = "elevator"\nat = [3, 4]\nto = { layer = 0, at = [3.5, 4] }\n'
    )
    link = {"kind": "elevator", "at": [3, 4], "to": {"layer": 0, "at": [3.5, 4]}}
    layers = json.dumps({"index": 1, "gap": 2.5, "sheets": ["cellar.json", "map.json"], "links": [link]})
    painting = saved(west_half())
    passes = [(name, "map.json") for name in ("tiers", "surface", "dress", "tiers")]
    for command in (("convert", painting), *passes, ("build", painting)):
        run(*command, "--no-schematic")
        assert json.dumps(read_sheet("map.json").field("layers")) == layers


def test_a_scenario_is_not_dropped_with_its_map_file():
    Path("map.map.toml").write_text('mirror = "x"\n[[units]]\ntype = "Tank"\nplayer = 1\nat = [5, 5]\n')
    run("convert", painting := saved(west_half()), "--no-schematic")
    Path("map.map.toml").unlink()
    assert "Put map.map.toml back" in run("convert", painting, "--mirror", "x", status=2).stderr
    assert "earlier sheet: `units`." in run("convert", painting, "--mirror", "x", "--force", "--no-schematic").stdout
