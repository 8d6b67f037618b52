"""Each command at three sizes, the hard cases, and the refusals. Files go in the current folder."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import maps
from benchmarks.processes import MAPTOOLS, cost, metered
from maptools import read_sheet
from tests.kit import ROOT, saved

RUNS_BY_SIDE = {128: 5, 256: 7, 512: 3, 2048: 1}
MEMORY_CAP_BYTES = 10**9
Row = tuple[object, ...]


def by_size() -> Iterator[Row]:
    yield "Command", *(f"{side}²" for side in RUNS_BY_SIDE)
    columns = [dict(_at_size(side, runs)) for side, runs in RUNS_BY_SIDE.items()]
    for name in columns[0]:
        yield f"`{name}`", *(column[name] for column in columns)


def _at_size(side: int, runs: int) -> Iterator[Row]:
    blueprint = saved(maps.river(side), f"m{side}.png")
    yield "convert", cost(["convert", blueprint, "--mirror", "-o", "flat.json"], runs)
    yield "build", cost(["build", blueprint, "--mirror", "-o", "built.json"], runs)
    for name in ("tiers", "surface", "dress"):
        yield name, cost([name, "step.json"], runs, before=lambda: shutil.copy("flat.json", "step.json"))
        shutil.copy("step.json", "flat.json")
    ends = [f"{start.x:g},{start.y:g}" for start in read_sheet("built.json").starts]
    for name, *more in (("validate",), ("schematic",), ("schematic --view 3d",), ("analyse",), ("route", *ends)):
        yield name, cost([*name.split(), "built.json", *more], runs)
    yield "export --to heightmap", cost(["export", "built.json", "--to", "heightmap", "-o", f"heights{side}"], runs)


def hard_cases() -> Iterator[Row]:
    yield "Case", "Floors"
    maps.soft(256).save("soft.png")
    maps.grainy(4096, 256).save("grainy.png", compress_level=1)
    yield "`convert`, a soft brush at 256²", cost(["convert", "soft.png", "--mirror", "--draft"], 5)
    yield "`convert`, 4096² pixels with grain to 256²", cost(["convert", "grainy.png", "--cells", 256, "--draft"], 3)
    maps.grainy(2048, 256).save("art.jpg", quality=90)
    imported = cost(["import", "art.jpg", "--players", 4, "-o", "imported.png"], 3, before=_remove_imported)
    yield "`import --players 4`, a JPEG of 2048² pixels", imported
    land = np.argwhere(np.isin(river := maps.river(256), ["g", "f"]))[::4][:4000].tolist()
    units = (f'[[units]]\ntype = "Tank"\nplayer = 1\nat = [{x}, {y}]\n' for y, x in land)
    Path("army.map.toml").write_text("".join(units), encoding="utf-8")
    for what, name in (("no units", "bare.png"), (f"{len(land):,} units", "army.png")):
        yield f"`build`, 256² with {what}", cost(["build", saved(river, name), "--mirror", "--draft"], 5)
    metered([MAPTOOLS, "build", saved(maps.river(256), "scene.png"), "--mirror"])
    yield "`export --to gltf` at 256²", cost(["export", "scene.json", "--to", "gltf", "-o", "scene.glb"], 3)
    for command, side in (("convert", 256), ("build", 512)):
        with Image.open(ROOT / "examples" / "three-capes.png") as painting:
            painting.resize((side, side), Image.Resampling.NEAREST).save(name := f"radial{side}.png")
        yield f"`{command} --mirror radial3` at {side}²", cost([command, name, "--mirror", "radial3", "--draft"], 3)
    yield "`build`, 512² with one winding corridor", cost(["build", saved(maps.maze(), "maze.png"), "--draft"], 3)
    for what, grid, status in (("32 starts", maps.crowded(), 0), ("40,000 bridge fragments", maps.splintered(), 1)):
        metered([MAPTOOLS, "convert", saved(grid, "hard.png"), "--draft"])
        yield f"`validate`, 512² with {what}", cost(["validate", "hard.json"], 3, status=status)
    metered([MAPTOOLS, "convert", saved(maps.crowded(1024, 64), "hard.png"), "--draft"])
    yield "`analyse`, 1024² with 64 starts", cost(["analyse", "hard.json"], 3)


def _remove_imported() -> None:
    """A painting is never overwritten."""
    for name in ("imported.png", "imported.map.toml"):
        Path(name).unlink(missing_ok=True)


def refusals() -> Iterator[Row]:
    yield "Refused, under a 1 GB cap", "Floors"
    for name, side in (("vast.png", 8193), ("wide.png", 2049), ("half.png", 1025)):
        Image.new("RGB", (side, side), "#46b04a").save(name, compress_level=1)
    for name, dot in (("starts.png", "S"), ("dots.png", "O")):
        grid = np.full((256, 256), "g")
        grid[:: 24 if dot == "S" else 2, :: 24 if dot == "S" else 2] = dot
        saved(grid, name)
    bare = {"width": 2049, "height": 2049, "waterLevel": 0, "starts": [], "objects": [], "units": []}
    Path("wide.json").write_text(json.dumps(bare | {"tiles": [[0] * 2049] * 2049}))
    with Path("heavy.json").open("wb") as file:
        file.truncate(100_000_001)
    for what, words in {
        "8193² pixels": "convert vast.png --cells 256",
        "2049² cells": "convert wide.png -o a.json",
        "2050 cells after mirroring": "convert half.png --mirror",
        "121 starts": "convert starts.png",
        "16,384 dots": "convert dots.png",
        "a sheet of 2049² cells": "validate wide.json",
        "a sheet over 100 MB": "validate heavy.json",
    }.items():
        yield what, cost(words.split(), 3, status=2, cap_bytes=MEMORY_CAP_BYTES)
