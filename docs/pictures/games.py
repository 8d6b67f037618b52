"""Screenshots of an exported map in each game, beside one that the game ships, from the same camera.

They need both games, Xvfb and Mesa, and take some minutes.
"""

import json
import os
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageGrab

from maptools.export.targets.zero_ad.terrain import position_m
from tests.engines.isolation import isolated
from tests.engines.warzone import skirmish_command
from tests.engines.zero_ad import installed
from tests.export.kit import example, files_of
from tests.kit import ROOT, program, run

SIZE, SHOWN_SIZE = (800, 680), (640, 400)
DOODLE_SIZE = (880, 840)
NOTICES_PX, POWER_BAR_PX = 110, 70  # which cover the top and the bottom of Warzone's window
WARZONE_DISTANCE, TIMEOUT_S = 5000, 500
# Each script moves the camera to every place in VIEWS, and prints a line once it has drawn the view there.
WARZONE_SCRIPT = """
const FOG_LIFTS_MS = 7000, DRAWN_MS = 1500, MAX_FRAME_MS = 1200;
let clock = 0, due = 0, step = 0, before = Date.now();
function eventStartLevel() {
    setMiniMap(false);
    cameraZoom(DISTANCE, 100000);
    setWeather(WEATHER_CLEAR);
    for (const [x, y] of VIEWS) addSpotter(x, y, 0, 128 * 40, false, 0);
    setTimer("advance", 100);
}
// The game's own clock runs ahead of its frames, and on a busy machine the real one does too.
function advance() {
    clock += Math.min(Date.now() - before, MAX_FRAME_MS);
    before = Date.now();
    if (clock < due || step === 2 * VIEWS.length) return;
    hideInterface();
    if (step % 2) debug("VIEW READY"); else centreView(...VIEWS[step / 2]);
    due = clock + (step === 0 ? FOG_LIFTS_MS : step % 2 ? 300 : DRAWN_MS);
    step++;
}
"""
ZERO_AD_SCRIPT = """
{
    const FRAMES_PER_VIEW = 5, tick = onTick;
    let frame = 0;
    onTick = function () {
        tick();
        const view = VIEWS[Math.floor(frame / FRAMES_PER_VIEW)], step = frame++ % FRAMES_PER_VIEW;
        Engine.GetGUIObjectByName("session").children.forEach((panel) => { panel.hidden = true; });
        if (view && step === 0) Engine.SetCameraData(view[0], 0, view[1], 0.611, 0, 120);
        if (view && step === 1) Engine.CameraMoveTo(...view);
        if (view && step === 4) print("VIEW READY\\n");
    };
}
"""


