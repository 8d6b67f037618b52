"""One sheet in place of another: refusing a run that forgets an option, and saying what has changed."""

from pathlib import Path

from maptools.errors import InputError, error_context
from maptools.layout.players import order_by_places, player_places
from maptools.options import RULE_TABLES, SCENARIO_KEYS, SPECS, Options, flag_for
from maptools.options.kinds import normalise_text
from maptools.project.command_line import command_line, quote, spell_option, spell_value
from maptools.project.map_file import MapSource
from maptools.project.recorded import OptionsRecord, is_from_a_painting, options_of, record_options, unused_options
from maptools.project.sources import Sources
from maptools.sheet.model import Sheet
from maptools.sheet.provenance import PAINTING


def require_no_option_dropped(earlier: Sheet, sheet_path: Path, source: MapSource, map_id: str) -> None:
    """Refuse to stand in for a sheet that was made with an option which neither the caller nor a map file names."""
    if source.stored is not None or not is_from_a_painting(earlier):
        return
    given = source.options
    with error_context(sheet_path):
        before = options_of(earlier, Sources.of_sheet(earlier, sheet_path).paths, source.painting.parent)
    # A table that is named at all is replaced whole.
    tables = [name for name, value in given.chosen.items() if isinstance(value, dict)]
    if "rules" in given.given:
        tables += RULE_TABLES
    kept = given.over(before.updated(**dict.fromkeys(tables)))
    now = record_options(given.updated(id=map_id))
    dropped = {
        name: value
        for name, value in record_options(kept).items()
        if value != now.get(name) and name not in given.given
    }
    if not dropped:
        return
    scenario = [flag_for(name) for name in SCENARIO_KEYS if name in dropped]
    if scenario:
        raise InputError(
            f"{sheet_path}: this was made with a map file that had {', '.join(scenario)}, so nothing was written. "
            f"Put {source.map_file.name} back beside the painting, or use `build --force` to drop the scenario"
        )
    words = " ".join(spell_option(name, value) for name, value in dropped.items())
    origin = " (as a --rules file sets them)" if dropped.keys() & set(RULE_TABLES) else ""
    raise InputError(
        f"{sheet_path}: this was made with {words}{origin}, which this run leaves out, so nothing was written. "
        "To change an option, name its new value. To make the same map and save its options, run:\n  "
        + _saving_command(earlier, sheet_path, source.painting, kept)
    )


def describe_changes(earlier: Sheet, sheet: Sheet) -> list[str]:
    """Lines that say how a sheet differs from the one that it replaces, in its options, its letters and its passes."""
    changes = {
        "Changed from the earlier sheet: {}.": "; ".join(_changed_options(earlier, sheet)),
        "Letters mean other terrains than in the earlier sheet: {}.": "; ".join(_changed_letters(earlier, sheet)),
        "A start has moved, which renumbered the players and changed the teams. To keep the earlier ones, put this "
        "at the top of the map file: player_places = {}": _places_of_earlier_teams(earlier, sheet),
        "Dropped the passes that the earlier sheet had: {}.": ", ".join(
            name for name in earlier.provenance.passes if name not in sheet.provenance.passes
        ),
    }
    return [line.format(listed) for line, listed in changes.items() if listed]


def _places_of_earlier_teams(earlier: Sheet, sheet: Sheet) -> str:
    """Empty unless a start has moved, and the same `teams` now make other starts allies."""
    teams = sheet.provenance.options.get("teams")
    if not teams or teams != earlier.provenance.options.get("teams") or len(earlier.starts) != len(sheet.starts):
        return ""
    places = player_places(earlier)
    if sorted(places) == sorted(player_places(sheet)):
        return ""
    moves = zip(earlier.starts, order_by_places(sheet, places), strict=True)
    fates = {(start.team, sheet.starts[index].team) for start, index in moves}
    return str(places) if len(fates) > len(sheet.teams) else ""


def _saving_command(earlier: Sheet, sheet_path: Path, painting: Path, options: Options) -> str:
    """The command that makes this sheet again and writes its map file."""
    output = []
    usual_id = painting.stem
    if sheet_path != painting.parent / f"{options.id}.json":
        output = ["-o", quote(str(sheet_path))]
        usual_id = sheet_path.stem
    if options.id == normalise_text(usual_id):
        options = options.updated(id=None)
    return command_line("build" if earlier.provenance.passes else "convert", painting, options, [*output, "--save"])


def _changed_options(earlier: Sheet, sheet: Sheet) -> list[str]:
    if not (is_from_a_painting(earlier) and is_from_a_painting(sheet)):
        return []
    try:
        before = record_options(options_of(earlier))
        after = record_options(options_of(sheet))
    except InputError:  # a record that was edited says nothing
        return []
    changes = []
    old = earlier.provenance.sources.get(PAINTING)
    new = sheet.provenance.sources.get(PAINTING)
    if old and new and old.name != new.name:
        changes.append(f"the painting was {old.name} and is now {new.name}")
    for name in SPECS:
        if before.get(name) == after.get(name) or name in unused_options(sheet):
            continue
        how = "" if name in SCENARIO_KEYS else f" was {_show(name, before)} and is now {_show(name, after)}"
        changes.append(flag_for(name) + how)
    return changes


def _changed_letters(earlier: Sheet, sheet: Sheet) -> list[str]:
    """Every sheet carries its game, which says what each letter is."""
    before = earlier.game.names
    changes = []
    for code, name in sheet.game.names.items():
        old = before.get(code, name)
        if old != name:
            cure = f' (to keep it, give [terrains.{old}] letter = "{chr(code)}")' if old in sheet.game.terrains else ""
            changes.append(f"{chr(code)} was {old} and is now {name}{cure}")
    return changes


def _show(name: str, record: OptionsRecord) -> str:
    value = record.get(name, SPECS[name].default)
    if isinstance(value, bool):
        return "on" if value else "off"
    return "not set" if value is None else quote(spell_value(name, value))
