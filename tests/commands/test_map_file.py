"""The map file."""

import json
import shlex
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import maptools
from docs.schemas import map_file_schema
from maptools import Options, read_sheet
from maptools.options import SPECS, flag_for
from maptools.options.kinds import OWNED_SHEET_FIELDS
from maptools.project.map_file import MapSource, encode_map_file, read_map_file
from tests.kit import ROOT, meadow, run, run_json, saved, sheet_of, west_half

SCHEMA_FILE = ROOT / "docs" / "map.schema.json"
MAP, FILE, QUICK = Path("map.json"), Path("map.map.toml"), "--no-schematic"
FOUR = (("S", 10, 50), ("O", 10, 58))
# An option on the command line, and in a map file.
SAMPLES = {
    "--id other": 'id = "other"',
    "--name 'Dune $4'": 'name = "Dune $4"',
    "--author me": 'author = "me"',
    "--licence CC0-1.0": 'licence = "CC0-1.0"',
    "--date 2024-05-31": "date = 2024-05-31",
    "--full-canvas": "full_canvas = true",
    "--cells 40x64": "cells = [40, 64]",
    "--palette key.toml": 'palette = "key.toml"',
    "--game 0ad": 'game = "0AD"',
    "--biome desert": 'biome = "Desert"',
    "--theatre east": 'theatre = "east"',
    "--metres-per-cell 12.5": "metres_per_cell = 12.5",
    "--seed=-7": "seed = -7",
    "--clamp 3": "clamp = 3",
    "--ffa": "ffa = true",
    "--teams 1,4/2,3": "teams = [[4, 1], [2, 3]]",
    "--naval": "naval = true",
    "--rules rules.toml": "[thresholds]\nunfair_percent = 20\n[severities]\noil-far = 'off'",
    "--heights ground.png --height-range -1,9": 'heights = "ground.png"\nheight_range = [-1, 9]',
    """--sheet '{"layers":[{"a":1}]}'""": "[[sheet.layers]]\na = 1",
}


@pytest.fixture(autouse=True)
def _files():
    saved(west_half(*FOUR))
    saved(meadow(), "ground.png")
    Image.open("ground.png").convert("L").save("ground.png")
    Path("key.toml").write_text('extends = "default"\n[paints]\nsand = "#008273"\n')
    Path("rules.toml").write_text("[thresholds]\nunfair_percent = 20.0\n[severities]\noil-far = 'off'\n")


def build(words="", **more):
    return run("build", "map.png", *shlex.split(words), "-o", MAP, "--draft", QUICK, **more)


def is_stale(path=MAP):
    return "sheet-stale" in run("validate", path).stdout


@pytest.mark.parametrize(("words", "line"), SAMPLES.items())
def test_an_option_is_kept_saved_and_the_same_from_the_file(words, line):
    build(f"--mirror {words}")
    made = MAP.read_bytes()
    cause, command = build("--mirror", status=2).stderr.splitlines()
    assert words.replace("=", " ").split()[0] in cause
    assert MAP.read_bytes() == made
    assert not FILE.exists()
    run(*shlex.split(command)[1:], "--draft", QUICK)
    assert MAP.read_bytes() == made
    for text in (FILE.read_text(), f'mirror = "rot180"\n{line}'):
        FILE.write_text(text)
        MAP.unlink()
        build()
        assert MAP.read_bytes() == made


def test_a_released_sheet_keeps_its_options():
    shutil.copytree(ROOT / "tests" / "released" / "v1", "v1")
    refusal = run("build", "v1/blueprint.png", "-o", "v1/sheet.json", status=2).stderr
    assert "--mirror x" in refusal
    run(*shlex.split(refusal.splitlines()[1])[1:], QUICK)
    assert (read_sheet("v1/sheet.json").paint == read_sheet(ROOT / "tests/released/v1/sheet.json").paint).all()
    assert tomllib.loads(Path("v1/blueprint.map.toml").read_text())["palette"] == "palette.toml"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--mirror none --ffa --clamp 3", "--mirror was rot180 and is now none"),
        ("--mirror --no-ffa --clamp ''", "--clamp was 3 and is now not set; --ffa was on and is now off"),
        ("--mirror --teams 1,2/3,4 --clamp 3", "--teams was not set and is now 1,2/3,4"),
        ("--force", "--mirror was rot180"),
    ],
)
def test_another_value_goes_ahead_and_is_named(words, said):
    build("--mirror --ffa --clamp 3")
    assert said in build(words).stdout


def test_no_command_ships_a_painting_without_its_sheets_options():
    build("--mirror")
    assert "--mirror" in run("export", "map.png", "--to", "tiled", "-o", "out", status=2).stderr
    assert "--mirror" in run("watch", "map.png", status=2).stderr


