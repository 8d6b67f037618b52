"""A page's unsaved strokes and fields on their revision, and the sheets that they make."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache

import msgspec
import numpy as np
from msgspec import structs

from maptools.errors import InputError
from maptools.grid.arrays import Ints
from maptools.jobs.passes import add_landscape
from maptools.options import Options
from maptools.options.kinds import Teams
from maptools.painting.read import Reading
from maptools.project.conversion import Conversion
from maptools.project.recorded import without_usual_seed
from maptools.repaint.strokes import UNTOUCHED, StrokedCanvas
from maptools.repaint.trial import Trial
from maptools.sheet.model import Sheet
from maptools.studio.canvas import DraftCanvas
from maptools.studio.messages import Choices, Draft
from maptools.studio.revision import Revision

FIELDS = tuple(name for name in Choices.__struct_fields__ if name not in ("briefing", "build"))


class DraftMap:
    """`strokes` is a grid [y, x] of the canvas, with a palette entry or UNTOUCHED on each cell."""

    def __init__(self, revision: Revision, draft: Draft) -> None:
        strokes = np.frombuffer(draft.strokes, np.uint8)
        canvas = revision.artwork.reading.entries
        paintable = [index for index, entry in enumerate(revision.palette.entries) if entry.colours]
        if strokes.size != canvas.size or not np.isin(strokes, [0, *paintable, UNTOUCHED]).all():
            raise InputError("these strokes do not fit the canvas")
        if draft.pixels:
            revision, cells = _lay_pixels(revision, draft.pixels)
            strokes = strokes.copy()
            strokes[cells] = UNTOUCHED
        self.revision = revision
        self.choices = draft.choices
        self._cleared = draft.cleared
        self.strokes = strokes.reshape(canvas.shape)

    @cached_property
    def reading(self) -> Reading:
        return self.revision.artwork.read(self.strokes)

    @cached_property
    def canvas(self) -> DraftCanvas:
        return DraftCanvas(self.revision, self.reading.entries, self.reading.guessed, self.choices.oil_fields)

    @cached_property
    def conversion(self) -> Conversion:
        """Its `source` is the map as it would be saved. Chosen teams follow starts that are added or removed."""
        teams = self.choices.teams or None
        if teams and len(teams) > 1:
            with suppress(InputError):  # a painting that makes no sheet is still saved
                sheet = self._conversion_with(None).sheet_as_painted(self.reading)
                # A deleted start that the map file still names keeps its number.
                teams = _fit_teams(teams, len(sheet.starts) + len(sheet.provenance.painting.lost_starts))
        return self._conversion_with(teams)

    @property
    def trial(self) -> Trial:
        """For the tools that try strokes out."""
        revision = self.revision
        to_sheet = self.conversion.sheet_as_painted
        canvas = StrokedCanvas(revision.palette, revision.canvas_cells, revision.artwork.read, to_sheet)
        return Trial(canvas, self.strokes)

    def convert(self, *, record_painting: bool = False) -> Sheet:
        artwork = self.revision.artwork
        picture = artwork.repaint(self.strokes) if record_painting and not artwork.readonly_reason else None
        return self.conversion.sheet(self.reading, picture)

    @cached_property
    def landscape(self) -> Sheet:
        """What `build` would make."""
        return add_landscape(self.convert(record_painting=True), self.conversion.options)

    def as_shown(self, sheet: Sheet) -> Sheet:
        return sheet.cleared() if self._cleared else sheet

    def _conversion_with(self, teams: Teams | None) -> Conversion:
        source = self.revision.source
        opened = self.revision.artwork.conversion
        values = {name: msgspec.to_builtins(getattr(self.choices, name)) for name in FIELDS}
        values["teams"] = teams
        values["cells"] = opened.options.cells  # which a resize changes
        for unit in values["units"]:
            if not unit["id"]:
                del unit["id"]
        values["mission"] = {**(source.options.mission or {}), "briefing": self.choices.briefing}
        naval = opened.settings.naval or self.choices.naval
        options = opened.options.updated(**values | {"naval": naval})
        return replace(
            opened,
            source=replace(source, options=source.options.updated(**values)),
            options=without_usual_seed(options, options.id or ""),
            settings=structs.replace(opened.settings, naval=naval),
        )


def choices_of(options: Options, *, build: bool) -> Choices:
    types = {field.name: field.type for field in structs.fields(Choices)}
    given = [name for name in FIELDS if getattr(options, name) is not None]
    files = {name: str(path) for name, path in options.files.items()}
    values = {name: msgspec.convert(files.get(name, getattr(options, name)), types[name]) for name in given}
    return Choices(**values, briefing=(options.mission or {}).get("briefing", ""), build=build)


@lru_cache(maxsize=1)  # every draft has the same ones until the next save or undo
def _lay_pixels(revision: Revision, pixels: bytes) -> tuple[Revision, Ints]:
    """The revision with a draft's `pixels` in its picture, and their cells."""
    rows = np.frombuffer(pixels, "<u4", len(pixels) // 8 * 2).reshape(-1, 2)
    if (rows[:, 0] >= revision.artwork.reading.entries.size).any():
        raise InputError("these pixels do not fit the canvas")
    return replace(revision, artwork=revision.artwork.with_pixels(rows)), rows[:, 0]


def _fit_teams(teams: Teams, players: int) -> Teams | None:
    """The teams less players who are gone, and a team for each new one. None if that leaves under two."""
    kept = [tuple(player for player in team if player <= players) for team in teams]
    added = [(player,) for player in range(1, players + 1) if not any(player in team for team in teams)]
    fitted = tuple(team for team in [*kept, *added] if team)
    return fitted if len(fitted) > 1 else None
