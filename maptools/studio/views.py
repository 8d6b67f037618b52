"""The folder and the open painting, as the page is told of them."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from PIL import Image

from maptools.errors import InputError
from maptools.painting.image import png_bytes
from maptools.project.map_file import open_map, stem_of
from maptools.repaint.starter import paint_entries
from maptools.storage.ownership import MAP_FILE_SUFFIX
from maptools.storage.signatures import is_drawing
from maptools.studio.draft import choices_of
from maptools.studio.earlier_sheet import read_earlier_sheet
from maptools.studio.foreign import OPENED_SUFFIXES
from maptools.studio.map_views import describe_key_entry
from maptools.studio.names import escape_name, printable
from maptools.studio.replies import Document, ListedMap, Preview
from maptools.studio.resizing import tied_sides
from maptools.studio.revision import Revision

PREVIEW_PX = 256


def describe_revision(revision: Revision, *, build: bool = False) -> Document:
    """`build` ticks the landscape box even if the sheet on the disk has none."""
    conversion = revision.artwork.conversion
    reading = revision.artwork.reading
    cells = revision.canvas_cells
    options = conversion.options
    limits = conversion.settings.thresholds
    game = conversion.palette.game
    mirror = options.mirror_mode
    built = read_earlier_sheet(conversion.sheet_path, conversion.blueprint).has_landscape
    return Document(
        origin=revision.origin,
        key=hashlib.sha256(os.fsencode(conversion.blueprint.resolve())).hexdigest()[:20],
        file=printable(conversion.blueprint.name),
        id=options.id or "",
        summary=_describe_extent(revision),
        images=mirror.copies,
        radial=mirror.is_radial,
        tied_sides=tied_sides(mirror),
        seams=mirror.seams,
        width=cells.shape[1],
        height=cells.shape[0],
        canvas_width=reading.entries.shape[1],
        canvas_cells=cells.astype("<i4").tobytes(),
        entries=reading.entries.tobytes(),
        guessed=reading.guessed.tobytes(),
        pixels=revision.artwork.off_key_pixels.tobytes(),
        advice=reading.advice,
        palette=[describe_key_entry(entry, game) for entry in conversion.palette.entries],
        bridge_widths=(limits.bridge_least_width_cells, limits.bridge_most_width_cells),
        choices=choices_of(revision.source.options, build=build or built),
        saved_choices=choices_of(revision.saved, build=built),
        domains=list(game.movers),
        unit_types=[name for name in game.units if game.unit_mover(name)],
    )


def list_folder(folder: Path) -> list[ListedMap]:
    """The folder's map files, then its pictures and Warzone maps, less what maptools drew or a map reads."""
    files = []
    with suppress(OSError):
        files = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".") and path.is_file()]
    map_files = [path for path in files if path.name.lower().endswith(MAP_FILE_SUFFIX)]
    listed = []
    used = set[object]()
    for path in map_files:
        title = None
        painting = path
        try:
            source = open_map(path)
            title = source.options.name
            painting = source.painting
            used |= {painting, source.options.heights}
        except InputError:  # its preview will say what is wrong
            used |= {file for file in files if file.stem == stem_of(path)}
        listed.append(_list_map(path, title, painting))
    others = [path for path in files if path.suffix.lower() in OPENED_SUFFIXES and path not in used]
    return listed + [_list_map(path, None, path) for path in others if not is_drawing(path)]


def make_preview(revision: Revision) -> Preview:
    image = paint_entries(revision.artwork.reading.entries.take(revision.canvas_cells), revision.palette)
    image.thumbnail((PREVIEW_PX, PREVIEW_PX), Image.Resampling.NEAREST)
    return Preview(picture=png_bytes(image), summary=_describe_extent(revision))


def _describe_extent(revision: Revision) -> str:
    height, width = revision.canvas_cells.shape
    mirror = revision.source.options.mirror_mode
    symmetry = f"mirror {mirror}" if mirror.copies > 1 else "no mirror"
    return f"{width} \u00d7 {height} cells \u00b7 {symmetry}"


def _list_map(path: Path, title: str | None, painting: Path) -> ListedMap:
    stem = painting.stem.removesuffix(".map")
    return ListedMap(file=escape_name(path), title=printable(title or stem), label=printable(painting.name))
