"""The import screen: a picture or a Warzone map is sketched as its fields change, and then becomes a painting."""

import hashlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from maptools.colours import hex_colour
from maptools.errors import InputError, error_context
from maptools.game.model import START
from maptools.jobs.importing import Source, prepare_import, read_source, sketch_import
from maptools.options import Options
from maptools.painting.image import png_bytes, read_picture
from maptools.storage.atomic import FileState, state_of, write_files
from maptools.storage.ownership import require_new
from maptools.studio import messages, replies
from maptools.studio.artwork import digest_of
from maptools.studio.foreign import OPENED_SUFFIXES, is_package, needs_import
from maptools.studio.map_views import describe_key_entry
from maptools.studio.names import escape_name, new_painting_path, printable, resolve_name, unused_path
from maptools.studio.workbench import Workbench
from maptools.warzone.package import map_names

THUMBNAIL_PX = 512


def upload(bench: Workbench, message: messages.Upload) -> str:
    """Copy a file from elsewhere into the folder, under a name that no other file or map has."""
    wanted = resolve_name(bench.folder, message.name)
    if wanted.suffix.lower() not in OPENED_SUFFIXES:
        raise InputError(f"{wanted.name} is neither a picture nor a Warzone map (.wz).")
    if digest_of(wanted) == hashlib.sha256(message.data).hexdigest():
        return escape_name(wanted)
    path = unused_path(bench.folder, wanted.stem, wanted.suffix)
    write_files({path: message.data})
    return escape_name(path)


def importable(bench: Workbench, message: messages.Source) -> replies.Importable | None:
    """None for a file that opens as it is."""
    path = resolve_name(bench.folder, message.file or "")
    if not needs_import(path, _launched_options(bench, path)):
        return None
    if is_package(path):
        return replies.Importable(None, map_names(path))
    with error_context(path):
        image = Image.fromarray(read_picture(path).pixels)
    image.thumbnail((THUMBNAIL_PX, THUMBNAIL_PX))
    return replies.Importable(png_bytes(image), [])


def sketch(bench: Workbench, message: messages.Import) -> replies.Sketched:
    source, options = _read(bench, message)
    players = message.seating.players if message.seating else None
    drawn = sketch_import(source, options, paints=message.paints, players=players)
    palette = source.palette
    looks = [describe_key_entry(entry, palette.game).look for entry in palette.entries]
    return replies.Sketched(
        picture=png_bytes(Image.fromarray(np.array(looks, np.uint8)[drawn.entries])),
        name=printable(unused_path(bench.folder, message.map or source.path.stem).name),
        game=printable(drawn.options.game),
        mirror=drawn.options.mirror_mode.value,
        images=drawn.options.mirror_mode.copies,
        has_starts=any(palette.entries[entry].becomes == START for entry in np.unique(drawn.entries)),
        groups=[(group.colour, group.share, group.paint) for group in drawn.groups],
        paints={name: hex_colour(looks[entry]) for name, entry in palette.paints.items()},
        remarks=drawn.remarks,
    )


def adopt(bench: Workbench, message: messages.Import) -> replies.Adopted:
    """Write the painting and its map file. No file is replaced."""
    source, options = _read(bench, message)
    output = new_painting_path(bench.folder, message.name)
    seating = message.seating
    players = oil = None
    if seating:
        players = seating.players
        oil = seating.oil
        options = options.updated(teams=seating.teams, ffa=seating.ffa)
    imported = prepare_import(source, output, options, paints=message.paints, players=players, oil=oil)
    for path in imported.files:  # laying out the players takes a while
        require_new(path, "an import")
    write_files(imported.files)
    if bench.launch.path == source.path:  # the map file has the command line's options from now on
        bench.launch = replace(bench.launch, options=Options())
    return replies.Adopted(escape_name(output), imported.remarks)


def _launched_options(bench: Workbench, path: Path) -> Options:
    return bench.launch.options if bench.launch.path in (None, path) else Options()


def _read(bench: Workbench, message: messages.Import) -> tuple[Source, Options]:
    path = resolve_name(bench.folder, message.file)
    fields = {name: getattr(message, name) for name in ("cells", "mirror", "game") if getattr(message, name)}
    options = Options(**fields).over(_launched_options(bench, path))
    reading = {name: value for name, value in options.chosen.items() if name in ("cells", "palette", "game")}
    return _read_source(path, state_of(path), message.map or None, **reading), options


@lru_cache(maxsize=2)
def _read_source(path: Path, _: FileState, map_name: str | None, **options: Any) -> Source:
    return read_source(path, Options(**options), map_name)


ACTIONS = (upload, importable, sketch, adopt)
