"""The map as seen from above, with everything that is marked on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageOps

from maptools.colours import Rgb
from maptools.grid.arrays import Codes, Mask
from maptools.movement.domains import ferry_reach
from maptools.movement.network import Network
from maptools.render import markers, style
from maptools.render.ground import draw_ground, draw_ink, enlarge
from maptools.render.scenario import Point, draw_units, draw_zones
from maptools.render.structures import place_structures, structure_symbol, without_structures
from maptools.rules.findings import Finding
from maptools.rules.ruler import settings_for
from maptools.sheet.footprints import footprint_middle
from maptools.sheet.model import Sheet
from maptools.sheet.props import Family, family_of
from maptools.sheet.records import Item, Start

DASH_PX = 7
_DESATURATION = [min(2 * opacity, 255) for opacity in range(256)]
MIN_RING_PX = 23
SYMBOL_CELLS = 0.7  # the radius of a unit or a pin among structures, which a larger one would hide
PROP_RADIUS_CELLS = {Family.TREE: 0.5, Family.STRUCTURE: 0.7, Family.ROCK: 0.4, Family.PLANT: 0.35}
LABEL_STOPS = (0.5, 0.38, 0.62, 0.25, 0.75)  # the shares of its line at which a label may stand, best first
LABEL_ROOM_PX = (28, 22)  # across and down, from the middle of a label to that of a pin or another label


@dataclass(frozen=True)
class Line:
    """A line through positions in cells, with a label at its middle."""

    points: Sequence[tuple[float, float]]
    colour: Rgb
    label: str = ""


@dataclass(frozen=True)
class Overlay:
    """`wash` is [y, x, RGBA]. The legend says where the mover `domain` can go."""

    title: str
    key: Sequence[tuple[Rgb, str]]
    wash: Codes | None = None
    lines: Sequence[Line] = ()
    domain: str = "ground"


def unreached_land(sheet: Sheet) -> Mask:
    """Drivable land that no start gets to, even with barricades cleared; none while no start stands anywhere."""
    sheet = sheet.cleared()
    reached = Network(sheet, open_cells=ferry_reach(sheet) if settings_for(sheet).naval else None).reach(sheet.starts)
    return sheet.drivable & ~reached if reached.any() else reached


def draw_plan(
    sheet: Sheet, scale: int, dimmed: Mask, findings: Sequence[Finding] = (), overlay: Overlay | None = None
) -> Image.Image:
    """`scale` pixels a cell. The findings are numbered from 1."""
    structures, pins = place_structures(sheet)
    plan = _Plan(without_structures(sheet), scale, dimmed)
    plan.props()
    if overlay and overlay.wash is not None:
        plan.wash(overlay.wash)
    plan.seams()
    for _, look, x, y, yaw_deg in structures:
        plan.put(structure_symbol(look, scale, yaw_deg), x, y)
    plan.lines(overlay.lines if overlay else ())
    draw_zones(plan.image, sheet, plan.pixel)
    symbol_px = round(scale * SYMBOL_CELLS) if structures else scale + 3
    draw_units(plan.image, sheet, plan.pixel, min(max(symbol_px, 4 if structures else 7), 11))
    plan.pins(pins, min(max(symbol_px, 7 if structures else 9), 12))
    for number, finding in reversed(list(enumerate(findings, 1))):
        plan.finding(number, finding)
    return plan.image


class _Plan:
    def __init__(self, sheet: Sheet, scale: int, dimmed: Mask) -> None:
        self.sheet = sheet
        self.scale = scale
        self.image = draw_ground(sheet, scale, dimmed)
        self.ink = draw_ink(sheet, scale)
        self.image.paste(style.SHADOW, mask=self.ink)
        self.pen = ImageDraw.Draw(self.image, "RGBA")

    def pixel(self, x: float, y: float) -> Point:
        return (x + 0.5) * self.scale, (y + 0.5) * self.scale

    def put(self, marker: Image.Image, x: float, y: float) -> None:
        if self.sheet.contains(x, y):
            markers.put(self.image, marker, *self.pixel(x, y))

    def wash(self, cells: Codes) -> None:
        """The ground under a wash turns grey first, so that the wash's colours match its key. Its ink stays on top."""
        self.image.paste(self.image.convert("L"), mask=enlarge(cells[..., 3], self.scale).point(_DESATURATION))
        wash = enlarge(cells, self.scale)
        self.image.paste(wash, mask=wash)
        self.image.paste(style.SHADOW, mask=ImageChops.multiply(self.ink, wash.getchannel("A")))

    def props(self) -> None:
        for prop in self.sheet.props:
            family = family_of(prop)
            radius = min(max(round(self.scale * PROP_RADIUS_CELLS[family] * prop.scale), 1), 2 * self.scale)
            self.put(markers.prop_symbol(family, radius), prop.x, prop.y)

    def seams(self) -> None:
        for first, last in self.sheet.declared_mirror.seams:
            ends = np.array([first, last]) * self.image.size
            stops = np.linspace(ends[0], ends[1], int(math.dist(*ends) / DASH_PX) // 2 * 2 + 2).tolist()
            self.pen.line(ends.ravel().tolist(), (*style.SHADOW, 70))
            for dash in zip(stops[::2], stops[1::2], strict=True):
                self.pen.line([*dash[0], *dash[1]], (*style.WHITE, 200))

    def lines(self, lines: Sequence[Line]) -> None:
        paths = [[self.pixel(x, y) for x, y in line.points] for line in lines]
        for path in paths:
            self.pen.line(path, style.SHADOW, 6, "curve")
        for line, path in zip(lines, paths, strict=True):
            self.pen.line(path, line.colour, 3, "curve")
        pins: list[Start | Item] = [*self.sheet.starts, *self.sheet.pins]
        taken = [self.pixel(pin.x, pin.y) for pin in pins]
        for line, path in zip(lines, paths, strict=True):
            if line.label:
                place = self._label_place(path, taken)
                taken.append(place)
                font = style.font(15, bold=True)
                left, top, right, bottom = self.pen.textbbox(place, line.label, font, "mm")
                self.pen.rounded_rectangle((left - 4, top - 4, right + 3, bottom + 3), 4, style.SHADOW)
                self.pen.text(place, line.label, line.colour, font, "mm")

    def _label_place(self, path: Sequence[Point], taken: Sequence[Point]) -> Point:
        """Beside the line, as near its middle as is clear of the pins and labels at `taken`."""
        places = []
        for share in LABEL_STOPS:
            index = int(len(path) * share)
            x0, y0 = path[max(index - 1, 0)]
            x1, y1 = path[index]
            dx, dy = (18, 0) if abs(y1 - y0) > abs(x1 - x0) else (0, -14)
            places += [(x1 + dx, y1 + dy), (x1 - dx, y1 - dy)]
        inside = np.clip(places, 14, np.subtract(self.image.size, 14))
        apart = abs(inside[:, None] - np.reshape(taken, (-1, 2))) / LABEL_ROOM_PX
        x, y = inside[apart.max(axis=2).min(axis=1, initial=1).argmax()].tolist()
        return x, y

    def pins(self, pins: Sequence[Item], radius: int) -> None:
        for item in pins:
            self.put(markers.pin_symbol(self.sheet.kind_of(item), radius), item.x, item.y)
        colours = style.team_colours(self.sheet)
        for start in self.sheet.starts:
            fill = colours[start.team]
            if self.sheet.contains(start.x, start.y):
                badge = markers.badge(str(start.player), fill, radius + 3, style.ink_on(fill))
                self.put(badge, *footprint_middle(self.sheet, start))

    def finding(self, number: int, finding: Finding) -> None:
        drawn: list[Point] = []
        for ring in finding.rings:
            middle = self.pixel(ring.x, ring.y)
            radius = max((ring.radius + 1.5) * self.scale, MIN_RING_PX)
            if all(math.dist(middle, other) > radius / 2 for other in drawn):  # at a seam it meets its own image
                markers.draw_numbered_ring(self.image, middle, radius, number, style.SEVERITY[finding.severity])
                drawn.append(middle)


def draw_preview(sheet: Sheet, size: tuple[int, int]) -> Image.Image:
    """The map with its pins and no seams, as large as fits in `size`, for a game's menu."""
    scale = math.ceil(max(size) / max(sheet.shape))
    plan = draw_plan(sheet.with_meta(symmetry="none", radial=None), scale, np.zeros(sheet.shape, bool))
    return ImageOps.contain(plan.convert("RGB"), size, Image.Resampling.LANCZOS)
