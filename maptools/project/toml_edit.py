"""Changing values in TOML text with the least edit, so that the author's comments, order and layout stay."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, MutableMapping, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest
from typing import Any

import msgspec
import tomlkit
from tomlkit.items import AoT

_TOKEN = re.compile(r""""{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|[][]""", re.DOTALL)
_TAG = "# maptools section "


class Editor:
    """`document` is the text as tomlkit has it, and `text` writes that back.

    tomlkit gathers the entries of each array of tables into one place, and ties a comment to the table above it. So
    each section is tagged with its number, and the comments above it are kept aside until the order is restored.
    """

    def __init__(self, text: str) -> None:
        bodies, self._comments = zip(*map(_split_off_comments, _split_sections(text)), strict=True)
        tagged = [body.replace("\n", f"\n{_TAG}{number}\n", 1) for number, body in enumerate(bodies[1:])]
        self.document = tomlkit.parse("".join([bodies[0], *tagged]))

    def text(self) -> str:
        top, *sections = (section.rstrip("\n") + "\n" for section in _split_sections(tomlkit.dumps(self.document)))
        numbered = []
        place = -1
        for section in sections:
            tag = re.search(f"^{_TAG}(\\d+)\n", section, re.MULTILINE)
            place = int(tag[1]) if tag else place  # a new section follows the one that tomlkit put it after
            numbered.append((place, bool(tag), section.replace(tag[0], "", 1) if tag else section))
        gathered, restored = (
            self._join(top.lstrip("\n"), order) for order in (numbered, sorted(numbered, key=lambda row: row[0]))
        )
        return restored if gathered == restored or tomllib.loads(restored) == tomllib.loads(gathered) else gathered

    def _join(self, top: str, sections: Sequence[tuple[int, bool, str]]) -> str:
        """The comments above a deleted section go to the next one, since they may be about both."""
        staying = {number for number, is_old, _ in sections if is_old} | {len(self._comments) - 1}
        above = {}
        waiting = ""
        for number, comments in enumerate(self._comments):
            waiting += comments if number in staying or comments.strip() else ""
            if number in staying:
                above[number] = waiting
                waiting = ""
        parts = ((above[number] if is_old else "\n") + section for number, is_old, section in sections)
        return top + "".join(parts) + above[len(self._comments) - 1]


def _split_sections(text: str) -> list[str]:
    """The text before the first heading, and then from each heading to the next."""
    starts = [0]
    depth = 0
    for token in _TOKEN.finditer(text):
        if token[0] == "[" and not depth:
            line_start = text.rfind("\n", 0, token.start()) + 1
            starts += [] if text[line_start : token.start()].strip() else [line_start]
        depth += (token[0] == "[") - (token[0] == "]")
    return [text[start:stop] for start, stop in pairwise([*starts, len(text)])]


def _split_off_comments(section: str) -> tuple[str, str]:
    """A section's own lines, and the comments at its end: all from the first blank line on, if there is one."""
    section += "\n" * bool(section and not section.endswith("\n"))
    values = _TOKEN.sub(lambda token: (" " if token[0][0] == "#" else "x") * len(token[0]), section)
    end = section.find("\n", len(values.rstrip())) + 1
    blank = re.compile(r"^[ \t]*\n", re.MULTILINE).search(section, end)
    cut = blank.start() if blank else end
    return section[:cut], section[cut:]


def update_value(parent: MutableMapping[str, Any], key: str, before: Any, after: Any) -> None:
    """Make `parent[key]`, which was read as `before`, read as `after`. None removes the key."""
    item = parent.get(key)
    if after is None:
        parent.pop(key, None)
    elif isinstance(item, dict) and isinstance(after, Mapping):
        _update_table(item, before or {}, after)
    elif _is_entries(item) and _is_entries(before) and _is_entries(after):
        _update_entries(item, before, after)
    else:
        parent[key] = tomlkit.string(after, multiline=True) if _is_paragraphs(after) else after


def _is_entries(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(entry, Mapping) for entry in value)


def _is_paragraphs(value: Any) -> bool:
    """TOML drops a line break that opens a multi-line string, and line ends are rewritten when the file is saved."""
    return isinstance(value, str) and "\n" in value and not value.startswith("\n") and "\r" not in value


def _update_table(table: MutableMapping[str, Any], before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
    for key in table.keys() - after.keys():
        del table[key]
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
            entry = tomlkit.table() if isinstance(entries, AoT) else tomlkit.inline_table()
            entry.update(new)
            entries.insert(index, entry)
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
