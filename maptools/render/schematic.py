"""The schematic: the plan of a map on a page with its title, ticks, scale bar, legend and faults."""

import textwrap

from PIL import Image, ImageDraw

from maptools.colours import Rgb
from maptools.render import markers, style
from maptools.render.legend import SWATCH_PX, Row, legend_sections
from maptools.render.plan import Overlay, draw_plan, unreached_land
from maptools.render.scenario import as_exported, mission_paragraphs
from maptools.rules.findings import Finding, Report, Severity
from maptools.sheet.model import Sheet
from maptools.wording import one_line

PLAN_PX = 1000
LEFT_PX = 52
TOP_PX = 104
GUTTER_PX = 28
LEGEND_PX = 215
MIN_PLAN_WIDTH_PX = 620
ROW_PX = 24
HEADING_PX = 34
LINE_PX = 20
SCALE_BAR_PX = 48
MAX_LISTED_FAULTS = 24
MAX_MISSION_LINES = 24
PARAGRAPH_GAP_PX = 8
MIN_TICK_SPACING_PX = 70
MIN_SCALE_BAR_LENGTH_PX = 90
MEAN_LETTER_PX = 6.9


def draw_schematic(sheet: Sheet, report: Report, overlay: Overlay | None = None) -> Image.Image:
    sheet = as_exported(sheet)
    scale = max(round(PLAN_PX / max(sheet.shape)), 1)
    faults = [finding for finding in report.findings if finding.severity is not Severity.NOTE]
    listed = faults[:MAX_LISTED_FAULTS]
    dimmed = unreached_land(sheet)
    plan = draw_plan(sheet, scale, dimmed, listed, overlay)
    sections = legend_sections(sheet, dimmed, overlay)

    legend_x = LEFT_PX + max(plan.width, MIN_PLAN_WIDTH_PX) + GUTTER_PX
    width = legend_x + LEGEND_PX
    legend_height = sum(HEADING_PX + ROW_PX * len(rows) for rows in sections.values())
    mission_y = TOP_PX + plan.height + SCALE_BAR_PX
    mission = _mission_lines(sheet, legend_x - LEFT_PX - GUTTER_PX)
    mission_height = HEADING_PX + LINE_PX * len(mission) if mission else 0
    faults_y = max(mission_y + mission_height, TOP_PX + legend_height) + PARAGRAPH_GAP_PX
    letters_a_line = int((width - LEFT_PX - 2 * GUTTER_PX) / MEAN_LETTER_PX)
    paragraphs = [textwrap.wrap(f"{fault.rule}: {fault.message}", letters_a_line, max_lines=4) for fault in listed]
    unlisted = len(faults) - len(listed) + sum(report.omitted.values())
    height = faults_y + sum(LINE_PX * len(lines) + PARAGRAPH_GAP_PX for lines in paragraphs)
    if unlisted:
        height += LINE_PX
    if listed:
        height += 12

    page = Image.new("RGB", (width, height), style.PAPER)
    page.paste(plan, (LEFT_PX, TOP_PX))
    pen = ImageDraw.Draw(page)
    draw_title(pen, sheet, width)
    _draw_verdict(pen, report, width)
    _draw_ticks(pen, sheet, scale)
    _draw_scale_bar(pen, sheet, scale, TOP_PX + plan.height + 20)
    _draw_legend(page, sections, legend_x)
    if mission:
        pen.text((LEFT_PX, mission_y + 4), "MISSION", style.FAINT, style.font(12, bold=True), "lt")
    for index, line in enumerate(mission, 1):
        pen.text((LEFT_PX, mission_y + 4 + index * LINE_PX), line, style.INK, style.font(14))
    y = _draw_faults(page, listed, paragraphs, faults_y)
    if unlisted:
        pen.text((LEFT_PX + 30, y), f"and {unlisted} more", style.FAINT, style.font(14))
    return page


def _mission_lines(sheet: Sheet, width_px: int) -> list[str]:
    letters = int(width_px / MEAN_LETTER_PX)
    paragraphs = mission_paragraphs(sheet)[: MAX_MISSION_LINES + 1]
    lines = [line for text in paragraphs for line in textwrap.wrap(text[: letters * (MAX_MISSION_LINES + 1)], letters)]
    shown = [fit_text(line, 14, width_px) for line in lines[:MAX_MISSION_LINES]]
    return shown if len(lines) <= MAX_MISSION_LINES else [*shown, "…"]


def fit_text(text: str, size: int, width_px: float, *, bold: bool = False) -> str:
    """A user's text on one line, cut to a width."""
    text = one_line(text[:200])
    while len(text) > 1 and style.font(size, bold=bold).getlength(text) > width_px:
        text = text[:-2] + "…"
    return text


