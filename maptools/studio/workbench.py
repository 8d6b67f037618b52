"""The maps of one folder, as the studio opens, follows and saves them.

Unsaved work lives in the page, which names its map and the revision that its strokes lie on. The revisions here are
only a cache that the page can refill, so tabs cannot confuse each other and a restart loses nothing.
"""

import hashlib
import json
import os
import threading
import time
from base64 import b64decode
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from msgspec import structs

from maptools.errors import InputError, error_context
from maptools.jobs.convert import make_map
from maptools.jobs.new import starter_canvas
from maptools.jobs.publish import Outcome
from maptools.options import Options
from maptools.options.recipe import Recipe
from maptools.project.conversion import Conversion
from maptools.project.map_file import MapSource, encode_map_file, is_map_file, map_file_for, open_map, read_map_file
from maptools.project.recorded import UNRECORDED_FILE
from maptools.repaint.starter import canvas_side, fewest_players
from maptools.storage.atomic import state_of, write_files
from maptools.storage.ownership import ORIGINAL_SUFFIX
from maptools.storage.watcher import watch_files
from maptools.studio.artwork import Artwork, digest_of, require_unchanged
from maptools.studio.draft import DraftMap
from maptools.studio.earlier_sheet import read_earlier_sheet
from maptools.studio.foreign import needs_import
from maptools.studio.messages import Draft, Margins, Origin, Restore, Source, Starter, Wait
from maptools.studio.names import NewNameNeeded, escape_name, new_painting_path, printable, resolve_name, unused_path
from maptools.studio.replies import Newest
from maptools.studio.revision import Revision

MAX_REVISIONS = 8
MAX_WAIT_S = 2
QUIET_MS = 25  # each step of the wait interrupts the thread that is checking a stroke
UNTITLED = "untitled"


class UnknownRevision(InputError):
    """The server was restarted, or has opened many revisions since."""


@dataclass(frozen=True, kw_only=True)
class Launch(Recipe):
    """The command line. `options`, `output` and `force` are for the map that it names, or else for a new one."""

    path: Path | None = None


