"""The colour of the ground before sunlight: mottled materials, strata, scree, shade in the hollows, and water."""

from typing import NamedTuple

import numpy as np

from maptools.colours import Rgb, hex_colour, rgb
from maptools.game.load import default_game
from maptools.grid.fields import Field, blur, smoothstep
from maptools.grid.noise import Noise
from maptools.scene.lattice import TILE_SAMPLES, Lattice, Raster, linstep
from maptools.scene.materials import Materials, Weights
from maptools.scene.outlines import OUTLINE_LIMIT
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
UPLAND_SHARE_A_STEP = 0.42
OWN_COLOUR_SHADES = (0.76, 1)  # the dark and the light tone of a colour that a game gives
# The wavelength in cells and the strength of each noise in the patches.
BROAD_PATCHES = (34, 0.2)
SMALL_PATCHES = (7, 0.11)
TONE_LIMITS = (-0.1, 1.1)  # 0 is a material's dark tone, and 1 its light one
MOTTLE_STRENGTH = 0.35

STRATA_A_LEVEL = 2.6
STRATA_COUNT = 64
SAMPLES_A_STRATUM = 8
STRATA_WARP_LEVELS = 1.1
STRATA_SLOPES = (0.5, 3)  # levels a cell, over which the strata come to show
TALUS_SPREAD_CELLS = 1.3
TALUS_HOLLOW_LEVELS = 0.12  # stones gather fully where the foot of a cliff is this concave
SCREE_TALUS = (0.06, 0.24)
SCREE_OPACITY = 0.8

# Shares of the brightness.
RILL_SHADE = 0.11
HOLLOW_SHADE = 0.34
VERGE_SHADE = 0.14
DAMP_SHADE = 0.2
RILL_SLOPES = (0.06, 0.45)  # levels a cell
HALF_SHADE_HOLLOW_LEVELS = 0.55
CREST_LIGHT_SHARE = 0.45  # a crest brightens by this share of what a hollow darkens

# In the units of an outline's field, from where each is absent to where it is full.
UPLAND_EDGE = (0, 0.2)
STONE_EDGE = (-0.1, 0.05)
VERGE_EDGE = (0.07, 0)
CRUST_EDGE = (0.35, 0)
DAMP_EDGE = (-0.17, -0.02)
SHALLOWS_EDGE = (0.46, 0)
FOAM_EDGE = (0.09, 0)

CRUST_OPACITY = 0.92
SHALLOWS_OPACITY = 0.75
FOAM_OPACITY = 0.6
FULL_SHADE_DEPTH_M = 32
DEPTH_SPREAD_CELLS = 1.5
_NEVER_ZERO = np.float32(1e-6)


class _Noises(NamedTuple):
    """The noises on one tile, from the broadest to the finest. `rills` is drawn out downhill."""

    patches: Field
    rills: Field
    grain: Field
    speckle: Field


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
    dark, light = (_shaded(game.look(name), shade) for shade in OWN_COLOUR_SHADES)
    return look._replace(dark=dark, light=light, upland=None)


