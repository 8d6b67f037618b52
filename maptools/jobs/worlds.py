"""World: a layout becomes a package, which appears whole or not at all."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from maptools.errors import InputError, error_context
from maptools.options.kinds import normalise_text
from maptools.project.sources import changed_sources
from maptools.render.overlays import make_overlay
from maptools.render.plan import Line, Overlay
from maptools.render.schematic import draw_schematic
from maptools.rules.findings import Report
from maptools.sheet.model import Sheet
from maptools.storage.atomic import making_folders, staging_path, write_files
from maptools.storage.ownership import require_new
from maptools.storage.signatures import sign_png
from maptools.world.assembly import World, assemble_world
from maptools.world.checking import check_package
from maptools.world.documents import SCHEMATIC, SHEET, SeaLevels
from maptools.world.layout import read_layout
from maptools.world.package import package_files

JOIN_COLOUR = 255, 255, 255
JOIN_OPACITY = 56
LABEL_COLOUR = 255, 255, 255
LABEL_INSET_SHARE = 0.03


@dataclass(frozen=True)
class BuiltWorld:
    """`sheet_path` is None when the seas lie at several levels, and `view` is then only fit for drawing."""

    view: Sheet
    levels: list[SeaLevels]
    report: Report
    sheet_path: Path | None
    schematic_path: Path
    remarks: tuple[str, ...] = ()


def build_world(layout: Path | str, output: Path | str) -> BuiltWorld:
    layout = Path(layout)
    output = Path(output)
    require_new(output, "a folder")
    with error_context(layout):
        entries = read_layout(layout)
        world = assemble_world(entries, layout.parent, normalise_text(layout.stem) or "world")
        files = package_files(world, sign_png(draw_schematic(world.view, world.report, _sources_overlay(world))))
        # Staleness depends on the folder, so it is no finding: the same sheets must give the same package.
        paths = {source.id: source.path(layout.parent) for source in entries.sources}
        remarks = []
        for source, sheet in zip(world.plan.sources, world.sources, strict=True):
            changed = " and ".join(changed_sources(sheet, paths[source.id]))
            if changed:
                remarks.append(
                    f"{source.id}: its sheet is stale, as {changed} changed after it was made. Build it again."
                )
    with making_folders([output]):
        _publish(files, output)
    sheet_path = output / SHEET if SHEET in files else None
    return BuiltWorld(world.view, world.plan.sea_levels, world.report, sheet_path, output / SCHEMATIC, tuple(remarks))


def _publish(files: Mapping[str, bytes], output: Path) -> None:
    """Write a hidden folder beside the output, check what reached the disk, and give it its name in one step."""
    with error_context(output):
        output.parent.mkdir(parents=True, exist_ok=True)
        stage = staging_path(output)
        stage.mkdir()
    try:
        with error_context(output):
            write_files({stage / name: data for name, data in files.items()})
            errors = check_package(stage).errors
            if errors:
                raise InputError(f"the package failed its own check, so it was not published: {errors[0].message}")
        require_new(output, "a folder")
        with error_context(output):
            stage.rename(output)
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _sources_overlay(world: World) -> Overlay:
    """The joins and each source's name. With several sea levels the map hides true heights, so the joins show them."""
    plan = world.plan
    labels = []
    for source, levels in zip(plan.sources, plan.sea_levels, strict=True):
        ys, xs = plan.window_of(source)
        place = ((xs.start + xs.stop - 1) / 2, ys.start + max(plan.shape) * LABEL_INSET_SHARE)
        labels.append(Line([place] * 2, LABEL_COLOUR, f"{source.id}: sea at {levels.final_sea_level_m:g} m"))
    if world.sheet:
        wash = np.zeros((*plan.shape, 4), np.uint8)
        wash[plan.joins] = (*JOIN_COLOUR, JOIN_OPACITY)
        return Overlay("World", [(JOIN_COLOUR, "joins")], wash, labels)
    heights = make_overlay("height", world.view.with_fields(heightmap=world.grids.heights))
    if heights.wash is not None:
        heights.wash[~plan.joins | ~world.view.drivable] = 0
    return replace(heights, title="Joins, by height", lines=labels)
