"""The real 0 A.D. reads our maps back, and walks across them. The game is 3.4 GB, so this runs only when named."""

import re
import zipfile
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from maptools import Options, find_route
from maptools.export.targets.zero_ad.biomes import ACTORS, LOOKS, TREES, VOID_TEXTURE
from maptools.export.targets.zero_ad.terrain import frame_around, terrain_file
from maptools.game.load import default_game
from maptools.movement.network import Network
from maptools.project.conversion import Conversion
from maptools.sheet.tiles import Tile
from tests.engines.isolation import game_data
from tests.engines.zero_ad import play, watch_match
from tests.export.kit import cell_at, ending, example, files_of, middle, read_zero_ad, valley
from tests.kit import ROOT, build_landscape, letters, meadow, sheet_of

# A ram covers a cell in about 1.1 s.
PATIENCE_S_A_CELL = 3
BOTH, NEITHER = [{"walker": True, "ram": True}], [{"walker": False, "ram": False}]


@pytest.fixture(autouse=True)
def the_game_is_required(monkeypatch):
    monkeypatch.setenv("CI", "1")


def played(sheet, files, patience=1):
    first, second = (sheet.cells_under(start)[0] for start in sheet.starts[:2])
    seconds = patience * PATIENCE_S_A_CELL * find_route(sheet, first, second).length_cells
    return play(files, read_zero_ad(files).side_cells, seconds)


def along(grid, sheet, trail):
    side_cells = len(frame_around(sheet).border(sheet))
    places = (cell_at(x, z, sheet, side_cells) for x, z in trail)
    return [grid[round(y), round(x)] for x, y in places]


def assert_read_back(sheet, files, seen):
    written = read_zero_ad(files)
    # The game clamps a position on its far edges, and halves its heights before it scales them.
    assert abs(np.array(seen["heights"])[::-1] / 1000 - written.heights)[1:, :-1].max() < 0.02
    assert seen["water"] == [written.water]
    standing = np.array(seen["standing"])[::-1]
    walled_in = ndimage.binary_erosion(~sheet.drivable & ~sheet.water, np.ones((3, 3)), border_value=1)
    # The game tries the tile north-east of a cell's middle, which is a gentle foot where a cliff juts out that way.
    north_east = np.array([[0, 1, 1], [0, 0, 1], [0, 0, 0]])
    feet = ~sheet.drivable & ~sheet.water & ndimage.binary_erosion(sheet.drivable, north_east)
    assert np.array_equal(middle(standing, sheet) & ~walled_in & ~feet, sheet.drivable)

    def census(entities, word):
        return sorted(
            (owner, *cell_at(x, z, sheet, written.side_cells))
            for name, owner, x, z in entities
            if re.search(word, name)
        )

    assert census(seen["entities"], "civil_centre") == [(start.player, start.x, start.y) for start in sheet.starts]
    assert {(0, oil.x, oil.y) for oil in sheet.objects_of("Oil")} < set(census(seen["entities"], "gaia/ore"))
    for word in ("gaia/", "^actor", "_citizen|_civilian", "infantry"):
        assert len(census(seen["entities"], word)) == len(census(written.entities, word))


@pytest.mark.parametrize("name", ["two-bridges", "four-mesas"])
def test_an_example_reads_back_and_a_walker_and_a_ram_cross_it(name):
    sheet = example(name)
    files = files_of(sheet, "0ad")
    seen = played(sheet, files)
    assert_read_back(sheet, files, seen)
    assert seen["arrived"] == BOTH
    for traveller in ("walker", "ram"):
        assert "b" in along(letters(sheet.terrain), sheet, seen[traveller])
        assert name != "four-mesas" or True in along(sheet.ramps, sheet, seen[traveller])


@pytest.mark.parametrize(
    ("paint", "tile", "height_m"), [("h", Tile.WATER, -1), ("k", Tile.CLIFF, 2), ("l", Tile.CLIFF, 2)]
)
def test_nobody_arrives_when_the_bridges_are_a_ford_a_wall_or_lava(paint, tile, height_m):
    """The wall is as flat as the deck was, so the refit alone makes it block."""
    sheet = example("two-bridges")
    decks = letters(sheet.terrain) == "b"
    cut = sheet.with_fields(
        terrain=np.where(decks, np.uint8(ord(paint)), sheet.terrain),
        tiles=np.where(decks, np.uint8(tile), sheet.tiles),
        heightmap=np.where(decks, height_m, sheet.heights),
    )
    files = files_of(sheet, "0ad")
    files[ending(files, ".pmp")] = terrain_file(cut, LOOKS[cut.biome])
    seen = played(sheet, files, patience=2)
    assert seen["arrived"] == NEITHER
    assert np.ptp(seen["walker"], axis=0).max() > 100, "the walker should have set out"


@pytest.mark.parametrize("biome", LOOKS)
def test_each_biome_loads(biome):
    sheet = valley(biome.value)
    files = files_of(sheet, "0ad")
    seen = played(sheet, files)
    assert seen["arrived"] == BOTH
    assert len(seen["entities"]) >= len(read_zero_ad(files).entities) - len(sheet.starts)


def test_a_route_along_the_very_edge_is_kept_whatever_the_map_is_called():
    sheet = sheet_of(meadow(("m", 38, 2, 41, 63))).with_fields(id="../a b", name='"]]><x> [color="red"] \x01 Ærø')
    files = files_of(sheet, "0ad")
    seen = played(sheet, files)
    assert_read_back(sheet, files, seen)
    assert seen["arrived"] == BOTH


