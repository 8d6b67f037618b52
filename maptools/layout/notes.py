"""Collects the facts about a painting that the rules in `rules.painting` report on."""

from collections.abc import Sequence
from itertools import islice
from typing import TypeVar

import msgspec
import numpy as np

from maptools.grid.arrays import Mask, cell_under, cells_of, dilate_octagon
from maptools.grid.components import Components
from maptools.layout.canvas import find_unread_dots, sign_of_whole_canvas, whole_map
from maptools.layout.dots import Dot
from maptools.layout.merged_dots import find_merged_dots
from maptools.options import Options
from maptools.painting.palette import Palette
from maptools.painting.read import Reading
from maptools.rules.settings import Thresholds
from maptools.sheet.model import Sheet
from maptools.sheet.painting_notes import (
    BlockedStamp,
    LargeDot,
    LostStroke,
    PaintingNotes,
    UncertainPatch,
    UnknownColour,
    spread_sample,
)

MAX_NOTES_EACH = 20  # of each kind that a damaged picture can have thousands of
SAME_PATCH_WITHIN_CELLS = 3
Patch = TypeVar("Patch", UnknownColour, LostStroke)


def painting_notes(
    reading: Reading,
    dots: Sequence[Dot],
    blocked: Sequence[BlockedStamp],
    lost_in_turning: Sequence[LostStroke],
    sheet: Sheet,
    options: Options,
    limits: Thresholds,
    palette: Palette,
) -> PaintingNotes:
    painted_starts = [(dot.x, dot.y) for dot in dots if dot.is_start]
    on_canvas = np.s_[: reading.entries.shape[0], : reading.entries.shape[1]]
    mirror = options.mirror_mode
    painted = mirror.painted_part(sheet.shape)[on_canvas]
    unread = []
    if not painted.all():
        mirrored = whole_map(reading.entries, options)[on_canvas]
        read = mirror.dot_area(painted.shape)
        unread = list(islice(find_unread_dots(reading.entries, mirrored, read, palette), MAX_NOTES_EACH))
    merged = () if options.oil_fields else find_merged_dots(reading.entries, painted, palette)
    return PaintingNotes(
        pixels_per_cell=reading.pixels_per_cell,
        large_dots=tuple(
            LargeDot(dot.entry.name, dot.span, cell_under(dot.x, dot.y))
            for dot in dots
            if dot.span > limits.pin_span_cells
        ),
        merged_dots=tuple(islice(merged, MAX_NOTES_EACH)),
        blocked_stamps=tuple(blocked),
        unknown_colours=_in_painted_part(reading.unknown, painted),
        off_key=tuple(sorted(f"{colour} as {name}" for colour, name, _ in reading.substitutions)),
        lost_strokes=(*_in_painted_part(reading.lost_strokes, painted), *lost_in_turning)[:MAX_NOTES_EACH],
        unread_dots=tuple(unread),
        uncertain_patches=_uncertain_patches(reading, painted, palette),
        whole_canvas="" if options.full_canvas else sign_of_whole_canvas(reading.entries, painted_starts, mirror),
    )


def _in_painted_part(patches: Sequence[Patch], painted: Mask) -> tuple[Patch, ...]:
    """The patches, cut down to the cells that the mirror did not paint over."""
    kept = []
    for patch in patches:
        cells = tuple((x, y) for x, y in patch.cells if painted[y, x])
        if cells:
            kept.append(msgspec.structs.replace(patch, cells=cells))
    return tuple(kept)


def _uncertain_patches(reading: Reading, painted: Mask, palette: Palette) -> tuple[UncertainPatch, ...]:
    """The largest groups of uncertain cells."""
    if reading.uncertain is None or not reading.uncertain.any():
        return ()
    uncertain = reading.uncertain & painted
    groups = Components(dilate_octagon(uncertain, SAME_PATCH_WITHIN_CELLS))
    patches = []
    for number in np.argsort(-groups.total(uncertain)[1:], kind="stable")[:MAX_NOTES_EACH] + 1:
        area = groups.window(number)
        own = uncertain[area] & (groups.labels[area] == number)
        entry = palette.entries[np.bincount(reading.entries[area][own]).argmax()]
        patches.append(UncertainPatch(entry.name, int(own.sum()), spread_sample(cells_of(own, area))))
    return tuple(patches)
