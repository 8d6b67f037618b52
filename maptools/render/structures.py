"""How structures, features and fields of resources look, by their types' roles. Every view draws the same outlines."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from PIL import Image

from maptools.colours import Rgb, rgb
from maptools.game.schema import Marker, Role, quarter_turns
from maptools.render import markers, style
from maptools.render.scenario import player_colours
from maptools.scene.models import Layer
from maptools.sheet.footprints import footprint_middle
from maptools.sheet.model import Sheet
from maptools.sheet.records import NEUTRAL, Item, Start

FIELD_GAP_CELLS = 2  # resources that are this near to each other are drawn as a field
USUAL_YAW_DEG = 180
BEVEL_SHARE = 0.4  # of each half side, cut from the two corners at the front
SIGN_SHARE = 0.65
WALL_HALF_THICKNESS_CELLS = 0.3
SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
WALL_ROLES = (Role.WALL, Role.GATE)
# In cells: the top of a body, and that of the sign on it.
HEIGHTS: dict[Role | None, tuple[float, float]] = {
    Role.BUILDING: (0.9, 1.2),
    Role.MODULE: (1.1, 1.4),
    Role.DERRICK: (0.3, 1.3),
    Role.DEFENCE: (0.9, 1.4),
    Role.TREE: (0, 1.5),
    Role.RUIN: (0, 0.8),
}
USUAL_HEIGHTS = 0.2, 0.5


class Look(NamedTuple):
    """A `body` in its owner's colour under a sign, or the sign alone. A wall reaches out to the `joins` of `SIDES`."""

    role: Role | None
    marker: Marker
    colour: Rgb
    body: Rgb | None
    size: tuple[int, int] = (1, 1)
    joins: tuple[bool, ...] = (False, True, False, True)


@lru_cache(maxsize=1024)
def look_layers(look: Look) -> list[Layer]:
    """From the ground up, and facing the top of the map."""
    across, along = (side / 2 for side in look.size)
    body_top, top = HEIGHTS.get(look.role, USUAL_HEIGHTS)
    sign = markers.OUTLINES[look.marker]
    if look.role in WALL_ROLES:
        fill = style.WHITE if look.role is Role.GATE else look.body or look.colour
        return [Layer(_wall_outline(look.joins), fill, 0, top, 1)]
    if not look.body:
        taper = 0.1 if look.role is Role.TREE else 0.7
        return [Layer(_stretch(sign, across / _reach(sign), along / _reach(sign)), look.colour, 0, top, taper)]
    bevel = 1 - BEVEL_SHARE * (look.role in (Role.BUILDING, Role.MODULE))
    body = ((-bevel, -1), (bevel, -1), (1, -bevel), (1, 1), (-1, 1), (-1, -bevel))
    radius = -SIGN_SHARE * min(across, along, 1) / _reach(sign)  # upright when the body faces its usual way
    return [
        Layer(_stretch(body, across, along), look.body, 0, body_top, 0.9),
        Layer(_stretch(sign, radius, radius), look.colour, body_top, top, 0.5),
    ]


class Structure(NamedTuple):
    """A thing, with the middle of its footprint and its facing to the nearest quarter turn."""

    thing: Start | Item
    look: Look
    x: float
    y: float
    yaw_deg: float


def _reach(outline: markers.Outline) -> float:
    return max(abs(along) for point in outline for along in point)


def _stretch(outline: markers.Outline, across: float, along: float) -> markers.Outline:
    return tuple((x * across, y * along) for x, y in outline)


def _wall_outline(joins: tuple[bool, ...]) -> markers.Outline:
    half = WALL_HALF_THICKNESS_CELLS
    points: list[tuple[float, float]] = []
    for quarters, is_joined in enumerate(joins):
        reach = 0.5 if is_joined else half
        points += markers.turn_outline(((-half, -half), (-half, -reach), (half, -reach)), 90 * quarters)
    return tuple(points)


