"""New: a canvas to start painting on."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from maptools.errors import InputError
from maptools.grid.arrays import Codes, Mask, dilate
from maptools.layout.canvas import canvas_cells
from maptools.layout.players import with_player_places
from maptools.options import SPECS, Options
from maptools.options.kinds import TEXT
from maptools.painting.image import as_picture, png_bytes
from maptools.painting.palette import Kind
from maptools.project.conversion import Conversion
from maptools.project.map_file import MapSource, encode_map_file, open_map
from maptools.repaint.starter import (
    MAX_PLAYERS,
    canvas_side,
    fewest_players,
    largest_side,
    paint_entries,
    starter_entries,
)
from maptools.repaint.strokes import StrokedCanvas
from maptools.repaint.trial import Trial
from maptools.rules.findings import Report
from maptools.rules.ruler import judge, settings_for
from maptools.storage.atomic import write_files
from maptools.storage.ownership import require_new


@dataclass(frozen=True)
class Canvas:
    """A new painting's width and height, the options in its map file, and what converting it would say.

    `map_file` is None if nothing was written, because the canvas breaks a rule.
    """

    size: tuple[int, int]
    options: Options
    remarks: tuple[str, ...]
    report: Report
    map_file: Path | None


def new(
    blueprint: Path | str,
    options: Options | None = None,
    *,
    players: int | None = None,
    oil: int | None = None,
    size: int | None = None,
    land_cover: Path | str | None = None,
    draft: bool = False,
) -> Canvas:
    """Write a starter canvas and a map file with these options. On real ground it shows the sea and the cliffs.

    `land_cover` is an ESA WorldCover raster to paint that ground from. If the ground leaves the canvas with an error,
    it is written only as a `draft`.
    """
    from maptools.repaint.resources import oil_shortfall  # it loads SciPy, which writing a copy does without

    require_new_blueprint(Path(blueprint))
    conversion = Conversion.prepare(blueprint, options or Options())
    options = conversion.source.options
    players = fewest_players(options.mirror_mode) if players is None else players
    game = conversion.palette.game
    side = canvas_side(players, size, game)
    if game.limits.max_players < players <= MAX_PLAYERS:
        raise InputError(f"{game.title} holds at most {game.limits.max_players} players; give fewer --players")
    if options.cells is not None:
        raise InputError(f"{blueprint}: a new canvas has one pixel a cell, so leave out --cells")
    if land_cover and not conversion.elevation:
        raise InputError("--land-cover describes real ground, so it needs --heights")
    if conversion.elevation:
        from maptools.elevation.land_cover import CREDIT
        from maptools.repaint.real_ground_starter import ground_entries

        cover = Path(land_cover) if land_cover else None
        limits = conversion.settings.thresholds
        entries = ground_entries(players, side, conversion.elevation, options, conversion.palette, limits, cover)
        entries = _with_resources(entries, conversion, oil)
        if cover and CREDIT not in (options.attribution or ""):
            options = options.updated(attribution="; ".join(filter(None, (options.attribution, CREDIT))))
    else:
        entries = starter_canvas(conversion, players, side, oil)
    image = paint_entries(entries, conversion.palette)
    reading = conversion.read(as_picture(image))
    sheet = conversion.sheet(reading)
    options = with_player_places(options, sheet)
    remarks = conversion.remarks(reading, sheet) + oil_shortfall(sheet, oil)
    report = judge(sheet)
    if not (report.ok or conversion.elevation):
        other = [error for error in report.errors if error.rule != "starts-too-close"]
        if other:
            raise InputError(f"{blueprint}: a canvas with these options breaks `{other[0].rule}`: {other[0].message}")
        cramped = f"{players} starts are too close on {side} cells of {sheet.cell_m:g} m"
        larger = "--size or --metres-per-cell" if side < largest_side(game) else "--metres-per-cell, or fewer --players"
        raise InputError(f"{blueprint}: {cramped}; give a larger {larger}")
    if side == largest_side(game) < canvas_side(players, size):
        remarks.append(f"The map is kept to {side} cells a side, which is the most that {game.title} holds.")
    by_sea = None if report.ok else judge(sheet, settings_for(sheet, naval=True))
    if by_sea and by_sea.ok:
        options = replace(options, naval=True)
        report = by_sea
        remarks.append("The sea parts the starts, so this is a naval map until you paint a way across.")
    map_file = write_new_map(image, Path(blueprint), options) if report.ok or draft else None
    return Canvas(image.size, options, tuple(remarks), report, map_file)


def starter_canvas(conversion: Conversion, players: int, side: int, oil: int | None = None) -> Codes:
    """Open ground with starts and their resources, as indices of the palette's entries."""
    entries = starter_entries(players, side, conversion.options, conversion.palette, conversion.settings.thresholds)
    return _with_resources(entries, conversion, oil)


def _with_resources(entries: Codes, conversion: Conversion, oil: int | None) -> Codes:
    """The canvas with `oil` dots for each start. They are as large as the starts', unless each cell is a resource."""
    from maptools.repaint.lands import find_prize
    from maptools.repaint.resources import oil_for, plan_resources

    options = conversion.options
    palette = conversion.palette
    resource = palette.index(Kind.PIN, palette.game.main_resource.lower())
    reading = conversion.read(as_picture(paint_entries(entries, palette)))
    canvas = StrokedCanvas(
        palette, canvas_cells(entries.shape, options), lambda _: reading, conversion.sheet_as_painted
    )
    trial = Trial(canvas, entries)
    dots: Mask = np.zeros(entries.shape, bool)
    for edit in plan_resources(trial, oil_for(trial.sheet, oil), find_prize(trial)):
        dots.put(list(edit.paint), True)
    if not options.oil_fields:
        dots = dilate(dots, corners=True)
    if dots.shape == trial.sheet.shape and not trial.mirror.is_radial:
        dots = trial.mirror.mirror(dots)
    return np.where(dots, np.uint8(resource), entries)


def require_new_blueprint(path: Path) -> None:
    require_new(path, "a painting")
    if path.suffix.lower() != ".png":
        raise InputError(f"{path}: a new blueprint is a PNG, so its name must end in .png")


def write_new_map(
    image: Image.Image | bytes,
    path: Path,
    options: Options,
    *,
    like: MapSource | None = None,
    also: Mapping[Path, bytes] | None = None,
) -> Path:
    """Write a painting or a PNG's bytes, its map file and the files in `also`, all or none. Return the map file.

    A changed copy of the map `like` starts from the text of that map's file. It drops the id, so that it has its
    own sheet, and keeps the landscape by a seed. A map file that has outlived its painting is updated.
    """
    require_new_blueprint(path)
    if like:
        own_id = options.id if options.id != like.options.id else None
        options = options.updated(id=own_id, seed=options.seed or options.id or like.painting.stem)
    source = open_map(path, options)
    if source.stored is not None:
        other = None
        with suppress(InputError):
            other = open_map(source.map_file).painting
        if other:
            raise InputError(f"{source.map_file}: this is the map file of {other.name}; choose another name")
        if like:  # the copy must be read as the original is, so the old file keeps only its text options
            unset = [name for name, spec in SPECS.items() if spec.kind is not TEXT and name not in options.given]
            source = open_map(path, options.updated(**dict.fromkeys(unset)))
            like = None
    if not isinstance(image, bytes):
        image = png_bytes(image)
    write_files({**(also or {}), source.map_file: encode_map_file(source, template=like), path: image})
    return source.map_file
