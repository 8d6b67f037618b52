"""Turns a game's tables into a `Game`: follows `like`, fills in what is left out, and checks that it all agrees."""

import re
import string
from collections.abc import Iterable, Mapping
from itertools import chain, cycle
from typing import Any

import msgspec

from maptools.colours import rgb
from maptools.errors import InputError, error_context, unknown
from maptools.game.model import START, Game
from maptools.game.schema import Base, GameFile, GroundLimits, Limits, Marker, Mover, ObjectType, Terrain, UnitType
from maptools.game.spelling import parse_table
from maptools.limits import require_at_most
from maptools.textfiles import parse_as

Tables = dict[str, Any]
ENTRY_TABLES: dict[str, type[Any]] = {"terrains": Terrain, "movers": Mover, "objects": ObjectType, "units": UnitType}
SETTINGS_TABLES: dict[str, type[Any]] = {"ground": GroundLimits, "base": Base, "limits": Limits}
ENGINES = ("warzone2100", "0ad")  # the export targets that have their own names for things
MAX_ENTRIES = 100
NAME = re.compile(r"[^\W\d_][\w :-]{0,31}")  # names become parts of file names, as "cliff" already is
# The default game has only small letters, so one that is chosen here is never taken by a later release.
FREE_LETTERS = string.ascii_uppercase + string.digits
NOT_INHERITED = ("letter", "colour", "look", "meaning", "becomes", "marker", "enabled")


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Tables:
    """Tables are merged key by key, and any other value is replaced."""
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = merge(base[key], value) if both_tables else value
    return merged


def diff_tables(tables: Mapping[str, Any], inherited: Mapping[str, Any]) -> Tables:
    """The part of `tables` that differs from `inherited`: the changes that `merge` would need."""
    return {
        key: diff_tables(value, inherited[key]) if isinstance(value, dict) and key in inherited else value
        for key, value in tables.items()
        if inherited.get(key) != value
    }


def check_types(tables: Mapping[str, Any]) -> GameFile:
    """An error names the entry, which msgspec leaves out of the path to a value in a dict."""
    for table, shape in ENTRY_TABLES.items():
        entries = parse_as(tables.get(table, {}), dict[str, Any], table)
        require_at_most(len(entries), MAX_ENTRIES, f"`{table}`")
        for name, entry in entries.items():
            if not NAME.fullmatch(name) or (table == "terrains" and (":" in name or name.lower() == "cliff")):
                raise InputError(f"`{table}`: {name!r} cannot be a name; use up to 32 letters, digits, - and _")
            parse_table(entry, shape, f"{table}.{name}")
    for table, shape in SETTINGS_TABLES.items():
        parse_table(tables.get(table, {}), shape, table)
    return parse_table(tables, GameFile)


def resolve(default: Mapping[str, Any], changes: Mapping[str, Any]) -> Game:
    tables = merge(default, changes)
    check_types(tables)
    letters = _free_letters(tables["terrains"])
    changes = merge(changes, {"terrains": letters}) if letters else changes
    tables = merge(default, changes)
    entries = {table: {name: _inherit(tables[table], table, name) for name in tables[table]} for table in ENTRY_TABLES}
    _choose_markers(entries["objects"])
    for terrain in entries["terrains"].values():
        terrain["buildable"] = terrain.get("buildable", True) and terrain.get("drivable", True)
    file = parse_as(tables | entries, GameFile)
    fields = msgspec.structs.asdict(file)
    fields["movers"] = {name: mover for name, mover in file.movers.items() if mover.enabled}
    del fields["extends"], fields["catalogue"]
    game = Game(**fields, changes=changes)
    _check_terrains(game)
    _check_movers(game)
    _check_objects(game)
    _check_units(game, file.movers)
    _check_ground(game)
    return game


def _inherit(entries: Mapping[str, Tables], table: str, name: str, heirs: tuple[str, ...] = ()) -> Tables:
    own = entries[name]
    colours = [own["colour"]] if isinstance(own.get("colour"), str) else own.get("colour", [])
    for key, texts in (("colour", colours), ("look", [own["look"]] if own.get("look") else [])):
        with error_context(f"`{table}.{name}.{key}`"):
            for text in texts:
                rgb(text)
    parent: Tables = {}
    like = own.get("like")
    if like:
        with error_context(f"`{table}.{name}.like`"):
            _require_known(table.removesuffix("s"), [like], entries)
            if like in (name, *heirs):
                raise InputError("this goes round in a circle")
        parent = _inherit(entries, table, like, (name, *heirs))
    entry = merge({key: value for key, value in parent.items() if key not in NOT_INHERITED}, own)
    if table in ("terrains", "objects"):
        entry["colour"] = colours
        entry["look"] = own.get("look") or next(iter(colours), None) or parent.get("look") or "#ffffff"
    return entry