def test_given_survives_copies_and_merges():
    stored = Options(mirror="x", naval=True, severities={"unfair": "off"})
    assert replace(Options(name="a"), seed="b").over(stored).mirror == "x"
    merged = Options(mirror="none", naval=False, severities="oil-far=note").over(stored)
    assert (merged.mirror, merged.naval, merged.severities) == ("none", False, {"unfair": "off", "oil-far": "note"})
    assert Options(**merged.updated(name=None).to_json()).given == {"mirror", "naval", "severities", "name"}
    assert sheet_of(meadow(), cells=80).width == 80


def test_a_rules_file_on_the_command_line_wins_over_the_tables():
    FILE.write_text('mirror = "x"\n[thresholds]\nunfair_percent = 1\nmost_props = 9\n')
    limits = maptools.convert("map.png", Options(rules="rules.toml")).sheet.provenance.rules["thresholds"]
    assert (limits["unfair_percent"], limits["most_props"]) == (20, 9)


def test_save_keeps_comments_order_and_line_ends():
    text = '# cup\r\nbiome = "snow"  # cold\r\nmirror = "x"\r\n\r\n[severities]  # few\r\nunfair = "off"  # why\r\n'
    FILE.write_bytes(text.encode())
    run("convert", "map.png", "--biome", "desert", "--name", "A", "--severities", "oil-far=off", "--save", QUICK)
    assert FILE.read_bytes().decode().split("\r\n") == [
        *("# cup", 'biome = "desert"  # cold', 'mirror = "x"', 'name = "A"', ""),
        *("[severities]  # few", 'unfair = "off"  # why', 'oil-far = "off"', ""),
    ]


def test_the_comments_above_a_key_outlive_it():
    FILE.write_text('#:schema map.json\nclamp = 3\n# half\nmirror = "x"\n')
    run("convert", "map.png", "--clamp", "", "--save", QUICK)
    assert FILE.read_text() == '#:schema map.json\n# half\nmirror = "x"\n'


TEXTS = st.text(min_size=1, max_size=12)
VALUES = st.recursive(
    st.booleans() | st.integers(-9, 9) | st.floats(-9, 9) | TEXTS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=4,
)


@given(name=TEXTS, clamp=st.floats(0.01, 99), field=VALUES, cells=st.sampled_from([7, "7x9", None]))
def test_what_is_saved_is_read_back(name, clamp, field, cells):
    options = Options(seed="a", name=name, clamp=clamp, cells=cells, sheet={"x": field}, rules=Path("a b/r.toml"))
    FILE.write_bytes(encode_map_file(MapSource(Path("map.png"), FILE, None, options)))
    assert read_map_file(FILE) == (None, options)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('miror = "x"', "'miror'; did you mean 'mirror'"),
        ('output = "a.json"', "'output'"),
        ("mirror = true", "`mirror`"),
        ('naval = "false"', "`naval`"),
        ("clamp = nan", "`clamp`"),
        ("seed = 1.10", "`seed`"),
        ("cells = 0", "`cells`"),
        ("sea_level = 3", "`sea_level` describes real ground, so it needs `heights`"),
        ("teams = [[1, 2, 3, 4]]", "`teams`: there must be at least two"),
        ("teams = [[1, 2], [2, 3]]", "`teams`: player 2 is named twice"),
        ('mirror = "x"\nteams = [[1, 2], [3]]', "`teams` leaves out player 4"),
        ("teams = [[1], [2, 3]]", "`teams` names player 3"),
        ("ffa = true\nteams = [[1], [2]]", "`teams` and `ffa`"),
        ('painting = "gone.jpg"', "`painting`"),
        ('palette = "gone.toml"', "`palette`"),
        ('game = "chess"', "`game`"),
        ('rules = "gone.toml"', "`rules`"),
        ("[sheet]\nwaterLevel = 3", "`waterLevel`"),
        ("[sheet]\nfog = inf", "`fog`"),
        ('[sheet]\nfog = 1\nmirror = "x"', "`mirror` is an option"),
        ('[[sheet.layers]]\nfog = 1\nmirror = "x"', "`mirror` is an option"),
        ('[[mission.triggers]]\nsay = "Go"\nbiome = "snow"\n[sheet]', "`biome` is an option"),
        ("[[mission.triggers]]\n[mission.triggers.when]\nffa = true", "`ffa` is an option"),
        ('[severities]\nunfare = "off"', "'unfare'"),
        ("[thresholds]\nmost_props = -1", "`most_props`"),
    ],
)
def test_a_mistake_names_its_key(text, named):
    FILE.write_text(text)
    assert named in run("convert", FILE, status=2).stderr