class Workbench:
    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.folder = launch.path.parent if launch.path else Path()
        self.closing = threading.Event()
        self._revisions: OrderedDict[str, Revision] = OrderedDict()
        self._lock = threading.RLock()
        self._launched_map_file = open_map(launch.path).map_file if launch.path else None
        self._forced = None
        if launch.path and needs_import(launch.path, launch.options):
            return
        first = self.open(Source(file=escape_name(launch.path) if launch.path else None))
        # `--force` applies to the sheet that is there now, and not to a later edit of it.
        sheet_path = first.artwork.conversion.sheet_path
        self._forced = (sheet_path, state_of(sheet_path)) if launch.force else None

    def open(self, source: Source) -> Revision:
        """The map as the disk has it now, kept for the drafts that will name it."""
        with self._lock:
            return self._remember(self.read(source))

    def read(self, source: Source) -> Revision:
        """The map as the disk has it now. A revision's name is a digest of all that it is made from."""
        path = self._path(source)
        map_file_digest = digest_of(path if is_map_file(path) else map_file_for(path))
        opened = open_map(path)
        is_launched = self._is_launched(source, opened)
        launch = self.launch if is_launched else Launch()
        saved, options = self._find_options(path, opened, launch)
        if source.game:
            options = options.updated(game=source.game)
        first_starter = _first_starter(options) if is_launched or source.file is None else None
        starter = None if os.path.lexists(opened.painting) else source.starter or first_starter
        if starter:
            if opened.painting.suffix.lower() != ".png":
                raise InputError(f"{path}: there is no such file, and the name of a new blueprint must end in .png")
            options = options.updated(mirror=starter.mirror)
        opened = replace(opened, options=options)
        conversion = Conversion.prepare(opened, Options(naval=False), launch.output)
        digests = [digest_of(file) for file in conversion.inputs]
        origin = Origin(
            revision="",
            source=structs.replace(source, starter=starter),
            painting=escape_name(opened.painting),
            painting_digest=digest_of(opened.painting),
            map_file_digest=map_file_digest,
            options=json.dumps(options.chosen, default=os.path.abspath),
            entry_names=tuple(entry.name for entry in conversion.palette.entries),
        )
        name = hashlib.sha256(ascii((origin, digests, saved, conversion.sheet_path)).encode()).hexdigest()[:20]
        known = self._revisions.get(name)
        if known:
            return known
        if starter:
            laid_for = Conversion.prepare(opened, Options(game=starter.game or options.game))
            side = starter.side or canvas_side(starter.players, None, laid_for.palette.game)
            entries = starter_canvas(laid_for, starter.players, side)
            artwork = Artwork.from_entries(conversion, entries, source.margins)
        else:
            artwork = Artwork.open(conversion, source.margins)
        origin = structs.replace(origin, revision=name)
        revision = Revision(origin, opened, saved, artwork)
        with error_context(opened.painting):
            _ = revision.canvas_cells  # refuses a canvas that the mirror does not fit
        return revision

    def open_resized(self, origin: Origin, margins: Margins) -> Revision:
        """A revision with further margins. All are measured from the disk, so no crop is final until it is saved."""
        total = tuple(np.add(origin.source.margins or 0, margins).tolist())
        revision = self.open(structs.replace(origin.source, margins=total if any(total) else None))
        now = revision.origin
        if (now.painting_digest, now.map_file_digest) != (origin.painting_digest, origin.map_file_digest):
            raise InputError("The map has changed on the disk. Save it before you change its size.")
        return revision

    def restore(self, message: Restore) -> None:
        """Rebuild a page's revision: from the painting if that is unchanged, and else from the page's own cells."""
        origin = message.origin
        with self._lock:
            with suppress(InputError):
                if self.open(origin.source).origin.revision == origin.revision:
                    return
            path = self._path(origin.source)
            painting = resolve_name(self.folder, origin.painting)
            with suppress(InputError):
                painting = open_map(path).painting if origin.source.file else painting
            map_file = path if is_map_file(path) else map_file_for(painting)
            is_unchanged = origin.map_file_digest and digest_of(map_file) == origin.map_file_digest
            stored = read_map_file(map_file)[1] if is_unchanged else None
            source = MapSource(painting, map_file, stored, _decode_options(origin.options))
            output = self.launch.output if self._is_launched(origin.source, source) else None
            artwork = _restore_artwork(Conversion.prepare(source, Options(naval=False), output), message)
            self._remember(Revision(origin, source, source.stored or Options(), artwork))

    def draft(self, draft: Draft) -> DraftMap:
        with self._lock:
            if draft.revision not in self._revisions:
                raise UnknownRevision("the studio no longer has the painting that this page shows")
            return _open_draft(self._remember(self._revisions[draft.revision]), draft)

    def wait(self, message: Wait) -> Newest:
        """The newest revision's name, once it is another or after a while, and what keeps the disk from being read."""
        source = message.source
        newest = known = message.revision
        trouble = ""
        deadline = time.monotonic() + MAX_WAIT_S
        watched = [self._path(source)]
        revision = self._revisions.get(known)
        if revision:
            watched += revision.artwork.conversion.inputs
        for changed in watch_files(lambda: watched, self.closing, QUIET_MS):
            if changed:
                try:
                    origin = self.open(source).origin
                    if origin.source.starter and not source.starter:  # the page may hold the only copy now
                        raise InputError(f"{self._path(source).name} is no longer there. Save writes it again.")
                    newest = origin.revision
                    trouble = ""
                except InputError as error:
                    trouble = str(error)
                    deadline = time.monotonic() + MAX_WAIT_S  # the rest of the file may be on its way
            if newest != known or time.monotonic() > deadline:
                break
        return Newest(newest, printable(trouble))

    def save(self, draft: DraftMap, name: str | None) -> tuple[Revision, list[Path]]:
        """Write the painting and its map file, both or neither. Gives the new revision and the files that changed."""
        revision = draft.revision
        with self._lock:
            is_launched = self._is_launched(revision.origin.source, revision.source)
            if name is None:
                source, contents = self._update_files(draft)
                file = revision.origin.source.file
            else:
                source, contents = self._new_files(draft, name)
                file = escape_name(source.painting)
                is_launched = is_launched and not revision.origin.source.file
            write_files(contents)
            if is_launched and (name is None or self._output_is_free()):  # its map file has the options from now on
                self._launched_map_file = source.map_file
                self.launch = replace(self.launch, options=Options())
            return self.open(Source(file=file)), list(contents)

    def write_sheet(self, revision: Revision, *, landscape: bool, keep: bool) -> Outcome:
        """Run `build` or `convert` on the saved files. With `keep`, a sheet that has a landscape is built again."""
        source = revision.origin.source
        sheet_path = revision.artwork.conversion.sheet_path
        with self._lock:
            output = self.launch.output if self._is_launched(source, revision.source) else None
            force = self._forced == (sheet_path, state_of(sheet_path))
            earlier = read_earlier_sheet(sheet_path, revision.source.painting)
            other = earlier.other_painting
            if other and not force:
                advice = f"give this map another id in {revision.source.map_file.name}, or save it under a new name"
                raise InputError(f"{sheet_path.name} is the sheet of {other.name}; {advice}")
            build = landscape or (keep and earlier.has_landscape)
            return make_map(
                self._path(source), Recipe(output=output, build=build, draft=self.launch.draft, force=force)
            )

    def _find_options(self, path: Path, opened: MapSource, launch: Launch) -> tuple[Options, Options]:
        """The options of the map file or else of the sheet, and those with the command line's on top."""
        saved = opened.stored
        if saved:
            return saved, open_map(path, launch.options).options
        if os.path.lexists(opened.painting):
            sheet_path = Path(launch.output or replace(opened, options=launch.options).sheet_path)
            saved = read_earlier_sheet(sheet_path, opened.painting).options
        if not (saved or launch is self.launch or self.launch.path):  # it has no options of its own to override
            return Options(), self.launch.options.updated(id=None)
        options = launch.options.over(saved or Options())
        if Path(options.heights or "").name == UNRECORDED_FILE:
            raise InputError(f"{opened.painting}: its sheet does not name the file of its real ground; give --heights")
        return saved or Options(), options

    def _update_files(self, draft: DraftMap) -> tuple[MapSource, dict[Path, bytes]]:
        revision = draft.revision
        options = draft.conversion.keeping_teams(draft.reading).to_save.options
        source = revision.source
        sheet_path = revision.artwork.conversion.sheet_path
        if revision.origin.source.starter and not source.stored and not self.launch.force and sheet_path.exists():
            raise NewNameNeeded(f"{sheet_path.name} is there already, and one map never replaces another.")
        owner = _painting_of(source.map_file) or source.painting
        if state_of(owner) != state_of(source.painting):
            raise NewNameNeeded(f"{source.map_file.name} is the map file of {owner.name}.")
        if revision.origin.source.margins and options.original:
            raise NewNameNeeded(f"Its ground is resized too, and {Path(options.original).name} is never replaced.")
        contents = revision.artwork.update(draft.strokes)
        on_disk = require_unchanged(source.map_file, revision.origin.map_file_digest)
        source = replace(source, stored=source.stored if on_disk else None, options=options)
        if source.stored != options:
            contents[source.map_file] = encode_map_file(source)
        return source, contents

    def _new_files(self, draft: DraftMap, name: str) -> tuple[MapSource, dict[Path, bytes]]:
        revision = draft.revision
        options = draft.conversion.keeping_teams(draft.reading).source.options
        painting = new_painting_path(self.folder, name)
        # The id names the sheet, so only a new map keeps one. The seed keeps the landscape that the author has seen.
        is_id_free = not revision.origin.source.file and not (self.folder / f"{options.id}.json").exists()
        options = options.updated(
            id=options.id if is_id_free else None,
            seed=options.seed or draft.conversion.options.id,
            cells=None if revision.artwork.flattens(draft.strokes) else options.cells,
        )
        contents = {painting: revision.artwork.encode(draft.strokes)}
        if revision.origin.source.margins and options.original:
            ground_file = painting.with_suffix(ORIGINAL_SUFFIX)
            contents[ground_file] = b64decode(draft.conversion.original)
            options = options.updated(original=ground_file)
        source = MapSource(painting, map_file_for(painting), None, options)
        original = revision.source
        template = original if digest_of(original.map_file) == revision.origin.map_file_digest else None
        return source, contents | {source.map_file: encode_map_file(source, template)}

    def _output_is_free(self) -> bool:
        return self.launch.force or not (self.launch.output and Path(self.launch.output).exists())

    def _is_launched(self, source: Source, opened: MapSource) -> bool:
        """Whether this is the map that the command line named, and so takes its options."""
        if self._launched_map_file is None:
            return source.file is None
        return source.file is not None and opened.map_file == self._launched_map_file

    def _path(self, source: Source) -> Path:
        return unused_path(self.folder, UNTITLED) if source.file is None else resolve_name(self.folder, source.file)

    def _remember(self, revision: Revision) -> Revision:
        name = revision.origin.revision
        self._revisions[name] = revision
        self._revisions.move_to_end(name)
        if len(self._revisions) > MAX_REVISIONS:
            self._revisions.popitem(last=False)
        return revision