def _free_letters(terrains: Mapping[str, Tables]) -> Tables:
    """A letter for each terrain that has none: its initial, if that is free."""
    taken = {terrain.get("letter") for terrain in terrains.values()}
    chosen = {}
    for name in (name for name, terrain in terrains.items() if not terrain.get("letter")):
        free = [letter for letter in FREE_LETTERS if letter not in taken]
        if not free:
            raise InputError(f"`terrains.{name}`: a game can add at most {len(FREE_LETTERS)} terrains")
        initial = name[:1].upper()
        letter = initial if initial in free else free[0]
        taken.add(letter)
        chosen[name] = {"letter": letter}
    return chosen


def _choose_markers(objects: Mapping[str, Tables]) -> None:
    used = {entry.get("marker") for entry in objects.values()}
    shapes = chain((marker for marker in Marker if marker not in used), cycle(Marker))
    for name, entry in objects.items():
        if name != START and not entry.get("marker"):
            entry["marker"] = next(shapes)


def _require_known(what: str, names: Iterable[str], known: Iterable[str]) -> None:
    for name in names:
        if name not in known:
            raise unknown(what, name, known)


def _check_terrains(game: Game) -> None:
    for name, terrain in game.terrains.items():
        with error_context(f"`terrains.{name}`"):
            other = game.names[ord(terrain.letter)]
            if other != name:
                raise InputError(f"its `letter` is also that of {other}")
            _require_known("terrain for `becomes`", filter(None, [terrain.becomes]), game.surfaces)
            if terrain.becomes and game.is_like(name, "water") != game.is_like(terrain.becomes, "water"):
                raise InputError("`becomes` cannot turn water into land, or land into water")
            if terrain.drivable and game.is_like(name, "water", "mountain"):
                raise InputError("`drivable` cannot be true of water or mountain; list it in a mover's `crosses`")
            if bool(terrain.step) != game.is_like(name, "plateau"):
                raise InputError('`step` is 1 or more for what is like = "plateau", and for nothing else')
            _require_known("object for `places`", filter(None, [terrain.places]), game.objects.keys() - {START})
            if terrain.min_depth_m > terrain.max_depth_m:
                raise InputError(f"`min_depth_m` is over `max_depth_m`, which is {terrain.max_depth_m:g}")


def _check_movers(game: Game) -> None:
    for name in ("ground", "infantry"):
        if name not in game.movers or game.movers[name].is_ship:
            raise InputError(f"`movers.{name}` must stay enabled, with no `draft_m`, since the rules are about it")
    for name, mover in game.movers.items():
        for key, terrains in (("crosses", mover.crosses), ("cost", mover.cost)):
            with error_context(f"`movers.{name}.{key}`"):
                _require_known("terrain", terrains, game.terrains)


def _check_objects(game: Game) -> None:
    for name, kind in game.objects.items():
        if kind.like == START:
            raise InputError(f"`objects.{name}.like`: a start is a player's place, and nothing else can be like one")
        with error_context(f"`objects.{name}.engine_names`"):
            _require_known("engine", kind.engine_names, ENGINES)


def _check_units(game: Game, movers: Iterable[str]) -> None:
    """`movers` includes the disabled ones, so that a game need not remove the units that it inherits for them."""
    for name, kind in game.units.items():
        with error_context(f"`units.{name}`"):
            _require_known("mover", [kind.mover.lower()], movers)
            _require_known("engine", kind.engine_names, ENGINES)


def _check_ground(game: Game) -> None:
    ground = game.ground
    if ground.step_levels <= ground.max_slope + 0.05:
        raise InputError(
            f"`ground.step_levels` must be over {ground.max_slope + 0.05:.2f} at this `cliff_degrees`, "
            "or a plateau would have no cliff"
        )
    # A game with room for only one step inherits highland all the same, and it is refused when it is painted.
    steps = [game.terrains[name].step for name in ("plateau", *game.changes.get("terrains", {}))]
    top = round(ground.max_plain_levels + max(steps) * ground.step_levels, 9)
    if top > ground.walk_cap_levels:
        raise InputError(f"`ground.walk_cap_levels` must be at least {top:g}, or high ground could not be driven on")
