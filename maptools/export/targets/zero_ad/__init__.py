"""0 A.D.: a mod folder that holds skirmish maps."""

import json
import math
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element

from PIL import Image, ImageOps

from maptools.export.bundle import BLANK_SIGNATURE, Bundle, Request, Target, labelled_digest
from maptools.export.containers import element, json_bytes, xml_bytes
from maptools.export.names import credits_of, file_stem
from maptools.export.targets.zero_ad.biomes import LOOKS, LightColour, Weather
from maptools.export.targets.zero_ad.entities import ENGINE, Entity, place_entities
from maptools.export.targets.zero_ad.terrain import WATER_M, position_m, terrain_file
from maptools.export.things import as_played
from maptools.render.plan import draw_preview
from maptools.rules.ruler import settings_for
from maptools.sheet.model import Sheet
from maptools.wording import one_line

OLDEST_RELEASE = "0.0.26"
CIVILIANS_SCRIPT = "scripts/maptools_civilians.js"
# The menu shows the top-left part of a larger texture.
PREVIEW_PX = 400, 300
PREVIEW_TEXTURE_PX = 512, 512
FIRST_ENTITY_ID = 100
DESCRIPTION = "A skirmish map made with maptools."
# The game's menus read these as markup.
_MARKUP = str.maketrans("[]\\", "()/")


def make(request: Request) -> Bundle:
    sheet = as_played(request.sheet, ENGINE)
    starts = sheet.starts
    look = LOOKS[sheet.biome]
    stem = file_stem(sheet)
    label = one_line(sheet.name.translate(_MARKUP)) or stem
    terrain = terrain_file(sheet, look)
    entities, remarks = place_entities(sheet, look)
    settings = {
        "Name": f"{label} ({len(starts)})",
        "Description": _description(sheet),
        "Preview": f"{stem}.png",
        "Keywords": ["naval"] if settings_for(sheet).naval else [],
        "CircularMap": False,
        "PlayerData": [None, *({"Name": f"Player {number + 1}"} for number in range(len(starts)))],
        "VictoryConditions": ["conquest"],
        "TriggerScripts": [CIVILIANS_SCRIPT],
    }
    scenario = element(
        "Scenario",
        _environment(look.weather),
        element("ScriptSettings", json.dumps(settings)),
        element("Entities", *(_entity(uid, entity, sheet) for uid, entity in enumerate(entities, FIRST_ENTITY_ID))),
        version=7,
    )
    mod: dict[str, object] = {"name": stem, "version": "1.0.0", "label": label, "description": DESCRIPTION}
    mod["ignoreInCompatibilityChecks"] = True  # or the lobby shuts its player out of every game that lacks the mod
    mod |= _identity_to_keep(request.earlier, stem)
    mod |= {"dependencies": [f"0ad>={OLDEST_RELEASE}"], "generator": BLANK_SIGNATURE}
    preview = Image.new("RGB", PREVIEW_TEXTURE_PX)
    preview.paste(ImageOps.pad(draw_preview(sheet, PREVIEW_PX), PREVIEW_PX))
    if sheet.fords.any():
        remarks.insert(0, "Infantry and siege engines wade alike in this game, so fords are too deep for both.")
    remarks.append(
        "The folder that holds mod.json is the mod. Put it inside the game's own `mods` folder, as "
        f"mods/{mod['name']}, and enable it under Settings, Mod Selection."
    )
    script = Path(__file__).with_name("civilians.js").read_text("utf-8")
    files: dict[str, bytes | Image.Image] = {
        "mod.json": json_bytes(mod),
        f"maps/skirmishes/{stem}.pmp": terrain,
        f"maps/skirmishes/{stem}.xml": xml_bytes(scenario, f"{BLANK_SIGNATURE}, terrain {labelled_digest(terrain)}"),
        f"maps/{CIVILIANS_SCRIPT}": f"// {BLANK_SIGNATURE}\n{script}".encode(),
        f"art/textures/ui/session/icons/mappreview/{stem}.png": preview,
    }
    return Bundle(files, remarks)


def _description(sheet: Sheet) -> str:
    """What the map menu shows: the briefing, then the credits."""
    labels = {"attribution": "Elevation"}
    credits = [f"{labels.get(name, name.title())}: {one_line(text)}" for name, text in credits_of(sheet).items()]
    return "\n".join([sheet.mission.briefing or DESCRIPTION, *credits]).translate(_MARKUP)


def _identity_to_keep(earlier: str | None, stem: str) -> dict[str, str]:
    """The name and the label of a mod that another map began. The game enables a mod by its name."""
    with suppress(ValueError, RecursionError):
        mod = json.loads(earlier or "")
        if isinstance(mod, dict) and mod.get("name") != stem:
            return {key: mod[key] for key in ("name", "label") if isinstance(mod.get(key), str)}
    return {}


def _environment(weather: Weather) -> Element:
    def values(**given: object) -> list[Element]:
        return [element(name, str(value)) for name, value in given.items()]

    def colour(name: str, rgb: LightColour) -> Element:
        return element(name, **dict(zip("rgb", rgb, strict=True)))

    water = element(
        "WaterBody",
        colour("Color", weather.water),
        colour("Tint", weather.water_tint),
        *values(Type="lake", Height=WATER_M, Waviness=3, Murkiness=0.85, WindAngle=0),
    )
    return element(
        "Environment",
        element("SkySet", weather.sky),
        colour("SunColor", weather.sun),
        element("SunElevation", angle=0.75),
        element("SunRotation", angle=-0.8),
        colour("AmbientColor", weather.ambient),
        element("Fog", *values(FogFactor=0.0015, FogThickness=0), colour("FogColor", weather.haze)),
        element("Water", water),
        element("Postproc", *values(Brightness=0, Contrast=1.04, Saturation=1, Bloom=0.18, PostEffect="hdr")),
    )


def _entity(uid: int, entity: Entity, sheet: Sheet) -> Element:
    x, z = position_m(sheet, entity.x, entity.y)
    owner = [] if entity.template.startswith("actor|") else [element("Player", str(entity.player))]
    return element(
        "Entity",
        element("Template", entity.template),
        *owner,
        element("Position", x=x, z=z),
        element("Orientation", y=round(math.radians(entity.yaw_deg), 4)),
        element("Actor", seed=uid),
        uid=uid,
    )


TARGET = Target(ENGINE, "0 A.D.", "", make, shared_file="mod.json")
