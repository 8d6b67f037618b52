"""The tables of a game file. These types check a file as it is read, and its JSON Schema is made from them."""

import math
from enum import StrEnum
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from maptools.limits import MAX_CELLS_A_SIDE, MAX_STARTS

MAX_RESOURCES_EACH = 64

Text = Annotated[str, Meta(max_length=200)]
Metres = Annotated[float, Meta(ge=0, le=10_000)]
Depth = Annotated[float, Meta(ge=0.1, le=10_000)]
CellCount = Annotated[int, Meta(ge=0, le=32)]
Side = Annotated[int, Meta(ge=1, le=32)]
# In a union with a bounded number, tuple[Side, Side] crashes msgspec 0.23.
Sides = Annotated[tuple[Side, ...], Meta(min_length=2, max_length=2)]
Colours = Annotated[Text | tuple[Text, ...], Meta(description="The colour to paint it with, or several.")]
Look = Annotated[Text, Meta(description="Its colour in pictures of the map; its `colour` if not given.")]
Like = Annotated[
    Text, Meta(description="Another entry of this table, from which it inherits all that it does not say.")
]


EngineNames = Annotated[
    dict[str, Text],
    Meta(description="What each export target calls it. Empty text takes back an inherited name."),
]
OwnFields = Annotated[
    dict[
        Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_-]{0,31}$")],
        bool | Annotated[int, Meta(ge=-(2**31), lt=2**31)] | Annotated[float, Meta(ge=-1e15, le=1e15)] | Text,
    ],
    Meta(max_length=32, description="Values of your own, such as `amount`, which maptools only passes on."),
]


class Marker(StrEnum):
    """The shapes that stand for objects in pictures."""

    DROP = "drop"
    SQUARE = "square"
    STAR = "star"
    TRIANGLE = "triangle"
    DIAMOND = "diamond"
    INGOT = "ingot"
    PENTAGON = "pentagon"
    CROSS = "cross"
    BURST = "burst"
    HEXAGON = "hexagon"


class Silhouette(StrEnum):
    """The shapes that stand for units in pictures."""

    TANK = "tank"
    DART = "dart"
    GUN = "gun"
    BOX = "box"
    TRIANGLE = "triangle"
    HULL = "hull"
    WING = "wing"


class Role(StrEnum):
    """What a structure or a feature of an engine is."""

    BUILDING = "building"
    MODULE = "module"
    DERRICK = "derrick"
    DEFENCE = "defence"
    WALL = "wall"
    GATE = "gate"
    TREE = "tree"
    ROCK = "rock"
    RUIN = "ruin"
    WRECK = "wreck"


class Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class GroundLimits(Table, frozen=True, kw_only=True):
    """Which slopes and heights can be driven on. A level is one cell length of height."""

    cliff_degrees: Annotated[float, Meta(ge=15, le=55, description="A steeper slope is a cliff.")] = 32
    walk_cap_levels: Annotated[float, Meta(ge=2, le=30, description="Land above this height is a cliff.")] = 3.5
    step_levels: Annotated[float, Meta(gt=0, le=10, description="The height of one step of high ground.")] = 1.5

    @property
    def max_slope(self) -> float:
        """The steepest drivable slope, in levels a cell. It is rounded so that no maths library can change it."""
        return round(math.tan(math.radians(self.cliff_degrees)), 12)

    @property
    def gentle_slope(self) -> float:
        """A slope that is still drivable after heights are rounded."""
        return round(0.928 * self.max_slope, 2)

    @property
    def max_plain_levels(self) -> float:
        """The highest that the plain may lie above the water, so that a shore is no cliff."""
        return min(round(0.8 * self.max_slope, 2), 0.5)


class Base(Table, frozen=True, kw_only=True):
    """The room that every start needs, and the resources that a new layout gives it."""

    building_cells: Annotated[tuple[Side, Side], Meta(description="A level building of this size must fit.")] = (4, 3)
    within_cells: Annotated[Side, Meta(description="How near to the start that building must be.")] = 4
    way_out_cells: Annotated[Side, Meta(description="How wide the way out from it must be.")] = 2
    resources: Annotated[int, Meta(ge=1, le=MAX_RESOURCES_EACH, description="The default of `--oil`.")] = 3


