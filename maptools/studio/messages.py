"""What the page sends. Fields are camelCase in JSON, and bytes are base64."""

from typing import Annotated

from msgspec import Meta, Struct, field

from maptools.limits import MAX_CELLS_A_SIDE
from maptools.sheet.records import Biome

MIN_STARTER_SIDE = 64
MAX_STARTER_SIDE = 512

Coordinate = Annotated[int, Meta(ge=-(10**6), le=10**6)]
Cell = tuple[Coordinate, Coordinate]
Distance = Annotated[float, Meta(ge=-1e6, le=1e6)]
Position = tuple[Distance, Distance]
Index = Annotated[int, Meta(ge=0, le=MAX_CELLS_A_SIDE**2)]
Margin = Annotated[int, Meta(ge=-MAX_CELLS_A_SIDE, le=MAX_CELLS_A_SIDE)]
Margins = tuple[Margin, Margin, Margin, Margin]  # cells to add to the whole map at its left, top, right and bottom
Text = Annotated[str, Meta(max_length=1000)]


class Message(Struct, frozen=True, forbid_unknown_fields=True, rename="camel"):
    pass


class Starter(Message, frozen=True):
    """The canvas of `new`. `side` is in cells of the whole map, or None for the standard size for the players.

    `game` is the one that it was laid out for, if another has been chosen since it was worked on.
    """

    players: int = 2
    side: Annotated[int, Meta(ge=MIN_STARTER_SIDE, le=MAX_STARTER_SIDE)] | None = None
    mirror: Text = "none"
    game: Text | None = None


class Source(Message, frozen=True):
    """Which map a page shows.

    `file` is a painting or a map file in the studio's folder, or None for a new map. `starter` is the canvas to show
    while there is no painting. `game` is one that has been chosen and not yet saved, as it decides the palette.
    `margins` are an unsaved resize.
    """

    file: Text | None = None
    starter: Starter | None = None
    game: Text | None = None
    margins: Margins | None = None


class Origin(Message, frozen=True):
    """What a revision was made from. A digest is None if there was no such file, and `options` is JSON."""

    revision: Text
    source: Source
    painting: Text
    painting_digest: Text | None
    map_file_digest: Text | None
    options: str
    entry_names: tuple[str, ...]


class Restore(Message, frozen=True):
    """A revision that the server has forgotten, with the palette entry of each canvas cell."""

    origin: Origin
    entries: bytes
    canvas_width: Annotated[int, Meta(ge=1, le=MAX_CELLS_A_SIDE)]


class Unit(Message, frozen=True):
    """An entry of the map file's `units`."""

    type: str
    player: int | str
    at: Position
    facing: float | None = None
    id: str = ""
    to: Position | None = None
    mirror: bool = False


class PlacedObject(Message, frozen=True, kw_only=True):
    """An entry of the map file's `objects`."""

    type: str
    player: int | str | None = None
    at: Position
    facing: float | None = None
    modules: int | None = None
    to: Cell | None = None
    mirror: bool = False


class NamedStart(Message, frozen=True):
    """An entry of the map file's `starts`."""

    at: Cell
    player: int | None = None
    faction: str | None = None


class Zone(Message, frozen=True, kw_only=True):
    """An entry of the map file's `zones`."""

    id: str
    role: str = ""
    first: Cell = field(name="from")
    last: Cell = field(name="to")
    mirror: bool = False


class Choices(Message, frozen=True):
    """The options that the page edits, the mission's briefing, and whether the sheet is saved with its landscape."""

    name: str = ""
    author: str = ""
    licence: str = ""
    game: str = "default"
    base: str = ""
    oil_fields: bool = False
    gateways: bool = True
    border: int | float | None = None  # a fraction is refused in the option's own words
    roughen: int = 0
    relief: bool = True
    props: bool = True
    biome: Biome = Biome.TEMPERATE
    seed: str = ""
    clamp: float | None = None
    naval: bool = False
    ffa: bool = False
    teams: tuple[tuple[int, ...], ...] | None = None
    unequal_starts: bool = False
    units: tuple[Unit, ...] = ()
    zones: tuple[Zone, ...] = ()
    objects: tuple[PlacedObject, ...] = ()
    starts: tuple[NamedStart, ...] = ()
    player_places: tuple[Cell, ...] = ()
    briefing: str = ""
    build: bool = False


class Draft(Message, frozen=True):
    """The page's work: a byte of strokes for each cell of a revision's canvas.

    `pixels` are those that an undo has brought back, in the form of a document's. They take the place of strokes.
    `cleared` asks for the map to be drawn and measured without its barricades.
    """

    revision: Text
    strokes: bytes
    choices: Choices = Choices()
    pixels: bytes = b""
    cleared: bool = False


class Wait(Message, frozen=True):
    """The newest revision that the page knows of."""

    source: Source
    revision: Text


class Measure(Message, frozen=True):
    draft: Draft
    overlay: Text = ""
    domain: Text = "ground"


class Crossing(Message, frozen=True):
    """A drag of the bridge tool, in cells of the whole map."""

    draft: Draft
    start: Cell
    end: Cell
    width: Annotated[int, Meta(ge=1, le=MAX_CELLS_A_SIDE)]


class Grab(Message, frozen=True):
    """A press on the map. It takes a dot within `reach` cells or, with `footprints`, a stamp by any of its cells."""

    draft: Draft
    position: Position
    reach: float
    footprints: bool


class Place(Message, frozen=True):
    """A dot of a palette entry to stand near a position. `moved` is a canvas cell of the dot that it was before."""

    draft: Draft
    entry: Index
    position: Position
    moved: Index | None = None


class Lift(Message, frozen=True):
    """Canvas cells of the dots to remove."""

    draft: Draft
    cells: tuple[Index, ...]


class Cut(Message, frozen=True):
    """A selection: a byte for each canvas cell, which is 1 if it is selected."""

    draft: Draft
    cells: bytes


class Rub(Message, frozen=True):
    """A press of the eraser."""

    draft: Draft
    spot: Cell


class Fill(Message, frozen=True):
    draft: Draft
    spot: Cell
    entry: Index


class Mend(Message, frozen=True):
    """The finding of a `rule` whose first cell is `cell`, or with no rule all findings."""

    draft: Draft
    rule: Text | None = None
    cell: Cell | None = None


class Seating(Message, frozen=True):
    """The starts to add. `oil` is for each player, and None is the game's number."""

    players: int
    teams: tuple[tuple[int, ...], ...] | None = None
    ffa: bool = False
    oil: int | None = None


class Seat(Message, frozen=True):
    draft: Draft
    seating: Seating


class Upload(Message, frozen=True):
    name: Text
    data: bytes


class Import(Message, frozen=True):
    """A `file` to become the painting `name`. `map` is one of a pack, and blank is automatic."""

    file: Text
    name: Text = ""
    map: Text = ""
    cells: Text = ""
    mirror: Text = ""
    game: Text = ""
    paints: dict[Text, Text] = {}
    seating: Seating | None = None


class Resize(Message, frozen=True):
    draft: Draft
    margins: Margins


class Save(Message, frozen=True):
    """With `name` it makes a new map. `rename` with no name is refused, with a suggestion for one.

    A sheet that has a landscape keeps one, as it may have been built since the page looked, unless `drops_landscape`.
    """

    draft: Draft
    name: Text | None = None
    rename: bool = False
    drops_landscape: bool = False


class Download(Message, frozen=True):
    """`what` is "sheet", "schematic" or an export target. `size` is for a target that resamples the map."""

    draft: Draft
    what: Text
    landscape: bool = False
    size: Text = ""
