"""What the shapes of a picture mean: lines are walls, outlines are filled, and specks and blended rims are nothing."""

import numpy as np
from scipy import ndimage
from skimage import morphology

from maptools.grid.arrays import Codes, Mask, Shape, dilate, is_edge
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
THIN_EDGE_SHARE = 0.9  # of a thin group lies on its edge


def read_shapes(groups: ColourGroups, grid: Shape) -> tuple[Codes, list[str]]:
    """The group that each pixel stands for, and the paint of each group."""
    labels = groups.labels
    step = max(labels.shape) / STEPS_A_SIDE
    on_edge = distance_to(is_edge(labels)) < step / 2
    sizes = np.bincount(labels.ravel())
    paints = guess_paints(groups, np.bincount(labels.ravel(), on_edge.ravel()) > THIN_EDGE_SHARE * sizes)
    names = np.array(paints)
    masks = {name: (names == name)[labels] for name in dict.fromkeys(paints)}
    if groups.is_drawing:
        del masks["grass"]
        labels = _filled(labels, masks, step)
        lines = labels != BLANK
    else:
        labels = labels if groups.is_flat else _without_specks(labels, masks, step)
        lines = (names == "mountain")[labels] if groups.is_flat else labels == LINES
    cell = max(labels.shape) / max(grid)
    if cell > 1:
        labels = _with_bold_lines(labels, lines, (names == "mountain")[labels], (names == "water")[labels], cell)
    return labels, paints


def _without_specks(labels: Codes, masks: dict[str, Mask], step: float) -> Codes:
    """Specks of texture or lettering, and the rims where two colours blend into a third, go to what is beside them."""
    kept = labels == LINES
    for mask in masks.values():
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


def _with_bold_lines(labels: Codes, lines: Mask, walls: Mask, water: Mask, cell: float) -> Codes:
    """Lines made a `cell` wide, so that the cells keep them. A wall along a shore was only the water's outline."""
    if not lines.any():
        return labels
    middles = morphology.skeletonize(lines)
    bold = morphology.isotropic_dilation(middles, cell / 2) & ~lines
    return np.where(bold, labels[nearest(middles)], labels) if middles.any() else labels