class Limits(Table, frozen=True, kw_only=True):
    """What the engine can hold. A map that is smaller than the limit is padded, so its borders cost it nothing."""

    max_players: Annotated[int, Meta(ge=1, le=MAX_STARTS)] = MAX_STARTS
    max_side_cells: Annotated[int, Meta(ge=1, le=MAX_CELLS_A_SIDE)] = MAX_CELLS_A_SIDE
    closed_border_cells: Annotated[CellCount, Meta(description="Nothing moves this near to the engine's edge.")] = 0
    unbuildable_border_cells: Annotated[CellCount, Meta(description="Nothing solid stands this near to that edge.")] = 0


class Terrain(Table, frozen=True, kw_only=True):
    """A kind of ground or water."""

    like: Like = ""
    colour: Colours = ()
    look: Look = ""
    meaning: Annotated[Text, Meta(description="A few words for the colour key.")] = ""
    letter: Annotated[str, Meta(pattern=r"^[A-Za-z0-9]?$", description="In the sheet; a free one if not given.")] = ""
    becomes: Annotated[Text, Meta(description="For a paint that only shapes the ground: the terrain on it.")] = ""
    drivable: Annotated[bool, Meta(description="Whether vehicles can enter it. Land that they cannot is tile 3.")] = (
        True
    )
    buildable: bool = True
    natural: Annotated[bool, Meta(description="Whether props may stand on it, and roads be laid over it.")] = False
    relief: Annotated[Literal["any", "drivable", "level"], Meta(description="How far the tiers pass may raise it.")] = (
        "any"
    )
    step: Annotated[int, Meta(ge=0, le=9, description="For what is like plateau: how many steps up it lies.")] = 0
    places: Annotated[Text, Meta(description="For what is like barricade: the object on each of its cells.")] = ""
    min_depth_m: Annotated[Depth, Meta(description="For water.")] = 3
    max_depth_m: Annotated[Depth, Meta(description="For water.")] = 60


class Mover(Table, frozen=True, kw_only=True):
    """A way of moving, which `--domain` names. All but ships can enter drivable land."""

    like: Like = ""
    enabled: Annotated[bool, Meta(description="False removes an inherited mover from the game.")] = True
    crosses: Annotated[tuple[Text, ...], Meta(description="Terrains that it enters, though vehicles cannot.")] = ()
    wading_depth_m: Annotated[Metres, Meta(description="It also enters any water that is this shallow.")] = 0
    flies: Annotated[bool, Meta(description="Whether it enters every cell.")] = False
    draft_m: Annotated[Metres | None, Meta(description="Makes it a ship, which needs water 1 m deeper.")] = None
    beam_m: Annotated[Metres, Meta(description="The width of water that a ship needs.")] = 0
    cost: Annotated[
        dict[str, Annotated[float, Meta(ge=0.05, le=100)]], Meta(description="Of a cell of each terrain, against 1.")
    ] = field(default_factory=dict)
    builds: Annotated[bool, Meta(description="Whether a resource that it reaches can be used.")] = False
    ferries: Annotated[bool, Meta(description="Whether it joins the lands of a naval map.")] = False

    @property
    def is_ship(self) -> bool:
        return self.draft_m is not None


