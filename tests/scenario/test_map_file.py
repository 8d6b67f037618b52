"""A scenario's tables: from the map file into the sheet, and back into the file."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maptools import InputError, Options, read_sheet
from maptools.project.map_file import encode_map_file, open_map
from tests.kit import meadow, run, run_json, saved, sheet_of, west_half

FILE, QUICK = Path("map.map.toml"), "--no-schematic"
TEXT = """painting = "map.png"
id = "map"

[[starts]]
at = [0, 30]
player = 2
faction = "North"

[[objects]]
type = "oil"
at = [11, 22]

# The vanguard
[[units]]
type = "Tank"  # the only one
player = 1
at = [60, 10]
facing = -90

# The rearguard
[[units]]
type = "Infantry"
player = 2
at = [20, 40]
id = "guard"

# What they fight for
[[zones]]
id = "middle"
from = [36, 28]
to = [43, 35]

[mission]
briefing = "Hold it."

# First
[[mission.objectives]]
kind = "Hold"
player = 1
zone = "middle"
seconds = 120

[[mission.triggers]]
when = { seconds = 30 }
say = "Go"
"""


def written(text=TEXT):
    FILE.write_text(text)
    return saved(meadow())


def after_saving(text=TEXT, **changes):
    source = open_map(written(text))
    return encode_map_file(replace(source, options=source.options.updated(**changes))).decode()


def test_the_tables_fill_the_sheet():
    run("convert", written(), QUICK)
    sheet = read_sheet("map.json")
    assert sheet.field("starts") == [
        {"player": 1, "team": 1, "x": 69, "y": 30},
        {"player": 2, "team": 2, "x": 10, "y": 30, "faction": "North"},
    ]
    assert sheet.field("objects")[-1] == {"type": "Oil", "x": 11, "y": 22, "placed": True}
    assert sheet.field("units") == [
        {"type": "Tank", "player": 1, "x": 60, "y": 10, "yawDeg": 270},
        {"type": "Infantry", "player": 2, "x": 20, "y": 40, "id": "guard"},
    ]
    box = {"x0M": 720, "y0M": 560, "x1M": 880, "y1M": 720}
    assert sheet.field("zones") == [{"id": "middle", "shape": "rect", "role": "area", **box}]
    assert sheet.mission.objectives[0].kind == "hold"
    assert sheet.mission.triggers == [{"when": {"seconds": 30}, "say": "Go"}]


@given(st.sampled_from([1, 1.1, 7.3, 12.5, 20, 30.87]), st.integers(0, 60), st.integers(0, 3))
def test_a_zone_is_read_back_as_its_cells_at_any_cell_size(cell_m, first, more):
    zone = {"id": "a", "from": [first, first], "to": [first + more, first]}
    assert sheet_of(meadow(), zones=[zone], metres_per_cell=cell_m).zones[0][2:] == (first, first, first + more, first)


def test_renumbered_allies_stay_allies_and_teams_go_by_the_new_numbers():
    half, starts = west_half(("S", 10, 50)), [{"at": [69, 50], "player": 1}]
    sides = [(start.player, start.team, start.x) for start in sheet_of(half, mirror="x", starts=starts).starts]
    assert sides == [(1, 1, 69), (2, 2, 10), (3, 1, 69), (4, 2, 10)]
    assert [start.team for start in sheet_of(half, mirror="x", starts=starts, teams="1,2/3,4").starts] == [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [
        ("facing", "facin", "`units`: entry 1: unknown key 'facin'; did you mean 'facing'?"),
        ("[20, 40]", "[20]", "`units`: entry 2: `at`"),
        ("[20, 40]", "[20.5, 40]", "`units`: entry 2: `at[0]`"),
        ("player = 2\nat", "at", "`units`: entry 2: Object missing required field `player`"),
        ("facing = -90", "facing = nan", "`facing`"),
        ("[[zones]]", "[zones]", "`zones`: this must be a list of tables"),
        (
            "[mission]",
            '[[zones]]\nid = "middle"\nfrom = [0, 0]\nto = [1, 1]\n[mission]',
            "2 zones have the id 'middle'",
        ),
        ("briefing", "breifing", "`mission`: unknown key 'breifing'; did you mean 'briefing'?"),
        ('"Hold"', '"held"', "did you mean 'hold'?"),
        ('zone = "middle"', "", "needs a `zone`"),
        ("seconds = 30", "seconds = inf", "JSON has no number inf"),
        ("player = 2\nfaction", "player = 3\nfaction", "`starts`: entry 1: there is no player 3"),
        ('"oil"', '"start"', "a start is painted"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_entry(right, wrong, named):
    message = run("convert", written(TEXT.replace(right, wrong)), QUICK, status=2).stderr
    assert named in message
    assert FILE.name in message


def test_too_many_units_are_refused():
    with pytest.raises(InputError, match="10001 entries is over the limit"):
        Options(units=[{"type": "Tank", "player": 1, "at": [1, 1]}] * 10_001)


def test_the_tables_have_no_command_line_options():
    assert "No such option" in run("convert", written(), "--units", "[]", status=2).stderr


def test_a_type_that_the_game_lacks_gets_a_remark():
    assert "Did you mean 'Tank'?" in run("convert", written(TEXT.replace('"Tank"', '"Tnak"')), QUICK).stdout


def test_an_edit_to_the_scenario_makes_the_sheet_stale_and_a_comment_does_not():
    def is_stale():
        return "sheet-stale" in [finding["rule"] for finding in run_json("validate", "map.json")["findings"]]

    run("convert", written(), QUICK)
    FILE.write_text(TEXT.replace("# The vanguard", "# The spearhead"))
    assert not is_stale()
    for edit in (("[60, 10]", "[61, 10]"), ("Hold it.", "Take it."), ("North", "South"), ("[43, 35]", "[44, 35]")):
        FILE.write_text(TEXT.replace(*edit))
        assert is_stale()


def test_saving_another_option_keeps_the_scenario_as_typed():
    run("convert", written(), "--biome", "snow", "--save", QUICK)
    assert FILE.read_text().replace('biome = "snow"\n', "") == TEXT


def test_a_moved_unit_changes_one_line():
    tank, guard = open_map(written()).options.units
    assert after_saving(units=[tank | {"at": [61, 11]}, guard]) == TEXT.replace("[60, 10]", "[61, 11]")


def test_comments_stay_above_their_own_entries():
    tank, guard = open_map(written()).options.units
    new = '[[units]]\ntype = "Scout"\nplayer = 1\nat = [1, 2]\n\n# What they'
    scout = {"type": "Scout", "player": 1, "at": [1, 2]}
    assert after_saving(units=[tank, guard, scout]) == TEXT.replace("# What they", new)
    assert '# The rearguard\n[[units]]\ntype = "Infantry"' in after_saving(units=[guard])
    for units in ([tank], [guard], None):
        assert "# What they fight for\n[[zones]]" in after_saving(units=units)


def test_entries_that_are_mixed_by_topic_keep_their_order():
    extra = '\n# Later\n[[units]]\ntype = "Scout"\nplayer = 1\nat = [1, 2]\n\n# The end\n'
    text = TEXT.replace('"Hold it."', '"""\n[Part 1]\n# is no comment"""') + extra
    tank, _, scout = open_map(written(text)).options.units
    rearguard = text[text.index("# The rearguard") : text.index("# What they")]
    expected = text.replace("[1, 2]", "[3, 4]").replace(rearguard, "")
    assert after_saving(text, units=[tank, scout | {"at": [3, 4]}]) == expected


units = st.fixed_dictionaries(
    {"type": st.sampled_from(["Tank", 'a "b"\n']), "player": st.just(1), "at": st.sampled_from([[1, 2], [60, 10]])},
    optional={"facing": st.just(-90), "id": st.just("guard")},
)
INLINE = (
    'units = [\n  { type = "Tank", player = 1, at = [1, 2] },  # mine\n  { type = "A", player = 1, at = [3, 4] },\n]\n'
)


@given(st.sampled_from([TEXT, INLINE, ""]), st.lists(st.lists(units, max_size=4), min_size=2, max_size=2), st.text())
def test_any_edit_reads_back(text, edits, briefing):
    for edit in edits:
        mission = {"briefing": briefing, "objectives": [{"kind": "survive"}] * len(edit)}
        text = after_saving(text, units=edit, mission=mission)
        values = tomllib.loads(text)
        assert values.get("units", []) == edit
        assert Options(mission=values.get("mission")).mission == Options(mission=mission).mission


def test_a_unit_takes_the_spelling_of_the_game():
    sheet = sheet_of(meadow(), units=[{"type": "tANK", "player": 1, "at": [20, 20]}])
    assert [unit.type for unit in sheet.units] == ["Tank"]
