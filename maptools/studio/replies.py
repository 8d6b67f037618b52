"""What the server answers, apart from what `map_views`, `fairness_view` and `scene_view` draw."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from maptools.painting.palette import Kind
from maptools.studio.messages import Choices, Origin


class Reply(Struct, rename="camel"):
    pass


class Refusal(Reply):
    """`remedy` is what the page can do about it: ask for another name, or hand its revision back."""

    error: str
    remedy: Literal["rename", "restore"] | None = None
    suggested_name: str = ""


class ListedMap(Reply):
    file: str
    title: str
    label: str


class Folder(Reply):
    name: str
    maps: list[ListedMap]


class Preview(Reply):
    """A small PNG of the whole map, and a line about it."""

    picture: bytes
    summary: str


class Menus(Reply):
    """What is offered whatever the map, and the file that the command line `launched`, if it named one.

    `games` and `exports` give each one's title, and `keys` are those of a map file.
    """

    launched: str | None
    games: dict[str, str]
    bases: Sequence[str]
    biomes: list[str]
    players_by_mirror: dict[str, list[int]]
    starter_sides: tuple[int, int]
    overlays: list[str]
    exports: dict[str, str]
    keys: list[str]


class Importable(Reply):
    """A picture as a small PNG, or the names of the maps in a Warzone package."""

    picture: bytes | None
    maps: list[str]


class Sketched(Reply):
    """What an import would make, as a PNG of one pixel a cell, and a `name` that is free for it.

    Each of `groups` is a colour, its share and its paint. `paints` gives the colour that each paint is drawn in.
    """

    picture: bytes
    name: str
    game: str
    mirror: str
    images: int
    has_starts: bool
    groups: list[tuple[str, float, str]]
    paints: dict[str, str]
    remarks: Sequence[str]


class Adopted(Reply):
    file: str
    remarks: Sequence[str]


class Symbol(Reply):
    """The marker that the game gives an object. `outline` is a polygon of radius about 1."""

    outline: Sequence[tuple[float, float]]
    colour: str


class KeyEntry(Reply):
    """`key` is the colour that paints it, and `look` the colour that it is drawn in."""

    kind: Kind
    name: str
    meaning: str
    paintable: bool
    key: tuple[int, int, int]
    look: tuple[int, int, int]
    symbol: Symbol | None


class Document(Reply):
    """A revision, with all that the page needs to paint on it.

    `canvas_cells` holds, for each cell of the whole map, the index of the canvas cell that paints it, as little-endian
    int32. `entries` and `guessed` have a byte a canvas cell. `key` tells this painting from every other on the machine.
    `choices` are `saved_choices` with the command line's on top. `images` is how many of each dot the mirror makes.
    `pixels` has eight bytes for each pixel that is not its entry's colour: its cell, as uint32, and its RGBA.
    """

    origin: Origin
    key: str
    file: str
    id: str
    summary: str
    images: int
    radial: bool
    tied_sides: list[int]
    seams: Sequence[tuple[tuple[float, float], tuple[float, float]]]
    width: int
    height: int
    canvas_width: int
    canvas_cells: bytes
    entries: bytes
    guessed: bytes
    pixels: bytes
    advice: Sequence[str]
    palette: Sequence[KeyEntry]
    bridge_widths: tuple[int, int]
    choices: Choices
    saved_choices: Choices
    domains: list[str]
    unit_types: list[str]


class Resized(Reply):
    """`sources` has the old cell whose paint each cell of the new canvas takes, as little-endian int32."""

    document: Document
    sources: bytes


class Newest(Reply):
    """`trouble` is what keeps the files on the disk from being read, if anything does."""

    revision: str
    trouble: str


class Strokes(Reply):
    """New strokes to lay over the draft's: a byte for each canvas cell."""

    strokes: bytes


class HeldDot(Reply):
    """A dot's palette entry, one of its canvas cells, and where it and its mirror images stand."""

    entry: int
    cell: int
    positions: list[tuple[float, float]]


class Placed(Strokes):
    dot: HeldDot


class CutDot(Reply):
    """One of a dot's mirror images: where it stands, and its spots. A cell of a field may touch its own kind."""

    entry: int
    position: tuple[float, float]
    spots: list[tuple[int, int]]
    is_field: bool


class Cutting(Strokes):
    """The strokes fill the hole. `ground` is the paint that each canvas cell had, under the dots too."""

    ground: bytes
    dots: list[CutDot]


class ObjectKind(Reply):
    """`size` is across and down when it faces up. One that does not `face` only marks a place, as a pin does."""

    name: str
    size: tuple[int, int]
    faces: bool
    is_owned: bool


class Change(Reply):
    """One thing that a remedy painted, with its place and the mirror images of that."""

    message: str
    positions: list[tuple[float, float]]


class Mended(Strokes):
    changes: list[Change]
    player_places: list[tuple[int, int]]
    remarks: Sequence[str]


class Saved(Reply):
    """`written` names every file but the schematic. `sheet` is None if the sheet was held back."""

    document: Document
    written: list[str]
    sheet: str | None
    remarks: list[str]


class File(Reply):
    name: str
    data: bytes
    remarks: Sequence[str] = ()
