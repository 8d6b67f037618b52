"""Pictures of the gallery's maps, as its commands make them."""

from PIL import Image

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
