"""New, on real ground: a canvas that shows the sea and the cliffs."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from maptools.blueprint.elevation.canvas import ground_entries
from maptools.blueprint.image import Picture
from maptools.blueprint.options import Options
from maptools.blueprint.starter import canvas_side, painted
from maptools.errors import InputError
from maptools.pipeline.converting import Conversion
from maptools.pipeline.starting import require_new_blueprint, write_new_blueprint
from maptools.rules.findings import Report
from maptools.rules.ruler import judge, settings_for


@dataclass(frozen=True)
class GroundCanvas:
    """The canvas's width and height, the options to convert it with, and what that would say."""

    size: tuple[int, int]
    options: Options
    remarks: tuple[str, ...]
    report: Report


def new_on_ground(
    blueprint: Path | str, options: Options, *, players: int = 2, size: int | None = None
) -> GroundCanvas:
    """Write a starter canvas for converting with these options, which name the heights."""
    require_new_blueprint(Path(blueprint))
    conversion = Conversion.prepare(blueprint, options)
    if conversion.elevation is None:
        raise InputError("a canvas on real ground needs --heights FILE")
    entries = ground_entries(players, canvas_side(players, size), conversion.elevation, options, conversion.palette)
    image = painted(entries, conversion.palette)
    reading = conversion.read(Picture(np.asarray(image.convert("RGBA"))))
    sheet = conversion.sheet(reading)
    remarks, report = conversion.remarks(reading, sheet), judge(sheet)
    if not report.ok and (by_sea := judge(sheet, settings_for(sheet, naval=True))).ok:
        options, report = replace(options, naval=True), by_sea
        remarks.append("The sea parts the starts, so this is a naval map until you paint a way across.")
    write_new_blueprint(image, Path(blueprint))
    return GroundCanvas(image.size, options, tuple(remarks), report)
