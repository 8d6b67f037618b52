"""Catching misspelt keys and names in game files and palettes, and saying what was probably meant."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from msgspec import Struct

from maptools.errors import InputError
from maptools.textfiles import parse_as

# In a shorter name, one other letter makes another word, as in Boat and Boar.
MIN_LETTERS_FOR_A_WRONG_ONE = 6
SURELY_MISSPELT_FROM_SIMILARITY = 0.8
_NAMING_KEYS = ("like", "mover", "places")

Shape = TypeVar("Shape", bound=Struct)


def parse_table(values: Any, shape: type[Shape], field: str = "") -> Shape:
    """A TOML table as a `shape`. The error for an unknown key offers the nearest known one."""
    known = shape.__struct_fields__
    for key in parse_as(values, dict[str, Any], field):
        if key in known:
            continue
        close = get_close_matches(key, known, n=1)
        message = f"unknown key `{key}`; " + (f"did you mean `{close[0]}`?" if close else f"use {', '.join(known)}")
        if "fields" in known and not get_close_matches(key, known, cutoff=SURELY_MISSPELT_FROM_SIMILARITY):
            message += f" (a field of your own goes in `fields`, as in fields = {{ {key} = ... }})"
        raise InputError(f"`{field}`: {message}" if field else message)
    return parse_as(values, shape, field)


def refuse_misspelt_names(own: Mapping[str, Any], inherited: Mapping[str, Any]) -> None:
    """Refuse a new entry of a game file that looks like an attempt to change an `inherited` one.

    An entry is taken to be new on purpose if it has a `like` or a `colour`, or if another entry names it.
    """
    tables = {table: own.get(table, {}) for table in ("terrains", "movers", "objects", "units")}
    entries = [entry for table in tables.values() for entry in table.values()]
    named = {entry.get(key, "").lower() for entry in entries for key in _NAMING_KEYS}
    for table, new_entries in tables.items():
        for name, entry in new_entries.items():
            if name in inherited[table] or name.lower() in named or "like" in entry or "colour" in entry:
                continue
            for known in inherited[table]:
                if _is_typo(name.lower(), known.lower()):
                    raise InputError(
                        f"`{table}.{name}`: did you mean {known!r}? If this is a new one, give it a `like`, "
                        'which may be ""'
                    )


def _is_typo(typed: str, known: str) -> bool:
    """Whether one letter is added, dropped, moved or wrong. A digit is no slip.

    >>> [_is_typo(typed, "tank") for typed in ("tanks", "tnak", "tank2", "task", "tanker")]
    [True, True, False, False, False]
    """
    if typed[0] != known[0] or any(map(str.isdigit, typed)):
        return False
    has_wrong_letter = len(typed) == len(known) and sorted(typed) != sorted(known)
    if has_wrong_letter and len(known) < MIN_LETTERS_FOR_A_WRONG_ONE:
        return False
    return not _less_a_letter(typed).isdisjoint(_less_a_letter(known))


def _less_a_letter(word: str) -> set[str]:
    """The word, and the word without each of its letters."""
    return {word[:place] + word[place + 1 :] for place in range(len(word) + 1)}
