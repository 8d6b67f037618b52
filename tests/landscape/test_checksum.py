from maptools import read_sheet
from tests.kit import ROOT, run

PINNED = "sha256:9d20bb37c2f5bbd331dd608a2f1af6eff3de42717594f9c5bdec5afe4ade3009"


def test_a_built_example_is_the_same_on_every_machine_and_library_release():
    """If this fails with no change to maptools, an upgrade would change every user's maps."""
    run("build", ROOT / "examples" / "two-bridges.png", "--mirror", "-o", "two-bridges.json", "--no-schematic")
    assert read_sheet("two-bridges.json").meta["checksum"] == PINNED
