"""The scenario's tables in a map file: their shapes, and the parsers that check them and keep them as plain values."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct, field

from maptools.errors import InputError, error_context, unknown
from maptools.limits import MAX_OBJECTIVES, MAX_OBJECTS, MAX_STARTS, MAX_UNITS, MAX_ZONES, require_at_most
from maptools.options.kinds import SHEET_FIELDS, OptionType
from maptools.sheet.records import NEUTRAL
from maptools.textfiles import parse_as

Entries = Sequence[Mapping[str, Any]]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
Player = Annotated[int, Meta(ge=-(10**6), le=10**6, description="A player's number, from 1.")]
Place = Annotated[
    list[Annotated[int, Meta(ge=-(10**6), le=10**6)]],
    Meta(min_length=2, max_length=2, description="[x, y]: a cell of the whole map, from [0, 0] at the top left."),
]
Middle = Annotated[
    list[Annotated[float, Meta(ge=-(10**6), le=10**6, multiple_of=0.5)]],
    Meta(min_length=2, max_length=2, description="[x, y]: a cell, or a place between cells that ends in .5."),
]
Owner = Player | str
Mirrored = Annotated[bool, Meta(description="Whether the map's mirror copies it.")]
NEUTRAL_WORDS = (NEUTRAL, "scavenger", "scavengers")
ObjectiveKind = Literal["hold", "reach", "destroy", "survive"]
OBJECTIVE_KINDS = get_args(ObjectiveKind)


class _Table(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class StartEntry(_Table, kw_only=True):
    """The player and the faction of the painted start that is nearest to `at`."""

    at: Place
    player: Player | None = None
    faction: Name | None = None


class _ThingEntry(_Table, kw_only=True):
    type: Name
    player: Owner | None = None
    at: Place
    to: Annotated[Place, Meta(title="The far end of a line, or corner of a rectangle, to fill.")] | None = None
    facing: Annotated[float, Meta(ge=-360, le=360, description="Degrees clockwise from the top.")] | None = None
    mirror: Mirrored = False

    def __post_init__(self) -> None:
        if isinstance(self.player, str):
            if self.player.lower() not in NEUTRAL_WORDS:
                raise ValueError(f'`player` is a number with no quotes, or "{NEUTRAL}", and not {self.player!r}')
            self.player = NEUTRAL


class ObjectEntry(_ThingEntry, kw_only=True):
    """An object beside the painted ones."""

    at: Middle  # type: ignore[assignment]
    modules: Annotated[int, Meta(ge=0, le=255, description="How many modules are built onto it.")] | None = None


class StampUnitEntry(_ThingEntry, kw_only=True):
    id: Annotated[Name, Meta(description="For an objective or a trigger to name. Several units may share one.")] = ""


class UnitEntry(StampUnitEntry, kw_only=True):
    """A unit that a player begins with."""

    player: Owner


class ZoneEntry(_Table, kw_only=True):
    """A named rectangle from its top-left cell to its bottom-right one. The passes leave its ground alone."""

    id: Name
    role: Annotated[str, Meta(max_length=200, description="Any word that the engine knows.")] = ""
    first: Place = field(name="from")
    last: Place = field(name="to")
    mirror: Mirrored = False


class ObjectiveEntry(_Table, kw_only=True):
    """What a player must do. With no `player`, every player must."""

    kind: ObjectiveKind
    player: Player | None = None
    zone: Name | None = None
    target: Annotated[Name, Meta(description="The id or the type of the units, or the type of the objects.")] = ""
    seconds: Annotated[int, Meta(gt=0, le=10**9)] | None = None
    text: Annotated[str, Meta(description="What the player is told.")] = ""


class MissionTable(_Table, kw_only=True):
    briefing: str = ""
    objectives: list[ObjectiveEntry] = []
    triggers: Annotated[list[dict[str, Any]], Meta(description="For the engine; exported as written.")] = []


def _parse_entry(value: Any, shape: type[_Table]) -> dict[str, Any]:
    """One table. An unknown key is refused with the likeliest known one."""
    from maptools.options import SPECS  # which is made from this module's types

    if not isinstance(value, Mapping):
        raise InputError(f"this must be a table with the keys {', '.join(shape.__struct_encode_fields__)}")
    for key in value:
        if key in shape.__struct_encode_fields__:
            continue
        if key in SPECS and key not in ("id", "name"):  # in TOML, a key at the end of the file lands in the last table
            raise InputError(f"`{key}` is an option of the whole map; move it above the tables")
        raise unknown("key", str(key), shape.__struct_encode_fields__)
    return dict(msgspec.to_builtins(parse_as(dict(value), shape)))


def _parse_entries(shape: type[_Table], limit: int, value: Any) -> list[dict[str, Any]] | None:
    if not isinstance(value, list | tuple):
        raise InputError("this must be a list of tables, each under a heading in double brackets")
    require_at_most(len(value), limit, "entries")
    try:
        entries: list[dict[str, Any]] = msgspec.to_builtins(msgspec.convert(value, list[shape]))  # type: ignore[valid-type]
    except (msgspec.ValidationError, UnicodeError):  # the slow way finds the entry, and accepts 2.0 for 2
        entries = []
        for number, entry in enumerate(value, 1):
            with error_context(f"entry {number}"):
                entries.append(_parse_entry(entry, shape))
    _require_unicode(entries)
    return entries or None


def _require_unicode(value: Any) -> None:
    try:
        msgspec.json.encode(value)
    except UnicodeError as error:
        raise InputError("this holds text that is not valid Unicode") from error


def _parse_zones(value: Any) -> list[dict[str, Any]] | None:
    """Repeated ids are refused here too, so that the studio never saves a map file that has them."""
    zones = _parse_entries(ZoneEntry, MAX_ZONES, value)
    for name, count in Counter(zone["id"] for zone in zones or ()).items():
        if count > 1:
            raise InputError(f"{count} zones have the id {name!r}; give each its own")
    return zones


def _parse_places(value: Any) -> list[list[int]] | None:
    places = parse_as(value, list[Place])
    require_at_most(len(places), MAX_STARTS, "places")
    return places or None


def _parse_mission(value: Any) -> dict[str, Any] | None:
    if not isinstance(value, Mapping):
        raise InputError("this must be one table, under the heading [mission]")
    listed = value.get("objectives", [])
    if isinstance(listed, list | tuple):
        listed = [_with_kind_in_lower_case(entry) for entry in listed]
    with error_context("`objectives`"):
        objectives = _parse_entries(ObjectiveEntry, MAX_OBJECTIVES, listed) or []
        for number, objective in enumerate(objectives, 1):
            if objective["kind"] in ("hold", "reach") and "zone" not in objective:
                raise InputError(f"entry {number}: an objective of the kind {objective['kind']} needs a `zone`")
    triggers = SHEET_FIELDS.parse({"triggers": value.get("triggers", [])})  # any values that JSON can hold
    mission = _parse_entry({**value, **triggers, "objectives": objectives}, MissionTable)
    _require_unicode(mission)
    return mission or None


def _with_kind_in_lower_case(entry: Any) -> Any:
    kind = entry.get("kind") if isinstance(entry, Mapping) else None
    if not isinstance(kind, str):
        return entry
    if kind.lower() not in OBJECTIVE_KINDS:
        raise unknown("`kind` of objective", kind, OBJECTIVE_KINDS)
    return {**entry, "kind": kind.lower()}


STARTS = OptionType(partial(_parse_entries, StartEntry, MAX_STARTS), list[StartEntry])
OBJECTS = OptionType(partial(_parse_entries, ObjectEntry, MAX_OBJECTS), list[ObjectEntry])
UNITS = OptionType(partial(_parse_entries, UnitEntry, MAX_UNITS), list[UnitEntry])
PLACES = OptionType(_parse_places, list[Place])
ZONES = OptionType(_parse_zones, list[ZoneEntry])
MISSION = OptionType(_parse_mission, MissionTable)
