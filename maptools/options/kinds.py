"""The types of value that options take. Each parser accepts the command line's text, TOML's value or Python's."""

import datetime
import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from maptools import bundled
from maptools.errors import InputError, error_context, unknown
from maptools.grid.mirror import EXACT_MIRRORS, MAX_COPIES, MIN_COPIES, MIRRORS, Mirror
from maptools.limits import MAX_STARTS
from maptools.rules.findings import Severity
from maptools.rules.settings import Thresholds
from maptools.textfiles import floats_to_ints, parse_as

MAX_HEIGHT_M = 25_000
MAX_NESTING = 32
AUTOMATIC_BASES = ("full", "small", "none")
OWNED_SHEET_FIELDS = (
    *("formatVersion", "id", "name", "theatreId", "biome", "width", "height", "metresPerCell", "meta"),
    *("heightmap", "heightmapUnits", "heightScale", "elevationScale", "waterLevel", "cliffLevels"),
    *("tiles", "paint", "terrain", "legend", "starts", "objects", "units", "zones", "props"),
)

Teams = tuple[tuple[int, ...], ...]


def normalise_text(text: str | None) -> str | None:
    """Valid Unicode in NFC form. File systems differ in the form of a name, and the id seeds the landscape."""
    return text and unicodedata.normalize("NFC", text.encode("utf-8", "replace").decode())


def parse_mirror(value: Any) -> Mirror:
    choices = [*(mode.value for mode in EXACT_MIRRORS), "radialN"]
    if not isinstance(value, str):
        raise InputError(f"this must be one of {', '.join(choices)}")
    name = value.strip().lower()
    if name in MIRRORS:
        return MIRRORS[name]
    if name.startswith("radial"):
        raise InputError(f"radialN takes a count from {MIN_COPIES} to {MAX_COPIES}, such as radial5, not {value!r}")
    raise unknown("symmetry", value, choices)


def _choice(choices: type[StrEnum], value: Any) -> StrEnum:
    if not isinstance(value, str):
        raise InputError(f"this must be one of {', '.join(choices)}")
    name = value.strip().lower()
    if name not in list(choices):
        noun = re.sub(r"\B(?=[A-Z])", " ", choices.__name__).lower()  # HeightUnit is "height unit"
        raise unknown(noun, value, [choice.value for choice in choices])
    return choices(name)


def _text(value: Any) -> str | None:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError("this must be text, in quotes")
    return normalise_text(str(value))


def _flag(value: Any) -> bool:
    if value not in (True, False):
        raise InputError("this must be true or false, with no quotes")
    return bool(value)


def _number(low: float, high: float, wanted: str, value: Any) -> float:
    with suppress(ValueError, TypeError, OverflowError):
        if not isinstance(value, bool) and low <= float(value) <= high:
            return float(value)
    raise InputError(f"this must be {wanted}, and is {value!r}")


def _count(high: int, value: Any) -> int:
    wanted = f"a whole number from 0 to {high}"
    number = _number(0, high, wanted, value)
    if not number.is_integer():
        raise InputError(f"this must be {wanted}, and is {value!r}")
    return int(number)


def _base(value: Any) -> Path | str:
    if isinstance(value, str) and value.lower() in AUTOMATIC_BASES:
        return value.lower()
    path = _file(value)
    if not path.suffix:
        raise InputError(f"this must be {', '.join(AUTOMATIC_BASES)} or a file such as fort.toml, not {value!r}")
    return path


def _file(value: Any) -> Path:
    if not isinstance(value, str | Path) or "\0" in str(value):
        raise InputError("this must be the name of a file")
    return Path(value)


def _name_or_file(kind: Literal["game", "palette"], value: Any) -> Path | str:
    """The name of one that comes with maptools stays text, and always means that one."""
    is_bundled = isinstance(value, str) and value.lower() in bundled.names(kind)
    return value.lower() if is_bundled else _file(value)


def _date(value: Any) -> str:
    """As YYYY-MM-DD, from text or from a TOML date. A time of day is dropped."""
    with suppress(ValueError):
        if isinstance(value, str | datetime.date):
            return datetime.datetime.fromisoformat(str(value).strip()).date().isoformat()
    raise InputError("this must be a date as YYYY-MM-DD, such as 2024-05-31")


def _cells(value: Any) -> str:
    text = "x".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    typed = re.fullmatch(r"\s*(\d{1,9})\s*(?:[x\u00d7*,]\s*(\d{1,9})\s*)?", text, re.IGNORECASE)
    sides = [int(side) for side in typed.groups() if side] if typed else []
    if not sides or 0 in sides:
        raise InputError(f"this takes a width and a height like 128x96, or a width alone, and not {value!r}")
    return "x".join(map(str, sides))


def _height_range(value: Any) -> tuple[float, float]:
    try:
        ends = value.split(",") if isinstance(value, str) else value
        low, high = (_number(-math.inf, math.inf, "", end) for end in ends)
    except (InputError, ValueError, TypeError) as error:
        raise InputError(f"this is LOW,HIGH in metres, such as 0,1200, not {value!r}") from error
    if not -MAX_HEIGHT_M <= low < high <= MAX_HEIGHT_M:
        raise InputError(f"this must rise from LOW to HIGH, within {MAX_HEIGHT_M} m of the sea")
    return low, high


