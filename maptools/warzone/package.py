"""Reading a `.wz` package: one map, in the flat or the classic layout, or a pack of them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec

from maptools.errors import InputError, error_context, unknown
from maptools.limits import MAX_STARTS
from maptools.warzone.archive import Archive, read_bytes
from maptools.warzone.ground import Ground
from maptools.warzone.things import KINDS, Kind, Thing, decode_json
from maptools.wording import one_line

FLAT_LEVEL_FILE = "level.json"
# The only licences that a `.lev` file can name, by their SPDX expressions.
LICENCES = {
    "CC0-1.0": "CC0",
    "GPL-2.0-or-later": "GPL 2+",
    "CC-BY-3.0 OR GPL-2.0-or-later": "CC BY 3.0 + GPL v2+",
    "CC-BY-SA-3.0 OR GPL-2.0-or-later": "CC BY-SA 3.0 + GPL v2+",
}
TilesetName = Literal["arizona", "urban", "rockies"]
TILESETS: dict[TilesetName, str] = {"arizona": "1", "urban": "2", "rockies": "3"}  # with the digit that ends a dataset


class Person(msgspec.Struct):
    name: str = ""


class Level(msgspec.Struct, rename="kebab"):
    """What a package says of a map, as `level.json` has it."""

    name: str
    players: Annotated[int, msgspec.Meta(ge=1, le=MAX_STARTS)]
    tileset: TilesetName
    author: Person | str = ""
    additional_authors: list[Person | str] = []
    spdx_license_id: str = ""
    created_date: str = ""

    @property
    def authors(self) -> str:
        names = [
            person if isinstance(person, str) else person.name for person in (self.author, *self.additional_authors)
        ]
        return ", ".join(filter(None, names))


class Package(NamedTuple):
    level: Level
    ground: Ground
    things: dict[Kind, list[Thing]]


def read_package(path: Path, name: str | None = None) -> Package:
    """The one map in a package, or the one of this `name` in a pack."""
    with error_context(path):
        archive = Archive(read_bytes(path))
        levels = dict(_levels(archive))
        folder = _choose_folder(levels, name)
        archive.enter(folder)
        if "game.js" in archive:
            raise InputError("this map is a script, which makes new ground for each game, so it has none to read")
        return Package(levels[folder], Ground.decode(archive), {kind: kind.decode(archive) for kind in KINDS})


def map_names(path: Path) -> list[str]:
    with error_context(path):
        return [one_line(level.name) for level in dict(_levels(Archive(read_bytes(path)))).values()]


def _choose_folder(levels: dict[str, Level], name: str | None) -> str:
    if not levels:
        raise InputError(f"this is no Warzone map, as no {FLAT_LEVEL_FILE} or .lev file in it names one")
    names = {folder: one_line(level.name) for folder, level in levels.items()}
    if name is None and len(levels) > 1:
        raise InputError(f"this holds several maps; import one with --map: {', '.join(names.values())}")
    for folder, own in names.items():
        if name is None or name.lower() in (own.lower(), own.lower().removeprefix("sk-"), Path(folder).name):
            return folder
    raise unknown("map", str(name), names.values())


def _levels(archive: Archive) -> Iterator[tuple[str, Level]]:
    """Each map's folder and its level. The flat ones come last, so that they win."""
    classic = [path for path in archive if re.fullmatch(r"[^/]*(addon|\.xplayers)\.lev", path)]
    flat = [path for path in archive if re.fullmatch(r"(multiplay/maps/[^/]+/)?level\.json", path)]
    for path in classic + flat:
        with error_context(one_line(path)):
            if path.endswith(FLAT_LEVEL_FILE):
                yield path.removesuffix(FLAT_LEVEL_FILE), decode_json(archive[path], Level)
            else:
                yield from _classic_levels(archive[path].decode("utf-8-sig", "replace"))


def _classic_levels(text: str) -> Iterator[tuple[str, Level]]:
    """A map often has three blocks, one for each tech level. Its credits are in comments."""
    comments = {key.lower(): value.strip() for key, value in re.findall(r"(?m)^// ?([\w ]{1,20}):(.*)", text)}
    licence = comments.get("license") or comments.get("other licence", "")
    licence = {name: spdx for spdx, name in LICENCES.items()}.get(licence, licence)
    words = re.findall(r'"[^"]*"|\S+', re.sub(r"(?s)/\*.*?(\*/|$)|//[^\n]*", " ", text))
    block: dict[str, str] = {}
    for key, value in pairwise(words):
        block[key.lower()] = value.strip('"')
        players = block.get("players", "")
        tileset = next((name for name, digit in TILESETS.items() if block.get("dataset", "").endswith(digit)), None)
        if key.lower() == "game" and tileset and re.fullmatch("[0-9]{1,2}", players):
            name = re.sub(r"(?i)-T[123]$", "", block.get("level", ""))
            level = Level(
                name, int(players), tileset, comments.get("author", ""), [], licence, comments.get("date", "")
            )
            yield block["game"].lower().rpartition(".")[0] + "/", level
