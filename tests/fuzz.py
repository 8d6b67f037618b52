"""A mutation fuzzer for the files that maptools reads. The only outcomes allowed are a result and an InputError.

    python -m tests.fuzz SECONDS [READER ...]

runs each reader for that long, and prints each new crash with the seed that `attempt` repeats it from.
"""

import contextlib
import json
import random
import sys
import tempfile
import time
import tomllib
import traceback
import warnings
from functools import cache
from pathlib import Path

import tomli_w
from PIL import Image, ImageDraw, ImageFilter

import maptools
from maptools import InputError, Options
from maptools.jobs.export import TARGETS, download
from maptools.jobs.worlds import build_world
from maptools.render.overlays import OVERLAYS, make_overlay
from maptools.render.schematic import draw_schematic
from tests.importing import packages
from tests.kit import ROOT, build_landscape, drawn, picture_of, saved, sheet_of

NASTY = [
    *(None, True, False, 0, 1, -1, 2, 3, 255, 2049, 10**9, 2**63, -(2**63), 10**30),
    *(0.5, -0.5, 1e-3, 1e-320, 1e6, 1e9, -1e9, 1e308, float("nan"), float("inf")),
    *("", " ", "x", "rot90", "dem", "0-255", "default", "#123", "#ff00ff", "..", "/", "a\0b", "a\nb", "é" * 300, "<&>"),
    *([], [[]], [0, 0], [-1, 9999], ["#fff", 3], {}, {"x": 1, "y": 1}, {"colour": "#0f9"}),
]
PAINTING = drawn("""
    mmmm..ppppp..ww mmm...ppppp..ww .O....ppppp..ww .......uu..Dwww .......uu....ww ...........rbbb
    ...S.......rbbb ...........rbbb .............ww .............hh ff......G....ww ff...........ww
    kk...........ww ss...........ww
""")
PALETTE = {
    "extends": "default",
    "paints": {"water": ["#2050be", "#102a6b"]},
    "pins": {"radar": {"colour": "#00ff99", "object": "Radar"}},
    "stamps": {"grove": {"colour": "#aa77ff", "file": "piece.png"}},
}
STAMP = {"anchor": [1, 0], "clip": True, "props": [{"type": "Oak", "x": 1, "y": 0.2, "yawDeg": 9, "scale": 1}]}
LAYOUT = {
    "name": "Two",
    "gap_cells": 4,
    "sea_level_policy": {"mode": "normalize", "target_sea_level_m": 3},
    "sources": [{"id": name, "sheet": "a.json", "row": 0, "column": column} for column, name in enumerate("ab")],
}
RELEASED = ROOT / "tests" / "released" / "0.2"
MORE_GAME = {
    "base": {"building_cells": [2, 2], "within_cells": 3, "way_out_cells": 1},
    "objects": {"Oil": {"footprint_cells": 1, "value": 2, "marker": "star"}, "Start": {"footprint_cells": 2}},
    "movers": {"ground": {"cost": {"road": 0.5, "ramp": 2}}, "raft": {"draft_m": 1, "beam_m": 9, "ferries": True}},
}
MAP_FILE = {
    "painting": "map.png",
    "id": "map",
    "name": "Map",
    "author": "A",
    "licence": "CC0-1.0",
    "mirror": "x",
    "biome": "snow",
    "seed": "s",
    "clamp": 3.2,
    "metres_per_cell": 20,
    "cells": 15,
    "teams": [[1], [2]],
    "thresholds": {"oil_reach_m": 900},
    "severities": {"unfair": "off"},
    "sheet": {"layers": [{"id": "upper"}]},
    "starts": [{"at": [3, 6], "player": 2, "faction": "North"}],
    "objects": [{"type": "Oil", "at": [5, 8]}],
    "units": [{"type": "Tank", "player": 1, "at": [6, 7]}],
    "zones": [{"id": "z", "role": "objective", "from": [4, 5], "to": [8, 8]}],
    "mission": {"briefing": "Go.", "objectives": [{"kind": "hold", "player": 1, "zone": "z", "seconds": 9}]},
}


