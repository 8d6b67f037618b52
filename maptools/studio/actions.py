"""What the page can ask for. Each action takes the workbench and a message, and its annotations are the protocol."""

from collections.abc import Callable
from typing import Any

from maptools import bundled
from maptools.errors import InputError
from maptools.game.load import load_game
from maptools.grid.mirror import MIRRORS
from maptools.jobs import export as exporting
from maptools.jobs.publish import schematic_path_for
from maptools.jobs.textures import refresh_textures
from maptools.movement.measurements import Measurements
from maptools.options import SPECS
from maptools.options.kinds import AUTOMATIC_BASES
from maptools.render.overlays import OVERLAYS
from maptools.render.schematic import draw_schematic
from maptools.repaint.starter import player_counts
from maptools.rules.ruler import judge
from maptools.sheet.records import Biome
from maptools.storage.signatures import sign_png
from maptools.studio import edits, fairness_view, imports, map_views, messages, replies, scene_view, views
from maptools.studio.names import NewNameNeeded, escape_name, printable, unused_path
from maptools.studio.resizing import Resizing
from maptools.studio.workbench import Workbench


def menus(bench: Workbench, message: messages.Message) -> replies.Menus:
    return replies.Menus(
        launched=escape_name(bench.launch.path) if bench.launch.path else None,
        games={name: load_game(name).title for name in bundled.names("game")},
        bases=AUTOMATIC_BASES,
        biomes=list(Biome),
        players_by_mirror={name: player_counts(mirror) for name, mirror in MIRRORS.items()},
        starter_sides=(messages.MIN_STARTER_SIDE, messages.MAX_STARTER_SIDE),
        overlays=list(OVERLAYS),
        exports={name: target.title for name, target in exporting.TARGETS.items()},
        keys=list(SPECS),
    )


def folder(bench: Workbench, message: messages.Message) -> replies.Folder:
    name = printable(bench.folder.resolve().name or bench.folder.resolve())
    return replies.Folder(name, views.list_folder(bench.folder))


def preview(bench: Workbench, message: messages.Source) -> replies.Preview:
    return views.make_preview(bench.read(message))


def document(bench: Workbench, message: messages.Source) -> replies.Document:
    return views.describe_revision(bench.open(message), build=bench.launch.build)


def resize(bench: Workbench, message: messages.Resize) -> replies.Resized:
    draft = bench.draft(message.draft)
    resizing = Resizing(draft.revision.artwork.conversion, draft.reading.entries, message.margins)
    revision = bench.open_resized(draft.revision.origin, message.margins)
    return replies.Resized(views.describe_revision(revision), resizing.sources.astype("<i4").tobytes())


def check(bench: Workbench, message: messages.Draft) -> map_views.Verdict:
    draft = bench.draft(message)
    sheet = draft.convert()
    return map_views.describe_map(draft.as_shown(sheet), judge(sheet), draft.canvas.stamp_footprints())


def measure(bench: Workbench, message: messages.Measure) -> fairness_view.Measures:
    """The map with its landscape, which is what `analyse` measures and what is played."""
    draft = bench.draft(message.draft)
    measured = Measurements(draft.as_shown(draft.landscape), message.domain)
    return fairness_view.describe_measures(draft.landscape, measured, message.overlay)


def scene(bench: Workbench, message: messages.Draft) -> scene_view.Scene:
    draft = bench.draft(message)
    return scene_view.describe_scene(draft.as_shown(draft.landscape), judge(draft.landscape))


def save(bench: Workbench, message: messages.Save) -> replies.Saved:
    draft = bench.draft(message.draft)
    before = draft.revision
    try:
        if message.name is None and (message.rename or not before.origin.source.file):
            reason = f"{before.source.painting.name} stays as it is."
            raise NewNameNeeded("This map has no file yet." if before.origin.source.starter else reason)
        revision, written = bench.save(draft, message.name)
    except NewNameNeeded as error:
        error.suggestion = unused_path(bench.folder, before.source.painting.stem).name
        raise
    try:
        made = bench.write_sheet(revision, landscape=draft.choices.build, keep=not message.drops_landscape)
        sheet_path = made.sheet_path
        held_back = f"The sheet was not written, since the map has {made.report.verdict}."
        remarks = list(made.remarks) if sheet_path else [held_back]
    except InputError as error:
        sheet_path = None
        remarks = [f"The sheet was not written. {error}"]
    files = [*(written or [revision.source.painting]), *filter(None, [sheet_path])]
    return replies.Saved(
        document=views.describe_revision(revision),
        written=[printable(path.name) for path in files],
        sheet=printable(sheet_path.name) if sheet_path else None,
        remarks=list(map(printable, remarks)),
    )


def download(bench: Workbench, message: messages.Download) -> replies.File:
    draft = bench.draft(message.draft)
    sheet = draft.landscape if message.landscape else refresh_textures(draft.convert(record_painting=True))
    sheet_path = draft.conversion.sheet_path
    if message.what == "sheet":
        report = judge(sheet)
        remarks = [] if report.ok else [f"It is a draft, with {report.verdict}."]
        return replies.File(printable(sheet_path.name), sheet.encoded, remarks)
    if message.what == "schematic":
        picture = sign_png(draw_schematic(sheet, judge(sheet)))
        return replies.File(printable(schematic_path_for(sheet_path).name), picture)
    resamples = message.what in exporting.TARGETS and exporting.TARGETS[message.what].resamples
    export = exporting.download(sheet, message.what, size=message.size if resamples and message.size else None)
    return replies.File(export.filename, export.data, export.remarks)


_OWN = (menus, folder, preview, document, resize, check, measure, scene, save, download)
ACTIONS: dict[str, Callable[[Workbench, Any], object]] = {
    action.__name__: action for action in (*_OWN, Workbench.restore, Workbench.wait, *edits.ACTIONS, *imports.ACTIONS)
}
