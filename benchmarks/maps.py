"""The maps that are measured."""

import numpy as np
from PIL import Image, ImageFilter

from maptools import Options
from maptools.grid.arrays import window
from maptools.project.conversion import Conversion
from tests.kit import ROOT, letters, picture_of, stroked


def river(side: int) -> np.ndarray:
    """The left half of the gallery's river map, stretched to a square. Its bridges become causeways, to stay legal."""
    conversion = Conversion.prepare(ROOT / "examples" / "two-bridges.png", Options(mirror="rot180"))
    sheet = conversion.sheet(conversion.read())
    rows, columns = (np.arange(side) * length // side for length in sheet.shape)
    grid = letters(sheet.paint)[rows][:, columns]
    grid[grid == "b"] = "r"
    for pin, things in (("O", sheet.objects_of("Oil")), ("S", sheet.starts)):
        for thing in things:
            x, y = int((thing.x + 0.5) * side / sheet.width), int((thing.y + 0.5) * side / sheet.height)
            grid[window(x, y, 1)] = pin
    return grid[:, : side // 2]


def soft(side: int) -> Image.Image:
    """The river under a soft brush, at a pixel a cell."""
    half = picture_of(river(4 * side))
    for y, x in np.argwhere(river(side) == "S"):
        half.paste("#ff00ff", (4 * x, 4 * y, 4 * x + 4, 4 * y + 4))
    return half.reduce(4)


def grainy(pixels: int, cells: int) -> Image.Image:
    """The whole river map as large art, blurred and with grain."""
    half = river(cells)
    art = picture_of(np.hstack([half, half[::-1, ::-1]])).resize((pixels, pixels), Image.Resampling.NEAREST)
    grain = np.random.default_rng(0).integers(-8, 9, (pixels, pixels, 3), np.int16)
    return Image.fromarray((np.asarray(art.filter(ImageFilter.GaussianBlur(2))) + grain).clip(0, 255).astype(np.uint8))


def crowded(side: int = 512, starts: int = 32) -> np.ndarray:
    """Rows of eight starts among scattered walls, with no symmetry to save a search."""
    random, grid = np.random.default_rng(0), np.full((side, side), "g")
    for x, y in random.integers(0, side, (400 * side**2 // 512**2, 2)):
        grid[y : y + random.integers(2, 30), x : x + random.integers(2, 12)] = "m"
    for index in range(starts):
        x, y = 30 + index % 8 * side // 8, 50 + index // 8 * 128
        grid = stroked(
            grid, ("g", x - 12, y - 12, x + 12, y + 12), ("S", x, y), ("O", x + 9, y + 4), ("m", x + 5, y, x + 5, y + 6)
        )
    return grid


def maze(side: int = 512) -> np.ndarray:
    """One corridor, 15 cells wide, that winds over the whole map."""
    grid = np.full((side, side), "g")
    grid[15::32, :-8] = grid[31::32, 8:] = "m"
    return stroked(grid, ("S", 7, 7), ("O", 20, 7), ("S", side - 112, side - 9), ("O", side - 132, side - 9))


def splintered(side: int = 512) -> np.ndarray:
    """Some 40,000 fragments of bridge."""
    grid = stroked(np.full((side, side), "g"), ("S", 20, 20), ("S", side - 20, 20))
    grid[200::2, ::2] = "b"
    return grid
