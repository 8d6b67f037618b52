"""Validate: the ruler, on files."""

import os
from pathlib import Path

from maptools.errors import InputError, error_context
from maptools.game.load import load_game
from maptools.game.resolve import ENGINES
from maptools.jobs.load import load
from maptools.options import Options
from maptools.rules.findings import Report
from maptools.rules.ruler import for_engine, for_game, judge, settings_for


def validate(
    path: Path | str, rules: Path | str | None = None, *, naval: bool = False, game: Path | str | None = None
) -> Report:
    """Judge a sheet, a painting or a map file by a rules file, or else by its own settings. A folder is a world.

    A `game` that is an export target goes on top of the map's own, as in an export. Any other takes its place.
    """
    if os.path.isdir(path):  # noqa: PTH112, as Path.is_dir raises on a name that is too long
        from maptools.world.checking import check_package

        if game:
            raise InputError(f"{path}: --game judges one map, and this is a world; name a sheet in it")
        return check_package(Path(path))
    engine = game.lower() if isinstance(game, str) and game.lower() in ENGINES else None
    options = Options(rules=rules, naval=True) if naval else Options(rules=rules)
    loaded = load(Path(path), options.updated(game=game) if game and not engine else options)
    sheet = loaded.sheet
    changed = loaded.changed_sources()
    with error_context(path):
        if game:
            sheet = for_engine(sheet, engine) if engine else for_game(sheet, load_game(game))
        return judge(sheet, settings_for(sheet, rules, naval=naval), changed_sources=changed)
