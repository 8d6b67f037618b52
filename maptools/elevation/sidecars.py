"""The small files beside a raster that describe it. They count as inputs of a map, and no others are read."""

from enum import StrEnum
from pathlib import Path

RAW_SUFFIXES = (".raw", ".r16")
# `export --to heightmap` names its PNG like this. Beside any other PNG, STEM.json is more likely a sheet.
EXPORTED_PNG_ENDING = ".heightmap.png"
SHEET_HEADER_BYTES = 4096


class Sidecar(StrEnum):
    """Each value is the ending under which GDAL looks for such a file."""

    PROJECTION = ".prj"
    WORLD_FILE = ".wld"
    METADATA = ".aux.xml"
    EXPORT_SCALE = ".json"


def find_sidecars(path: Path) -> dict[Sidecar, Path]:
    """The sidecars that exist, whatever the letter case of their endings."""
    found = ((kind, next(filter(Path.is_file, paths), None)) for kind, paths in _candidates(path).items())
    return {kind: file for kind, file in found if file}


def elevation_files(path: Path, *, missing: bool = False) -> list[Path]:
    """A raster and its sidecars. With `missing`, also the names under which a new sidecar would be found."""
    if missing:
        return [path, *(file for paths in _candidates(path).values() for file in paths)]
    return [path, *find_sidecars(path).values()]


def _candidates(path: Path) -> dict[Sidecar, list[Path]]:
    def named(base: str, *endings: str) -> list[Path]:
        return [path.parent / (base + spelt) for ending in endings for spelt in (ending, ending.upper())]

    suffix = path.suffix.lower()
    if suffix in RAW_SUFFIXES or path.name.lower().endswith(EXPORTED_PNG_ENDING):
        return {Sidecar.EXPORT_SCALE: [file for file in named(path.stem, ".json") if not _is_sheet(file)]}
    return {
        Sidecar.PROJECTION: named(path.stem, ".prj"),
        # Beside ground.tif: ground.tfw, ground.tifw or ground.wld.
        Sidecar.WORLD_FILE: named(path.stem, f".{suffix[1:2]}{suffix[-1:]}w", f"{suffix or '.'}w", ".wld"),
        Sidecar.METADATA: named(path.name, ".aux.xml"),
    }


def _is_sheet(path: Path) -> bool:
    """A map that shares its name with its RAW has its sheet where the RAW's description would be."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'"formatVersion"' in file.read(SHEET_HEADER_BYTES)