def test_no_field_that_maptools_writes_is_left_to_the_sheet_table():
    assert set(sheet_of(meadow(("p", 30, 10, 45, 25))).document) <= set(OWNED_SHEET_FIELDS)


def test_teams_credits_and_engine_fields_reach_the_sheet():
    sheet = sheet_of(west_half(*FOUR), mirror="x", teams="1,2/3,4", author="A", licence="MIT", sheet={"fog": 2})
    assert [start.team for start in sheet.starts] == [1, 1, 2, 2]
    assert (sheet.meta["author"], sheet.meta["licence"], sheet.field("fog")) == ("A", "MIT", 2)


def test_the_passes_take_their_seed_from_the_map_file():
    FILE.write_text('mirror = "x"\nseed = "alps"\nclamp = 3.2\n')
    build()
    built = MAP.read_bytes()
    for words in (("convert", FILE), ("tiers", MAP), ("surface", MAP), ("dress", MAP)):
        run(*words, QUICK)
    assert MAP.read_bytes() == built


def test_a_renamed_copy_and_a_copy_with_roads_keep_the_landscape():
    run("build", "map.png", "--mirror", "--palette", "key.toml", "--save", QUICK)
    first = read_sheet(MAP)
    shutil.copy("map.png", "map (1).png")
    shutil.copy(FILE, "map (1).map.toml")
    again = maptools.build("map (1).map.toml", schematic=False).sheet
    assert (again.heights == first.heights).all()
    assert again.provenance.sources["painting"].name == "map (1).png"
    run("roads", FILE, "-o", "sub/paved.png")
    expected = {"seed": "map", "mirror": "rot180", "palette": "../key.toml"}
    assert tomllib.loads(Path("sub/paved.map.toml").read_text()) == expected


def test_several_maps_are_built_past_an_unusable_one():
    run("new", "a.png", "--mirror", "--size", 0)
    run("new", "b.png", "--mirror", "rot90", "--full-canvas", "--size", 0)
    result = run_json("build", "a.png", "gone.png", "b.map.toml", QUICK, status=2)
    assert [entry.get("pins", {}).get("Start") for entry in result["maps"]] == [2, None, 4]
    assert "would both make x.json" in run("build", "a.png", "b.png", "--id", "x", status=2).stderr


def test_a_painting_or_a_map_file_stands_for_its_built_sheet():
    FILE.write_text('mirror = "x"\n')
    run("export", FILE, "--to", "gltf", "-o", "direct.glb")
    assert run_json("route", "map.png", "10,30", "69,30")["ok"]
    run("schematic", FILE)
    figures = run_json("analyse", "map.png")
    assert Path("map.schematic.png").exists()
    assert not MAP.exists()
    run("export", "map.png", "--to", "curated", "-o", "menu.json")  # an entry needs the sheet, so this writes it
    run("export", MAP, "--to", "gltf", "-o", "stored.glb")
    assert Path("direct.glb").read_bytes() == Path("stored.glb").read_bytes()
    assert run_json("analyse", MAP) == figures


def append(path, text):
    return lambda: Path(path).write_text(Path(path).read_text() + text)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda: saved(west_half(*FOUR, ("d", 1, 1))), "map.png"),
        (lambda: Path("map.png").write_bytes(b"broken"), "map.png"),
        (append(FILE, 'biome = "snow"'), FILE.name),
        (append(FILE, 'seed = "b"'), FILE.name),
        (append(FILE, "[broken"), FILE.name),
        (lambda: FILE.write_text(FILE.read_text().replace('mirror = "x"', "")), FILE.name),
        (append("rules.toml", 'unfair = "off"'), FILE.name),
        (append("key.toml", 'dirt = "#118273"'), "key.toml"),
        (append("mine.toml", "[ground]\ncliff_degrees = 30"), "mine.toml"),
    ],
)
@pytest.mark.parametrize("sheet", ["map.json", "out/maps/other.json"])
def test_a_changed_source_makes_the_sheet_stale(change, named, sheet):
    Path("mine.toml").write_text('extends = "default"\n')
    FILE.write_text('mirror = "x"\npalette = "key.toml"\ngame = "mine.toml"\nrules = "rules.toml"\n')
    run("build", FILE, "-o", sheet, QUICK)
    assert not is_stale(sheet)
    change()
    assert f"sheet-stale: {named} has changed" in run("validate", sheet).stdout
    assert named in run("export", sheet, "--to", "tiled", "-o", "a.tmx", status=2).stderr
    run("export", sheet, "--to", "tiled", "-o", "a.tmx", "--force")