@cache
def sheet_bytes():
    return build_landscape(sheet_of(PAINTING, mirror="x")).encoded


def mutate(values, chance):
    """Replace, drop or copy one value somewhere inside a table or a list."""
    keys = list(values) if isinstance(values, dict) else range(len(values))
    [key] = chance.choices(keys, [8 if isinstance(values[key], dict) else 1 for key in keys])
    if values[key] and isinstance(values[key], dict | list) and chance.random() < 0.8:
        mutate(values[key], chance)
    elif chance.random() < 0.15:
        del values[key]
    elif isinstance(values[key], str) and values[key] and chance.random() < 0.4:
        cut = chance.randrange(len(values[key]))
        values[key] = values[key][:cut] + chance.choice("wmbux9-*, é") + values[key][cut + 1 :]
    else:
        values[key] = json.loads(json.dumps(chance.choice([*NASTY, values[key]])))


def write_mutant(path, values, chance):
    values = json.loads(json.dumps(values))
    for _ in range(chance.randint(1, 3)):
        if values:
            mutate(values, chance)
    try:
        data = bytearray((json.dumps if path.endswith(".json") else tomli_w.dumps)(values).encode())
    except TypeError:  # TOML has no null
        data = bytearray(b"a = null")
    if chance.random() < 0.15:
        cut = chance.randrange(len(data) + 1)
        data[cut : cut + chance.randrange(4)] = chance.randbytes(chance.randrange(3))
    Path(path).write_bytes(data)


def convert_with(**options):
    saved(PAINTING)
    picture_of(drawn("fff fdf")).save("piece.png")
    maptools.convert("map.png", Options(mirror="x", **options), draft=True, schematic=False)
    maptools.validate("map.json")


def fuzz_sheet(chance):
    write_mutant("map.json", json.loads(sheet_bytes()), chance)
    use_sheet(chance)


def use_sheet(chance):
    sheet, report = maptools.read_sheet("map.json"), maptools.validate("map.json")
    lenient = sheet.with_provenance(rules={"severities": {finding.rule: "off" for finding in report.errors}})
    uses = [
        lambda: maptools.analyse(sheet).to_json(),
        lambda: draw_schematic(sheet, report, make_overlay(chance.choice(list(OVERLAYS)), sheet)),
        lambda: download(lenient, chance.choice(list(TARGETS))),
        *(
            lambda run=run: run("map.json", schematic=False)
            for run in (maptools.tiers, maptools.surface, maptools.dress)
        ),
    ]
    chance.choice(uses)()


def fuzz_palette(chance):
    write_mutant("key.toml", PALETTE, chance)
    convert_with(palette="key.toml")


def fuzz_stamp(chance):
    Path("key.toml").write_text(tomli_w.dumps(PALETTE))
    write_mutant("piece.toml", STAMP, chance)
    convert_with(palette="key.toml")


def fuzz_rules(chance):
    write_mutant(
        "rules.toml", json.loads(sheet_bytes())["meta"]["maptools"]["rules"] | {"severities": {"unfair": "off"}}, chance
    )
    convert_with(rules="rules.toml")


def fuzz_game(chance):
    tables = tomllib.loads((RELEASED / "game.toml").read_text(encoding="utf-8"))
    write_mutant("game.toml", tables | {"extends": chance.choice(["default", "0ad"])} | MORE_GAME, chance)
    maptools.build(saved(PAINTING), Options(mirror="x", game="game.toml"), draft=True, schematic=False)
    use_sheet(chance)


def fuzz_map_file(chance):
    saved(PAINTING)
    write_mutant("map.map.toml", MAP_FILE, chance)
    maptools.build("map.map.toml", output="map.json", save=chance.random() < 0.3, draft=True, schematic=False)
    use_sheet(chance)


def fuzz_layout(chance):
    Path("a.json").write_bytes(sheet_bytes())
    write_mutant("layout.toml", LAYOUT, chance)
    build_world("layout.toml", "world")


