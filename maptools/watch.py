"""Watch: make the map again whenever a file that it is made from is saved."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from maptools.errors import InputError, error_context
from maptools.jobs import passes
from maptools.jobs.convert import Conversion, convert
from maptools.jobs.publish import Outcome
from maptools.options import Options
from maptools.project.map_file import save_map_file
from maptools.rules.differences import Differences, differences
from maptools.rules.findings import Report
from maptools.storage.atomic import FileState, state_of
from maptools.storage.watcher import watch_files

# A file that is missing or half written is likely in the middle of a save, so its error is held back for this long.
PATIENCE_S = 0.75


@dataclass(frozen=True)
class Rebuild:
    """One build, and how its findings differ from the last one's."""

    outcome: Outcome
    differences: Differences
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The arguments of `convert`, and with `build` those of `build`. The map file is read afresh each time."""

    options: Options = field(default_factory=Options)
    output: Path | None = None
    build: bool = False
    draft: bool = False
    force: bool = False
    schematic: bool = True
    overlay: str | None = None

    def conversion(self, blueprint: Path) -> Conversion:
        return Conversion.prepare(blueprint, self.options, self.output)

    def make(self, blueprint: Path) -> Outcome:
        command = passes.build if self.build else convert
        return command(
            blueprint,
            self.options,
            output=self.output,
            draft=self.draft,
            force=self.force,
            schematic=self.schematic,
            overlay=self.overlay,
        )


class _WatchedMap:
    """A painting or a map file that is being worked on, with the files that it is made from and into."""

    def __init__(self, blueprint: Path, recipe: Recipe) -> None:
        conversion = recipe.conversion(blueprint)
        self.blueprint = blueprint
        self.recipe = recipe
        self.sheet_path = conversion.sheet_path
        self._inputs = conversion.inputs
        self._sheet_at_start = self.sheet_path, state_of(self.sheet_path)
        self._read_at: list[FileState] = []

    def inputs(self) -> list[Path]:
        """The files that it is made from now, the painting first. While one is broken, those that it last was."""
        states = [state_of(path) for path in self._inputs[1:]]
        if states != self._read_at:
            with suppress(InputError):
                conversion = self.recipe.conversion(self.blueprint)
                self._inputs = conversion.inputs
                self.sheet_path = conversion.sheet_path
                self._read_at = states
        return self._inputs

    def make(self) -> Outcome:
        """`force` applies only to the sheet that was there at the start, and not to a later edit."""
        force = self.recipe.force
        if force:
            self.inputs()  # a new id in the map file is another sheet
            force = (self.sheet_path, state_of(self.sheet_path)) == self._sheet_at_start
        return replace(self.recipe, force=force).make(self.blueprint)


def watch(
    blueprint: Path | str, recipe: Recipe | None = None, stop: threading.Event | None = None, *, save: bool = False
) -> Iterator[Rebuild | InputError]:
    """The result of the first build and of each later save, until `stop` is set.

    `save` moves the recipe's options into the map file, where they can be edited.

    It raises only for what no save of the painting could mend: a wrong name, or an output that may not be replaced.
    """
    recipe = recipe or Recipe()
    watched = _WatchedMap(Path(blueprint), recipe)
    conversion = recipe.conversion(watched.blueprint)
    with error_context(conversion.blueprint):
        conversion.blueprint.stat()
    conversion.destination(force=recipe.force, schematic=recipe.schematic)
    if save:
        save_map_file(conversion.to_save)
        watched = _WatchedMap(watched.blueprint, replace(recipe, options=Options()))
    report = Report()
    trouble = None
    began = 0.0
    for changed in watch_files(watched.inputs, stop or threading.Event()):
        if changed:
            trouble = None
            began = time.perf_counter()
            try:
                outcome = watched.make()
            except InputError as error:
                trouble = error
            else:
                yield Rebuild(outcome, differences(report, outcome.report), time.perf_counter() - began)
                report = outcome.report
        elif trouble and time.perf_counter() - began > PATIENCE_S:
            yield trouble
            trouble = None
