import json

from maptools.pipeline.passes import landscaped
from maptools.sheet.checksum import digest
from tests.landscape.maps import valley_sheet

PINNED = "e2513e32f4ea504efc463d7c6160805a1c35c5345cf071e543f381b14e7cceb8"


def test_a_built_map_is_the_same_on_every_machine_and_library_release():
    """If this fails with no change to the passes, an upgrade would change every user's maps."""
    built = json.loads(landscaped(valley_sheet()).encoded)
    assert digest([built[layer] for layer in ("heightmap", "tiles", "terrain", "props")]) == PINNED
