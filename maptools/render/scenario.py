"""Units and zones in pictures. Each view gives its own projection from cells to pixels."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from maptools.colours import Rgb, rgb
from maptools.game.model import Game
from maptools.game.schema import Silhouette, UnitGroup
from maptools.movement.units import unit_yaw
from maptools.render import markers, style
from maptools.sheet.model import Sheet
from maptools.sheet.records import NEUTRAL, Unit
from maptools.sheet.scenario import GATEWAY_ROLE, Objective, Zone
from maptools.wording import one_line

Point = tuple[float, float]
Projection = Callable[[float, float], Point]

ZONE_COLOURS = tuple(map(rgb, ("#ffe14d", "#5df2ff", "#ff9de2", "#ffffff", "#ffa95e", "#c3b0ff")))
ZONE_OPACITY = 48
OUTLINE_PX = 4
OVERSAMPLING = 2
MAX_LABEL_LETTERS = 24
HEADING_STEP_DEG = 15
# Each points to the top, and is turned to the unit's heading.
OUTLINES: dict[Silhouette, markers.Outline] = {
    Silhouette.TANK: ((0, -1), (0.75, -0.35), (0.75, 0.9), (-0.75, 0.9), (-0.75, -0.35)),
    Silhouette.DART: ((0, -1.2), (0.68, 0.3), (0, 1), (-0.68, 0.3)),
    Silhouette.GUN: (
        *((0.28, -1.2), (0.28, -0.1), (0.85, -0.1), (0.85, 0.9)),
        *((-0.85, 0.9), (-0.85, -0.1), (-0.28, -0.1), (-0.28, -1.2)),
    ),
    Silhouette.BOX: ((0.6, -0.95), (0.6, 0.95), (-0.6, 0.95), (-0.6, -0.95)),
    Silhouette.TRIANGLE: ((0, -1), (0.68, 0.7), (-0.68, 0.7)),
    Silhouette.HULL: ((0, -1.25), (0.5, -0.35), (0.5, 0.7), (0, 1.15), (-0.5, 0.7), (-0.5, -0.35)),
    Silhouette.WING: ((0, -1.05), (1, 0.9), (0, 0.35), (-1, 0.9)),
}


def as_exported(sheet: Sheet) -> Sheet:
    """The map with the scenery and the gateways that its game will get."""
    if not sheet.game.engine:
        return sheet
    from maptools.placement.gateways import find_gateways
    from maptools.placement.ground import game_holds
    from maptools.placement.scenery import with_scenery

    sheet = with_scenery(sheet)
    if sheet.game.engine != "warzone2100" or not game_holds(sheet):
        return sheet
    zones = [zone for zone in sheet.zones if zone.role != GATEWAY_ROLE]
    zones += [Zone("", GATEWAY_ROLE, *first, *last) for first, last in find_gateways(sheet)]
    return sheet.with_fields(zones=[zone.to_json(sheet.cell_m) for zone in zones])


def unit_outline(game: Game, kind: str) -> markers.Outline:
    domain = game.unit_mover(kind) or "ground"
    mover = game.movers[domain]
    suitable = Silhouette.TRIANGLE if "infantry" in (domain, mover.like) else Silhouette.TANK
    if mover.flies or mover.is_ship:
        suitable = Silhouette.WING if mover.flies else Silhouette.HULL
    return OUTLINES[game.unit_type(kind).shape or suitable]


@lru_cache(maxsize=1024)
def unit_symbol(outline: markers.Outline, fill: Rgb, radius: int, yaw_deg: float = 0) -> Image.Image:
    return markers.symbol(markers.turn_outline(outline, yaw_deg, 0.85), fill, radius, style.ink_on(fill), 1.2)


def player_colours(sheet: Sheet) -> dict[object, Rgb]:
    teams = style.team_colours(sheet)
    return {start.player: teams[start.team] for start in sheet.starts} | {NEUTRAL: style.NEUTRAL}


def draw_units(image: Image.Image, sheet: Sheet, project: Projection, radius: int, turn_deg: float = 0) -> None:
    """Each in its team's colour and shaped by its mover. `turn_deg` is how far the view turns the map clockwise."""
    colours = player_colours(sheet)
    outlines = {kind: unit_outline(sheet.game, kind) for kind in {unit.type for unit in sheet.units}}
    for unit in sheet.units:
        if sheet.contains(unit.x, unit.y):
            yaw = round((unit_yaw(sheet, unit) + turn_deg) / HEADING_STEP_DEG) * HEADING_STEP_DEG % 360
            marker = unit_symbol(outlines[unit.type], colours.get(unit.player, style.FAINT), radius, yaw)
            markers.put(image, marker, *project(unit.x, unit.y))


def role_colours(sheet: Sheet) -> dict[str, Rgb]:
    """Objectives always have the first colour, and the other roles take the rest in turn."""
    others = dict.fromkeys(zone.role for zone in sheet.zones if zone.role != "objective")
    spare = ZONE_COLOURS[1:]
    return {"objective": ZONE_COLOURS[0]} | {role: spare[index % len(spare)] for index, role in enumerate(others)}


