"""What the shapes of a picture mean: lines are walls, outlines are filled, and specks and blended rims are nothing."""

import numpy as np
from scipy import ndimage
from skimage import morphology

from maptools.grid.arrays import Codes, Mask, Shape, dilate
from maptools.grid.components import Components
from maptools.grid.distance import distance_to, nearest
from maptools.importing.guess import guess_paints
from maptools.painting.colour_groups import BLANK, LINES, ColourGroups

# Lengths are in steps, of which the picture's longer side has this many, whatever its pixels and its cells.
STEPS_A_SIDE = 128
MAX_SPECK_STEPS = 2  # across
MAX_SCRIBBLE_GAP_STEPS = 3
MAX_WALL_GAP_STEPS = 1
MAX_OUTLINE_STEPS = 3.5  # wide
MAX_FILLED_SHARE = 0.25  # of the picture; a larger outline with other marks inside it is a coast or a frame
MAX_INK_STEPS = 1.5  # wide


def read_shapes(groups: ColourGroups, grid: Shape) -> tuple[Codes, list[str]]:
    """The group that each pixel stands for, and the paint of each group."""
    labels = groups.labels
    step = max(labels.shape) / STEPS_A_SIDE
    paints = guess_paints(groups, step)
    is_wall = paints == "mountain"
    is_water = np.isin(paints, ("water", "deep"))
    kinds = np.where(is_water, "water", paints)
    if groups.is_drawing:
        labels = _filled(labels, {kind: (kinds == kind)[labels] for kind in sorted(set(kinds) - {"grass"})}, step)
    elif not groups.is_flat:
        labels = _without_specks(labels, [(kinds == kind)[labels] for kind in set(kinds)], step)
    cell = max(labels.shape) / max(grid)
    if cell > 1:
        labels = _without_inked_shores(labels, is_wall[labels], is_water[labels], step)
        is_line = (np.arange(len(paints)) != BLANK) if groups.is_drawing else is_wall | is_water
        for chosen in (is_line & ~is_wall, is_wall):
            labels = _with_bold_lines(labels, chosen[labels], cell)
    return labels, paints.tolist()


def _without_specks(labels: Codes, masks: list[Mask], step: float) -> Codes:
    """Specks of texture or lettering, and the rims where two colours blend into a third, go to what is beside them."""
    kept = labels == LINES
    for mask in masks:
        patches = Components(morphology.isotropic_opening(mask, step / 4), corners=True)
        kept |= patches.select(patches.sizes >= (MAX_SPECK_STEPS * step) ** 2)
    return labels[nearest(kept)] if kept.any() else labels


def _filled(labels: Codes, masks: dict[str, Mask], step: float) -> Codes:
    """The paper between the strokes of a scribble, and inside a coloured outline, takes the paint. Inner ones win."""
    fills = []
    for name, drawn in masks.items():
        gap = MAX_WALL_GAP_STEPS if name == "mountain" else MAX_SCRIBBLE_GAP_STEPS
        marks = Components(drawn | morphology.isotropic_closing(drawn, gap * step / 2), corners=True)
        solid = marks.select(marks.sizes >= (MAX_SPECK_STEPS * step / 2) ** 2)
        labels = np.where(drawn & ~solid, BLANK, labels)
        if not solid.any():
            continue
        pens = labels[nearest(drawn & solid)]
        fills.append((solid, pens))
        if name != "mountain":
            fills.append((_insides(solid, labels != BLANK, step), pens))
    for area, pens in fills:
        labels = np.where(area & (labels == BLANK), pens, labels)
    return labels


def _insides(paint: Mask, marks: Mask, step: float) -> Mask:
    """The holes that a line of paint goes round. One in a broad area is an island."""
    holes = Components(ndimage.binary_fill_holes(paint) & ~paint)
    broad = morphology.isotropic_opening(paint, MAX_OUTLINE_STEPS * step / 2)
    is_island = holes.contacts(dilate(broad)) > holes.outlines / 2
    is_frame = (holes.sizes > MAX_FILLED_SHARE * paint.size) & (holes.total(marks) > holes.sizes / 50)
    return holes.select(~is_island & ~is_frame)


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
