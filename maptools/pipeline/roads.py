"""Roads: a copy of a blueprint, with roads proposed between its starts and its oil."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from maptools.blueprint.canvas import whole_map
from maptools.blueprint.image import Picture, read_picture
from maptools.blueprint.options import Options
from maptools.blueprint.palette import Kind
from maptools.blueprint.roads.courses import courses
from maptools.blueprint.roads.paving import paving
from maptools.blueprint.starter import painted
from maptools.errors import blaming
from maptools.grid.arrays import Codes, Mask, Scalar, grown
from maptools.pipeline.converting import Conversion
from maptools.pipeline.starting import require_new_blueprint, write_new_blueprint
from maptools.rules.findings import Report
from maptools.rules.pins import pin_name
from maptools.rules.ruler import judge
from maptools.rules.survey import Survey
from maptools.sheet.model import Sheet

MOST_NAMED_PINS = 8


@dataclass(frozen=True)
class Proposal:
    """The new blueprint, the sheet that it converts to, and how many cells of that are new road."""

    path: Path
    sheet: Sheet
    report: Report
    road_cells: int
    remarks: tuple[str, ...]


def propose_roads(blueprint: Path | str, output: Path | str, options: Options | None = None) -> Proposal:
    require_new_blueprint(output := Path(output))
    conversion = Conversion.prepare(blueprint, options or Options())
    with blaming(blueprint):
        colour = (*conversion.palette.entries[conversion.palette.index(Kind.PAINT, "road")].colours[0], 255)
        picture, entries, remarks = _as_png(conversion, read_picture(Path(blueprint)))
    sheet = conversion.sheet(conversion.read(picture))
    whole = whole_map(entries, sheet.symmetry, full_canvas=conversion.options.full_canvas)
    canvas = np.s_[: entries.shape[0], : entries.shape[1]]
    dots = np.array([entry.kind is not Kind.PAINT for entry in conversion.palette.entries]).take(whole)
    if picture.pixels.shape[:2] != entries.shape:  # a dot in larger art spills into the cells round it
        dots = grown(dots, corners=True)

    def with_roads(cells: Mask) -> Picture:
        # What the mirror does not read gets its roads too, but only where it shows what the map has.
        strokes = _at_pixels(cells[canvas] & (whole[canvas] == entries), picture)
        return replace(picture, pixels=np.where(strokes[..., None], np.array(colour, np.uint8), picture.pixels))

    def converted(cells: Mask) -> Sheet:
        return conversion.sheet(conversion.read(with_roads(cells)))

    lines, stranded = courses(sheet)
    paved = paving(sheet, lines, dots, converted)
    survey = Survey(sheet, conversion.settings)
    remarks += [
        f"No road joins {pin_name(pin).lower()} at {survey.at(pin)} to the others; paint a bridge or a ramp first."
        for pin in survey.distinct(stranded)[:MOST_NAMED_PINS]
    ]
    image = Image.fromarray(with_roads(paved).pixels)
    image.info["icc_profile"] = picture.profile
    result = converted(paved)
    write_new_blueprint(image, output)
    return Proposal(output, result, judge(result), int(paved.sum()), tuple(remarks))


def _as_png(conversion: Conversion, picture: Picture) -> tuple[Picture, Codes, list[str]]:
    """A picture that reads as the same cells once it is saved as a PNG, those cells, and what had to be done."""
    entries, copy = conversion.read(picture).entries, replace(picture, format="PNG")
    if picture.format == "PNG" or np.array_equal(conversion.read(copy).entries, entries):
        return copy, entries, []
    clean = painted(_at_pixels(entries, picture), conversion.palette).convert("RGBA")
    return Picture(np.asarray(clean)), entries, [f"The copy is in key colours, without the {picture.format} noise."]


def _at_pixels(cells: NDArray[Scalar], picture: Picture) -> NDArray[Scalar]:
    rows, columns = (
        (2 * np.arange(pixels) + 1) * side // (2 * pixels)
        for side, pixels in zip(cells.shape, picture.pixels.shape, strict=False)
    )
    return cells.take(rows, axis=0).take(columns, axis=1)