def _shaded(colour: Rgb, brightness: float) -> str:
    red, green, blue = (round(value * brightness) for value in colour)
    return hex_colour((red, green, blue))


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
        broad, small = (
            strength * Raster.of_noise(noise, "patches", wavelength_cells, sheet.shape).sample(relief.shore.lattice)
            for wavelength_cells, strength in (BROAD_PATCHES, SMALL_PATCHES)
        )
        self._patches = Raster(broad + small)
        self._speckle = noise.uniform("speckle", (TILE_SAMPLES, TILE_SAMPLES)) * 2 - 1
        self._strata = _strata(noise)
        lowest_land = sheet.levels[~sheet.water].min(initial=0)
        dry = np.maximum(relief.at_cells, lowest_land)
        self._surroundings = Raster((blur(dry, 1) + blur(dry, 3)) / 2)
        concavity = blur(dry, TALUS_SPREAD_CELLS) - dry
        self._talus = Raster(blur(sheet.cliffs, TALUS_SPREAD_CELLS) * linstep(concavity, 0, TALUS_HOLLOW_LEVELS))
        depth_m = blur(np.maximum(sheet.water_level - sheet.heights, 0), DEPTH_SPREAD_CELLS)
        self._depth = Raster(np.sqrt(np.minimum(depth_m / FULL_SHADE_DEPTH_M, 1)))

    def sample(self, lattice: Lattice, levels: Field, slope: Field, weights: Weights, grain: Field) -> Field:
        """sRGB from 0 to 255 as [channel, y, x], for one tile."""
        game = self._sheet.game
        rows, columns = lattice.shape
        rills = self._relief.streaks[-1].sample(lattice)
        noises = _Noises(self._patches.sample(lattice), rills, grain, self._speckle[:rows, :columns])
        nothing = np.zeros_like(slope)
        wet = {name: weight for name, weight in weights.items() if game.is_like(name, "water")}
        dry = {name: weight for name, weight in weights.items() if name not in wet}
        natural = sum((weight for name, weight in weights.items() if game.terrains[name].natural), nothing)
        land = 1 - sum(wet.values(), nothing)

        colours = self._blend_materials(lattice, dry, noises)
        if self._relief.cliffs.values_near(lattice).max() > -OUTLINE_LIMIT:
            self._add_scree(colours, lattice, natural, noises)
            stone = weights.get("rock", nothing) * linstep(self._relief.cliffs.sample(lattice), *STONE_EDGE)
            _mix(colours, self._cliff_colours(lattice, levels, slope, noises), stone)
        # Running water leaves streaks down a slope.
        streaks = -0.5 * np.clip(rills, -1.5, 1.5) * linstep(slope, *RILL_SLOPES) * natural
        brightness = 1 + RILL_SHADE * streaks - self._hollow_shade(lattice, levels) * land
        paving = self._materials.paving
        if paving.values_near(lattice).max() > 0:
            brightness -= VERGE_SHADE * linstep(abs(paving.sample(lattice)), *VERGE_EDGE)
        colours *= brightness
        if wet:
            self._add_water(colours, lattice, wet, noises)
        return colours

    def _blend_materials(self, lattice: Lattice, weights: Weights, noises: _Noises) -> Field:
        colours = np.zeros((3, *lattice.shape), np.float32)
        contrast = np.zeros(lattice.shape, np.float32)
        steps = [step.outline for step in self._relief.steps if step.outline.values_near(lattice).max() > 0]
        upland = np.minimum(sum(UPLAND_SHARE_A_STEP * linstep(step.sample(lattice), *UPLAND_EDGE) for step in steps), 1)
        total = _NEVER_ZERO + sum(weights.values())
        for name, weight in weights.items():
            look = self._looks[name]
            share = weight / total
            dark = _as_channels(look.dark)
            light = _as_channels(look.light)
            tone = 0.5 + (1 - look.mottle) * noises.patches + MOTTLE_STRENGTH * look.mottle * noises.grain
            own = dark + (light - dark) * np.clip(tone, *TONE_LIMITS)
            if steps and look.upland:
                own += (_as_channels(look.upland) - (dark + light) / 2) * upland
            if self._sheet.game.is_like(name, "lava"):
                self._add_crust(own, lattice, noises)
            own *= share
            colours += own
            contrast += look.speckle * share
        colours *= 1 + contrast * noises.speckle
        return colours

    def _add_crust(self, lava: Field, lattice: Lattice, noises: _Noises) -> None:
        """Plates, which close up toward the bank."""
        near_bank = linstep(self._materials.paving.sample(lattice), *CRUST_EDGE)
        coolness = near_bank + 0.6 * abs(noises.grain) + noises.patches
        plates = linstep(coolness, low=0.3, high=1.3)
        _mix(lava, _as_channels(LAVA_CRUST), CRUST_OPACITY * plates)

    def _add_scree(self, colours: Field, lattice: Lattice, natural: Field, noises: _Noises) -> None:
        dark, light = map(_as_channels, STONE[self._sheet.biome])
        talus = self._talus.sample(lattice) * (1 + 0.35 * noises.rills) + 0.08 * noises.speckle
        stones = (dark + 2 * light) / 3 * (1.05 + 0.25 * noises.speckle)
        _mix(colours, stones, SCREE_OPACITY * linstep(talus, *SCREE_TALUS) * natural)

    def _cliff_colours(self, lattice: Lattice, levels: Field, slope: Field, noises: _Noises) -> Field:
        """Layered stone, darker in its gullies and rills."""
        dark, light = map(_as_channels, STONE[self._sheet.biome])
        warped_levels = levels + STRATA_WARP_LEVELS * noises.patches + 0.04 * noises.grain
        layers = (warped_levels * np.float32(STRATA_A_LEVEL * SAMPLES_A_STRATUM)).astype(np.int64)
        strata = (self._strata.take(layers % len(self._strata)) - 0.5) * linstep(slope, *STRATA_SLOPES)
        mottling = 0.5 * noises.patches + 0.08 * noises.grain + 0.12 * noises.speckle
        gully_shade = 0.34 * linstep(abs(self._relief.streaks[-2].sample(lattice)), low=0.2, high=1.4)
        rill_shade = 0.24 * linstep(abs(noises.rills), low=0.3, high=1.4)
        tone = 0.75 + strata + mottling - gully_shade - rill_shade
        return np.asarray(dark + (light - dark) * tone)

    def _hollow_shade(self, lattice: Lattice, levels: Field) -> Field:
        """The share of its brightness that ground loses by lying below its surroundings. On a crest it is negative."""
        depth = self._surroundings.sample(lattice) - levels
        shade = HOLLOW_SHADE * depth / (HALF_SHADE_HOLLOW_LEVELS + abs(depth))
        return np.where(depth > 0, shade, shade * CREST_LIGHT_SHARE)

    def _add_water(self, colours: Field, lattice: Lattice, wet: Weights, noises: _Noises) -> None:
        """It is clear at the edge, with a line of foam, and darker with depth."""
        offshore = self._relief.shore.sample(lattice)
        colours *= 1 - DAMP_SHADE * linstep(offshore, *DAMP_EDGE)
        cover = _NEVER_ZERO + sum(wet.values())
        water = np.zeros_like(colours)
        clearness = 1.3 - 1.35 * self._depth.sample(lattice)
        tone = np.clip(clearness + 0.08 * noises.patches + 0.012 * noises.grain, 0, 1)
        for name, weight in wet.items():
            dark = _as_channels(self._looks[name].dark)
            light = _as_channels(self._looks[name].light)
            water += (dark + (light - dark) * tone) * (weight / cover)
        if self._looks.get("water") == LOOKS["water"]:
            shallows = wet.get("water", 0) * linstep(offshore, *SHALLOWS_EDGE)
            _mix(water, _as_channels(SHALLOWS), SHALLOWS_OPACITY * shallows)
        foam = smoothstep(offshore + 0.025 * noises.grain, *FOAM_EDGE)
        _mix(water, _as_channels(FOAM), FOAM_OPACITY * foam)
        _mix(colours, water, cover)


def _strata(noise: Noise) -> Field:
    """The tones of a stack of beds, from 0 to 1, in which every other bed is lighter."""
    is_light = np.arange(STRATA_COUNT) % 2
    beds = 0.6 * noise.uniform("strata", (STRATA_COUNT,)) + 0.4 * is_light
    softening = np.full(3, 1 / 3)
    return np.convolve(beds.repeat(SAMPLES_A_STRATUM), softening, "same").astype(np.float32)