def fuzz_package(chance):
    """One file of a Warzone map is changed, or else the zip round them."""
    contents = packages.files(chance.choice(["flat", "json1", "bjo"]))
    name = chance.choice([*contents, "zip"])
    if name.endswith(".json"):
        write_mutant("part.json", json.loads(contents[name]), chance)
        contents[name] = Path("part.json").read_bytes()
    elif name in contents:
        contents[name] = scramble(contents[name], chance)
    path = packages.packed(contents)
    if name == "zip":
        path.write_bytes(scramble(path.read_bytes(), chance))
    if chance.random() < 0.7:
        maptools.validate(path)
    else:
        maptools.import_map(path, "a.png", Options(mirror=chance.choice(["none", "rot180", "y"])))
        maptools.export_map("a.png", "warzone2100", "out.wz")


def fuzz_picture(chance):
    """Random marks on a picture of any shape and mode, which is imported with any options."""
    width, height = (chance.choice([1, 2, 3, 7, 40, 70, 70, 300]) for _ in range(2))

    def colour():
        return (
            *chance.choice([b"\xff\xff\xff", b"\0\0\0", chance.randbytes(3)]),
            chance.choice([0, 99, 255, 255, 255]),
        )

    image = Image.new("RGBA", (width, height), colour())
    pen = ImageDraw.Draw(image)
    for _ in range(chance.choice([0, 1, 3, 40])):
        xs, ys = (sorted(chance.randrange(side) for _ in range(2)) for side in image.size)
        box = xs[0], ys[0], xs[1], ys[1]
        chance.choice([pen.ellipse, pen.rectangle, pen.line])(box, colour())
    image = image.filter(ImageFilter.GaussianBlur(chance.choice([0, 0, 1, 4])))
    mode, suffix = chance.choice([("RGBA", "png"), ("P", "png"), ("1", "png"), ("RGB", "jpg"), ("CMYK", "jpg")])
    image.convert(mode).save(f"art.{suffix}")
    choices = {"mirror": ["none", "x", "rot90", "diag", "radial5"], "cells": [1, 9, 64], "game": ["warzone2100", "0ad"]}
    options = {name: chance.choice(values) for name, values in choices.items() if chance.random() < 0.25}
    maptools.import_map(f"art.{suffix}", "a.png", Options(**options), players=chance.choice([None, None, None, 2, 3]))
    maptools.convert("a.png", draft=True, schematic=False)


def scramble(data, chance):
    """Overwrite a few bytes, most often near an end, where the headers are. Sometimes cut the rest off."""
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        place = chance.choice([chance.randrange(24), -chance.randrange(400), chance.randrange(len(data))])
        data[place % len(data)] = chance.choice([0, 1, 255, chance.randrange(256)])
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.1 else data)


READERS = {
    "sheet": fuzz_sheet,
    "palette": fuzz_palette,
    "stamp": fuzz_stamp,
    "rules": fuzz_rules,
    "game": fuzz_game,
    "map-file": fuzz_map_file,
    "layout": fuzz_layout,
    "package": fuzz_package,
    "picture": fuzz_picture,
}


def attempt(reader, seed):
    """Whether the mutant of this seed was accepted. A crash, or a warning from NumPy, is raised."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), warnings.catch_warnings(action="error"):
        try:
            READERS[reader](random.Random(seed))
        except InputError:
            return False
    return True


def main(seconds, *readers):
    crashes = set()
    for reader in readers or READERS:
        deadline, outcomes = time.monotonic() + float(seconds), []
        while time.monotonic() < deadline:
            try:
                outcomes.append(attempt(reader, seed := random.getrandbits(32)))
            except Exception as error:
                if (place := str(traceback.extract_tb(error.__traceback__)[-1])) not in crashes:
                    print(f"{reader} {seed}", *traceback.format_exception(error, limit=-3))
                crashes.add(place)
        print(f"{reader}: {sum(outcomes)} accepted, {outcomes.count(False)} refused")
    return bool(crashes)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
