"""How a painting is made into a sheet."""

from dataclasses import dataclass, field
from pathlib import Path

from maptools.options import Options


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The flags of one run, which `convert`, `build`, `watch` and `studio` share. `options` go over the map file's."""

    options: Options = field(default_factory=Options)
    output: Path | str | None = None
    build: bool = False
    save: bool = False
    draft: bool = False
    force: bool = False
    schematic: bool = True
    overlay: str | None = None
