"""What the shapes of a picture mean: lines are walls, outlines are filled, and specks and blended rims are nothing."""

import numpy as np
from scipy import ndimage
from skimage import morphology

from maptools.grid.arrays import Codes, Mask, Shape, dilate
from maptools.grid.components import Components
from maptools.grid.distance import distance_to, nearest
from maptools.importing.guess import Names, guess_paints
from maptools.painting.colour_groups import BLANK, LINES, ColourGroups

# Lengths are in steps, of which the picture's longer side has this many, whatever its pixels and its cells.
STEPS_A_SIDE = 128
MAX_SPECK_STEPS = 3.5  # from corner to corner
MAX_RIM_STEPS = 0.5
MAX_SCRIBBLE_GAP_STEPS = 3
MAX_WALL_GAP_STEPS = 1
MAX_OUTLINE_STEPS = 3.5  # wide
MAX_FILLED_SHARE = 0.25  # of the picture; a larger outline with other marks inside it is a coast or a frame
MIN_CONTENT_SHARE = 0.02
SHORE_SHARE = 0.7  # of an island's edge
MAX_INK_STEPS = 1.5  # wide


def read_shapes(groups: ColourGroups, grid: Shape) -> tuple[Codes, list[str]]:
    """The group that each pixel stands for, and the paint of each group."""
    labels = groups.labels
    step = max(labels.shape) / STEPS_A_SIDE
    paints, is_glint = guess_paints(groups, step)
    is_wall = paints == "mountain"
    is_water = np.isin(paints, ("water", "deep"))
    kinds = np.where(is_water, "water", paints)
    if groups.is_drawing:
        labels = _filled(labels, kinds, step)
    if not groups.is_flat:
        labels = _without_specks(
            labels, np.where(is_glint, "", kinds), step, rim=0 if groups.is_drawing else MAX_RIM_STEPS * step
        )
    cell = max(labels.shape) / max(grid)
    if cell > 1:
        labels = _without_inked_shores(labels, is_wall[labels], is_water[labels], step)
        is_line = (np.arange(len(paints)) != BLANK) if groups.is_drawing else is_wall | is_water
        for chosen in (is_line & ~is_wall, is_wall):
            labels = _with_bold_lines(labels, chosen[labels], cell)
    return labels, paints.tolist()


def _without_specks(labels: Codes, kinds: Names, step: float, rim: float) -> Codes:
    """Specks of texture or lettering, and rims where two colours blend into a third, go to what is beside them.

    So do the groups of no kind.
    """
    kept = labels == LINES
    for kind in set(kinds) - {""}:
        patches = Components(morphology.isotropic_opening((kinds == kind)[labels], rim / 2), corners=True)
        left, top, right, bottom = patches.boxes
        kept |= patches.select(np.hypot(right - left, bottom - top) > MAX_SPECK_STEPS * step)
    return labels[nearest(kept)] if kept.any() else labels


def _filled(labels: Codes, kinds: Names, step: float) -> Codes:
    """The paper between the strokes of a scribble, and inside a coloured outline, takes the paint. Inner ones win."""
    fills = []
    is_marked = labels != BLANK
    for kind in np.unique(kinds[np.unique(labels[is_marked])]):
        drawn = (kinds == kind)[labels] & is_marked
        pens = labels[nearest(drawn)]
        gap = MAX_WALL_GAP_STEPS if kind == "mountain" else MAX_SCRIBBLE_GAP_STEPS
        solid = drawn | morphology.isotropic_closing(drawn, gap * step / 2)
        fills.append((solid if kind == "mountain" else solid | _insides(solid, is_marked, step), pens))
    for area, pens in sorted(fills, key=lambda fill: np.count_nonzero(fill[0])):
        labels = np.where(area & (labels == BLANK), pens, labels)
    return labels


def _insides(paint: Mask, marks: Mask, step: float) -> Mask:
    """The holes that a line of paint goes round. One in a broad area, or in a second line, is an island."""
    filled = ndimage.binary_fill_holes(paint)
    holes = Components(filled & ~paint)
    broad = morphology.isotropic_opening(paint, MAX_OUTLINE_STEPS * step / 2)
    inner = paint & ~Components(paint, corners=True).holding(dilate(~filled))
    is_island = holes.contacts(dilate(broad) | inner) > SHORE_SHARE * holes.outlines
    is_frame = (holes.sizes > MAX_FILLED_SHARE * paint.size) & (holes.total(marks) > MIN_CONTENT_SHARE * holes.sizes)
    return holes.select((~is_island & ~is_frame) | (holes.sizes < (MAX_OUTLINE_STEPS * step) ** 2))


def _without_inked_shores(labels: Codes, walls: Mask, water: Mask, step: float) -> Codes:
    """A line along the water is its outline, and no cliff."""
    broad = dilate(morphology.isotropic_opening(walls, step))
    outline = walls & ~broad & (distance_to(water) <= MAX_INK_STEPS * step)
    return np.where(outline, labels[nearest(water)], labels) if outline.any() else labels


def _with_bold_lines(labels: Codes, marks: Mask, cell: float) -> Codes:
    """The marks at least a `cell` wide, so that the cells keep them."""
    broad = morphology.isotropic_opening(marks, cell / 2)
    middles = morphology.skeletonize(marks) & ~dilate(broad, corners=True)
    bold = (distance_to(middles) <= cell / 2) & ~marks
    return np.where(bold, labels[nearest(middles)], labels) if bold.any() else labels
