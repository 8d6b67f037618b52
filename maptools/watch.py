"""Watch: make the map again whenever a file that it is made from is saved."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from maptools.errors import InputError, error_context
from maptools.jobs.convert import destination_for, make_map
from maptools.jobs.publish import Outcome
from maptools.options import Options
from maptools.options.recipe import Recipe
from maptools.project.conversion import Conversion
from maptools.project.map_file import save_map_file
from maptools.rules.differences import Differences, differences
from maptools.rules.findings import Report
from maptools.storage.atomic import FileState, state_of
from maptools.storage.watcher import watch_files
from maptools.textfiles import require_file

# A file that is missing or half written is likely in the middle of a save, so its error is held back for this long.
PATIENCE_S = 0.75


@dataclass(frozen=True)
class Rebuild:
    """One build, and how its findings differ from the last one's."""

    outcome: Outcome
    differences: Differences
    seconds: float


class _WatchedMap:
    """A painting or a map file that is being worked on, with the files that it is made from and into."""

    def __init__(self, blueprint: Path, recipe: Recipe) -> None:
        conversion = Conversion.prepare(blueprint, recipe.options, recipe.output)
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
                conversion = Conversion.prepare(self.blueprint, self.recipe.options, self.recipe.output)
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
        return make_map(self.blueprint, replace(self.recipe, force=force))


def watch(
    blueprint: Path | str, recipe: Recipe | None = None, stop: threading.Event | None = None
) -> Iterator[Rebuild | InputError]:
    """The result of the first build and of each later save, until `stop` is set.

    A recipe's `save` moves its options into the map file, where they can be edited.

    It raises only for what no save of the painting could mend: a wrong name, or an output that may not be replaced.
    """
    recipe = recipe or Recipe()
    watched = _WatchedMap(Path(blueprint), recipe)
    conversion = Conversion.prepare(blueprint, recipe.options, recipe.output)
    with error_context(conversion.blueprint):
        require_file(conversion.blueprint)
    destination_for(conversion, recipe)
    if recipe.save:
        save_map_file(conversion.keeping_teams().to_save)
        watched = _WatchedMap(watched.blueprint, replace(recipe, options=Options(), save=False))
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