def draw_title(pen: ImageDraw.ImageDraw, sheet: Sheet, width: int) -> None:
    title = fit_text(sheet.name or "Untitled map", 28, width - LEFT_PX - 280, bold=True)
    pen.text((LEFT_PX, 44), title, style.INK, style.font(28, bold=True), "ls")
    extent = " \u00d7 ".join(f"{cells * sheet.cell_m / 1000:.3g}" for cells in (sheet.width, sheet.height))
    facts = f"{sheet.width} \u00d7 {sheet.height} cells of {sheet.cell_m:g} m  ·  {extent} km  ·  {sheet.biome}"
    pen.text((LEFT_PX, 68), facts, style.FAINT, style.font(15), "ls")


def verdict_colour(report: Report) -> Rgb:
    if report.errors:
        return style.SEVERITY["error"]
    return style.SEVERITY["warning"] if report.warnings else style.GOOD


def _draw_verdict(pen: ImageDraw.ImageDraw, report: Report, width: int) -> None:
    font = style.font(15, bold=True)
    right = width - GUTTER_PX
    pen.rounded_rectangle((right - font.getlength(report.verdict) - 28, 22, right, 52), 6, verdict_colour(report))
    pen.text((right - 14, 37), report.verdict, style.SHADOW, font, "rm")


def _nice_number(least: float) -> int:
    """The first tick interval of the 1-2-5 series that is not under `least`."""
    return next(number for number in (1, 2, 5, 10, 20, 50, 100) if number >= least)


def _draw_ticks(pen: ImageDraw.ImageDraw, sheet: Sheet, scale: int) -> None:
    step = _nice_number(MIN_TICK_SPACING_PX / scale)
    font = style.font(12)
    pen.rectangle(
        (LEFT_PX - 1, TOP_PX - 1, LEFT_PX + sheet.width * scale, TOP_PX + sheet.height * scale), None, style.RULE
    )
    for cell in range(0, sheet.width, step):
        x = LEFT_PX + cell * scale + scale // 2
        pen.line((x, TOP_PX - 6, x, TOP_PX - 1), style.FAINT)
        pen.text((x, TOP_PX - 9), str(cell), style.FAINT, font, "ms")
    for cell in range(0, sheet.height, step):
        y = TOP_PX + cell * scale + scale // 2
        pen.line((LEFT_PX - 6, y, LEFT_PX - 1, y), style.FAINT)
        pen.text((LEFT_PX - 9, y), str(cell), style.FAINT, font, "rm")


def _draw_scale_bar(pen: ImageDraw.ImageDraw, sheet: Sheet, scale: int, y: int) -> None:
    cells = _nice_number(MIN_SCALE_BAR_LENGTH_PX / scale)
    half = cells * scale / 2
    pen.rectangle((LEFT_PX, y - 3, LEFT_PX + 2 * half, y + 3), None, style.INK)
    pen.rectangle((LEFT_PX, y - 3, LEFT_PX + half, y + 3), style.INK)
    label = f"{cells * sheet.cell_m:,.6g} m  ·  {cells} cells"
    pen.text((LEFT_PX + 2 * half + 10, y), label, style.FAINT, style.font(13), "lm")


def _draw_legend(page: Image.Image, sections: dict[str, list[Row]], x: int) -> None:
    pen = ImageDraw.Draw(page)
    y = TOP_PX
    for title, rows in sections.items():
        pen.text((x, y), title.upper(), style.FAINT, style.font(12, bold=True), "lt")
        for index, (picture, label) in enumerate(rows):
            middle = y + 28 + index * ROW_PX
            markers.put(page, picture, x + SWATCH_PX[0] / 2, middle)
            pen.text(
                (x + SWATCH_PX[0] + 9, middle), fit_text(label, 14, LEGEND_PX - 42), style.INK, style.font(14), "lm"
            )
        y += HEADING_PX + ROW_PX * len(rows)


def _draw_faults(page: Image.Image, faults: list[Finding], paragraphs: list[list[str]], y: int) -> int:
    pen = ImageDraw.Draw(page)
    for number, (fault, lines) in enumerate(zip(faults, paragraphs, strict=True), 1):
        colour = style.SEVERITY[fault.severity]
        markers.put(page, markers.fault_badge(number, colour), LEFT_PX + 10, y + 8)
        rule = f"{fault.rule}:"
        bold = style.font(14, bold=True)
        pen.text((LEFT_PX + 30, y), rule, colour, bold)
        for index, line in enumerate([lines[0].removeprefix(rule), *lines[1:]]):
            pen.text((LEFT_PX + 30 + (0 if index else bold.getlength(rule)), y), line, style.INK, style.font(14))
            y += LINE_PX
        y += PARAGRAPH_GAP_PX
    return y
