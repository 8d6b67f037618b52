"""Maps drawn as letters, and ways to run them.

Small letters are paints. Capitals are dots: Start, Oil, sUpply, straTegic, Dock; Village, outPost, Grove.
"""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from maptools import Options
from maptools.cli.app import application
from maptools.jobs.passes import add_landscape, for_editing
from maptools.painting.image import Picture
from maptools.painting.palette import Kind, load_palette
from maptools.project.conversion import Conversion
from maptools.sheet.reading import decode_sheet

ROOT = Path(__file__).parent.parent
_DOTS = {"start": "S", "oil": "O", "supply": "U", "strategic": "T", "dock": "D"}
_DOTS |= {"village": "V", "outpost": "P", "grove": "G"}
COLOURS = {
    entry.becomes if entry.kind is Kind.PAINT else _DOTS[entry.name]: entry.colours[0]
    for entry in load_palette().entries
}


def drawn(text):
    """A grid of letters from lines of text, in which a full stop is grass."""
    return np.array([list(line) for line in text.replace(".", "g").split()])


def meadow(*strokes, size=(80, 64)):
    """Grass with starts at (10, 30) and (69, 30), oil 8 above each, and then each (letter, x0, y0, x1, y1) stroke."""
    pins = [(pin, x, y) for x in (10, size[0] - 11) for pin, y in (("S", 30), ("O", 22))]
    return stroked(np.full(size[::-1], "g"), *pins, *strokes)


def west_half(*strokes, size=(40, 64)):
    """The left half of the meadow."""
    return stroked(np.full(size[::-1], "g"), ("S", 10, 30), ("O", 10, 22), *strokes)


def stroked(grid, *strokes):
    """A copy with each (letter, x, y) cell or (letter, x0, y0, x1, y1) rectangle painted, far corner included."""
    grid = grid.copy()
    for letter, *box in strokes:
        grid[box[1] : box[-1] + 1, box[0] : box[-2] + 1] = letter
    return grid


def picture_of(grid):
    letters, inverse = np.unique(grid, return_inverse=True)
    return Image.fromarray(np.array([COLOURS[letter] for letter in letters], np.uint8)[inverse])


def saved(grid, path="map.png"):
    picture_of(grid).save(path)
    return Path(path)


def sheet_of(grid, **options):
    """The sheet that a grid converts to, without touching the disk."""
    conversion = Conversion.prepare("map.png", Options(**options))
    return conversion.sheet(conversion.read(Picture(np.asarray(picture_of(grid).convert("RGBA")))))


def build_landscape(sheet, **options):
    return add_landscape(for_editing(sheet), Options(**options))


def among(codes, wanted):
    """Where a sheet's paint or terrain holds one of these letters."""
    return np.isin(codes, list(wanted.encode()))


def letters(codes):
    """A sheet's paint or terrain as a grid of letters."""
    return codes.view("S1").astype(str)


def edited(sheet, edit):
    """The sheet after `edit` has changed its JSON values in place."""
    values = json.loads(sheet.encoded)
    edit(values)
    return decode_sheet(json.dumps(values))


def run(*words, status=0):
    """Run the command in this process. An exception other than its exit fails the test."""
    result = CliRunner().invoke(application(words[0]), [str(word) for word in words], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*words, status=0):
    return json.loads(run(*words, "--json", status=status).stdout)


def program(*names):
    """The path of an outside program. Without it the test is skipped, or fails in CI."""
    folders = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])
    found = next(filter(None, (shutil.which(name, path=folders) for name in names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return found
