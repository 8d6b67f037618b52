"""The things that an engine has. They belong to the engine, so a sheet does not carry them."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeVar

from msgspec import structs

from maptools import bundled
from maptools.errors import InputError
from maptools.game.schema import Catalogue, ObjectGroup, UnitGroup
from maptools.textfiles import parse_as, read_toml

Group = TypeVar("Group", ObjectGroup, UnitGroup)


@cache
def catalogue_of(engine: str) -> Catalogue:
    path = bundled.names("game").get(engine)
    tables = read_toml(path, dict[str, Any]) if path else {}
    return parse_as(tables.get("catalogue", {}), Catalogue)


def names_in(groups: Sequence[ObjectGroup] | Sequence[UnitGroup]) -> list[str]:
    names: list[str] = []
    for group in groups:
        names += [*group.plain_names, *group.names.split()]
    return names


def unknown_type(name: str, known: Iterable[str], game_title: str) -> InputError:
    spellings = {other.lower(): other for other in known}
    [nearest] = get_close_matches(name.lower(), spellings, n=1, cutoff=0)
    return InputError(f"{game_title} has no {name!r}; did you mean {spellings[nearest]!r}?")


def find_type(groups: Sequence[Group], name: str, engine: str) -> Group | None:
    """The first group that has a name, with the engine's word for that one thing in its `engine_names`."""
    for group in groups:
        if name in group.plain_names or name in group.names.split():
            return structs.replace(group, engine_names={engine: group.plain_names.get(name, name)})
        match = re.fullmatch(group.pattern, name) if group.pattern else None
        if match:
            return structs.replace(group, engine_names={engine: match[1]})
    return None
