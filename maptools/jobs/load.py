"""Any map as a `Sheet`, whether the caller names a sheet, a painting, a map file or a Warzone package."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from maptools.errors import error_context
from maptools.options import Options
from maptools.sheet.model import Sheet
from maptools.sheet.reading import PACKAGE_SUFFIX, PAINTING_SUFFIXES, read_sheet

if TYPE_CHECKING:
    from maptools.project.conversion import Conversion


@dataclass(frozen=True)
class LoadedMap:
    """`sheet_path` is where the sheet is, or where `build` would write it. `conversion` is None if it was read."""

    sheet: Sheet
    sheet_path: Path
    conversion: "Conversion | None" = None

    @property
    def inputs(self) -> list[Path]:
        """The files that no output may replace."""
        from maptools.project.sources import Sources

        sources = self.conversion or Sources.of_sheet(self.sheet, self.sheet_path)
        return [self.sheet_path, *sources.inputs]

    def changed_sources(self) -> list[str]:
        from maptools.project.sources import changed_sources

        return [] if self.conversion else changed_sources(self.sheet, self.sheet_path)


def load_map(path: Path | str, options: Options | None = None) -> Sheet:
    """Read a sheet, or make a painting or a map file into the sheet that `build` would write. Nothing is written.

    Like `build`, this refuses to leave out an option that the painting's own sheet was made with.
    """
    return load(Path(path), options).sheet


def load(path: Path, options: Options | None = None) -> LoadedMap:
    """`load_map`, with where the map's files are."""
    if path.suffix.lower() == PACKAGE_SUFFIX:
        from maptools.importing.warzone import package_sheet
        from maptools.warzone.package import read_package

        package = read_package(path)
        with error_context(path):
            return LoadedMap(package_sheet(package, path.stem), path)
    if path.suffix.lower() not in (".toml", *PAINTING_SUFFIXES):
        return LoadedMap(read_sheet(path), path)
    from maptools.jobs.passes import add_landscape
    from maptools.project.conversion import Conversion

    conversion = Conversion.prepare(path, options or Options())
    conversion.require_own_options()
    picture = conversion.picture()
    sheet = conversion.sheet(conversion.read(picture), picture)
    return LoadedMap(add_landscape(sheet, conversion.options), conversion.sheet_path, conversion)
