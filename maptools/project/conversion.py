"""A map with all the files that it names read, from which sheets are made."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from maptools.errors import InputError, error_context
from maptools.game.load import load_game
from maptools.game.model import Game
from maptools.layout.assembly import Layout
from maptools.layout.land import Draft
from maptools.layout.players import with_player_places
from maptools.layout.scenario import add_scenario, moved_start_remarks, scenario_remarks
from maptools.layout.stamps import read_stamp
from maptools.options import Options
from maptools.painting.image import Picture, read_picture
from maptools.painting.palette import Palette, load_palette, stamp_files
from maptools.painting.read import Reading, read_paint
from maptools.project.map_file import MapSource, open_map, with_rules_inlined
from maptools.project.recorded import with_credits, with_record, without_usual_seed
from maptools.project.replacing import require_no_option_dropped
from maptools.project.sources import describe_option_file, describe_painting, heights_files
from maptools.rules.ruler import settings_for
from maptools.rules.settings import Settings
from maptools.sheet.model import Sheet
from maptools.sheet.provenance import PAINTING, SourceFile
from maptools.sheet.reading import read_sheet
from maptools.storage.signatures import is_drawing
from maptools.textfiles import parse_as, require_file

if TYPE_CHECKING:
    from maptools.elevation.raster import Elevation


@dataclass(frozen=True)
class Conversion:
    """A map with the files that its options name already read, ready to turn pictures into sheets.

    `source.options` are as the author gave them. `options` also has the id, and the rules file's values in its place.
    """

    source: MapSource
    sheet_path: Path
    options: Options
    palette: Palette
    settings: Settings
    elevation: "Elevation | None"
    source_files: Mapping[str, SourceFile]
    original: str

    @classmethod
    def prepare(
        cls, source: MapSource | Path | str, options: Options, output: Path | str | None = None
    ) -> "Conversion":
        """`source` is a painting or a map file, and `options` override the map file's."""
        if isinstance(source, MapSource):
            source = replace(source, options=options.over(source.options))
        else:
            source = open_map(source, options)
        source.options.check()
        map_id = source.options.id or Path(output or source.painting).stem
        if not map_id or (output is None and set(map_id) & set("/\\\0")):
            raise InputError(
                f"{source.painting}: the id {map_id!r} cannot name a file; choose another --id, or give -o"
            )
        with source.naming("rules"):
            options = with_rules_inlined(source.options).updated(id=map_id)
        options = without_usual_seed(options, options.id or "")
        with source.naming("game"):
            game = load_game(options.game)
        with source.naming("palette"):
            palette = load_palette(options.palette, game)
        with source.naming("heights"):
            elevation = _elevation(options)
        if isinstance(options.base, Path):
            with source.naming("base"):
                read_stamp(options.base, game)
        with source.naming("original"):
            original = _original(options)
        files = {name: describe_option_file(name, path, palette) for name, path in options.files.items()}
        sheet_path = Path(output or source.sheet_path)
        return cls(source, sheet_path, options, palette, _settings(options, game), elevation, files, original)

    @property
    def blueprint(self) -> Path:
        return self.source.painting

    @property
    def inputs(self) -> list[Path]:
        """Every file that the sheet is made from, with the map file even if there is none yet."""
        named = list(self.source.options.files.values())
        named += heights_files(Path(self.options.heights), missing=True) if self.options.heights else []
        named += stamp_files(self.options.base) if isinstance(self.options.base, Path) else []
        return list(dict.fromkeys([self.blueprint, self.source.map_file, *self.palette.inputs, *named]))

    def picture(self) -> Picture:
        with error_context(self.blueprint):
            require_file(self.blueprint)
            if is_drawing(self.blueprint):
                raise InputError("this is a picture that maptools drew, not a painting")
            return read_picture(self.blueprint, a_cell_a_pixel=self.options.cells is None)

    def read(self, picture: Picture | None = None) -> Reading:
        """The cells of the blueprint, or of a picture that stands in for it."""
        picture = picture or self.picture()
        with error_context(self.blueprint):
            return read_paint(picture, self.palette, self.options.grid, self.settings.thresholds.colour_distance)

    def sheet(self, reading: Reading, picture: Picture | None = None, *, bases: bool = True) -> Sheet:
        """The sheet before any pass. Given the `picture` that was read, it records the painting's name and digest.

        A sheet that is only judged needs no automatic `bases`.
        """
        options = self.options
        with error_context(self.blueprint):
            layout = Layout(reading, self.palette, options, self.settings, self.elevation)

        def lay_out(draft: Draft) -> Sheet:
            with error_context(self.blueprint):
                sheet = with_record(layout.sheet(draft), options)
            with error_context(self.blueprint if self.source.stored is None else self.source.map_file):
                return add_scenario(sheet, options, self.palette.pin_types)

        sheet = lay_out(layout.draft)
        if options.roughen:
            from maptools.layout.roughen import roughen

            sheet = roughen(layout, sheet, lay_out, options.roughen, options.seed or sheet.id)
        if bases and sheet.game.engine:
            from maptools.placement.bases import with_bases

            with error_context(self.blueprint):
                sheet = with_bases(sheet)
        fields = {name: value for name, value in (options.sheet or {}).items() if name not in sheet.document}
        painting = {PAINTING: describe_painting(self.blueprint, picture)} if picture else {}
        sheet = with_credits(sheet.with_fields(**fields), options)
        if self.original:
            sheet = sheet.with_provenance(original=self.original)
        return sheet.with_provenance(sources=msgspec.to_builtins({**painting, **self.source_files}))

    def sheet_as_painted(self, reading: Reading) -> Sheet:
        """With every edge where the painting has it, for trying out strokes. Roughening adds no fault to it."""
        return replace(self, options=self.options.updated(roughen=0)).sheet(reading, bases=False)

    def remarks(self, reading: Reading, sheet: Sheet) -> list[str]:
        """What the author should know of how the painting, and any ground under it, were read."""
        remarks = reading.remarks + scenario_remarks(sheet, self.palette.pin_types)
        remarks += moved_start_remarks(sheet, self.options)
        if "roughenedBy" in sheet.meta:
            cells = f"{sheet.meta['roughenedBy']} and not by {self.options.roughen}"
            remarks.append(f"Roughened by {cells}, as more would change how the map plays. Try another --seed.")
        if sheet.game.engine:
            from maptools.placement.bases import base_remarks

            remarks += base_remarks(sheet)
        if not self.elevation:
            return remarks
        from maptools.layout.real_ground.remarks import ground_remarks

        return remarks + ground_remarks(self.elevation, reading.entries.shape, self.options, sheet)

    def require_no_option_dropped(self, earlier: Sheet | None) -> None:
        if earlier:
            require_no_option_dropped(earlier, self.sheet_path, self.source, self.options.id or "")

    def require_own_options(self) -> None:
        """For a run that writes no sheet: refuse to forget an option that the painting's own sheet was made with."""
        earlier = None
        with suppress(InputError):
            earlier = read_sheet(self.sheet_path) if self.source.stored is None else None
        self.require_no_option_dropped(earlier)

    @property
    def to_save(self) -> MapSource:
        """The map as `--save` writes it. A new map file keeps this run's landscape, even if `-o` gave the id."""
        if self.source.stored is not None:
            return self.source
        return replace(self.source, options=self.source.options.updated(seed=self.options.seed or self.options.id))

    def keeping_teams(self, reading: Reading | None = None) -> "Conversion":
        """This conversion with `with_player_places` done to the options that it saves."""
        if not self.options.teams:
            return self
        with suppress(InputError):  # a painting that makes no sheet is still saved
            options = with_player_places(self.source.options, self.sheet_as_painted(reading or self.read()))
            return replace(self, source=replace(self.source, options=options))
        return self


def _settings(options: Options, game: Game) -> Settings:
    values = msgspec.to_builtins(settings_for(game, naval=options.naval))
    values["thresholds"] |= options.thresholds or {}
    values["severities"] |= options.severities or {}
    return parse_as(values, Settings)


def _original(options: Options) -> str:
    if options.original is None:
        return ""
    from maptools.warzone.original import read_original

    return read_original(Path(options.original))


def _elevation(options: Options) -> "Elevation | None":
    if options.heights is None:
        return None
    from maptools.elevation.raster import read_elevation

    return read_elevation(options)
