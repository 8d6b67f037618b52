"""Rules on the sheet as a file: its fields, its declared symmetry, and its size."""

import math
from collections.abc import Iterator

from maptools.grid.mirror import Mirror
from maptools.rules.context import RuleContext, Violation, Violations
from maptools.sheet.asymmetry import asymmetries
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import steep

SOURCE_KINDS = ("hand", "dem", "synthetic")
REQUIRED = ("id", "name", "theatreId", "metresPerCell", "heightmap", "heightmapUnits", "heightScale")
REQUIRED_META = ("cellSizeM", "extentM", "northBearingDeg", "source")


def symmetry_broken(context: RuleContext) -> Iterator[Violation]:
    sheet = context.sheet
    if context.mirror is sheet.declared_mirror:
        return
    for layer, cells in asymmetries(sheet, Mirror(sheet.symmetry)):
        place = f" at cell ({cells[0][0]}, {cells[0][1]})" if len(cells) else ""
        yield Violation(
            f"The sheet declares the symmetry {sheet.symmetry}, which does not hold for its {layer}{place}. "
            'Make the same edit in every mirror image, or set meta.symmetry to "none".',
            cells,
        )


def sheet_field(context: RuleContext) -> Iterator[Violation]:
    sheet = context.sheet
    missing = [name for name in REQUIRED if _is_blank(sheet.field(name, ""))]
    missing += [f"meta.{name}" for name in REQUIRED_META if sheet.meta.get(name) is None]
    if missing:
        yield Violation(f"The sheet lacks {', '.join(missing)}, which engines rely on. Add each.")
    for complaint in _disagreements(sheet):
        yield Violation(f"The sheet's {complaint}. Correct the field.")


def _is_blank(value: object) -> bool:
    return isinstance(value, str) and not value


def _disagreements(sheet: Sheet) -> Iterator[str]:
    def equals(value: object, expected: float) -> bool:
        return isinstance(value, int | float) and abs(value) < 1e12 and math.isclose(value, expected, rel_tol=1e-6)

    size, extent, bearing, source = (sheet.meta.get(name) for name in REQUIRED_META)
    width_m = sheet.width * sheet.cell_m
    height_m = sheet.height * sheet.cell_m
    if sheet.field("heightScale", 1) != 1:
        yield f"heightScale is {sheet.field('heightScale'):g}, and must be 1"
    if size is not None and not equals(size, sheet.cell_m):
        yield f"meta.cellSizeM is {size:g}, but metresPerCell is {sheet.cell_m:g}"
    if extent is not None and not (
        isinstance(extent, dict) and equals(extent.get("widthM"), width_m) and equals(extent.get("heightM"), height_m)
    ):
        yield f"meta.extentM must have widthM {width_m:g} and heightM {height_m:g}"
    if bearing is not None and not isinstance(bearing, int | float):
        yield "meta.northBearingDeg must be a number"
    if source is not None and not (isinstance(source, dict) and source.get("kind") in SOURCE_KINDS):
        yield f"meta.source must have a kind of {', '.join(SOURCE_KINDS)}"


def sheet_stale(context: RuleContext) -> Iterator[Violation]:
    changed = context.changed_sources
    if changed:
        verb = "has" if len(changed) == 1 else "have"
        yield Violation(f"{' and '.join(changed)} {verb} changed since this sheet was made. Build the map again.")


def cliff_unmarked(context: RuleContext) -> Violations:
    sheet = context.sheet
    degrees = sheet.game.ground.cliff_degrees
    return context.each_patch(
        sheet.drivable & steep(sheet.levels, sheet.game),
        lambda place: f"The slope at {place} is over {degrees:g} degrees but is no cliff. Make it tile 3, or ease it.",
    )


def size_nonstandard(context: RuleContext) -> Iterator[Violation]:
    sheet = context.sheet
    least = context.thresholds.least_side_cells
    most = context.thresholds.most_side_cells
    if sheet.game.limits.max_side_cells - 2 * sheet.game.limits.closed_border_cells < least:
        least = 1  # the game holds no map of the usual size
    if min(sheet.shape) < least or max(sheet.shape) > most:
        yield Violation(
            f"The map is {sheet.width}x{sheet.height} cells, and engines expect sides of {least} to {most}. "
            "Resize the canvas, or use --cells."
        )


def over_budget(context: RuleContext) -> Iterator[Violation]:
    sheet = context.sheet
    max_props = context.thresholds.most_props
    max_mb = context.thresholds.most_sheet_mb
    if len(sheet.props) > max_props:
        yield Violation(f"The map has {len(sheet.props)} props, and the budget is {max_props}. Remove some.")
    size = sheet.size_bytes
    if size > max_mb * 1e6:
        yield Violation(f"The sheet is {size / 1e6:.1f} MB, and the budget is {max_mb:g}. Use fewer cells.")
