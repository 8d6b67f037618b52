"""Pictures of the gallery's maps, as its commands make them."""

from pathlib import Path

from PIL import Image

from docs.pictures.games import in_warzone, side_by_side
from docs.pictures.saving import IMAGES, keep
from maptools import read_sheet
from maptools.project.map_file import open_map
from maptools.render.overlays import make_overlay
from maptools.render.plan import draw_plan, unreached_land
from tests.gallery import COMMANDS
from tests.kit import run

BLUEPRINT_HEIGHT_PX = 512


def gallery() -> None:
    for name, words in COMMANDS.items():
        run(*words)
        run("schematic", f"out/{name}.json", "--view", "3d")
        with Image.open(open_map(words[1]).painting) as blueprint:
            scale = BLUEPRINT_HEIGHT_PX // blueprint.height
            if scale:
                larger = blueprint.resize((blueprint.width * scale, blueprint.height * scale), Image.Resampling.NEAREST)
                keep(larger, f"gallery/{name}-blueprint.png")
        for kind in ("schematic", "3d"):
            with Image.open(f"out/{name}.{kind}.png") as picture:
                keep(picture, f"gallery/{name}-{kind}.jpg")


def gallery_in_warzone() -> None:
    def views(archive, *tiles):
        return in_warzone(archive, tiles, 5000, bases=3, scavengers=1)

    for name in ("rust-gulch", "tar-lakes"):
        run("export", f"examples/{name}.map.toml", "--to", "warzone2100", "-o", f"{name}.wz")
    base, camp = views(Path("rust-gulch.wz").read_bytes(), (24, 19), (49, 50))
    [field] = views(Path("tar-lakes.wz").read_bytes(), (19, 23))
    [shipped] = views(("Sk-Rush", 4), (22, 23))
    side_by_side("gallery/warzone-bases.jpg", {"Rust Gulch": base, "Rush, shipped with the game": shipped})
    side_by_side("gallery/warzone-fields.jpg", {"Rust Gulch's middle camp": camp, "Tar Lakes": field})


def overlays() -> None:
    run("convert", *COMMANDS["four-mesas"][1:])
    sheet = read_sheet("out/four-mesas.json")
    for name in ("territory", "routes", "chokes", "expansions"):
        keep(draw_plan(sheet, 4, unreached_land(sheet), (), make_overlay(name, sheet)), f"overlay-{name}.png")


def key() -> None:
    run("palette", "-o", IMAGES / "key.png", "--force")


def fenland() -> None:
    run("build", "examples/fenland/fenland.png", "-o", "out/fenland.json")
    with Image.open("out/fenland.schematic.png") as picture:
        keep(picture, "fenland.jpg")
