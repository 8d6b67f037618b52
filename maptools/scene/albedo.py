"""The colour of the ground before sunlight: mottled materials, strata, scree, shade in the hollows, and water."""

from typing import NamedTuple

import numpy as np

from maptools.colours import Rgb, rgb
from maptools.game.load import default_game
from maptools.grid.fields import Field, blur, smoothstep
from maptools.grid.noise import Noise
from maptools.scene.lattice import TILE_SAMPLES, Lattice, Raster, linstep
from maptools.scene.materials import Materials, Weights
from maptools.scene.relief import Relief
from maptools.sheet.model import Sheet
from maptools.sheet.records import Biome


class MaterialLook(NamedTuple):
    """A material varies between two tones: in broad patches, or with more `mottle` in small ones.

    `speckle` is the contrast of its finest grain, and `upland` the tone that high ground moves it toward.
    """

    dark: str
    light: str
    mottle: float = 0.15
    speckle: float = 0.06
    upland: str | None = None


LOOKS = {
    "grass": MaterialLook("#55883a", "#86ab4c", 0.24, upland="#b9bf66"),
    "dirt": MaterialLook("#84684a", "#a88c64", 0.25, 0.09, "#c7a572"),
    "sand": MaterialLook("#d6bb84", "#ead7a4", 0.1, 0.04, "#dc9552"),
    "snow": MaterialLook("#cedae8", "#e4eaf1", 0.15, 0.02),
    "forest": MaterialLook("#1d3d22", "#35602e", 0.8, 0.16),
    "rock": MaterialLook("#858279", "#aaa59a", 0.35, 0.13, "#c4bba8"),
    "ore": MaterialLook("#7d5a2c", "#e9b232", 0.9, 0.3),
    "concrete": MaterialLook("#aeadb0", "#c2c1c4", 0.3, 0.03),
    "rail": MaterialLook("#544a55", "#6c6068", 0.5, 0.2),
    "road": MaterialLook("#bcab82", "#d0c29a", 0.3, 0.05),
    "asphalt": MaterialLook("#3d3e44", "#4d4e55", 0.3, 0.05),
    "cobble": MaterialLook("#74788a", "#9093a3", 0.4, 0.2),
    "bridge": MaterialLook("#8d6547", "#a67c58", 0.5, 0.12),
    "lava": MaterialLook("#f04a0e", "#ffa526", 0.3, 0.03),
    "scorched": MaterialLook("#38302e", "#574a44", 0.3, 0.14, "#776358"),
    "water": MaterialLook("#123c74", "#2c8fb4", speckle=0),
    "shallow": MaterialLook("#4fabbd", "#74c3c6", speckle=0),
}
BIOME_LOOKS = {
    Biome.SNOW: {
        "forest": MaterialLook("#5f8180", "#c3d4dc", 0.8, 0.12),
        "grass": MaterialLook("#8a9c84", "#c2cdc4", 0.5, 0.1, "#e2e8e4"),
    },
    Biome.DESERT: {
        "dirt": MaterialLook("#ad7f4e", "#c9a06a", 0.25, 0.08, "#b0693a"),
        "road": MaterialLook("#9d8c6e", "#b3a283", 0.3, 0.06),
    },
}
# High ground cannot be paler than white, so a map that has any gets bluer snow on its plain.
TERRACED_LOOKS = {"snow": MaterialLook("#b6c7dd", "#cfdae9", 0.15, 0.02, "#fffdf6")}
# The dark and the light strata of a cliff.
STONE = {
    Biome.TEMPERATE: ("#665e57", "#a59a89"),
    Biome.DESERT: ("#8f5334", "#d19c66"),
    Biome.SNOW: ("#4f535e", "#8b8f98"),
    Biome.VOLCANIC: ("#3d3638", "#80706a"),
}
FOAM = "#e8f4f0"
SHALLOWS = "#79cfc4"
LAVA_CRUST = "#431a14"
FULL_SHADE_DEPTH_M = 32
STRATA_A_LEVEL = 2.6
STRATA_COUNT = 64
SAMPLES_A_STRATUM = 8
UPLAND_SHARE_A_STEP = 0.42


