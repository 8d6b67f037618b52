"""The last step of every command that makes or changes a sheet: write it if it may be, and draw it either way."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

from maptools.errors import InputError
from maptools.project.replacing import describe_changes
from maptools.project.sources import Sources, record_path
from maptools.render.plan import Overlay
from maptools.render.schematic import draw_schematic
from maptools.rules.findings import Report
from maptools.sheet.model import Sheet
from maptools.sheet.reading import PACKAGE_SUFFIX, PAINTING_SUFFIXES
from maptools.storage.atomic import state_of, write_files
from maptools.storage.ownership import require_outside_worlds, require_replaceable, require_replaceable_sheet
from maptools.storage.signatures import SCHEMATIC_SUFFIX, is_signed, sign_png

# The sheets that this process wrote and still holds, as `watch` does from one save to the next.
_written: WeakValueDictionary[Path, Sheet] = WeakValueDictionary()


@dataclass(frozen=True)
class Outcome:
    """What a command made. A path is None when that file was not written. Remarks are lines for the author to read."""

    sheet: Sheet
    report: Report
    sheet_path: Path | None
    schematic_path: Path | None
    remarks: tuple[str, ...] = ()


def schematic_path_for(sheet_path: Path) -> Path:
    return sheet_path.with_name(sheet_path.stem + SCHEMATIC_SUFFIX)


class Destination:
    """Where a sheet and its schematic will go. It is checked at once, before any work, and again as it is written.

    `earlier` is the sheet that is there now, if any, less its larger grids. With `in_place` it is the one that a pass
    is about to read, which is rewritten whoever made it.
    """

    def __init__(
        self, path: Path, inputs: Sequence[Path], *, force: bool = False, schematic: bool = True, in_place: bool = False
    ) -> None:
        if not in_place and path.suffix.lower() in ("", ".toml", *PAINTING_SUFFIXES):
            raise InputError(
                f"{path}: a sheet is one JSON file, and no folder or picture; give -o a name that ends in .json"
            )
        if not in_place and path.suffix.lower() == PACKAGE_SUFFIX:
            raise InputError(f"{path}: a sheet is JSON; for a Warzone map, run `maptools export --to warzone2100`")
        require_outside_worlds(path)
        self.path = path
        self._inputs = inputs
        self._force = force
        self.schematic_path = schematic_path_for(path) if schematic else None
        self.earlier: Sheet | None = None
        self._checked_state = state_of(self.path) if in_place else None
        self._check()

    def publish(
        self,
        sheet: Sheet,
        report: Report,
        *,
        write: bool,
        remarks: Sequence[str] = (),
        overlay: Overlay | None = None,
        sources: Sources | None = None,
        also: Mapping[Path, bytes | None] | None = None,
    ) -> Outcome:
        """Write all the files or none. `also` has further files to write, or to remove."""
        contents: dict[Path, bytes | None] = dict(also or {})
        if write:
            contents[self.path] = sheet.encoded
            contents[record_path(self.path)] = sources.encode(sheet, self.path) if sources and sources.paths else None
        if self.schematic_path:
            contents[self.schematic_path] = sign_png(draw_schematic(sheet, report, overlay))
        self._check()
        write_files(contents)
        if write:
            _written[self.path] = sheet
            if self.earlier:
                remarks = [*remarks, *describe_changes(self.earlier, sheet)]
        return Outcome(sheet, report, self.path if write else None, self.schematic_path, tuple(remarks))

    def _check(self) -> None:
        state = state_of(self.path)
        if state != self._checked_state:
            found = require_replaceable_sheet(
                self.path, inputs=self._inputs, force=self._force, likely=_written.get(self.path)
            )
            self.earlier = found and found.with_fields(heightmap=None, paint=None, terrain=None, cliffLevels=None)
            self._checked_state = state
        if os.path.islink(record_path(self.path)):  # noqa: PTH114
            raise InputError(f"{record_path(self.path)}: maptools keeps a record here, and this is a link; delete it")
        if self.schematic_path:
            require_replaceable(self.schematic_path, is_signed, inputs=self._inputs, force=self._force)
