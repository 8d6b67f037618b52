"""Rules on the painting itself, judged from the notes that the sheet keeps of it."""

import math
from collections.abc import Iterator

from maptools.game.model import START
from maptools.rules.context import RuleContext, Violation
from maptools.rules.remedies import MoveDot, Remedy, RemoveDot
from maptools.wording import plural


def pin_large(context: RuleContext) -> Iterator[Violation]:
    most = context.thresholds.pin_span_cells
    painting = context.sheet.provenance.painting
    is_full_size = painting.pixels_per_cell == (1, 1)
    enlarged = " If the picture has several pixels to a cell, give --cells." if is_full_size else ""
    for dot in painting.large_dots:
        if dot.span > most:
            is_resource = any(item.type.lower() == dot.name for item in context.sheet.resources)
            field = f" If it is a field of {dot.name}, give --oil-fields." if is_resource else ""
            yield Violation(
                f"The patch of the {dot.name} colour at {context.at(dot.cell)} is {dot.span} cells across, so it was "
                f"probably meant as terrain. Repaint it in a terrain colour, or as a dot at most "
                f"{most} cells across.{field}{enlarged}",
                [dot.cell],
            )


def pin_merged(context: RuleContext) -> Iterator[Violation]:
    for dot in context.sheet.provenance.painting.merged_dots:
        if dot.span <= context.thresholds.pin_span_cells:  # or else it is `pin-large`
            yield Violation(
                f"The patch of {dot.name} at {context.at(dot.cell)} is {dot.span} cells across and looks like a field, "
                f"but it became one {dot.name}. Give --oil-fields to make each of its cells one, or paint a "
                "separate dot for each, with a cell or more between them.",
                [dot.cell],
            )


def stamp_blocked(context: RuleContext) -> Iterator[Violation]:
    for stamp in context.sheet.provenance.painting.blocked_stamps:
        yield Violation(
            f"The {stamp.name} at {context.at(stamp.cell)} was not placed, as it would meet {stamp.obstacle}. "
            "Move its dot to open ground.",
            [stamp.cell],
        )


def mirror_canvas(context: RuleContext) -> Iterator[Violation]:
    sign = context.sheet.provenance.painting.whole_canvas
    if sign:
        yield Violation(
            f"The painting looks like a whole map, as {sign}, but --mirror took it for a part and added to it. "
            "Add --full-canvas to keep its size."
        )


def colour_unknown(context: RuleContext) -> Iterator[Violation]:
    for patch in context.sheet.provenance.painting.unknown_colours:
        if patch.cells:
            yield Violation(
                f"The colour {patch.colour} at {context.at(patch.cells[0])} is far from every key colour, and its "
                f"{plural(patch.count, 'cell')} {'was' if patch.count == 1 else 'were'} read as {patch.read_as}. "
                "Repaint it in a key colour, or give it a meaning in a palette.",
                patch.cells,
            )


def stroke_lost(context: RuleContext) -> Iterator[Violation]:
    painting = context.sheet.provenance.painting
    for stroke in painting.lost_strokes:
        from maptools.grid.downsample import MIN_WALL_CELLS, MIN_WAY_CELLS  # slow to load, and seldom needed

        effect = "what it parts is joined" if stroke.is_wall else "what it joins is parted"
        width = math.ceil((MIN_WALL_CELLS if stroke.is_wall else MIN_WAY_CELLS) * max(painting.pixels_per_cell))
        yield Violation(
            f"The stroke of {stroke.name} at {context.at(stroke.cells[0])} is too thin for the grid, so {effect} "
            f"on the map. Paint it at least {plural(width, 'pixel')} wide and clear of other thin strokes, "
            "or give --cells more cells.",
            stroke.cells,
        )


def pin_unread(context: RuleContext) -> Iterator[Violation]:
    # Not `context.at`, which would name the pixel that the mirror copied over the dot.
    for dot in context.sheet.provenance.painting.unread_dots:
        yield Violation(
            f"The {dot.name} dot at {context.name_pixel(*dot.cell)} is not on the map: it is on the part that --mirror "
            "paints over, and has no twin on the part that is read. Paint it there, or erase it.",
            [dot.cell],
        )


def paint_uncertain(context: RuleContext) -> Iterator[Violation]:
    for patch in context.sheet.provenance.painting.uncertain_patches:
        guess = f"mostly {patch.read_as}" if patch.count > 1 else patch.read_as
        yield Violation(
            f"The paint of {plural(patch.count, 'cell')} at {context.at(patch.cells[0])} is unclear, and it decides "
            f"who can pass. The best guess was {guess}. "
            "Check the place, and repaint it in key colours with a hard brush.",
            patch.cells,
        )


def shrink_patch(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    """A patch of the start colour is like no terrain, so it is a start that was drawn too large."""
    dot = next(dot for dot in context.sheet.provenance.painting.large_dots if dot.cell == violation.cells[0])
    if dot.name != START.lower():
        yield RemoveDot(dot.name, dot.cell, as_terrain=True)
    yield MoveDot(dot.name, dot.cell, context.sheet.drivable)
    yield RemoveDot(dot.name, dot.cell)


def move_stamp(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    sheet = context.sheet
    stamp = next(stamp for stamp in sheet.provenance.painting.blocked_stamps if stamp.cell == violation.cells[0])
    bases = sheet.radius_mask(sheet.starts, context.thresholds.base_radius(sheet.cell_m) + 1)
    taken = sheet.ramps | sheet.painted("bridge", "barricade") | bases | sheet.radius_mask(sheet.pins, 1)
    yield MoveDot(stamp.name, stamp.cell, sheet.drivable & ~taken)
    yield RemoveDot(stamp.name, stamp.cell)