# The page asks several things of each draft, and every step of a drag goes back to the draft that it began on.
_open_draft = lru_cache(maxsize=2)(DraftMap)


def _painting_of(map_file: Path) -> Path | None:
    """Pictures that share a stem share a map file, which leads to only one of them."""
    with suppress(InputError):
        return open_map(map_file).painting
    return None


def _decode_options(text: str) -> Options:
    try:
        return Options(**json.loads(text))
    except (ValueError, TypeError) as error:
        raise InputError("the page's options are not understood") from error


def _restore_artwork(conversion: Conversion, message: Restore) -> Artwork:
    origin = message.origin
    entries = np.frombuffer(message.entries, np.uint8)
    if origin.entry_names != tuple(entry.name for entry in conversion.palette.entries):
        raise InputError("the palette has other entries than this page paints with; put it back as it was to save")
    if origin.painting_digest and digest_of(conversion.blueprint) == origin.painting_digest:
        return Artwork.open(conversion, origin.source.margins)
    if not entries.size or entries.size % message.canvas_width or entries.max() >= len(origin.entry_names):
        raise InputError("these cells do not make a canvas")
    artwork = Artwork.from_entries(conversion, entries.reshape(-1, message.canvas_width))
    return replace(artwork, digest=origin.painting_digest)


def _first_starter(options: Options) -> Starter:
    return Starter(players=fewest_players(options.mirror_mode), mirror=str(options.mirror))