class ObjectType(Table, frozen=True, kw_only=True):
    """A thing that is placed by a dot, or by a paint."""

    like: Like = ""
    colour: Colours = ()
    look: Look = ""
    marker: Annotated[Marker, Meta(description="Its shape in pictures; an unused one if not given.")] = Marker.HEXAGON
    objective: Annotated[bool, Meta(description="Whether it must stand where the starts can reach it.")] = False
    resource: Annotated[bool, Meta(description="Whether every start needs one nearby, as with oil.")] = False
    value: Annotated[float, Meta(gt=0, le=1e6, description="The worth of a resource, against 1 for oil.")] = 1
    footprint_cells: Annotated[
        CellCount | Sides,
        Meta(description="The side of the square that it fills, or [width, depth]; 0 blocks nothing."),
    ] = 0
    blocks: Annotated[bool, Meta(description="Whether it shuts its cell until it is destroyed.")] = False
    role: Annotated[Role | None, Meta(description="What it is, if it does more than mark a place.")] = None
    structure: Annotated[bool, Meta(description="Whether it always has an owner, who may be neutral.")] = False
    stands_on: Annotated[tuple[Text, ...], Meta(description="The types whose cells it may share.")] = ()
    engine_names: EngineNames = field(default_factory=dict)
    fields: OwnFields = field(default_factory=dict)

    @property
    def is_goal(self) -> bool:
        return self.objective or self.resource

    def size(self, yaw_deg: float | None = None) -> tuple[int, int]:
        """The cells that it covers across and down the map, at least one each way, when it faces this way."""
        if isinstance(self.footprint_cells, int):
            side = max(self.footprint_cells, 1)
            return side, side
        width, depth = self.footprint_cells
        return (depth, width) if quarter_turns(yaw_deg or 0) % 2 else (width, depth)


def quarter_turns(degrees: float) -> int:
    """The nearest whole number of them. A tie goes clockwise, so that turned copies are rounded alike."""
    return math.floor(degrees / 90 + 0.5)


class UnitType(Table, frozen=True, kw_only=True):
    """A kind of unit that a scenario places."""

    like: Like = ""
    mover: Annotated[Text, Meta(description="The mover that says where it can stand and go.")] = "ground"
    shape: Annotated[Silhouette | None, Meta(description="In pictures; one that suits its mover if not given.")] = None
    builds: Annotated[bool, Meta(description="Whether it can put up structures.")] = False
    engine_names: EngineNames = field(default_factory=dict)


Names = Annotated[str, Meta(description="The engine's names, with spaces between.")]
PlainNames = Annotated[dict[str, str], Meta(description="Other words for some of those names.")]
Pattern = Annotated[str, Meta(description="A regular expression for more types. Its group is the engine's name.")]


class ObjectGroup(ObjectType, frozen=True, kw_only=True):
    """Objects of an engine that have the same traits."""

    names: Names = ""
    plain_names: PlainNames = field(default_factory=dict)
    pattern: Pattern = ""


class UnitGroup(UnitType, frozen=True, kw_only=True):
    """Units of an engine that have the same traits."""

    names: Names = ""
    plain_names: PlainNames = field(default_factory=dict)
    pattern: Pattern = ""


class Catalogue(Table, frozen=True, kw_only=True):
    """What an engine has. Only the games that come with maptools have this table."""

    complete: Annotated[bool, Meta(description="Whether a type that is not listed is refused.")] = False
    bases: Annotated[dict[str, Any], Meta(description="What the automatic bases hold.")] = field(default_factory=dict)
    stamps: Annotated[dict[str, str], Meta(description="The colours of its own stamps.")] = field(default_factory=dict)
    objects: tuple[ObjectGroup, ...] = ()
    units: tuple[UnitGroup, ...] = ()


class GameFile(Table, frozen=True, kw_only=True):
    """A maptools game: terrains, movers, objects, units and limits."""

    extends: Annotated[Text, Meta(description="A game's name or file; `default` if not given.")] = ""
    title: Annotated[Text, Meta(description="What messages call the game.")] = ""
    engine: Annotated[Text, Meta(description="The export target whose limits this game already has.")] = ""
    ground: GroundLimits = GroundLimits()
    base: Base = Base()
    limits: Limits = Limits()
    terrains: dict[str, Terrain] = field(default_factory=dict)
    movers: dict[str, Mover] = field(default_factory=dict)
    objects: dict[str, ObjectType] = field(default_factory=dict)
    units: dict[str, UnitType] = field(default_factory=dict)
    thresholds: dict[str, Any] = field(default_factory=dict)
    severities: dict[str, Any] = field(default_factory=dict)
    catalogue: Catalogue = Catalogue()
