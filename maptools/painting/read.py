"""Which entry of the key each cell of a painting is.

Each stage is imported when a painting needs it. One in the key's colours, at a pixel a cell, needs none.
"""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from maptools.grid.arrays import Codes, Mask, Shape
from maptools.grid.resize import resize_nearest
from maptools.painting.cell_grid import grid_advice, grid_of
from maptools.painting.classified import Classified
from maptools.painting.foreign import USE_IMPORT, is_foreign
from maptools.painting.image import Picture
from maptools.painting.key import NO_ENTRY, Key, key_of
from maptools.painting.palette import Palette
from maptools.painting.pixels import OPAQUE_FROM_ALPHA, packed, strips
from maptools.sheet.painting_notes import LostStroke, UnknownColour
from maptools.wording import plural

if TYPE_CHECKING:
    from maptools.painting.report import Substitution

MAX_FLAT_COLOURS = 64
MAX_LISTING_CHARACTERS = 160


@dataclass(frozen=True)
class Reading:
    """A painting as cells, before any mirror. `entries` index the palette's; `guessed` cells were off the key.

    In `uncertain` cells the reader had to guess between paints that differ in who can pass. A picture
    `is_foreign` if it is plainly in other colours than the key's.
    """

    entries: Codes
    guessed: Mask
    pixels_per_cell: tuple[float, float] = (1.0, 1.0)
    substitutions: "tuple[Substitution, ...]" = ()
    unknown: tuple[UnknownColour, ...] = ()
    advice: tuple[str, ...] = ()
    lost_strokes: tuple[LostStroke, ...] = ()
    uncertain: Mask | None = None
    is_foreign: bool = False

    @property
    def remarks(self) -> list[str]:
        """The colours off the key that matter most, and what each became; then any advice on the painting."""
        pointer = [USE_IMPORT] if self.is_foreign else []
        readings = [f"{colour} as {name} in {plural(cells, 'cell')}" for colour, name, cells in self.substitutions]
        if not readings:
            return [*pointer, *self.advice]
        lengths_so_far = accumulate(map(len, readings))
        listed = max(sum(length <= MAX_LISTING_CHARACTERS for length in lengths_so_far), 1)
        rest = sum(other.cells for other in self.substitutions[listed:])
        if rest:
            readings[listed:] = [f"and {plural(rest, 'more cell')}, which `convert --overlay doubt` shows"]
        return [*pointer, f"Read {'; '.join(readings)}.", *self.advice]


def read_paint(picture: Picture, palette: Palette, cells: str | None = None, unknown_past: float = 0.10) -> Reading:
    """`cells` is "W" or "WxH". A colour further than `unknown_past` from the key, in Oklab, is reported."""
    pixels = picture.pixels
    key = key_of(palette)
    grid = grid_of(picture.pixels, cells)
    advice = []
    if picture.profile:
        from maptools.painting.profiles import apply_profile

        pixels = apply_profile(pixels, picture.profile, key)
        if pixels is not picture.pixels:
            advice.append("The colours were read through the image's colour profile, as they fit the key better so.")
    clear = int(np.count_nonzero(pixels[..., 3] < OPAQUE_FROM_ALPHA))
    if clear:
        share = clear / pixels[..., 3].size
        advice.append(f"Read {plural(clear, 'transparent pixel')} ({share:.0%} of the image) as grass.")

    found = _match_hard_edges(pixels, grid, key)
    if found is None:
        from maptools.painting.classify.model import classify

        found = classify(pixels, grid, key)
    entries = found.entries
    lost_strokes: tuple[LostStroke, ...] = ()
    if entries.shape != grid:
        from maptools.painting.resample import resample

        entries, lost_strokes = resample(entries, grid, key, blurred=found.soft)
    if found.subsampled:
        advice.append("Lossy saving has smeared this image's hues, so small details are guesses; save it as PNG.")
    advice += grid_advice(pixels, grid, entries, key, named=cells is not None, soft=found.soft)
    guessed = (found.exact != entries) if found.soft else (found.exact == NO_ENTRY)
    scale = pixels.shape[1] / grid[1], pixels.shape[0] / grid[0]
    reading = Reading(entries, guessed, scale, advice=tuple(advice), lost_strokes=lost_strokes)
    if guessed.any():
        reading = _with_guesses(reading, found, key, unknown_past)
    return replace(reading, is_foreign=is_foreign(pixels, entries, key))


def _with_guesses(reading: Reading, found: Classified, key: Key, unknown_past: float) -> Reading:
    """The reading with what there is to tell of its `guessed` cells."""
    from maptools.painting.report import NOTICEABLE_FROM, select_colours, substitutions, unknown_colours
    from maptools.painting.uncertain import without_lone

    entries = reading.entries
    guessed = reading.guessed
    colours = found.colours
    blended = guessed & (found.blended | (resize_nearest(found.entries, entries.shape) != entries))
    plain = guessed & ~blended
    if found.soft:  # or all of a JPEG would be marked
        guessed = guessed & ~select_colours(colours, plain, lambda rgb: key.distances(rgb) < NOTICEABLE_FROM)
    # A colour that is far from the whole key has a warning of its own.
    between = select_colours(
        colours, plain & ~key.is_dot[entries], lambda rgb: key.is_between(rgb) & (key.distances(rgb) <= unknown_past)
    )
    return replace(
        reading,
        guessed=guessed,
        substitutions=substitutions(entries, colours, plain, blended, key, soft=found.soft),
        unknown=unknown_colours(entries, colours, plain, key, unknown_past),
        uncertain=found.uncertain | (without_lone(between) if found.soft else between),
    )


def _match_hard_edges(pixels: Codes, grid: Shape, key: Key) -> Classified | None:
    """Each pixel's nearest entry, if the colours off the key are few and each fills a 2x2 block, so none is a blend."""
    entries = np.empty(pixels.shape[:2], np.uint8)
    others = set[int]()
    solid = set[int]()
    for rows in strips(pixels.shape):
        entries[rows] = key.exact(pixels[rows])
        off_key = entries[rows] == NO_ENTRY
        if off_key.any():
            codes = packed(pixels[rows.start : rows.stop + 1])
            repeats = codes[:, 1:] == codes[:, :-1]
            starts = off_key.copy()  # of runs of one colour, which are few unless the picture is dithered
            starts[:, 1:] &= ~(repeats[: len(off_key)] & off_key[:, :-1])
            others.update(np.unique(codes[: len(off_key)][starts])[: MAX_FLAT_COLOURS + 1].tolist())
            if len(others) > MAX_FLAT_COLOURS or 2 * np.count_nonzero(starts) > starts.size:
                return None
            blocks = repeats[1:] & repeats[:-1] & (codes[1:, 1:] == codes[:-1, 1:])
            solid.update(np.unique(codes[1:, 1:][blocks]).tolist())
            entries[rows][off_key] = key.nearest(pixels[rows])[off_key]
    if not others <= solid:
        return None
    none = np.zeros(grid, bool)
    if not others:
        return Classified(entries, np.zeros(grid, np.uint8), np.zeros((*grid, 3), np.uint8), none, none)
    colours = resize_nearest(pixels, grid)
    return Classified(entries, key.exact(colours), colours[..., :3], none, none)