@contextmanager
def running(command, **options):
    with subprocess.Popen(
        [program("timeout"), "--signal=KILL", str(TIMEOUT_S), *command], start_new_session=True, **options
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def screenshots(command, home, count, size=SIZE):
    """Run a game on a display of its own, and take a picture each time that it says that a view is ready."""
    screen = ["-displayfd", "1", "-screen", "0", "{}x{}x24".format(*size), "-nolisten", "tcp", "-nocursor"]
    with running([program("Xvfb"), *screen], stdout=subprocess.PIPE) as server:
        display = f":{int(server.stdout.readline())}"
        environment = {"PATH": os.environ["PATH"], "HOME": str(home), "DISPLAY": display, "LC_ALL": "C.UTF-8"}
        command = isolated(program("stdbuf"), "-oL", *command)
        with running(command, env=environment, cwd=home, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as game:
            pictures, log = [], b""
            for line in game.stdout:
                log += line
                if b"VIEW READY" in line:
                    pictures.append(ImageGrab.grab((0, NOTICES_PX, size[0], size[1] - POWER_BAR_PX), xdisplay=display))
                if len(pictures) == count:
                    return pictures
    raise RuntimeError(log.decode(errors="replace")[-3000:])


def in_warzone(archive, tiles, distance=2600, size=SIZE, **lobby):
    """A picture centred on each tile, from `distance` game units away, which may be up to 5000.

    `archive` is as `skirmish_command` takes it. `lobby` changes the game's rules: `bases=3, scavengers=1`.
    """
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        script = f"const VIEWS = {json.dumps(tiles)}, DISTANCE = {distance};{WARZONE_SCRIPT}"
        command = skirmish_command(archive, home, script)
        game = json.loads((home / "tests/probe.json").read_text())
        game["challenge"] |= lobby
        (home / "tests/probe.json").write_text(json.dumps(game))
        command += ["--autogame", "--window", "--resolution={}x{}".format(*size)]
        return screenshots(command, home, len(tiles), size)


def in_zero_ad(files, places_m, shipped_map=None):
    script = f"const VIEWS = {json.dumps(places_m)};{ZERO_AD_SCRIPT}"
    with installed(files | {"gui/session/zz_views.js": script.encode()}, shipped_map=shipped_map) as (home, command):
        window = [f"-xres={SIZE[0]}", f"-yres={SIZE[1]}", "-conf=windowed:true", "-conf=pauseonfocusloss:false"]
        return screenshots([*command, *window, "-nosound", "-autostart-player=-1"], home, len(places_m))


def side_by_side(name, captioned):
    width, height = SHOWN_SIZE
    pair = Image.new("RGB", (2 * width + 8, height), "white")
    for number, (caption, picture) in enumerate(captioned.items()):
        shown = picture.convert("RGB").resize(SHOWN_SIZE, Image.Resampling.LANCZOS)
        font = ImageFont.load_default(18)
        ImageDraw.Draw(shown).text((10, height - 30), caption, font=font, stroke_width=2, stroke_fill="black")
        pair.paste(shown, (number * (width + 8), 0))
    pair.save(ROOT / "docs/images" / name, quality=82)


def warzone():
    def views(archive, *tiles):
        return in_warzone(archive, tiles, WARZONE_DISTANCE, bases=3, scavengers=1)

    for name in ("rust-gulch", "tar-lakes", "ember-isle"):
        run("export", f"examples/{name}.map.toml", "--to", "warzone2100", "-o", f"{name}.wz")
    base, camp = views(Path("rust-gulch.wz").read_bytes(), (21, 28), (49, 50))
    [field] = views(Path("tar-lakes.wz").read_bytes(), (19, 23))
    [shipped] = views(("Sk-Rush", 4), (21, 21))
    side_by_side("warzone2100.jpg", {"Rust Gulch, exported": base, "Rush, shipped with the game": shipped})
    side_by_side("gallery/warzone-fields.jpg", {"Rust Gulch's middle camp": camp, "Tar Lakes": field})
    [city] = views(Path("ember-isle.wz").read_bytes(), (22, 55))
    [shipped] = views(("Sk-UrbanChasm", 2), (28, 34))
    side_by_side("city.jpg", {"Ember Isle, exported": city, "Urban Chasm, shipped with the game": shipped})


def doodle():
    """The map of the README's two commands."""
    run("import", "examples/doodle.jpg", "--players", 4, "--game", "warzone2100", "-o", "doodle.png")
    run("export", "doodle.png", "--to", "warzone2100", "-o", "doodle.wz")
    [view] = in_warzone(Path("doodle.wz").read_bytes(), [(16, 52)], WARZONE_DISTANCE, DOODLE_SIZE, bases=3)
    view.convert("RGB").save(ROOT / "docs/images/doodle-game.jpg", quality=85)


def zero_ad():
    sheet = example("two-bridges")
    files = files_of(sheet, "0ad")
    [ours], [shipped] = (
        in_zero_ad(files, [position_m(sheet, 26, 100)]),
        in_zero_ad(files, [(560, 520)], "lorraine_plain_2p"),
    )
    side_by_side("0ad.jpg", {"two-bridges, exported": ours, "Lorraine Plain, shipped with the game": shipped})
