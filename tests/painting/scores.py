"""How much of a damaged scene is misread, for the tests and for the benchmark."""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from maptools.painting.key import Key
from tests.painting.scenes import DOTS, LETTERS, PALETTE, brushwork, patchwork, reading_of, speckled
from tests.painting.smudges import BRUSH_SMUDGES, SMUDGES

SCENES = {"patchwork": patchwork, "speckled": speckled, "brushwork": brushwork}
CLEAR_FROM_SHARE = 0.65  # of a cell; one that no paint covers so much of has no right answer


class Score(NamedTuple):
    """The shares of cells that the nearest colour and maptools misread, and counts of dots and of uncertain cells."""

    nearest: float
    wrong: float
    wrong_dots: int
    dots: int
    uncertain: int


def score(scene, smudge, seed):
    rng = np.random.default_rng(seed)
    grid = SCENES[scene](rng)
    image = (SMUDGES | BRUSH_SMUDGES)[smudge](grid, rng)
    times = len(grid) // 96
    shares = np.array([(grid == letter).reshape(96, times, 96, times).mean(axis=(1, 3)) for letter in LETTERS])
    meant, clear = LETTERS[shares.argmax(axis=0)], shares.max(axis=0) >= CLEAR_FROM_SHARE
    reading = reading_of(image, "96")
    flat = Image.alpha_composite(Image.new("RGBA", image.size, PALETTE.entries[0].colours[0]), image.convert("RGBA"))
    nearest = Key(PALETTE).nearest(np.asarray(flat.resize((96, 96), Image.Resampling.BOX)))
    found, painted = centroids(LETTERS[reading.entries]), centroids(meant)
    reach = 0.5 if times == 1 else 1
    return Score(
        *(((LETTERS[entries] != meant) & clear).mean() for entries in (nearest, reading.entries)),
        max(unmatched(found, painted, reach), unmatched(painted, found, reach)),
        len(painted),
        0 if reading.uncertain is None else int(reading.uncertain.sum()),
    )


def centroids(grid):
    """Each dot's letter, row and column."""
    found = []
    for letter in DOTS:
        labels, count = ndimage.label(grid == letter, np.ones((3, 3)))
        found += [(letter, *place) for place in ndimage.center_of_mass(labels > 0, labels, range(1, count + 1))]
    return found


def unmatched(dots, others, reach):
    return sum(
        not any(kind == other and max(abs(y - v), abs(x - u)) < reach for other, v, u in others) for kind, y, x in dots
    )