def without_structures(sheet: Sheet) -> Sheet:
    """The map with only its pins and its painted barricades."""
    return sheet.without(lambda item: sheet.kind_of(item).role)


def place_structures(sheet: Sheet) -> tuple[list[Structure], list[Item]]:
    """What is drawn at its true size, and the pins that are left to draw as symbols. A derrick hides its oil."""
    colours = player_colours(sheet)
    roles = {item: sheet.kind_of(item).role for item in sheet.objects}
    built = [item for item, role in roles.items() if role and sheet.contains(item.x, item.y)]
    taken = {(item.x, item.y) for item in built}
    joinable = {(item.x, item.y) for item in built if roles[item] in (*WALL_ROLES, Role.DEFENCE)}
    pins = [pin for pin in sheet.pins if (pin.x, pin.y) not in taken]
    fields = _in_fields(sheet).intersection(pins) if sheet.game.engine or sheet.choices.oil_fields else set()
    starts = [start for start in sheet.starts if sheet.kind_of(start).footprint_cells]

    def place(thing: Start | Item) -> Structure:
        kind = sheet.kind_of(thing)
        body = colours.get(thing.player, colours[NEUTRAL] if kind.structure else None)
        look = Look(kind.role, kind.marker, rgb(kind.look), body, kind.size(0))
        yaw_deg = USUAL_YAW_DEG if isinstance(thing, Start) or thing.yaw_deg is None else thing.yaw_deg
        if isinstance(thing, Start):
            look = look._replace(role=Role.BUILDING)
        elif thing in fields:
            look = look._replace(colour=style.SHADOW, body=look.colour)
        elif kind.role in WALL_ROLES:
            look = look._replace(joins=tuple((thing.x + dx, thing.y + dy) in joinable for dx, dy in SIDES))
            yaw_deg = 0
        return Structure(thing, look, *footprint_middle(sheet, thing), 90 * quarter_turns(yaw_deg))

    things: list[Start | Item] = [*starts, *(pin for pin in pins if pin in fields), *built]
    return list(map(place, things)), [pin for pin in pins if pin not in fields]


def _in_fields(sheet: Sheet) -> set[Item]:
    places = {(item.x, item.y) for item in sheet.resources}
    steps = [step for step in product(range(-FIELD_GAP_CELLS, FIELD_GAP_CELLS + 1), repeat=2) if any(step)]
    return {item for item in sheet.resources if any((item.x + dx, item.y + dy) in places for dx, dy in steps)}


@lru_cache(maxsize=1024)
def structure_symbol(look: Look, cell_px: int, yaw_deg: float = USUAL_YAW_DEG) -> Image.Image:
    """Only its lowest layer has an edge."""
    side = max(look.size)
    radius = side * cell_px
    first, *others = (
        markers.symbol(markers.turn_outline(layer.outline, yaw_deg, 1 / side), layer.colour, radius, edge_px=edge_px)
        for layer, edge_px in zip(look_layers(look), (min(cell_px / 10, 1), 0), strict=False)
    )
    image = first.copy()
    for sign in others:
        image.alpha_composite(sign, (1, 1))
    return image


def structure_key(sheet: Sheet) -> list[tuple[Image.Image, str]]:
    """A symbol and a label for all that is neutral, and for each role of the rest."""
    groups: dict[str, list[Look]] = {}
    for thing, look, *_ in place_structures(sheet)[0]:
        if look.body == style.NEUTRAL:
            groups.setdefault(NEUTRAL, []).append(Look(Role.BUILDING, Marker.SQUARE, style.FAINT, look.body))
        elif isinstance(thing, Item):
            label = look.role or f"{thing.type.lower()} in a field"
            groups.setdefault(label, []).append(Look(look.role, look.marker, look.colour, look.body))
    return [(structure_symbol(looks[0], 16), f"{label} ({len(looks)})") for label, looks in sorted(groups.items())]
