"""A layout's sheets, put together as a world."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from maptools.grid.arrays import Floats
from maptools.rules.findings import Report, Severity
from maptools.rules.ruler import judge, settings_for
from maptools.sheet.compose import compose_sheet
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import Tile
from maptools.world.documents import SCHEMA_VERSION, Placements
from maptools.world.join_warnings import join_warnings
from maptools.world.layout import Layout
from maptools.world.placing import ITEM_LISTS, place_things, place_zones, sheet_entries
from maptools.world.plan import Plan
from maptools.world.sources import north_bearing, read_sources
from maptools.world.stitching import WorldGrids, fill_gaps, stitch

# These judge heights against a single water level, or a sheet's file.
SINGLE_SEA_RULES = ("cliff-unmarked", "base-cramped", "water-undrawn", "over-budget", "size-nonstandard")


@dataclass(frozen=True)
class World:
    """`sources` are the sheets, in the plan's order.

    `view` is the world as a sheet. With seas at several levels it is fit only for drawing and for routes.
    """

    plan: Plan
    sources: Sequence[Sheet]
    grids: WorldGrids
    placements: Placements
    view: Sheet
    report: Report

    @property
    def sheet(self) -> Sheet | None:
        return None if self.plan.common_sea_level_m is None else self.view


def assemble_world(layout: Layout, folder: Path, default_id: str) -> World:
    plan, sheets = read_sources(layout, folder)
    grids = stitch(plan, sheets)
    placements = place_things(plan, sheets, grids.heights)
    level = plan.common_sea_level_m
    heights = _heights_above_local_sea(plan, grids) if level is None else grids.heights
    view = compose_sheet(
        map_id=layout.id or default_id,
        name=layout.name or layout.id or default_id,
        theatre=sheets[0].theatre or sheets[0].biome.value,
        biome=sheets[0].biome,
        cell_m=plan.cell_m,
        tiles=grids.tiles,
        heights=heights,
        paint=grids.paint,
        starts=(),
        objects=(),
        water_level=level or 0,
        source=_merge_credits(sheets),
        game=sheets[0].game,
    ).with_fields(
        schema_version=SCHEMA_VERSION,
        terrain=grids.terrain,
        zones=place_zones(plan, sheets),
        **{name: sheet_entries(getattr(placements, name)) for name in ("starts", *ITEM_LISTS)},
    )
    settings = settings_for(sheets[0].game, naval=layout.naval or any(settings_for(sheet).naval for sheet in sheets))
    is_real_ground = any("heights" in sheet.provenance.options for sheet in sheets)
    view = view.with_steps(grids.steps, grids.ramps).with_meta(northBearingDeg=north_bearing(sheets[0]))
    view = view.with_provenance(options={"heights": {}} if is_real_ground else {}, rules=msgspec.to_builtins(settings))
    if (~view.water & (view.levels < 0)).any():
        view = view.with_meta(realSurface=True)
    if level is None:
        severities = {**settings.severities, **dict.fromkeys(SINGLE_SEA_RULES, Severity.OFF)}
        settings = msgspec.structs.replace(settings, severities=severities)
    return World(plan, sheets, grids, placements, view, _make_report(plan, grids, judge(view, settings)))


def _heights_above_local_sea(plan: Plan, grids: WorldGrids) -> Floats:
    """Heights over a water level that eases from each source's to the next."""
    above = grids.heights - fill_gaps(plan.water_levels(), plan)
    return np.where(grids.tiles == Tile.WATER, above, np.maximum(above, 0))


def _merge_credits(sheets: Sequence[Sheet]) -> dict[str, Any]:
    """The sheet's `meta.source`, which keeps the credit for any real ground."""
    credits = [sheet.meta["source"].get("attribution") for sheet in sheets if sheet.is_dem]
    if not credits:
        return {"kind": "synthetic"}
    return {"kind": "dem", "attribution": "; ".join(dict.fromkeys(str(text) for text in credits if text)) or None}


def _make_report(plan: Plan, grids: WorldGrids, judged: Report) -> Report:
    """A world is ground to build on, and need not be a match as it stands, so a broken rule is a warning here."""
    findings = [
        replace(finding, severity=Severity.WARNING) if finding.severity is Severity.ERROR else finding
        for finding in judged.findings
    ]
    return Report((*join_warnings(plan, grids), *findings), judged.omitted)
