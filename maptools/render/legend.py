"""The legend of a schematic, which lists only what is on this map."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from maptools.colours import Rgb, rgb
from maptools.game.model import Game
from maptools.grid.arrays import Mask
from maptools.grid.mirror import Mirror
from maptools.render import markers, style
from maptools.render.ground import (
    Colours,
    Hatching,
    dim,
    hatching_ink,
    hatching_of,
    mix_colours,
    open_water,
    terrain_colours,
    tint_steps,
)
from maptools.render.plan import Overlay
from maptools.render.scenario import unit_key, zone_key
from maptools.render.structures import structure_key, without_structures
from maptools.sheet.model import Sheet
from maptools.sheet.props import family_of

SWATCH_PX = (28, 18)
MAX_ROWS_A_SECTION = 24


class Row(NamedTuple):
    picture: Image.Image
    label: str


def legend_sections(sheet: Sheet, dimmed: Mask, overlay: Overlay | None) -> dict[str, list[Row]]:
    structures = [Row(*row) for row in structure_key(sheet)]
    sheet = without_structures(sheet)
    sections = {overlay.title: [Row(_swatch(colour), label) for colour, label in overlay.key]} if overlay else {}
    domain = overlay.domain.lower() if overlay else "ground"
    families = sorted(set(map(family_of, sheet.props)))
    crosses = sheet.game.mover(domain).crosses
    crossed = sheet.game.mask(sheet.terrain, *crosses) & bool(crosses)
    sections |= {
        "Pins": _pins(sheet),
        "Structures": structures,
        "Units": [Row(*row) for row in unit_key(sheet)],
        "Zones": [Row(*row) for row in zone_key(sheet, SWATCH_PX)],
        "Steps": _steps(sheet),
        "Ground": _ground(sheet, sheet.drivable | crossed, dimmed, domain),
        "Barriers": _barriers(sheet, ~crossed),
        "Props": [Row(_on_grass(markers.prop_symbol(family, 6), sheet.game), f"{family}s") for family in families],
    }
    if overlay and overlay.wash is not None:  # a section goes when none of its colours is left to see
        level = sheet.drivable & ~sheet.barricaded
        covers = {"Steps": level, "Ground": level, "Barriers": ~level}
        sections |= {title: [] for title, cells in covers.items() if overlay.wash[..., 3][cells].all()}
    mirror = sheet.declared_mirror
    if mirror is not Mirror.NONE:
        seam = _swatch(style.PAPER)
        for x in (0, 11, 22):
            ImageDraw.Draw(seam).line((x, 9, x + 5, 9), style.WHITE)
        sections["Symmetry"] = [Row(seam, f"seam of {mirror}")]
    return {title: rows[:MAX_ROWS_A_SECTION] for title, rows in sections.items() if rows}


def _pins(sheet: Sheet) -> list[Row]:
    colours = style.team_colours(sheet)
    rows = []
    for team, starts in sheet.teams.items():
        players = ", ".join(str(start.player) for start in starts)
        label = f"start {players}" if len(starts) == 1 else f"team {team}: {players}"
        factions = dict.fromkeys(filter(None, (sheet.factions.get(start.player) for start in starts)))
        if factions:
            label += f", {', '.join(factions)}"
        rows.append(Row(markers.badge(str(starts[0].player), colours[team], 8), label))
    if len(rows) > len(style.TEAMS):
        rows = [Row(rows[0].picture, f"{len(sheet.starts)} starts")]
    types = [item.type for item in sheet.pins]
    return rows + [
        Row(markers.pin_symbol(sheet.game.object_type(kind), 9), f"{kind.lower()} ({types.count(kind)})")
        for kind in dict.fromkeys(types)
    ]


def _steps(sheet: Sheet) -> list[Row]:
    """From the top down."""
    game = sheet.game
    if not sheet.steps.any():
        return []
    rows = []
    level = sheet.drivable & ~sheet.ramps
    for step in np.flatnonzero(np.bincount(sheet.steps[level]))[::-1].tolist():
        label = f"{game.step_name(step)}, {step * game.ground.step_levels * sheet.cell_m:.0f} m up" if step else "plain"
        rows.append(Row(_plain_swatch(_usual_tone(sheet, level & (sheet.steps == step))), label))
    return rows


def _usual_tone(sheet: Sheet, where: Mask) -> Colours:
    """The colour of the commonest terrain among some cells, on their commonest step, as [1, RGB]."""
    terrain, step = (np.full(1, np.bincount(grid[where]).argmax(), np.uint8) for grid in (sheet.terrain, sheet.steps))
    colours = terrain_colours(terrain, sheet.game)
    return tint_steps(colours, terrain, step, sheet.game) if step.any() else colours


def _ground(sheet: Sheet, passable: Mask, dimmed: Mask, domain: str) -> list[Row]:
    ramps = sheet.ramps
    # A game's own step or barricade stays in `terrain`, and has its row under Steps or Barriers.
    steps = [sheet.game.code(sheet.game.step_name(step)) for step in range(1, int(sheet.steps.max()) + 1)]
    rows = _terrain_rows(sheet, passable & ~ramps & ~sheet.barricaded & ~np.isin(sheet.terrain, steps), domain)
    if ramps.any():
        rows.append(Row(_swatch(sheet.game.look(sheet.game.terrains["ramp"].becomes), Hatching.RAMP), "ramp"))
    if dimmed.any():
        rows.append(Row(_plain_swatch(dim(_usual_tone(sheet, dimmed))), "no start gets here"))
    return rows


def _barriers(sheet: Sheet, barred: Mask) -> list[Row]:
    water = open_water(sheet)
    rows = _terrain_rows(sheet, sheet.water & ~water & barred)
    if water.any():
        shades = mix_colours(sheet.game.look("water"), style.DEEP_WATER, np.linspace(0, 1, SWATCH_PX[0]))
        deepest = sheet.water_level - sheet.heights[water].min()
        rows.append(Row(_plain_swatch(shades), f"water, to {deepest:.0f} m deep"))
    if sheet.cliffs.any():
        rows.append(Row(_swatch(style.CLIFF, Hatching.CLIFF), "cliff or mountain"))
    for kind in dict.fromkeys(item.type for item in sheet.barricades):
        swatch = _swatch(rgb(sheet.game.object_type(kind).look), Hatching.BARRICADE)
        rows.append(Row(swatch, f"{kind.lower()}, until destroyed"))
    return rows + _terrain_rows(sheet, sheet.obstacles & barred)


def _terrain_rows(sheet: Sheet, where: Mask, domain: str | None = None) -> list[Row]:
    """`domain` is the mover that can enter these cells, if they are no barrier."""
    game = sheet.game
    present = np.bincount(sheet.terrain[where], minlength=256)
    return [
        Row(_swatch(game.look(name), hatching_of(game, name)), _label(game, name, domain))
        for code, name in game.names.items()
        if present[code]
    ]


def _label(game: Game, name: str, domain: str | None) -> str:
    """A terrain's name, with what a reader would not expect of it."""
    label = "ford" if name == "shallow" else name
    if domain is None:
        # Hovercraft cross nearly everything, so they are named only when nothing else does.
        crossers = [mover for mover in game.crossers(name) if mover != "hover"] or game.crossers(name)
        return f"{label}, {' and '.join(crossers)} only" if crossers else label
    cost = game.lookup(game.movers[domain].cost, name, 1)
    if cost != 1:
        return f"{label}, cost {cost:g}"
    return f"{label}, drivable" if game.is_like(name, "rock") else label


def _plain_swatch(colours: Colours) -> Image.Image:
    """Colours [n, RGB] from left to right."""
    return Image.fromarray(colours[None].astype(np.uint8)).resize(SWATCH_PX)


def _swatch(colour: Rgb, texture: Hatching = Hatching.NONE) -> Image.Image:
    image = Image.new("RGB", SWATCH_PX, colour)
    if texture:
        image.paste(style.SHADOW, mask=Image.fromarray(hatching_ink(np.full(SWATCH_PX[::-1], texture, np.uint8))))
    return image


def _on_grass(marker: Image.Image, game: Game) -> Image.Image:
    image = _swatch(game.look("grass"))
    markers.put(image, marker, SWATCH_PX[0] / 2, SWATCH_PX[1] / 2)
    return image
