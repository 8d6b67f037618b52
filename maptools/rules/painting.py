"""Rules on the painting itself, judged from the notes that the sheet keeps of it."""

from maptools.rules.survey import Fault, Faults, Survey
from maptools.wording import plural


def pin_large(survey: Survey) -> Faults:
    most, painting = survey.thresholds.pin_span_cells, survey.sheet.making.painting
    enlarged = " If the picture has several pixels to a cell, give --cells." * (painting.pixels_per_cell == (1, 1))
    return [
        Fault(
            f"The patch of the {dot.name} colour at {survey.at(dot.cell)} is {dot.span} cells across, so it was "
            f"probably meant as terrain. Repaint it in a terrain colour, or as a dot at most "
            f"{most} cells across.{enlarged}",
            [dot.cell],
        )
        for dot in painting.large_dots
        if dot.span > most
    ]


def stamp_blocked(survey: Survey) -> Faults:
    return [
        Fault(
            f"The {stamp.name} at {survey.at(stamp.cell)} was not placed, as it would meet {stamp.obstacle}. "
            "Move its dot to open ground.",
            [stamp.cell],
        )
        for stamp in survey.sheet.making.painting.blocked_stamps
    ]


def mirror_canvas(survey: Survey) -> Faults:
    sign = survey.sheet.making.painting.whole_canvas
    if not sign:
        return []
    return [
        Fault(
            f"The painting looks like a whole map, as {sign}, but --mirror took it for a part and added to it. "
            "Add --full-canvas to keep its size."
        )
    ]


def colour_unknown(survey: Survey) -> Faults:
    return [
        Fault(
            f"The colour {patch.colour} at {survey.at(patch.cells[0])} is far from every key colour, and its "
            f"{plural(patch.count, 'cell')} {'was' if patch.count == 1 else 'were'} read as {patch.read_as}. "
            "Repaint it in a key colour, or give it a meaning in a palette.",
            patch.cells,
        )
        for patch in survey.sheet.making.painting.unknown_colours
        if patch.cells
    ]