def _as_channels(colour: str) -> Field:
    return np.array(rgb(colour), np.float32)[:, None, None]


def _mix(colours: Field, other: Field, share: Field | np.float32) -> None:
    colours += (other - colours) * share


def look_of(sheet: Sheet, name: str) -> MaterialLook:
    """A terrain keeps the texture of the one that it is like, and takes any colour that its game has given it."""
    game = sheet.game
    standard = default_game().terrains
    looks = LOOKS | BIOME_LOOKS.get(sheet.biome, {}) | (TERRACED_LOOKS if sheet.steps.any() else {})
    look = game.lookup(looks, name, LOOKS["dirt"])
    if any(game.terrains[name].look == standard[kin].look for kin in game.lineage(name) if kin in standard):
        return look
    dark, light = ("#" + bytes(round(value * shade) for value in game.look(name)).hex() for shade in (0.76, 1))
    return look._replace(dark=dark, light=light, upland=None)


def water_colour(sheet: Sheet) -> Rgb:
    """Of water of a middling depth."""
    look = look_of(sheet, "water")
    red, green, blue = ((dark + light) // 2 for dark, light in zip(rgb(look.dark), rgb(look.light), strict=True))
    return red, green, blue


class Albedo:
    """Holds the noise and the blurred fields of a whole map, from which `sample` colours one tile."""

    def __init__(self, sheet: Sheet, noise: Noise, relief: Relief, materials: Materials) -> None:
        self._sheet = sheet
        self._relief = relief
        self._materials = materials
        self._looks = {name: look_of(sheet, name) for name in (*materials.names, "rock")}
        cells = relief.shore.lattice
        broad, small = (Raster.of_noise(noise, "patches", size, sheet.shape).sample(cells) for size in (34, 7))
        self._patches = Raster(0.2 * broad + 0.11 * small)
        self._speckle = noise.uniform("speckle", (TILE_SAMPLES, TILE_SAMPLES)) * 2 - 1
        beds = noise.uniform("strata", (STRATA_COUNT,)) * 0.6 + 0.4 * (np.arange(STRATA_COUNT) % 2)
        self._strata = np.convolve(beds.repeat(SAMPLES_A_STRATUM), np.full(3, 1 / 3), "same").astype(np.float32)
        dry = np.maximum(relief.at_cells, min(sheet.levels[~sheet.water].min(initial=0), 0))
        self._surroundings = Raster((blur(dry, 1) + blur(dry, 3)) / 2)
        self._talus = Raster(blur(sheet.cliffs, 1.3) * linstep(blur(dry, 1.3) - dry, 0, 0.12))
        depth_m = np.maximum(sheet.water_level - sheet.heights, 0)
        self._depth = Raster(np.sqrt(np.minimum(blur(depth_m, 1.5) / FULL_SHADE_DEPTH_M, 1)))

    def sample(self, lattice: Lattice, levels: Field, slope: Field, weights: Weights, grain: Field) -> Field:
        """sRGB from 0 to 255 as [channel, y, x], for one tile."""
        game = self._sheet.game
        patches = self._patches.sample(lattice)
        rills = self._relief.streaks[-1].sample(lattice)
        speckle = self._speckle[: lattice.shape[0], : lattice.shape[1]]
        wet = {name: weight for name, weight in weights.items() if game.is_like(name, "water")}
        colours = self._paint(lattice, {n: w for n, w in weights.items() if n not in wet}, patches, grain, speckle)
        natural = sum(weight for name, weight in weights.items() if game.terrains[name].natural) + 0 * slope
        land = 1 - sum(wet.values())

        if self._relief.cliffs.values_near(lattice).max() > -0.5:
            dark, light = map(_as_channels, STONE[self._sheet.biome])
            scree = linstep(self._talus.sample(lattice) * (1 + 0.35 * rills) + 0.08 * speckle, 0.06, 0.24)
            _mix(colours, (dark + 2 * light) / 3 * (1.05 + 0.25 * speckle), 0.8 * scree * natural)
            height = (levels + 1.1 * patches + 0.04 * grain) * np.float32(STRATA_A_LEVEL * SAMPLES_A_STRATUM)
            beds = self._strata.take(height.astype(np.int64) % len(self._strata)) - 0.5
            tone = 0.55 + beds * linstep(slope, 0.5, 3) + 0.5 * patches + 0.12 * speckle
            gullies = abs(self._relief.streaks[-2].sample(lattice))
            tone += 0.2 + 0.08 * grain - 0.34 * linstep(gullies, 0.2, 1.4) - 0.24 * linstep(abs(rills), 0.3, 1.4)
            stone = weights.get("rock", 0 * slope) * linstep(self._relief.cliffs.sample(lattice), -0.1, 0.05)
            _mix(colours, dark + (light - dark) * tone, stone)

        # Running water leaves streaks down a slope.
        worn = -0.5 * np.clip(rills, -1.5, 1.5) * linstep(slope, 0.06, 0.45) * natural
        hollow = self._surroundings.sample(lattice) - levels
        shade = (
            1 + 0.11 * worn - 0.34 * hollow / (0.55 + abs(hollow)) * np.where(hollow > 0, 1, np.float32(0.45)) * land
        )
        if self._materials.paving.values_near(lattice).max() > 0:  # a verge
            shade -= 0.14 * linstep(abs(self._materials.paving.sample(lattice)), 0.07, 0)
        colours *= shade
        return self._flood(colours, lattice, wet, patches, grain) if wet else colours

    def _paint(self, lattice: Lattice, weights: Weights, patches: Field, grain: Field, speckle: Field) -> Field:
        """The blend of the land's materials."""
        colours = np.zeros((3, *lattice.shape), np.float32)
        contrast = np.zeros(lattice.shape, np.float32)
        steps = [step.outline for step in self._relief.steps if step.outline.values_near(lattice).max() > 0]
        upland = np.minimum(sum(UPLAND_SHARE_A_STEP * linstep(step.sample(lattice), 0, 0.2) for step in steps), 1)
        total = np.float32(1e-6) + sum(weights.values())
        for name, weight in weights.items():
            look = self._looks[name]
            share = weight / total
            dark = _as_channels(look.dark)
            light = _as_channels(look.light)
            tone = np.clip(0.5 + (1 - look.mottle) * patches + 0.35 * look.mottle * grain, -0.1, 1.1)
            own = dark + (light - dark) * tone
            if steps and look.upland:
                own += (_as_channels(look.upland) - (dark + light) / 2) * upland
            if self._sheet.game.is_like(name, "lava"):  # plates of crust, which close up toward the bank
                cooled = linstep(self._materials.paving.sample(lattice), 0.35, 0)
                _mix(own, _as_channels(LAVA_CRUST), 0.92 * linstep(cooled + 0.6 * abs(grain) + patches, 0.3, 1.3))
            own *= share
            colours += own
            contrast += look.speckle * share
        colours *= 1 + contrast * speckle
        return colours

    def _flood(self, colours: Field, lattice: Lattice, wet: Weights, patches: Field, grain: Field) -> Field:
        """Water over the land's colours: clear at the edge, with a line of foam, and darker with depth."""
        offshore = self._relief.shore.sample(lattice)
        depth = self._depth.sample(lattice)
        colours *= 1 - 0.2 * linstep(offshore, -0.17, -0.02)
        cover = np.float32(1e-6) + sum(wet.values())
        water = np.zeros_like(colours)
        tone = np.clip(1.3 - 1.35 * depth + 0.08 * patches + 0.012 * grain, 0, 1)
        for name, weight in wet.items():
            dark = _as_channels(self._looks[name].dark)
            light = _as_channels(self._looks[name].light)
            water += (dark + (light - dark) * tone) * (weight / cover)
        if self._looks.get("water") == LOOKS["water"]:
            clear = wet.get("water", 0) * linstep(offshore, 0.46, 0)
            _mix(water, _as_channels(SHALLOWS), 0.75 * clear)
        _mix(water, _as_channels(FOAM), 0.6 * smoothstep(offshore + 0.025 * grain, 0.09, 0))
        _mix(colours, water, cover)
        return colours