def _teams(value: Any) -> Teams:
    try:
        listed = [list(map(int, team.split(","))) for team in value.split("/")] if isinstance(value, str) else value
        teams = msgspec.convert(listed, Teams)
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"this lists each team's players, as 1,2/3,4 or [[1, 2], [3, 4]], not {value!r}") from error
    if len(teams) < 2 or not all(teams):
        raise InputError("there must be at least two teams, each with a player")
    seen: set[int] = set()
    for player in (player for team in teams for player in team):
        if player in seen:
            raise InputError(f"player {player} is named twice")
        if not 1 <= player <= MAX_STARTS:
            raise InputError(f"there is no player {player}")
        seen.add(player)
    return tuple(tuple(sorted(team)) for team in teams)


def _table(value: Any) -> dict[str, Any]:
    """A mapping, which the command line gives as a JSON object or as KEY=VALUE,KEY=VALUE."""
    if isinstance(value, Mapping):
        return dict(value)
    with suppress(ValueError, RecursionError):
        if isinstance(value, str) and value.lstrip().startswith("{"):
            return msgspec.json.decode(value, type=dict)
        if isinstance(value, str):
            return {key.strip(): _scalar(item.strip()) for key, item in (pair.split("=") for pair in value.split(","))}
    raise InputError(f"this must be a table, KEY=VALUE,KEY=VALUE or a JSON object, not {value!r}")


def _scalar(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except ValueError:
        return text


def _thresholds(value: Any) -> dict[str, Any]:
    table = _table(value)
    for name in table.keys() - set(Thresholds.__struct_fields__):
        raise unknown("threshold", name, Thresholds.__struct_fields__)
    parse_as(table, Thresholds)
    return dict(sorted(floats_to_ints(table).items()))


def _severities(value: Any) -> dict[str, str]:
    from maptools.rules.table import RULES

    severities = {}
    for rule, severity in sorted(_table(value).items()):
        if rule not in RULES:
            raise unknown("rule", rule, RULES)
        with error_context(f"`{rule}`"):
            severities[rule] = _choice(Severity, severity).value
    return severities


def _sheet_fields(value: Any) -> dict[str, Any]:
    table = _table(value)
    owned = {name.lower() for name in OWNED_SHEET_FIELDS}
    for name, item in table.items():
        with error_context(f"`{name}`"):
            if str(name).replace("_", "").lower() in owned:
                raise InputError("maptools writes this field of the sheet itself")
            _require_json(item, MAX_NESTING)
    return dict(msgspec.to_builtins(table, str_keys=True))


def _require_json(value: Any, depth_left: int) -> None:
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"JSON has no number {value}")
    if isinstance(value, Mapping | list | tuple):
        if not depth_left:
            raise InputError(f"this is nested more than {MAX_NESTING} deep")
        for item in value.values() if isinstance(value, Mapping) else value:
            _require_json(item, depth_left - 1)


@dataclass(frozen=True)
class OptionType:
    """A type of value: `parse` checks and normalises one, and `schema` is its type in a map file."""

    parse: Callable[[Any], Any]
    schema: Any
    metavar: str = ""


def one_of(choices: type[StrEnum]) -> OptionType:
    return OptionType(partial(_choice, choices), choices, "NAME")


def metres(low: float, high: float) -> OptionType:
    parse = partial(_number, low, high, f"from {low} to {high} metres")
    return OptionType(parse, Annotated[float, Meta(ge=low, le=high)], "M")


def count(high: int) -> OptionType:
    return OptionType(partial(_count, high), Annotated[int, Meta(ge=0, le=high)], "N")


BASE = OptionType(_base, str, "NAME|FILE")
TEXT = OptionType(_text, str | int, "TEXT")
FLAG = OptionType(_flag, bool)
FILE = OptionType(_file, str, "FILE")
GAME = OptionType(partial(_name_or_file, "game"), str, "NAME|FILE")
PALETTE = OptionType(partial(_name_or_file, "palette"), str, "NAME|FILE")
LEVELS = OptionType(
    partial(_number, math.ulp(0), 1e300, "a number of levels above 0, such as 3.2"),
    Annotated[float, Meta(gt=0)],
    "LEVELS",
)
DATE = OptionType(_date, datetime.date, "YYYY-MM-DD")
MIRROR = OptionType(parse_mirror, Literal[tuple(MIRRORS)], "[MODE]")
CELLS = OptionType(_cells, str | int | tuple[int, int], "WxH")
TEAMS = OptionType(_teams, Teams, "1,2/3,4")
HEIGHT_RANGE = OptionType(_height_range, tuple[float, float] | str, "LOW,HIGH")
THRESHOLDS = OptionType(_thresholds, Thresholds, "KEY=N")
SEVERITIES = OptionType(_severities, dict[str, Severity], "RULE=LEVEL")
SHEET_FIELDS = OptionType(_sheet_fields, dict[str, Any], "JSON")
