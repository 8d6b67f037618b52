"""The replies that the page draws the map from. Grids go as bytes, row by row, in the schematic's colours."""

from collections.abc import Iterable, Sequence

import numpy as np

from maptools.colours import Rgb, hex_colour, rgb
from maptools.game.model import START, Game
from maptools.movement.units import unit_yaw
from maptools.painting.palette import Entry, Kind
from maptools.render import markers, style
from maptools.render.ground import daylight, ground_colours, terrain_colours
from maptools.render.plan import unreached_land
from maptools.render.scenario import as_exported, player_colours, role_colours, unit_outline
from maptools.render.structures import look_layers, place_structures, without_structures
from maptools.repaint.mend import has_remedy
from maptools.rules.findings import Report, Severity
from maptools.sheet.model import Sheet
from maptools.sheet.props import family_of
from maptools.sheet.tiles import Tile
from maptools.studio.canvas import Footprint
from maptools.studio.replies import KeyEntry, Reply, Symbol

# Land that no start can reach is drawn dimmer and greyer.
UNREACHED_COLOUR_SHARE = 0.45
UNREACHED_GREY_SHARE = 0.3

Place = tuple[float, float, float, float]  # x, y, yaw in degrees, and scale


class DrawnStart(Reply):
    player: int
    team: int | str
    x: float
    y: float
    colour: str


class Markers(Symbol):
    """The pins, props or units of one type and colour, or one layer of like structures, whose outline is in cells."""

    type: str
    places: list[Place]


class DrawnFinding(Reply):
    """Each ring is x, y and radius, in cells."""

    rule: str
    severity: Severity
    message: str
    cells: Sequence[tuple[int, int]]
    rings: Sequence[tuple[float, float, float]]
    mendable: bool


class DrawnStamp(Reply):
    """A stamp's palette entry, and the canvas cells of its footprint."""

    entry: int
    cells: list[int]


class DrawnZone(Reply):
    """`box` is its left, top, right and bottom cells."""

    id: str
    box: tuple[int, int, int, int]
    colour: str


class Verdict(Reply):
    """The findings, and the map from above.

    `colours` has three bytes a cell. `kinds` has one, which differs wherever movement does.
    """

    ok: bool
    verdict: str
    findings: list[DrawnFinding]
    omitted: int
    colours: bytes
    kinds: bytes
    starts: list[DrawnStart]
    structures: list[Markers]
    objects: list[Markers]
    props: list[Markers]
    units: list[Markers]
    zones: list[DrawnZone]
    stamps: list[DrawnStamp]


def describe_map(sheet: Sheet, report: Report, stamps: Sequence[Footprint]) -> Verdict:
    sheet = as_exported(sheet)
    colours = ground_colours(sheet)
    # A painter has to tell hills, plateaus and ramps from the terrain that they become.
    shaped = (sheet.paint != sheet.terrain) & sheet.drivable
    colours[shaped] = terrain_colours(sheet.paint[shaped], sheet.game)
    colours *= daylight(sheet)[..., None]
    unreached = unreached_land(sheet)
    grey = colours[unreached].mean(axis=1, keepdims=True)
    colours[unreached] = UNREACHED_COLOUR_SHARE * colours[unreached] + UNREACHED_GREY_SHARE * grey
    kinds = np.where(sheet.drivable, sheet.mask("bridge") * Tile.ROAD, sheet.tiles + sheet.fords * 3)
    kinds[without_structures(sheet).barricaded] = kinds.max() + 1
    game = sheet.game
    players = player_colours(sheet)
    teams = style.team_colours(sheet)
    roles = role_colours(sheet)
    structures, pins = place_structures(sheet)
    return Verdict(
        ok=report.ok,
        verdict=report.verdict,
        findings=[DrawnFinding(**vars(finding), mendable=has_remedy(finding)) for finding in report.findings],
        omitted=sum(report.omitted.values()),
        colours=colours.clip(0, 255).astype(np.uint8).tobytes(),
        kinds=kinds.astype(np.uint8).tobytes(),
        zones=[DrawnZone(z.id, (z.x_min, z.y_min, z.x_max, z.y_max), hex_colour(roles[z.role])) for z in sheet.zones],
        stamps=[DrawnStamp(stamp.entry, stamp.cells.tolist()) for stamp in stamps],
        starts=[DrawnStart(s.player, s.team, s.x, s.y, hex_colour(teams[s.team])) for s in sheet.starts],
        structures=_group_markers(
            ("", layer.outline, layer.colour, (x, y, yaw_deg, 1))
            for level in range(2)  # every body is drawn before any sign
            for _, look, x, y, yaw_deg in structures
            for layer in look_layers(look)[level : level + 1]
        ),
        objects=_group_markers((p.type, *_symbol(game, p.type), (p.x, p.y, 0, 1)) for p in pins),
        props=_group_markers((p.type, *markers.PROPS[family_of(p)], (p.x, p.y, 0, p.scale)) for p in sheet.props),
        units=_group_markers(
            (u.type, unit_outline(game, u.type), players.get(u.player, style.FAINT), (u.x, u.y, unit_yaw(sheet, u), 1))
            for u in sheet.units
        ),
    )


def _group_markers(items: Iterable[tuple[str, markers.Outline, Rgb, Place]]) -> list[Markers]:
    groups: dict[tuple[str, markers.Outline, Rgb], list[Place]] = {}
    for kind, outline, colour, place in items:
        groups.setdefault((kind, outline, colour), []).append(place)
    return [Markers(outline, hex_colour(colour), kind, places) for (kind, outline, colour), places in groups.items()]


def _symbol(game: Game, kind: str) -> tuple[markers.Outline, Rgb]:
    object_type = game.object_type(kind)
    return markers.OUTLINES[object_type.marker], rgb(object_type.look)


def describe_key_entry(entry: Entry, game: Game) -> KeyEntry:
    key: Rgb = entry.colours[0] if entry.colours else game.look("grass")
    symbol = None
    if entry.kind is Kind.PIN and entry.becomes != START:
        outline, colour = _symbol(game, entry.becomes)
        symbol = Symbol(outline, hex_colour(colour))
    return KeyEntry(
        kind=entry.kind,
        name=entry.name,
        meaning=entry.meaning,
        paintable=bool(entry.colours),
        key=key,
        look=game.look(entry.name) if entry.kind is Kind.PAINT else key,
        symbol=symbol,
    )
