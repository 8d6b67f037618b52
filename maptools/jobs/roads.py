"""Roads: a copy of a blueprint, with roads proposed between its starts and its oil."""

from dataclasses import dataclass
from pathlib import Path

from maptools.errors import error_context
from maptools.jobs.new import require_new_blueprint
from maptools.jobs.repainting import OriginalPainting
from maptools.options import Options
from maptools.painting.palette import Kind
from maptools.repaint.road_paving import pave
from maptools.repaint.road_routes import plan_roads
from maptools.repaint.trial import Trial
from maptools.rules.findings import Report
from maptools.rules.pins import pin_name
from maptools.rules.ruler import judge
from maptools.sheet.model import Sheet

MAX_NAMED_PINS = 8


@dataclass(frozen=True)
class Proposal:
    """The new blueprint, the sheet that it converts to, and how many cells of that are new road."""

    path: Path
    sheet: Sheet
    report: Report
    road_cells: int
    remarks: tuple[str, ...]


def propose_roads(blueprint: Path | str, output: Path | str, options: Options | None = None) -> Proposal:
    output = Path(output)
    require_new_blueprint(output)
    original = OriginalPainting.open(blueprint, options)
    with error_context(blueprint):
        road = original.conversion.palette.index(Kind.PAINT, "road")
    bare = Trial(original.canvas, original.no_strokes)
    lines, stranded = plan_roads(bare.sheet)
    paved = pave(bare, lines, road)
    remarks = [
        f"No road joins {pin_name(pin).lower()} at {bare.context.at(pin)} to the others; `mend` paints a way to it."
        for pin in bare.context.distinct(stranded)[:MAX_NAMED_PINS]
    ]
    copy = original.repaint(paved.strokes, exact=True)
    original.write(copy, output)
    road_cells = int((paved.entries != bare.entries).sum())
    return Proposal(output, copy.sheet, judge(copy.sheet), road_cells, (*remarks, *copy.remarks))