def draw_zones(image: Image.Image, sheet: Sheet, project: Projection) -> None:
    """Tinted outlines, with a point at each cell so that they follow the ground, and each zone's id above it."""
    pen = ImageDraw.Draw(image, "RGBA")
    colours = role_colours(sheet)
    borders = [(zone, zone_border(zone, sheet)) for zone in sheet.zones]
    outlines = [(zone, [project(x, y) for x, y in border]) for zone, border in borders if border]
    if not outlines:
        return
    every_point = np.concatenate([points for _, points in outlines])
    corner = np.floor(every_point.min(axis=0)).astype(int) - OUTLINE_PX
    size = np.ceil(every_point.max(axis=0)).astype(int) + OUTLINE_PX - corner
    layer = Image.new("RGBA", tuple((size * OVERSAMPLING).tolist()))
    fine = ImageDraw.Draw(layer)
    paths = [
        (colours[zone.role], ((np.array(points + points[:2]) - corner) * OVERSAMPLING).ravel().tolist())
        for zone, points in outlines
    ]
    for colour, path in paths:
        fine.polygon(path, (*colour, ZONE_OPACITY))
    for colour, path in paths:
        fine.line(path, (*style.SHADOW, 200), OUTLINE_PX * OVERSAMPLING, "curve")
        fine.line(path, colour, OUTLINE_PX * OVERSAMPLING // 2, "curve")
    layer = layer.reduce(OVERSAMPLING)
    image.paste(layer, tuple(corner.tolist()), layer)
    for zone, points in outlines:
        if zone.id and zone.role != GATEWAY_ROLE:
            _draw_label(pen, zone.id, colours[zone.role], points, image.size)


def zone_border(zone: Zone, sheet: Sheet) -> list[Point]:
    """Clockwise round the outer edge of the part that is on the map."""
    left = max(zone.x_min, 0)
    right = min(zone.x_max + 1, sheet.width)
    top = max(zone.y_min, 0)
    bottom = min(zone.y_max + 1, sheet.height)
    if right <= left or bottom <= top:
        return []
    corners = [(x, top) for x in range(left, right)] + [(right, y) for y in range(top, bottom)]
    corners += [(x, bottom) for x in range(right, left, -1)] + [(left, y) for y in range(bottom, top, -1)]
    return [(x - 0.5, y - 0.5) for x, y in corners]


def _draw_label(
    pen: ImageDraw.ImageDraw, text: str, colour: Rgb, outline: Sequence[Point], size: tuple[int, int]
) -> None:
    text = one_line(text)
    font = style.font(13, bold=True)
    text = text if len(text) <= MAX_LABEL_LETTERS else text[: MAX_LABEL_LETTERS - 1] + "…"
    xs, ys = zip(*outline, strict=True)
    half = font.getlength(text) / 2 + 5
    x = min(max((min(xs) + max(xs)) / 2, half), size[0] - half)
    y = max(min(ys) - 11, 9)
    pen.rounded_rectangle((x - half, y - 9, x + half, y + 8), 4, (*style.SHADOW, 220))
    pen.text((x, y), text, colour, font, "mm")


def unit_key(sheet: Sheet) -> list[tuple[Image.Image, str]]:
    """A symbol and a label for each type of unit, in grey if more than one team has some.

    An engine has hundreds of types, so those go by what they do or how they move.
    """
    colours = player_colours(sheet)
    groups: dict[str, list[Unit]] = {}
    for unit in sheet.units:
        kind = sheet.game.unit_type(unit.type)
        label = unit.type.lower() or "unit"
        if isinstance(kind, UnitGroup):
            label = "builder" if kind.builds else f"{kind.mover} unit"
        groups.setdefault(label, []).append(unit)
    rows = []
    for label, units in groups.items():
        fills = {colours.get(unit.player, style.FAINT) for unit in units}
        fill = style.FAINT if len(fills) > 1 else min(fills)
        rows.append((unit_symbol(unit_outline(sheet.game, units[0].type), fill, 10), f"{label} ({len(units)})"))
    return rows


def zone_key(sheet: Sheet, size: tuple[int, int]) -> list[tuple[Image.Image, str]]:
    """A swatch and a label for each role."""
    colours = role_colours(sheet)
    rows = []
    for role, count in Counter(zone.role for zone in sheet.zones).items():
        swatch = Image.new("RGB", size, style.PAPER)
        box = (0, 0, size[0] - 1, size[1] - 1)
        ImageDraw.Draw(swatch, "RGBA").rectangle(box, (*colours[role], ZONE_OPACITY), colours[role], 2)
        rows.append((swatch, f"{role or 'zone'} ({count})"))
    return rows


def mission_paragraphs(sheet: Sheet) -> list[str]:
    """The briefing, and then each objective in words."""
    return [*filter(str.strip, sheet.mission.briefing.splitlines()), *map(_describe, sheet.mission.objectives)]


def _describe(objective: Objective) -> str:
    words = [objective.kind, objective.target or ("the enemy" if objective.kind == "destroy" else "")]
    if objective.zone:
        words += ["in" if objective.kind in ("destroy", "survive") or objective.target else "", objective.zone]
    if objective.seconds:
        minutes, seconds = divmod(round(objective.seconds), 60)
        words += ["for" if objective.kind in ("hold", "survive") else "within", f"{minutes}:{seconds:02}"]
    who = "Every player" if objective.player is None else f"Player {objective.player}"
    return f"\u2022 {who}: {objective.text or ' '.join(filter(None, words))}"