def test_what_changes_no_value_leaves_the_sheet_fresh():
    build("--mirror x --palette key.toml --save")
    for path in (FILE, Path("key.toml")):
        path.write_bytes(b"\xef\xbb\xbf# new\r\n" + path.read_bytes().replace(b"\n", b"\r\n").replace(b'"', b"'"))
    Image.open("map.png").convert("RGBA").save("map.png", compress_level=0)
    assert not is_stale()
    Path("map.png").unlink()
    assert not is_stale()


def test_an_option_for_one_run_is_not_stale_and_changes_no_byte():
    build("--mirror x --biome snow")
    plain = MAP.read_bytes()
    FILE.write_text('mirror = "x"\nbiome = "desert"\n')
    assert is_stale()
    build("--biome snow")
    assert MAP.read_bytes() == plain
    append(FILE, "# a comment\n")()
    run("tiers", MAP, "--seed", "once", QUICK)
    assert not is_stale()
    append(FILE, 'name = "New"\n')()
    run("dress", MAP, QUICK)
    assert is_stale()
    build()
    assert not is_stale()


def test_each_map_file_of_one_painting_answers_for_its_own_sheet():
    FILE.write_text('mirror = "x"\n')
    Path("winter.map.toml").write_text('painting = "map.png"\nid = "winter"\nmirror = "x"\nbiome = "snow"\n')
    run("build", FILE, "winter.map.toml", QUICK)
    append("winter.map.toml", "naval = true")()
    assert not is_stale()
    assert "winter.map.toml has changed" in run("validate", "winter.json").stdout


def test_the_schema_is_that_of_the_options():
    schema = json.loads(SCHEMA_FILE.read_text(encoding="utf-8"))
    assert schema == map_file_schema(), "run `python -m docs.schemas`"
    for path in (ROOT / "examples").rglob("*.map.toml"):
        values = tomllib.loads(path.read_text(encoding="utf-8"))
        jsonschema.validate(json.loads(json.dumps(values, default=str)), schema)  # to a schema, a date is text
    for wrong in ({"miror": "x"}, {"mirror": "z"}, {"clamp": 0}, {"thresholds": {"x": 1}}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(wrong, schema)


def test_the_manual_has_every_key():
    manual = (ROOT / "docs" / "reference" / "map-file.md").read_text(encoding="utf-8")
    assert [name for name in SPECS if f"`{name}`" not in manual or flag_for(name) not in manual] == []


@pytest.mark.parametrize("command", ["mend", "roads"])
def test_no_copy_is_made_with_a_forgotten_option(command):
    run("convert", saved(west_half(), "half.png"), "--mirror", "--no-schematic")
    assert "--mirror rot180" in run(command, "half.png", "-o", "copy.png", status=2).output
    assert not list(Path().glob("copy.*"))
    run(command, "half.png", "--mirror", "-o", "copy.png")


def test_a_trigger_may_have_keys_that_are_named_like_options():
    FILE.write_text('biome = "desert"\n[[mission.triggers]]\nname = "Storm"\n"biome" = "snow"\ngame = 3')
    assert read_map_file(FILE)[1].mission["triggers"] == [{"name": "Storm", "biome": "snow", "game": 3}]


@pytest.mark.parametrize("text", ['seed = "map"', 'painting = "map.png"\nid = "map"'], ids=["new", "older"])
def test_a_copy_has_a_sheet_of_its_own_and_the_same_landscape(text):
    FILE.write_text(f'{text}\nmirror = "x"\n')
    run("build", "map.png", QUICK)
    first = MAP.read_bytes()
    shutil.copy("map.png", "second.png")
    shutil.copy(FILE, "second.map.toml")
    for more in ([], ["--save"], []):
        run("build", "second.map.toml", QUICK, *more)
        second = read_sheet("second.json")
        assert (second.id, MAP.read_bytes(), is_stale("second.json")) == ("second", first, False)
        assert (second.heights == read_sheet(MAP).heights).all()
    assert tomllib.loads(Path("second.map.toml").read_text()) == {"mirror": "x", "seed": "map"}


def test_a_painting_that_has_lost_its_map_file_is_told_so():
    run("new", "duel.png", "--mirror", "--size", 0)
    Path("copy.png").write_bytes(Path("duel.png").read_bytes())
    assert "no copy.map.toml" in (said := run("convert", "copy.png", QUICK, status=1).stdout)
    assert "add --mirror" in said


def test_our_own_pictures_are_not_taken_for_paintings():
    run("new", "duel.png", "--mirror", "--size", 0)
    run("convert", "duel.png")
    for command in ("validate", "build"):
        assert [entry["file"] for entry in run_json(command, *sorted(Path().glob("duel*.png")))["maps"]] == ["duel.png"]
    assert "not a painting" in run("convert", "duel.schematic.png", status=2).stderr
