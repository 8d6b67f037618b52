"""How many cells and dots are misread after each kind of damage: the table of docs/reference/reading.md."""

from collections.abc import Iterator

import numpy as np

from tests.painting.scores import Score, score
from tests.painting.smudges import BRUSH_SMUDGES, SMUDGES

SEEDS = range(200, 204)


def misread() -> Iterator[tuple[str, ...]]:
    yield "Damage", "Nearest colour", "maptools", "Dots wrong", "One-cell detail"
    for smudge in (*SMUDGES, *BRUSH_SMUDGES):
        total = _total("patchwork" if smudge in SMUDGES else "brushwork", smudge)
        detail = f"{_total('speckled', smudge).wrong / len(SEEDS):.2%}" if smudge in SMUDGES else ""
        shares = (f"{share / len(SEEDS):.2%}" for share in (total.nearest, total.wrong))
        yield smudge, *shares, f"{total.wrong_dots:.0f} of {total.dots:.0f}", detail


def _total(scene: str, smudge: str) -> Score:
    return Score(*np.sum([score(scene, smudge, seed) for seed in SEEDS], axis=0))
