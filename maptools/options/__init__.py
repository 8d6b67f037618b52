"""The options that shape a map.

Each row of `Options` is at once a command-line option, a key of the map file and of its JSON Schema, and an entry of
the record that a sheet keeps. Values are checked and put in one canonical form as the object is made.
"""

# `option` returns a dataclass field, which ruff takes for a shared default.
# ruff: noqa: RUF009

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, Self

import msgspec

from maptools.errors import InputError, error_context
from maptools.grid.mirror import MIRRORS, Mirror
from maptools.limits import MAX_BORDER_CELLS
from maptools.options import kinds, scenario
from maptools.options.kinds import FILE, FLAG, TEXT, OptionType, Teams
from maptools.options.kinds import MAX_HEIGHT_M as MAX_HEIGHT_M
from maptools.options.scenario import Entries
from maptools.sheet.records import Biome
from maptools.textfiles import floats_to_ints

DEFAULT_CELL_M = 20
MIN_CELL_M = 1
MAX_CELL_M = 10_000
MAX_ROUGHEN_CELLS = 8
PAINTING = "Reading the painting"
LANDSCAPE = "Landscape"
PLAYERS = "Players"
CREDITS = "Name and credits"
RULES = "Rules"
REAL_GROUND = "Real ground"
ENGINE = "For an engine of your own"
SCENARIO = "Scenario"
# The groups of options in `--help`, the most used first.
PANELS = (PAINTING, PLAYERS, LANDSCAPE, CREDITS, RULES, REAL_GROUND, ENGINE)
TEXTURE_FIELDS = {"textures", "textureGrid", "textureGridScale"}
RULE_TABLES = ("thresholds", "severities")
# Naming one of a pair sets aside the other, if that was only inherited.
EXCLUSIVE = (("teams", "ffa"), ("height_range", "height_encoding"))


class HeightEncoding(StrEnum):
    """How a map tile encodes heights in its colours."""

    TERRARIUM = "terrarium"
    TERRAIN_RGB = "terrain-rgb"


class HeightUnit(StrEnum):
    """The unit of the values in an elevation file."""

    METRE = "m"
    FOOT = "ft"
    US_SURVEY_FOOT = "us-ft"


@dataclass(frozen=True)
class Spec:
    """One row of `Options`. `panel` groups it in `--help`.

    Those under REAL_GROUND need `heights`. Those under SCENARIO have no command-line option.
    """

    kind: OptionType
    help: str
    default: Any
    panel: str


