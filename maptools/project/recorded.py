"""The options that a sheet was made with: recording them, and reading them back."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from maptools import bundled
from maptools.errors import error_context
from maptools.layout.players import order_by_places
from maptools.options import DEFAULT_CELL_M, SPECS, Options, plain_value
from maptools.options.kinds import normalise_text
from maptools.project.map_file import with_rules_inlined
from maptools.rules.settings import Thresholds
from maptools.sheet.model import Sheet

# Options as JSON values, with no defaults and with no folders in the names of files. Equal records make equal maps.
OptionsRecord = dict[str, Any]
# The options that a pass records for itself, each with the passes that take it.
PASS_OPTIONS = {"seed": ("tiers", "dress"), "clamp": ("tiers",)}
# Stands for the elevation file, whose name a sheet does not keep, when its path is not on record either.
UNRECORDED_FILE = "ELEVATION-FILE"


def record_options(options: Options) -> OptionsRecord:
    options = with_rules_inlined(options)
    usual_cell_m = None if options.heights else DEFAULT_CELL_M
    implied = {"name": options.id, "seed": options.id, "theatre": options.biome, "metres_per_cell": usual_cell_m}
    record = {
        name: normalise_text(value.name) if isinstance(value, Path) else plain_value(value)
        for name, value in options.chosen.items()
        if value not in (SPECS[name].default, implied.get(name))
    }
    return record | ({"heights": True} if options.heights else {})


def with_record(sheet: Sheet, options: Options) -> Sheet:
    record = record_options(options)
    left_out = ("id", "player_places", *_only_for_passes(record))
    return sheet.with_provenance(options={name: record[name] for name in record if name not in left_out})


def with_credits(sheet: Sheet, options: Options) -> Sheet:
    credits = {"author": options.author, "licence": options.licence, "date": options.date}
    return sheet.with_meta(**{name: text for name, text in credits.items() if text})


def _only_for_passes(record: Mapping[str, Any]) -> list[str]:
    """The sheet itself keeps a seed that has roughened it, or that `tiers` will not be run to keep."""
    keeps_seed = record.get("roughen") or record.get("heights") or record.get("relief") is False
    return [name for name in PASS_OPTIONS if not (name == "seed" and keeps_seed)]


def unused_options(sheet: Sheet) -> list[str]:
    """The options of the passes that have not been run on a sheet."""
    made = sheet.provenance
    return [name for name in _only_for_passes(made.options) if made.passes.keys().isdisjoint(PASS_OPTIONS[name])]


def is_from_a_painting(sheet: Sheet) -> bool:
    return bool(sheet.provenance.sources or sheet.provenance.options)


def options_of(sheet: Sheet, paths: Mapping[str, Path] | None = None, folder: Path = Path()) -> Options:
    """The options that a sheet was made with. A file that they name is where `paths` says, or else in `folder`."""
    made = sheet.provenance
    values = _older_record(sheet) if "fullCanvas" in made.options else dict(made.options)
    values = {name: value for name, value in values.items() if name in SPECS}
    for name, passes in PASS_OPTIONS.items():
        recorded = [made.passes[step].get(name) for step in passes if step in made.passes]
        values[name] = next(filter(None, recorded), values.get(name))
    if "heights" in values:
        values["heights"] = UNRECORDED_FILE
    with error_context("`meta.maptools.options`"):
        options = Options(id=sheet.id).updated(**values)
    files = {name: (paths or {}).get(name, folder / file) for name, file in options.files.items()}
    values = {name: files.get(name, getattr(options, name)) for name in record_options(options)}
    return Options(**values)


def is_made_with(sheet: Sheet, options: Options) -> bool:
    """Whether these options make this sheet. Those of a pass count only once it has been run."""
    order = order_by_places(sheet, options.player_places or [])
    if order != sorted(order):
        return False
    unused = dict.fromkeys(["player_places", *unused_options(sheet)])
    return record_options(options.updated(id=options.id or sheet.id, **unused)) == record_options(options_of(sheet))


def without_usual_seed(options: Options, map_id: str) -> Options:
    """A seed that is the id is as good as none, and is dropped so that both give a sheet of the same bytes."""
    return options.updated(seed=None) if options.seed == map_id else options


def _older_record(sheet: Sheet) -> dict[str, Any]:
    """A sheet of version 0.1 records four options. The rest are read from its fields."""
    made = sheet.provenance
    palette = made.options.get("palette", "default")
    heights = made.options.get("heights")
    usual = msgspec.to_builtins(Thresholds())
    values = {
        "name": sheet.name,
        "mirror": made.passes.get("dress", {}).get("undeclared") or sheet.symmetry,
        "full_canvas": made.options["fullCanvas"],
        "cells": made.options.get("cells"),
        "palette": palette if palette in bundled.names("palette") else f"{palette}.toml",
        "biome": sheet.field("biome"),
        "theatre": sheet.theatre,
        "ffa": made.options.get("ffa"),
        "naval": made.rules.get("naval"),
        "thresholds": {
            key: value for key, value in made.rules.get("thresholds", {}).items() if value != usual.get(key)
        },
        "severities": made.rules.get("severities"),
    }
    if not heights:
        return values | {"metres_per_cell": sheet.cell_m}
    return values | {
        "heights": True,
        "height_range": heights.get("rangeM"),
        "height_encoding": heights.get("encoding"),
        "sea_level": heights.get("seaLevelM"),
        "attribution": sheet.ground_source.get("attribution"),
    }
