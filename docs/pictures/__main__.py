"""Remakes the pictures in docs/images: `python -m docs.pictures [SET ...]`."""

import contextlib
import shutil
import sys
import tempfile

from docs.pictures import blender, games, lesson, maps, mend, readme, revision, rules, sketch, studio, variant
from tests.kit import ROOT

SETS = {
    "gallery": maps.gallery,
    "blender": blender.render,
    "overlays": maps.overlays,
    "fenland": maps.fenland,
    "key": maps.key,
    "lesson": lesson.pictures,
    "mend": mend.pictures,
    "readme": readme.strip,
    "revision": revision.before_and_after,
    "roughen": sketch.roughened,
    "rules": rules.cases,
    "studio": studio.screenshot,
}
# These need both games and Xvfb, so they are made only when named.
IN_GAMES = {
    "warzone": games.warzone,
    "doodle": games.doodle,
    "0ad": games.zero_ad,
    "variant": variant.pictures,
}

for name in sys.argv[1:] or SETS:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(ROOT / "examples", "examples")
        (SETS | IN_GAMES)[name]()
    print(f"made {name}")
