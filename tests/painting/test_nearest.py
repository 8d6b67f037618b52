import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from maptools.painting.key import Key
from maptools.painting.oklab import oklab
from maptools.painting.palette import Kind
from tests.kit import meadow, saved
from tests.painting.scenes import PALETTE, patchwork
from tests.painting.smudges import generated


def test_oklab_agrees_with_the_values_in_css_color_4():
    colours = np.array([[255, 255, 255], [255, 0, 0], [0, 0, 255]], np.uint8)
    expected = [[1, 0, 0], [0.62796, 0.22486, 0.12585], [0.45201, -0.03246, -0.31153]]
    assert oklab(colours) == pytest.approx(np.array(expected), abs=1e-4)


@pytest.mark.parametrize("side", [50, 600])
def test_the_fast_match_equals_brute_force(side):
    pixels = np.random.default_rng(side).integers(0, 256, (side, side, 3), np.uint8)
    owners = np.array([index for index, entry in enumerate(PALETTE.entries) for _ in entry.colours])
    keys = oklab(np.array([colour for entry in PALETTE.entries for colour in entry.colours], np.uint8))
    distances = np.linalg.norm(oklab(pixels[::5, ::2])[..., None, :] - keys, axis=-1)
    is_dot = np.array([PALETTE.entries[owner].kind is not Kind.PAINT for owner in owners])
    distances[is_dot & (distances > 0.10)] = np.inf
    plain = replace(PALETTE, entries=tuple(replace(entry, is_standard=False) for entry in PALETTE.entries))  # no stock
    assert (Key(plain).nearest(pixels)[::5, ::2] == owners[distances.argmin(axis=-1)]).all()


def test_the_sheet_does_not_depend_on_the_arithmetic_library(tmp_path):
    rng = np.random.default_rng(0)
    generated(patchwork(rng, 64), rng).save("art.png")
    sheets = set()
    for settings in ({"OPENBLAS_NUM_THREADS": "1"}, {"OPENBLAS_NUM_THREADS": "3", "PYTHONHASHSEED": "5"}):
        words = [sys.executable, "-m", "maptools", "convert", "art.png", "--cells", "64", "--draft", "--no-schematic"]
        subprocess.run(words, env=os.environ | settings, check=True, capture_output=True)
        sheets.add((tmp_path / "art.json").read_bytes())
    assert len(sheets) == 1


def test_a_clean_painting_imports_nothing_heavy():
    code = f"import sys, maptools; maptools.convert('{saved(meadow())}'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout.split()
    stages = {f"maptools.painting.{name}" for name in ("classify", "layered", "profiles", "report", "resample")}
    assert not {"scipy.cluster", "skimage", "psd_tools", "PIL.ImageCms", "PIL.TiffImagePlugin", *stages} & set(loaded)
