"""A map before and after a change, side by side."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from maptools.grid.arrays import Cell
from maptools.render import markers, style
from maptools.render.plan import draw_plan, unreached_land
from maptools.render.schematic import fit_text, verdict_colour
from maptools.rules.findings import Report, Severity
from maptools.sheet.model import Sheet

PLAN_PX = 680
MIN_PANEL_PX = 340
MARGIN_PX = 20
TOP_PX = 52
LINE_PX = 26
RING_PX = 22
MAX_MARKS = 24


def draw_comparison(
    before: Sheet, report_before: Report, after: Sheet, report: Report, marks: Sequence[tuple[Cell, str]]
) -> Image.Image:
    """Both plans with their findings ringed. Each mark is a cell of the second, and a line of text for the list."""
    scale = max(round(PLAN_PX / max(before.shape)), 1)
    listed = marks[:MAX_MARKS]
    panel = max(before.width * scale, MIN_PANEL_PX)
    list_y = TOP_PX + before.height * scale + MARGIN_PX
    lines = [text for _, text in listed]
    if len(marks) > len(listed):
        lines.append(f"and {len(marks) - len(listed)} more")
    page = Image.new("RGB", (2 * panel + 3 * MARGIN_PX, list_y + LINE_PX * len(lines) + 8 * bool(lines)), style.PAPER)
    pen = ImageDraw.Draw(page)
    for side, (title, sheet, found) in enumerate((("Before", before, report_before), ("After", after, report))):
        faults = [finding for finding in found.findings if finding.severity is not Severity.NOTE]
        plan = draw_plan(sheet, scale, unreached_land(sheet), faults[:MAX_MARKS])
        left = MARGIN_PX + side * (panel + MARGIN_PX)
        ringed = [cell for cell, _ in listed] if title == "After" else []
        for number, cell in reversed(list(enumerate(ringed, 1))):
            middle = (cell[0] + 0.5) * scale, (cell[1] + 0.5) * scale
            markers.draw_numbered_ring(plan, middle, max(RING_PX, 3 * scale), number, style.GOOD)
        page.paste(plan, (left, TOP_PX))
        colour = verdict_colour(found)
        pen.text((left, TOP_PX - 14), title, style.INK, style.font(22, bold=True), "ls")
        pen.text((left + panel, TOP_PX - 14), found.verdict, colour, style.font(16, bold=True), "rs")
    for number, text in enumerate(lines, 1):
        y = list_y + (number - 0.6) * LINE_PX
        if number <= len(listed):
            markers.put(page, markers.fault_badge(number, style.GOOD), MARGIN_PX + 10, y)
        pen.text((MARGIN_PX + 30, y), fit_text(text, 14, 2 * panel - 10), style.INK, style.font(14), "lm")
    return page
