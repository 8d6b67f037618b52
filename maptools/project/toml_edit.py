"""Changing values in TOML text with the least edit, so that the author's comments, order and layout stay."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

import msgspec
from tomlrt import AoT, Document, Table


def update_value(parent: Document | Table, key: str, before: Any, after: Any) -> None:
    """Make `parent[key]`, which was read as `before`, read as `after`. None removes the key."""
    item = parent.get(key)
    may_have_heading = isinstance(parent, Document) or not parent.is_inline
    if after is None:
        _remove_key(parent, key)
    elif isinstance(item, Table) and isinstance(after, Mapping):
        _update_table(item, before or {}, after)
    elif _is_entries(item) and _is_entries(before) and _is_entries(after):
        _update_entries(item, before, after)
    elif may_have_heading and isinstance(after, Mapping):
        _update_table(parent.ensure_table([key]), {}, after)
    else:
        parent[key] = AoT(after) if may_have_heading and _is_entries(after) else after


def _is_entries(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(entry, Mapping) for entry in value)


def _remove_key(table: Document | Table, key: str) -> None:
    """The comments above it go to the next key, since they may be about both."""
    if key not in table:
        return
    keys = list(table)
    later = [name for name in keys[keys.index(key) + 1 :] if not isinstance(table[name], Table | AoT)]
    comments = table.leading_comments.get(key, ())
    del table[key]
    if comments and later:
        table.leading_comments[later[0]] = (*comments, *table.leading_comments.get(later[0], ()))


def _update_table(table: Table, before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
    for key in table.keys() - after.keys():
        _remove_key(table, key)
    for key, value in after.items():
        if before.get(key) != value:
            update_value(table, key, before.get(key), value)


def _update_entries(entries: Any, before: Sequence[Any], after: Sequence[Any]) -> None:
    """An entry that stays is not touched, and one that changes is edited in place."""
    index = 0
    for old, new in _pair_entries(before, after, [_all_values, _text_values]):
        if new is None:
            del entries[index]
            continue
        if old is None:
            entries.insert(index, new)
        elif old != new:
            _update_table(entries[index], old, new)
        index += 1


def _pair_entries(
    before: Sequence[Any], after: Sequence[Any], keys: Sequence[Callable[[Any], object]]
) -> Iterator[tuple[Any, Any]]:
    """A diff as (old, new) pairs, with None for a side that has none. What one key leaves unmatched, the next tries."""
    if not keys:
        yield from zip_longest(before, after)
        return
    matcher = SequenceMatcher(None, list(map(keys[0], before)), list(map(keys[0], after)))
    for change, first, end, new_first, new_end in matcher.get_opcodes():
        yield from _pair_entries(before[first:end], after[new_first:new_end], keys[1:] if change == "replace" else ())


def _all_values(entry: Any) -> bytes:
    return msgspec.json.encode(entry, order="sorted")


def _text_values(entry: Any) -> frozenset[str]:
    """What names an entry, such as its type or id, as against its place."""
    return frozenset(value for value in entry.values() if isinstance(value, str))