def option(kind: OptionType, help: str, default: Any = None, *, panel: str) -> Any:
    return field(default=default, metadata={"spec": Spec(kind, help, default, panel)})


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each field is the command-line option, and the map file's key, of the same name.

    `given` holds the names that the caller chose, even if as the default: `Options(mirror="none")` overrides a map
    file, while `Options()` does not. None is no choice, and empty text chooses the default.
    """

    id: str | None = option(TEXT, "Names the map's sheet and exports; the painting's name if not given.", panel=CREDITS)
    name: str | None = option(TEXT, "The name that players see.", panel=CREDITS)
    author: str | None = option(TEXT, "Who made the map.", panel=CREDITS)
    licence: str | None = option(TEXT, "The map's licence, by its short (SPDX) name, such as CC0-1.0.", panel=CREDITS)
    date: datetime.date | str | None = option(kinds.DATE, "The day that the map was made.", panel=CREDITS)
    mirror: Mirror | str = option(
        kinds.MIRROR,
        "Paint one part, and have it copied to the other players. The mode says which part: "
        "rot180 (the left half, turned; the usual one), x (the left half, reflected), "
        "y (the top half), xy, rot90 or octant (the top-left quarter), diag or antidiag (a whole square), "
        "radial3 to radial16 (the wedge at the left of a whole square), or none.",
        Mirror.NONE,
        panel=PAINTING,
    )
    full_canvas: bool = option(
        FLAG,
        "The painting shows the whole map, but only the part that the mirror copies is read.",
        False,
        panel=PAINTING,
    )
    cells: str | int | tuple[int, int] | None = option(
        kinds.CELLS,
        "How many cells the painting covers, if it has several pixels to a cell. One number is the width.",
        panel=PAINTING,
    )
    palette: Path | str = option(
        kinds.PALETTE, "Which colour means what: default, basic, or a palette file.", "default", panel=PAINTING
    )
    game: Path | str = option(
        kinds.GAME,
        "The game that the map is for: default, warzone2100, 0ad, or a game file.",
        "default",
        panel=PAINTING,
    )
    oil_fields: bool = option(
        FLAG, "Each cell of a resource's colour is one resource, so a painted block is a field.", False, panel=PAINTING
    )
    biome: Biome | str = option(
        kinds.one_of(Biome),
        "The climate: temperate (if not given), desert, snow or volcanic.",
        Biome.TEMPERATE,
        panel=LANDSCAPE,
    )
    theatre: str | None = option(TEXT, "The engine's name for the map's setting; the biome if not given.", panel=ENGINE)
    metres_per_cell: float | None = option(
        kinds.metres(MIN_CELL_M, MAX_CELL_M),
        "The length of a cell's side; if not given, that of the elevation file, or else 20.",
        panel=LANDSCAPE,
    )
    seed: str | None = option(
        TEXT, "Any text. Each seed gives other coasts, hills and trees; the id if not given.", panel=LANDSCAPE
    )
    clamp: float | None = option(
        kinds.LEVELS,
        "The highest that land is raised, in cell lengths: 3.2 keeps every new ridge drivable, and 0.1 raises none.",
        panel=LANDSCAPE,
    )
    roughen: int = option(
        kinds.count(MAX_ROUGHEN_CELLS),
        "Make ruled edges look natural, by moving them up to this many cells.",
        0,
        panel=LANDSCAPE,
    )
    relief: bool = option(
        FLAG, "Add heights beyond the painted ones, in the sheet and in exports.", True, panel=LANDSCAPE
    )
    props: bool = option(
        FLAG, "Add trees, rocks and other scenery, in the sheet and in exports.", True, panel=LANDSCAPE
    )
    border: int | None = option(
        kinds.count(MAX_BORDER_CELLS),
        "The cells that an export adds on each side of the map; what the game needs if not given.",
        panel=LANDSCAPE,
    )
    original: Path | str | None = option(
        FILE, "The heights and textures of an imported map, kept wherever its paint is unchanged.", panel=LANDSCAPE
    )
    base: Path | str | None = option(
        kinds.BASE, "What each player begins with: full, small, none, or a stamp's file.", panel=PLAYERS
    )
    gateways: bool = option(
        FLAG, "Mark the chokes and the ways into bases, for computer players to defend.", True, panel=PLAYERS
    )
    ffa: bool = option(FLAG, "Free for all: every start is its own team.", False, panel=PLAYERS)
    teams: Teams | list[list[int]] | str | None = option(kinds.TEAMS, "The players of each team.", panel=PLAYERS)
    unequal_starts: bool = option(
        FLAG, "The sides are unequal on purpose, so fairness is not judged.", False, panel=PLAYERS
    )
    naval: bool = option(FLAG, "Accept starts that only the sea joins.", False, panel=RULES)
    rules: Path | str | None = option(FILE, "A TOML file that changes the rules' limits and severities.", panel=RULES)
    texture_grid: bool = option(
        FLAG, "Add a fine grid of ground textures to the sheet, for engines that read one.", False, panel=ENGINE
    )
    heights: Path | str | None = option(
        FILE,
        "Elevation under the painting: a GeoTIFF, ASCII grid, SRTM tile, RAW, greyscale image or encoded tile.",
        panel=REAL_GROUND,
    )
    height_range: tuple[float, float] | str | None = option(
        kinds.HEIGHT_RANGE,
        "The metres at black and at white in a greyscale image.",
        panel=REAL_GROUND,
    )
    height_encoding: HeightEncoding | str | None = option(
        kinds.one_of(HeightEncoding),
        "How a tile's colours encode its heights: terrarium or terrain-rgb.",
        panel=REAL_GROUND,
    )
    height_unit: HeightUnit | str | None = option(
        kinds.one_of(HeightUnit), "The unit of the elevation file's values: m, ft or us-ft.", panel=REAL_GROUND
    )
    sea_level: float | None = option(
        kinds.metres(-MAX_HEIGHT_M, MAX_HEIGHT_M),
        "The height of the water; 0 if not given.",
        panel=REAL_GROUND,
    )
    attribution: str | None = option(TEXT, "Credit for the elevation, kept in the sheet.", panel=REAL_GROUND)
    thresholds: Mapping[str, float] | None = option(
        kinds.THRESHOLDS, "Change the limits that the rules use. These win over a rules file.", panel=RULES
    )
    severities: Mapping[str, str] | None = option(
        kinds.SEVERITIES, "Make a rule an error, a warning or a note, or turn it off.", panel=RULES
    )
    sheet: Mapping[str, Any] | None = option(
        kinds.SHEET_FIELDS, "Fields for the engine, copied into the sheet.", panel=ENGINE
    )
    starts: Entries | None = option(scenario.STARTS, "The players and factions of painted starts.", panel=SCENARIO)
    player_places: list[list[int]] | None = option(
        scenario.PLACES, "Where player 1, 2 and so on start, so that moving a dot changes no team.", panel=SCENARIO
    )
    objects: Entries | None = option(scenario.OBJECTS, "Objects beside the painted ones.", panel=SCENARIO)
    units: Entries | None = option(scenario.UNITS, "The units that players begin with.", panel=SCENARIO)
    zones: Entries | None = option(scenario.ZONES, "Named rectangles, which the passes leave alone.", panel=SCENARIO)
    mission: Mapping[str, Any] | None = option(scenario.MISSION, "Briefing, objectives and triggers.", panel=SCENARIO)

    given: frozenset[str] = field(default=frozenset(), repr=False, compare=False)

    def __new__(cls, **values: Any) -> Self:
        self = super().__new__(cls)
        # `dataclasses.replace` names every field, and passes on `given` to say which of them count.
        named = values.get("given", [name for name, value in values.items() if value is not None])
        vars(self)["_named"] = named
        return self

    def __post_init__(self) -> None:
        given = set(vars(self).pop("_named"))
        for name, spec in SPECS.items():
            value = getattr(self, name)
            with error_context(flag_for(name)):
                is_blank = value is None or (isinstance(value, str | Mapping) and not value)
                value = spec.default if is_blank else spec.kind.parse(value)
            vars(self)[name] = value
            if value != spec.default:
                given.add(name)
        vars(self)["given"] = frozenset(given)

    @property
    def chosen(self) -> dict[str, Any]:
        """The value of each option that was given, in the order of the fields."""
        return {name: getattr(self, name) for name in SPECS if name in self.given}

    @property
    def files(self) -> dict[str, Path]:
        """The options that name a file."""
        return {name: value for name, value in self.chosen.items() if isinstance(value, Path)}

    def to_json(self) -> dict[str, Any]:
        """The options that were given, as plain values from which `Options(**values)` makes them again."""
        return {name: plain_value("" if value is None else value) for name, value in self.chosen.items()}

    def updated(self, **values: Any) -> Self:
        """A copy in which these options are given. Here None chooses the default."""
        return replace(self, **values, given=self.given.union(values))

    def over(self, base: "Options") -> "Options":
        """`base`, overridden by what was given here. Tables are merged key by key."""
        values = self.chosen
        for pair in EXCLUSIVE:
            for name, rival in (pair, pair[::-1]):
                if getattr(self, name) and getattr(base, rival):
                    values.setdefault(rival, None)
        if "heights" in values and self.heights is None:
            values = {name: None for name in base.given if SPECS[name].panel == REAL_GROUND} | values
        for name, value in values.items():
            if isinstance(value, Mapping):
                values[name] = {**(getattr(base, name) or {}), **value}
        return base.updated(**values)

    def check(self) -> None:
        """Refuse options that do not go together. Call it once all are merged, as some may be in a map file."""
        for name, spec in SPECS.items():
            if spec.panel == REAL_GROUND and self.heights is None and getattr(self, name) is not None:
                raise InputError(f"{flag_for(name)} describes real ground, so it needs --heights")
        # In TOML, a key that is added at the end of the file lands in the last table.
        for name in sorted({"painting", *SPECS}.intersection(self.sheet or ())):
            raise InputError(f"--sheet: `{name}` is an option, not a field for the engine; move it above the tables")
        for name in sorted(TEXTURE_FIELDS.intersection(self.sheet or ()) if self.texture_grid else ()):
            raise InputError(f"--texture-grid writes `{name}`, which --sheet sets too; give only one")
        for one, other in EXCLUSIVE:
            if getattr(self, one) and getattr(self, other):
                raise InputError(f"{flag_for(one)} and {flag_for(other)} do not go together; give only one")

    @property
    def needs_landscape(self) -> bool:
        """Whether an option is set that only the landscape's passes use."""
        return bool(self.clamp or (self.seed and not self.roughen))

    @property
    def height_range_m(self) -> tuple[float, float] | None:
        return self.height_range if isinstance(self.height_range, tuple) else None

    @property
    def grid(self) -> str | None:
        """`cells` as the text "W" or "WxH"."""
        return None if self.cells is None else str(self.cells)

    @property
    def mirror_mode(self) -> Mirror:
        """`mirror`, as its type."""
        return MIRRORS[self.mirror]

    @property
    def cell_m(self) -> float:
        return DEFAULT_CELL_M if self.metres_per_cell is None else self.metres_per_cell


SPECS: dict[str, Spec] = {row.name: row.metadata["spec"] for row in fields(Options) if row.metadata}
SCENARIO_KEYS = tuple(name for name, spec in SPECS.items() if spec.panel == SCENARIO)


def plain_value(value: Any) -> Any:
    """An option's value as JSON holds it, with whole numbers as integers."""
    return floats_to_ints(msgspec.to_builtins(value, enc_hook=str))


def flag_for(name: str) -> str:
    """What messages call an option: its command-line flag, or its key if it has none."""
    return f"`{name}`" if name in SCENARIO_KEYS else "--" + name.replace("_", "-")