def test_a_barricade_stops_everyone_until_a_ram_breaks_it():
    sheet = sheet_of(meadow(("m", 38, 0, 41, 63), ("g", 38, 29, 41, 31), ("z", 39, 29, 39, 31)))
    files = files_of(sheet, "0ad")
    seen = play(files, read_zero_ad(files).side_cells, 900, breach_s=200)
    assert (seen["heldUp"], seen["arrived"]) == (NEITHER, BOTH)


def test_a_ram_gets_past_a_mine_in_the_only_pass():
    sheet = sheet_of(meadow(("m", 30, 0, 50, 28), ("m", 30, 32, 50, 63), ("O", 40, 30)))
    assert played(sheet, files_of(sheet, "0ad"))["arrived"] == BOTH


def test_the_largest_map_with_the_most_players_is_crossed_through_its_forest():
    starts = [(pin, 30 + 40 * index, y) for index in range(6) for pin, y in (("S", 240), ("O", 250))]
    sheet = sheet_of(meadow(("f", 40, 0, 200, 200), *starts, size=(260, 260)))
    files = files_of(sheet, "0ad")
    seen = played(sheet, files)
    assert_read_back(sheet, files, seen)
    assert seen["arrived"] == BOTH


@pytest.mark.parametrize("wall", "mwz")
def test_nobody_wades_round_a_thin_wall_or_across_a_narrow_strait(wall):
    shores = meadow(("w", 0, 0, 79, 15), ("w", 0, 42, 79, 63), (wall, 39, 16, 40 if wall == "w" else 39, 41))
    sheet = sheet_of(shores, naval=True)
    files = files_of(sheet, "0ad")
    seen = play(files, read_zero_ad(files).side_cells, 200)
    assert seen["arrived"] == NEITHER
    assert np.ptp(seen["walker"], axis=0).max() > 100, "the walker should have set out"


def test_the_computer_player_builds_a_dock_and_lands_on_another_island():
    conversion = Conversion.prepare(ROOT / "examples/coral-straits.map.toml", Options())
    sheet = build_landscape(conversion.sheet(conversion.read()))
    seen = watch_match(files_of(sheet, "0ad"), minutes=28)
    docks, ships, walkers = (
        [place for owner, *place in seen.get(kind, []) if owner == 1] for kind in ("Dock", "Ship", "Human")
    )
    ground = Network(sheet)
    assert docks
    assert np.ptp(ships, axis=0).max() > 200
    assert set(along(ground.lands.labels, sheet, walkers)) - {0, ground.land_of(sheet.starts[0])}


def game_files():
    with zipfile.ZipFile(game_data("pyrogenesis", "0ad") / "mods/public/public.zip") as public:
        return set(public.namelist())


def test_every_civilisation_starts_with_workers_and_every_kind_of_unit_loads():
    paths = game_files()
    civilisations = sorted(Path(path).stem for path in paths if re.fullmatch(r"simulation/data/civs/\w+\.json", path))
    worker = "civilian" if "simulation/templates/skirmish/units/default_support_civilian.xml" in paths else "citizen"
    kinds = [name for name, kind in default_game().units.items() if "0ad" in kind.engine_names]
    units = [
        {"type": kind, "player": 1, "at": [40 + 3 * n, 4 if kind == "Boat" else 14]} for n, kind in enumerate(kinds)
    ]
    starts = [(pin, 40 + 20 * index, y) for index in range(6) for pin, y in (("S", 50), ("O", 58))]
    sheet = sheet_of(meadow(*starts, ("w", 0, 0, 179, 9), size=(180, 64)), units=units)
    files = files_of(sheet, "0ad")
    side_cells = read_zero_ad(files).side_cells
    for seats in (civilisations[:8], civilisations[-8:]):
        entities = play(files, side_cells, 1, civilisations=seats)["entities"]
        workers = [name.split("/")[1] for name, *_ in entities if name.endswith(worker)]
        assert sorted(workers) == sorted(seats * 4)
        places = [list(cell_at(x, z, sheet, side_cells)) for _, owner, x, z in entities if owner == 1]
        assert all(unit["at"] in places for unit in units)


def test_every_texture_template_and_sky_is_in_the_games_data():
    """A run with no display never looks them up."""
    paths = game_files()
    textures = {Path(path).stem for path in paths if path.startswith("art/terrains/") and path.endswith(".xml")}
    for look in LOOKS.values():
        assert {
            *chain(*look.textures.values()),
            *look.cliffs,
            look.verge,
            look.scree,
            look.bank,
            VOID_TEXTURE,
        } <= textures
        assert any(path.startswith(f"art/textures/skies/{look.weather.sky}/") for path in paths)
        assert f"simulation/templates/gaia/ore/{look.minerals}_small.xml" in paths
        assert {f"simulation/templates/gaia/{kind}/{look.minerals}_large.xml" for kind in ("ore", "rock")} <= paths
        assert {f"simulation/templates/{tree}.xml" for tree in (*look.trees, *TREES.values())} <= paths
        actors = (*look.undergrowth, *look.meadow, *look.stones, *look.reeds, *ACTORS.values())
        assert {actor.replace("actor|", "art/actors/") for actor in actors} <= paths
