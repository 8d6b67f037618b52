"""Sheets from elsewhere, and the strangest of our own, give every 3D output."""

import numpy as np
import pytest

from maptools import judge
from maptools.export.bundle import Request
from maptools.export.targets import gltf, heightmap
from maptools.render.oblique import draw_oblique
from maptools.scene.surface import FineSurface, lattice_within
from maptools.sheet.model import Sheet
from maptools.studio.scene_view import describe_scene
from tests.kit import drawn, sheet_of

pytestmark = pytest.mark.filterwarnings("error")
TILES = np.array([[0, 0, 1, 1], [0, 2, 3, 1], [0, 0, 3, 3]], np.uint8)
ASTRAY = [{"type": "Oak", "x": -50, "y": 1e9}, *({"type": "?", "x": 1, "y": 1, "scale": s} for s in (0, -3, 1e9))]


def bare(**fields):
    return Sheet(
        {"width": 4, "height": 3, "tiles": TILES, "waterLevel": 0, "starts": [], "objects": [], "units": []} | fields
    )


SHEETS = {
    "bare": bare,
    "vast heights": lambda: bare(heightmap=np.choose(TILES, [5.0, -1e9, 5, 1e9])),
    "paints as terrain": lambda: bare(terrain=np.frombuffer(b"ggeegrmwpumm", np.uint8).reshape(3, 4)),
    "props astray": lambda: bare(props=ASTRAY, units=ASTRAY),
    **{text: lambda text=text: sheet_of(drawn(text)) for text in ("w", "m", "b", "mw wm", "pppp", "l f h")},
}


@pytest.mark.parametrize("name", SHEETS)
def test_every_output_is_made(name):
    sheet = SHEETS[name]()
    assert draw_oblique(sheet).height < 1500
    assert np.isfinite(np.frombuffer(describe_scene(sheet, judge(sheet)).vertices, "<f4")).all()
    assert gltf.make(Request(sheet, "a.glb", "")).files["a.glb"].startswith(b"glTF")
    for size in (None, "33", "2x40"):
        files = heightmap.make(Request(sheet, "a.png", "", size)).files
        masks = [image for file, image in files.items() if file.split(".")[1] in sheet.game.terrains]
        assert (np.sum(masks, axis=0) == 255).all()


def test_dry_land_under_the_water_level_is_not_flooded():
    sheet = bare(heightmap=np.choose(TILES, [-10.0, -4, -10, 2]))
    levels = FineSurface(sheet, lattice_within(sheet, 1000)).visible_levels
    assert (levels[0, 0], levels[0, -1]) == (-2, 0)
