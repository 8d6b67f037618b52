"""Seeded random paintings, as careless as a one-minute doodle, and what `mend` makes of each."""

import random
from collections import Counter
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from maptools import Options
from maptools.grid.mirror import MIRRORS
from maptools.jobs.mend import Mended, mend
from maptools.sheet.model import Sheet
from tests.kit import saved, sheet_of

SIDE = 64
MODES = [name for name in MIRRORS if "radial" not in name] + ["radial3", "radial5", "radial6", "radial8"]


def doodle(seed):
    """A grid of letters, and the options to read it with. Every fourth has no starts, and is given its players."""
    chance, mirror = random.Random(seed), MODES[seed % len(MODES)]
    image = Image.new("L", (SIDE, SIDE), ord(chance.choice("gggs")))
    pen = ImageDraw.Draw(image)

    def place(margin=0):
        return chance.randrange(margin, SIDE - margin), chance.randrange(margin, SIDE - margin)

    def blob(letter, least, most):
        (x, y), (across, down) = place(), (chance.randint(least, most) for _ in range(2))
        chance.choice((pen.ellipse, pen.rectangle))((x - across, y - down, x + across, y + down), ord(letter))

    for _ in range(chance.randint(3, 8)):
        blob(chance.choice("ppjiffkwwmhld"), 3, 13)
    for _ in range(chance.randint(1, 3)):
        points = [(chance.randrange(SIDE), y) for y in (-2, SIDE // 2, SIDE + 2)]
        points = chance.choice((points, [point[::-1] for point in points]))
        pen.line(points, ord(chance.choice("wwwmmhl")), chance.randint(2, 6), "curve")
    for letter in chance.choices("bbuurz", k=chance.randint(1, 5)):
        x, y = place()
        end = x + chance.randint(-9, 9), y + chance.choice((0, chance.randint(-9, 9)))
        pen.line([(x, y), end], ord(letter), chance.randint(1, 7))

    symmetry = MIRRORS[mirror]
    copies, painted = symmetry.copies, symmetry.painted_part((SIDE, SIDE))
    players = (copies if copies > 2 else chance.choice((2, 4))) if seed % 4 == 3 else None
    starts = 0 if players else chance.randint(2, 4) if copies == 1 else chance.randint(1, 2 if copies == 2 else 1)
    grid, cells = np.array(image).view("S1").astype(str), np.argwhere(painted).tolist()
    dots = chance.choices("OOOOUTDVPG", k=chance.randint(0, 8 // copies + 1)) + ["S"] * starts
    for dot, (y, x) in zip(dots, chance.sample(cells, len(dots)), strict=True):
        side = chance.choice((1, 1, 2, 3))
        grid[y : y + side, x : x + side] = dot
    across, down = symmetry.growth
    return grid[: SIDE // down, : SIDE // across], {"mirror": mirror}, players


class Result(NamedTuple):
    seed: int
    before: Sheet
    mended: Mended
    gained: Counter
    changed_again: bool


def mend_doodle(seed):
    """Mend a doodle twice, in the current folder."""
    grid, options, players = doodle(seed)
    mended = mend(saved(grid), "once.png", Options(**options), players=players, comparison=False)
    again = mend("once.png", "twice.png", players=players, comparison=False)
    before, after = (Counter(error.rule for error in report.errors) for report in (mended.report_before, mended.report))
    changed_again = mended.path.read_bytes() != again.path.read_bytes()
    return Result(seed, sheet_of(grid, **options), mended, after - before, changed_again)
