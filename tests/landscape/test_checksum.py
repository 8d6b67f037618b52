from maptools import read_sheet
from maptools.sheet.writing import digest
from tests.kit import ROOT, run

PINNED = "50ef628ffd70ed7bf6fc6a0ccc140e7bc880b910ba33be8f6e9086c4c1a06047"


def test_a_built_example_is_the_same_on_every_machine_and_library_release():
    """If this fails with no change to maptools, an upgrade would change every user's maps."""
    run("build", ROOT / "examples" / "two-bridges.png", "--mirror", "-o", "two-bridges.json", "--no-schematic")
    sheet = read_sheet("two-bridges.json")
    assert digest([sheet.field(name) for name in ("paint", "terrain", "tiles", "heightmap", "props")]) == PINNED
