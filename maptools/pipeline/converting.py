"""Convert: a blueprint becomes a checked sheet and its schematic."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from maptools.blueprint.assembly import assemble
from maptools.blueprint.canvas import whole_map
from maptools.blueprint.image import Picture, read_picture
from maptools.blueprint.matching import Reading, read_paint
from maptools.blueprint.options import Options
from maptools.blueprint.palette import Palette, load_palette
from maptools.errors import InputError, blaming
from maptools.pipeline.publishing import Destination, Outcome
from maptools.render.overlays import doubt_overlay, overlay_named
from maptools.rules.ruler import judge, settings_for
from maptools.rules.settings import Settings
from maptools.sheet.model import Sheet
from maptools.wording import plural

MOST_LISTED_COLOURS = 12


@dataclass(frozen=True)
class Conversion:
    """A blueprint with everything that its options name already read, ready to turn pictures into sheets."""

    blueprint: Path
    sheet_path: Path
    options: Options
    palette: Palette
    settings: Settings

    @classmethod
    def prepare(cls, blueprint: Path | str, options: Options, output: Path | str | None = None) -> "Conversion":
        blueprint = Path(blueprint)
        map_id = options.id or Path(output or blueprint).stem
        if not map_id or (output is None and set(map_id) & set("/\\\0")):
            raise InputError(f"{blueprint}: the id {map_id!r} cannot name a file; choose another --id, or give -o")
        return cls(
            blueprint,
            Path(output or blueprint.parent / f"{map_id}.json"),
            replace(options, id=_portable(map_id), name=_portable(options.name), theatre=_portable(options.theatre)),
            load_palette(options.palette),
            settings_for(None, options.rules, naval=options.naval),
        )

    @property
    def inputs(self) -> list[Path]:
        """Every file that the sheet is made from."""
        return [self.blueprint, *self.palette.inputs, *([Path(self.options.rules)] if self.options.rules else [])]

    def read(self, picture: Picture | None = None) -> Reading:
        """The cells of the blueprint, or of a picture that stands in for it."""
        with blaming(self.blueprint):
            picture = picture or read_picture(self.blueprint)
            return read_paint(picture, self.palette, self.options.cells, self.settings.thresholds.colour_distance)

    def sheet(self, reading: Reading) -> Sheet:
        with blaming(self.blueprint):
            return assemble(reading, self.palette, self.options, self.settings)


def convert(
    blueprint: Path | str,
    options: Options | None = None,
    *,
    output: Path | str | None = None,
    draft: bool = False,
    force: bool = False,
    schematic: bool = True,
    overlay: str | None = None,
    finish: Callable[[Sheet], Sheet] | None = None,
) -> Outcome:
    """Write the sheet unless it breaks a rule, and draw it either way. `finish` may change it before it is judged."""
    conversion = Conversion.prepare(blueprint, options or Options(), output)
    destination = Destination(conversion.sheet_path, conversion.inputs, force=force, schematic=schematic)
    reading = conversion.read()
    sheet = conversion.sheet(reading)
    sheet = finish(sheet) if finish else sheet
    report = judge(sheet)
    shown = None
    if overlay == "doubt":
        shown = doubt_overlay(whole_map(reading.guessed, sheet.symmetry, full_canvas=conversion.options.full_canvas))
    elif overlay:
        shown = overlay_named(overlay, sheet)
    return destination.publish(sheet, report, write=report.ok or draft, remarks=colour_remarks(reading), overlay=shown)


def colour_remarks(reading: Reading) -> list[str]:
    """Which colours were off the key, and what each became."""
    listed, rest = reading.substitutions[:MOST_LISTED_COLOURS], reading.substitutions[MOST_LISTED_COLOURS:]
    remarks = [f"Read {colour} as {name} in {plural(cells, 'cell')}." for colour, name, cells in listed]
    if rest:
        remarks.append(f"Guessed {plural(sum(other.cells for other in rest), 'more cell')}; --overlay doubt shows all.")
    return remarks


def _portable(text: str | None) -> str | None:
    """Text as every file system would spell it, since the id seeds the landscape."""
    return text and unicodedata.normalize("NFC", text.encode("utf-8", "replace").decode())
