"""Checking a package from its own files: that each is whole and of this version, and then that they agree."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from maptools.errors import InputError, error_context
from maptools.limits import MAX_SHEET_BYTES
from maptools.rules.findings import MAX_FINDINGS_A_RULE, Finding, Report, Severity
from maptools.sheet.reading import decode_sheet
from maptools.textfiles import validation_error
from maptools.world import agreement
from maptools.world.documents import (
    DESCRIPTOR,
    PLACEMENTS,
    REPORT,
    SCHEMA_VERSION,
    SCHEMATIC,
    SHEET,
    TERRAIN,
    Descriptor,
    Placements,
    TerrainDocument,
    WorldReport,
)
from maptools.world.package import encode_descriptor, sha256
from maptools.world.plan import Plan

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    schema_version: int | None = None


def check_package(folder: Path) -> Report:
    """The package's errors or, if it has none, the warnings that it was made with."""
    with error_context(folder):
        if not (folder / DESCRIPTOR).is_file():
            raise InputError(f"this folder has no {DESCRIPTOR}, so it is no world; name a sheet, or a world's folder")
        checker = _Checker(folder)
        warnings = checker.run()
    counts = {rule: len(messages) - MAX_FINDINGS_A_RULE for rule, messages in checker.errors.items()}
    errors = tuple(
        Finding(rule, Severity.ERROR, message)
        for rule, messages in checker.errors.items()
        for message in messages[:MAX_FINDINGS_A_RULE]
    )
    return Report(errors or warnings, {rule: count for rule, count in counts.items() if count > 0})


class _Checker:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.errors: dict[str, list[str]] = {}

    def run(self) -> tuple[Finding, ...]:
        data = self._read(DESCRIPTOR)
        world = self._decode(DESCRIPTOR, data, Descriptor)
        if world is None:
            return ()
        if encode_descriptor(world) != data:
            self._add_errors("world-hash", f"{DESCRIPTOR} has changed since the world was made.")
        plan = None
        with self._catch_malformed(DESCRIPTOR):
            plan = Plan(world.sources, world.gap_cells, world.metres_per_cell, world.sea_level_policy)
        if plan is None:
            return ()
        self._add_errors("world-water", *agreement.check_water_regions(world, plan))
        if (world.height, world.width) != plan.shape or world.patches != list(plan.patches):
            message = f"The size or the patches in {DESCRIPTOR} are not those that its sources and gap_cells give."
            self._add_errors("world-mismatch", message)

        files = self._read_companions(world, plan)
        terrain = self._decode(TERRAIN, files.get(TERRAIN), TerrainDocument)
        placements = self._decode(PLACEMENTS, files.get(PLACEMENTS), Placements)
        report = self._decode(REPORT, files.get(REPORT), WorldReport)
        sheet = None
        if self._decode(SHEET, files.get(SHEET), _Versioned):
            with self._catch_malformed(SHEET):
                sheet = decode_sheet(files[SHEET])
        if report and (report.sea_level_policy != plan.policy or report.sources != plan.sea_levels):
            message = f"The policy or the sea levels in {REPORT} are not those that follow from {DESCRIPTOR}."
            self._add_errors("world-mismatch", message)
        if terrain and placements:
            self._add_errors("world-mismatch", *agreement.check_ground(terrain, placements, sheet, plan))
        return tuple(report.findings) if report else ()

    def _read_companions(self, world: Descriptor, plan: Plan) -> dict[str, bytes]:
        """The package's other files, by name. Only the standard names are opened, whatever the descriptor lists."""
        names = [TERRAIN, PLACEMENTS, REPORT, SCHEMATIC]
        if plan.common_sea_level_m is not None:
            names.append(SHEET)
        if sorted(world.companions) != sorted(names):
            self._add_errors("world-file", f"{DESCRIPTOR} must list exactly these companions: {', '.join(names)}.")
        read = {name: self._read(name) for name in names}
        files = {name: data for name, data in read.items() if data is not None}
        for name, data in files.items():
            if sha256(data) != world.companions.get(name):
                self._add_errors("world-hash", f"{name} does not have the SHA-256 that {DESCRIPTOR} gives for it.")
        return files

    def _read(self, name: str) -> bytes | None:
        path = self.folder / name
        if not path.is_file():
            self._add_errors("world-file", f"{name} is missing.")
        elif path.stat().st_size > MAX_SHEET_BYTES:
            self._add_errors("world-file", f"{name} is over the limit of {MAX_SHEET_BYTES // 1_000_000} MB.")
        else:
            return path.read_bytes()
        return None

    def _decode(self, name: str, data: bytes | None, shape: type[T]) -> T | None:
        if data is not None:
            with self._catch_malformed(name):
                version = msgspec.json.decode(data, type=_Versioned).schema_version
                if version == SCHEMA_VERSION:
                    return msgspec.json.decode(data, type=shape)
                says = "has no schema_version" if version is None else f"says schema_version {version}"
                self._add_errors("world-version", f"{name} {says}, and every document must say {SCHEMA_VERSION}.")
        return None

    @contextmanager
    def _catch_malformed(self, name: str) -> Iterator[None]:
        try:
            yield
        except (InputError, ValueError, RecursionError) as error:
            self._add_errors("world-file", f"{name} is malformed: {validation_error(error, '')}.")

    def _add_errors(self, rule: str, *messages: str) -> None:
        for message in messages:
            self.errors.setdefault(rule, []).append(message)
