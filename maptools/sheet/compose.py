"""A new sheet, put together from its grids and pins."""

from collections.abc import Mapping, Sequence
from typing import Any

from maptools.game.load import default_game
from maptools.game.model import Game
from maptools.grid.arrays import Codes, Floats
from maptools.grid.mirror import Mirror
from maptools.sheet.model import FORMAT_VERSION, Sheet, as_json
from maptools.sheet.records import Biome, Item, Prop, Start
from maptools.sheet.tiles import Tile


def compose_sheet(
    *,
    map_id: str,
    name: str,
    theatre: str,
    biome: Biome,
    cell_m: float,
    tiles: Codes,
    heights: Floats,
    paint: Codes,
    starts: Sequence[Start],
    objects: Sequence[Item],
    props: Sequence[Prop] = (),
    water_level: float = 0,
    symmetry: Mirror = Mirror.NONE,
    source: Mapping[str, Any] | None = None,
    game: Game | None = None,
) -> Sheet:
    """A new sheet with every field of the format. Heights are in metres, to the centimetre."""
    height, width = tiles.shape
    game = game or default_game()
    cell = int(cell_m) if cell_m == int(cell_m) else cell_m
    meta = {
        "cellSizeM": cell,
        "extentM": {"widthM": width * cell, "heightM": height * cell},
        "northBearingDeg": 0,
        "source": dict(source or {"kind": "hand"}),
        "dryInterior": not (tiles == Tile.WATER).any(),
        "symmetry": symmetry.exact.value,
    }
    if symmetry.is_radial:
        meta["radial"] = symmetry.copies
    sheet = Sheet(
        {
            "formatVersion": FORMAT_VERSION,
            "id": map_id,
            "name": name,
            "theatreId": theatre,
            "biome": biome.value,
            "width": width,
            "height": height,
            "metresPerCell": cell,
            "heightmapUnits": "metre",
            "heightScale": 1,
            "waterLevel": water_level,
            "starts": as_json(starts),
            "objects": as_json(objects),
            "units": [],
            "zones": [],
            "meta": meta,
            "legend": {},
            "paint": paint,
            "terrain": game.terrain_of(paint),
            "tiles": tiles,
            "heightmap": heights,
            "props": as_json(props),
        }
    )
    return sheet.with_game(game).with_legend().with_object_fields()
