"""Reading a game from its file and those that it extends, or from the changes that a sheet carries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from msgspec import json

from maptools import bundled
from maptools.errors import InputError, error_context
from maptools.game.catalogue import find_type, names_in, unknown_type
from maptools.game.model import Game
from maptools.game.resolve import ENTRY_TABLES, Tables, check_types, diff_tables, merge, resolve
from maptools.game.spelling import refuse_misspelt_names
from maptools.limits import MAX_EXTENDS
from maptools.textfiles import read_toml

DEFAULT_FILE = bundled.GAMES / "default.toml"
LOWER_CASE_TABLES = ("terrains", "movers")


@cache
def default_game() -> Game:
    return resolve(_default_tables(), {})


def load_game(name_or_file: str | Path = "default") -> Game:
    """One of the games that come with maptools, or a TOML file."""
    return _load(bundled.locate("game", name_or_file), MAX_EXTENDS)


def game_with(changes: Mapping[str, Any]) -> Game:
    """The game whose `changes` these are."""
    return _decode(json.encode(changes)) if changes else default_game()


def with_engine(game: Game, engine: str) -> Game:
    """The game as it will be once it is exported to an engine, which imposes its own limits, footprints and movers."""
    if game.engine == engine or not (bundled.GAMES / f"{engine}.toml").is_file():
        return game
    # A game for one engine has settings that do not hold in another.
    own = (
        diff_tables(game.changes, load_game(game.engine).changes)
        if game.engine in bundled.names("game")
        else game.changes
    )
    return game_with(merge(own, load_game(engine).changes))


def require_engine_names(game: Game) -> None:
    """Refuse a name that the game's engine does not have, since it would drop the thing in silence."""
    catalogue = game.catalogue
    structures = [group for group in catalogue.objects if group.structure]  # a unit, such as a turret, may be one
    tables: dict[str, Sequence[Any]] = {"objects": catalogue.objects, "units": [*catalogue.units, *structures]}
    for table, groups in tables.items():
        for name, entry in game.changes.get(table, {}).items():
            engine_name = entry.get("engine_names", {}).get(game.engine)
            if engine_name and catalogue.complete and not find_type(groups, engine_name, game.engine):
                with error_context(f"`{table}.{name}.engine_names`"):
                    raise unknown_type(engine_name, names_in(groups), game.title)


@cache
def _default_tables() -> Tables:
    return read_toml(DEFAULT_FILE, Tables)


@lru_cache(maxsize=8)  # every copy of a sheet asks for its game
def _decode(changes: bytes) -> Game:
    return resolve(_default_tables(), json.decode(changes))


def _load(path: Path, depth_left: int) -> Game:
    if path == DEFAULT_FILE:
        return default_game()
    with error_context(path):
        own = read_toml(path, Tables)
        if own.pop("catalogue", None) and not bundled.holds(path):
            raise InputError("`catalogue` belongs to the engine; remove it, and add your types to `objects` or `units`")
        parent_path = bundled.locate("game", check_types(own).extends or "default", path.parent)
        if depth_left == 0 or parent_path == path:
            raise InputError("`extends` goes round in a circle")
        parent = _load(parent_path, depth_left - 1)
        own = {"title": path.stem.encode(errors="replace").decode()} | {
            key: value for key, value in own.items() if key != "extends"
        }
        inherited = merge(_default_tables(), parent.changes)
        own = _match_case(own, inherited)
        refuse_misspelt_names(own, inherited)
        _check_entries(own, parent)
        for entry in own.get("terrains", {}).values():
            if "drivable" in entry or entry.get("buildable") is False:  # the inherited words may no longer be true
                entry.setdefault("meaning", "")
        game = resolve(_default_tables(), merge(parent.changes, own))
        require_engine_names(game)
    return replace(game, files=(path, *parent.files))


def _match_case(own: Tables, inherited: Tables) -> Tables:
    """The tables with each name as the game spells it. Terrains and movers are in lower case, and others as typed."""
    spellings = {
        table: {
            name.lower(): name
            for name in (*map(str.lower if table in LOWER_CASE_TABLES else str, own.get(table, {})), *inherited[table])
        }
        for table in ENTRY_TABLES
    }

    def respell(names: Iterable[str], table: str) -> list[str]:
        return [spellings[table].get(name.lower(), name) for name in names]

    result = dict(own)
    for table in own.keys() & ENTRY_TABLES.keys():
        result[table] = {}
        for name, entry in zip(respell(own[table], table), map(dict, own[table].values()), strict=True):
            if name in result[table]:
                raise InputError(f"`{table}.{name}` is given twice")
            for key in entry.keys() & {"like", "becomes"}:
                [entry[key]] = respell([entry[key]], table)
            if "crosses" in entry:
                entry["crosses"] = respell(entry["crosses"], "terrains")
            if "cost" in entry:
                entry["cost"] = dict(zip(respell(entry["cost"], "terrains"), entry["cost"].values(), strict=True))
            result[table][name] = entry
    return result


def _check_entries(own: Tables, parent: Game) -> None:
    """What a file may not say, though a sheet that already carries it stays readable."""
    for name, entry in own.get("terrains", {}).items():
        with error_context(f"`terrains.{name}`"):
            if name in default_game().terrains and (fixed := sorted(entry.keys() & {"like", "letter", "becomes"})):
                raise InputError(f"`{fixed[0]}` of a standard terrain cannot change; add a new one that is like it")
            if name not in parent.terrains and not entry.get("like"):
                raise InputError('a new terrain needs `like`, such as like = "dirt", for engines that lack it')
            becomes = entry.get("becomes") or (name in parent.terrains and parent.terrains[name].becomes)
            if becomes and (moot := sorted(entry.keys() & {"drivable", "buildable"})):
                raise InputError(f"this paint becomes {becomes}, so `{moot[0]}` of that terrain holds for it")
            if entry.get("letter", "").islower():
                raise InputError("`letter` must be a capital or a digit, as small letters are the standard terrains'")
