"""What a target is given, and what it gives back."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from maptools.errors import InputError
from maptools.export.names import file_stem
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item
from maptools.textfiles import is_unicode
from maptools.wording import plural

# A placeholder that is replaced by a hash of the file, so that an unedited export can be recognised later.
BLANK_SIGNATURE = "maptools export " + "0" * 32
MAX_LISTED_TYPES = 8


@dataclass(frozen=True)
class Request:
    """`filename` is that of the main file, which the others are named after.

    `earlier` is the text of the file that this export shares with those of other maps, if that exists. `folder` is
    where the export goes, if files there are to be respected.
    """

    sheet: Sheet
    filename: str
    sheet_link: str
    size: str | None = None
    earlier: str | None = None
    folder: Path | None = None

    @property
    def stem(self) -> str:
        return self.filename.rpartition(".")[0]

    def link_for_json(self) -> str:
        if not is_unicode(self.sheet_link):
            raise InputError(f"JSON cannot name {self.sheet_link}, as that name is not UTF-8; rename it")
        return self.sheet_link


@dataclass(frozen=True)
class Bundle:
    """Files by their relative paths. Each is a picture, holds `BLANK_SIGNATURE`, or has its digest in another.

    `retired` names the files that an earlier export may have had and this one has not.
    """

    files: Mapping[str, bytes | Image.Image]
    remarks: Sequence[str] = ()
    retired: Sequence[str] = ()


@dataclass(frozen=True)
class Target:
    """An engine. With no `suffix` its export is a folder.

    One that `resamples` is given a size. One that `lists` is given the earlier text of its main file, to add to.
    One with a `shared_file` is given that file's. One that `links` names the sheet's file, which must then exist.
    """

    name: str
    title: str
    suffix: str
    make: Callable[[Request], Bundle]
    usual_stem: Callable[[Sheet], str] = file_stem
    resamples: bool = False
    lists: bool = False
    links: bool = False
    shared_file: str = ""


def labelled_digest(data: bytes) -> str:
    """For a file whose format has no room for a signature."""
    return "sha256:" + hashlib.sha256(data).hexdigest()


def left_out(why: str, things: Iterable[Item] = (), **counts: int) -> list[str]:
    """A remark that counts things by their type, and anything else by its noun; none if there is nothing."""
    types = Counter(thing.type for thing in things).most_common()
    parts = [f"{count} {kind if kind.isidentifier() else repr(kind)}" for kind, count in types[:MAX_LISTED_TYPES]]
    counts = {"other": sum(count for _, count in types[MAX_LISTED_TYPES:]), **counts}
    parts += [plural(count, noun) for noun, count in counts.items() if count]
    return [f"Left out, {why}: {', '.join(parts)}."] if parts else []
