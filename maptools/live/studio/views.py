"""What the page is told. Grids go as bytes, row by row, and every colour and shape is the schematic's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from maptools.blueprint.palette import Entry, Kind, hex_colour
from maptools.blueprint.starter import FEWEST_PLAYERS, MOST_PLAYERS
from maptools.grid.symmetry import Symmetry
from maptools.live.studio.messages import Choices
from maptools.live.studio.workbench import Workbench, canvas_cells
from maptools.movement.analysis import Analysis
from maptools.movement.domains import DOMAINS, fords
from maptools.pipeline import exporting
from maptools.pipeline.keys import meaning
from maptools.render import markers, style
from maptools.render.ground import daylight, ground_colours
from maptools.render.overlays import OVERLAYS
from maptools.render.plan import SEAMS, Overlay, unreached_land
from maptools.rules.bridges import Decks
from maptools.rules.findings import Report
from maptools.rules.ruler import settings_for
from maptools.rules.survey import Survey
from maptools.sheet.model import Sheet
from maptools.sheet.paints import Biome, Tile, among
from maptools.sheet.props import family_of

Json = dict[str, Any]
# Paints that become another's terrain, but that a painter has to tell from it.
OWN_LOOKS = {"i": style.rgb("#a3b054"), "p": style.rgb("#a9d18a"), "u": style.rgb("#d99a7c")}
LOOKS = style.TERRAIN | OWN_LOOKS | {"m": style.CLIFF, "e": style.rgb("#2f62a8")}


def text(words: object) -> str:
    """Words that JSON can carry, though a file name in them is not valid Unicode."""
    return str(words).encode(errors="replace").decode()


def document(bench: Workbench) -> Json:
    """The newest revision, with all that the page needs to paint on it."""
    artwork, recipe = bench.artwork(revision := bench.revision), bench.project.recipe
    conversion, cells = artwork.conversion, canvas_cells(artwork)
    options, limits = conversion.options, conversion.settings.thresholds
    return {
        "revision": revision,
        "file": text(conversion.blueprint.name),
        "digest": artwork.digest,
        "id": options.id,
        "starter": bench.starter,
        "mirror": options.symmetry,
        "seams": SEAMS[options.symmetry],
        "width": cells.shape[1],
        "height": cells.shape[0],
        "canvasWidth": artwork.reading.entries.shape[1],
        "canvasCells": cells.astype("<i4").tobytes(),
        "entries": artwork.reading.entries.tobytes(),
        "guessed": artwork.reading.guessed.tobytes(),
        "advice": artwork.reading.advice,
        "palette": [_entry(entry) for entry in conversion.palette.entries],
        "bridgeWidths": (limits.bridge_least_width_cells, limits.bridge_most_width_cells),
        "choices": Choices(
            name=options.name or "",
            biome=Biome(options.biome),
            seed=recipe.seed or "",
            clamp=recipe.clamp,
            build=recipe.build,
        ),
        "offered": {
            "biomes": list(Biome),
            "playersByMirror": {mode.value: _player_counts(mode) for mode in Symmetry},
            "overlays": list(OVERLAYS),
            "domains": DOMAINS,
            "exports": {name: target.title for name, target in exporting.TARGETS.items()},
        },
    }


def verdict(sheet: Sheet, report: Report) -> Json:
    """The ruler's findings, and the map from above. `kinds` differ wherever movement does."""
    colours = ground_colours(sheet)
    for letter, look in OWN_LOOKS.items():
        colours[among(sheet.paint, letter) & sheet.drivable] = look
    colours *= daylight(sheet)[..., None]
    unreached = unreached_land(sheet)
    colours[unreached] = 0.45 * colours[unreached] + 0.3 * colours[unreached].mean(axis=1, keepdims=True)
    kinds = np.where(sheet.drivable, among(sheet.terrain, "b") * Tile.ROAD, sheet.tiles + fords(sheet) * 3)
    return {
        "ok": report.ok,
        "verdict": report.verdict,
        "findings": [finding.to_json() | {"rings": finding.rings} for finding in report.findings],
        "omitted": sum(report.omitted.values()),
        "colours": _bytes(colours),
        "kinds": _bytes(kinds),
        **_things(sheet),
    }


def measures(sheet: Sheet, figures: Analysis, overlay: Overlay | None) -> Json:
    colours = style.team_colours(sheet)
    return {
        "teams": [team.to_json() | {"colour": hex_colour(colours[team.team])} for team in figures.teams],
        "spreadPercent": figures.spread_percent,
        "unfairPercent": settings_for(sheet).thresholds.unfair_percent,
        "overlay": overlay
        and {
            "title": overlay.title,
            "key": [(hex_colour(colour), label) for colour, label in overlay.key],
            "wash": None if overlay.wash is None else overlay.wash.tobytes(),
            "lines": [
                {"points": np.asarray(line.points).tolist(), "colour": hex_colour(line.colour), "label": line.label}
                for line in overlay.lines
            ],
        },
    }


def scene(sheet: Sheet, report: Report) -> Json:
    """A built landscape. Heights are levels: cell lengths above the water."""
    decks = Decks(Survey(sheet, settings_for(sheet)))
    return {
        "width": sheet.width,
        "height": sheet.height,
        "levels": sheet.levels.astype("<f4").tobytes(),
        "colours": _bytes(ground_colours(sheet)),
        "verdict": report.verdict,
        "decks": np.column_stack([*decks.patches.boxes, decks.way])[1:][decks.filled[1:]].tolist(),
        "peakM": round(float(sheet.heights.max() - sheet.water_level)),
        **_things(sheet),
    }


def _player_counts(mirror: Symmetry) -> list[int]:
    return [players for players in range(FEWEST_PLAYERS, MOST_PLAYERS + 1) if players % len(mirror.transforms) == 0]


def _things(sheet: Sheet) -> Json:
    teams = style.team_colours(sheet)
    return {
        "starts": [start.to_json() | {"colour": hex_colour(teams[start.team])} for start in sheet.starts],
        "objects": [item.to_json() | _symbol(item.type) for item in sheet.objects],
        "props": [prop.to_json() | {"family": family_of(prop)} for prop in sheet.props],
    }


def _symbol(pin_type: str) -> Json:
    outline, colour = markers.PINS.get(pin_type, markers.OTHER_PIN)
    return {"outline": outline, "colour": hex_colour(colour)}


def _entry(entry: Entry) -> Json:
    key = entry.colours[0] if entry.colours else LOOKS["g"]
    return {
        "kind": entry.kind,
        "name": entry.name,
        "meaning": meaning(entry),
        "paintable": bool(entry.colours),
        "key": key,
        "look": LOOKS[entry.becomes] if entry.kind is Kind.PAINT else key,
    }


def _bytes(values: NDArray[Any]) -> bytes:
    return bytes(np.clip(values, 0, 255).astype(np.uint8).tobytes())
