"""Any map as a `Sheet`, whether the caller names a sheet, a painting or a map file."""

from pathlib import Path

from maptools.options import Options
from maptools.sheet.model import Sheet
from maptools.sheet.reading import PAINTING_SUFFIXES, read_sheet
from maptools.storage.ownership import paintings_beside


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() not in (".toml", *PAINTING_SUFFIXES)


def load_map(path: Path | str, options: Options | None = None, *, force: bool = False) -> Sheet:
    """Read a sheet, or make a painting or a map file into the sheet that `build` would write. Nothing is written.

    Like `build`, this refuses without `force` to leave out an option that the painting's own sheet was made with.
    """
    if is_sheet(Path(path)):
        return read_sheet(path)
    from maptools.jobs.convert import Conversion
    from maptools.jobs.passes import add_landscape

    conversion = Conversion.prepare(path, options or Options())
    if not force:
        conversion.require_own_options()
    picture = conversion.picture()
    return add_landscape(conversion.sheet(conversion.read(picture), picture), conversion.options)


def locate_map(path: Path, sheet: Sheet) -> tuple[Path, list[Path]]:
    """Where the sheet that `load_map(path)` gave is or would be, and the files that no output may replace."""
    if is_sheet(path):
        from maptools.project.sources import find_sources

        return path, [path, *paintings_beside(path), *find_sources(sheet, path)]
    from maptools.jobs.convert import Conversion

    conversion = Conversion.prepare(path, Options())
    return conversion.sheet_path, [*conversion.inputs, conversion.sheet_path]
