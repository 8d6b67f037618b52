import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from maptools import InputError, build, export_map, judge, read_sheet, validate
from maptools.jobs.publish import Destination
from maptools.painting.image import FORMATS
from maptools.sheet.reading import PAINTING_SUFFIXES
from maptools.storage import atomic
from maptools.storage.signatures import is_signed
from tests.kit import meadow, run, saved

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits, signals and permissions")


def folder():
    return {path: path.read_bytes() for path in Path().iterdir()}


def build_after(preparation):
    """Build in a process of its own, which imports all it needs and then runs `preparation`."""
    script = f"""
import os, resource, signal, sys
import maptools.cli, maptools.jobs.passes
sys.argv = ["maptools", "build", "map.png", "-o", "warm/map.json"]
try:
    maptools.cli.main()
except SystemExit:
    import shutil; shutil.rmtree("warm")
{preparation}
sys.argv[-1] = "map.json"
maptools.cli.main()
"""
    return subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True, check=False)


@pytest.fixture(autouse=True)
def before(in_an_empty_folder):
    """A converted map whose painting has changed since."""
    run("convert", saved(meadow()))
    saved(meadow(("s", 30, 5, 40, 9)))
    return folder()


def test_our_own_output_is_replaced_and_a_broken_map_does_not_replace_it(before):
    saved(meadow(("w", 40, 0, 41, 63)))
    run("convert", "map.png", status=1)
    assert Path("map.json").read_bytes() == before[Path("map.json")]
    run("convert", "map.png", "--draft")
    assert read_sheet("map.json").water.any()


@pytest.mark.parametrize("edit", [lambda text: text.replace('"units": []', '"units": [], "a": 1'), lambda _: "notes"])
def test_an_edited_sheet_needs_force(edit):
    Path("map.json").write_text(edit(Path("map.json").read_text()))
    kept = folder()
    assert "--force" in run("convert", "map.png", status=2).stderr
    assert folder() == kept
    run("convert", "map.png", "--force")


def test_a_schematic_is_replaced_whatever_was_done_to_it():
    with Image.open("map.schematic.png") as picture:
        picture.rotate(180).save("map.schematic.png")
    assert "not a painting" in run("convert", "map.schematic.png", status=2).stderr
    run("convert", "map.png")
    assert is_signed(Path("map.schematic.png"))


def test_a_drawing_that_was_recompressed_needs_force():
    run("schematic", "map.json", "-o", "plan.png")
    with Image.open("plan.png") as picture:
        notes = PngInfo()
        notes.add_text("Software", picture.text["Software"])
        picture.save("plan.png", pnginfo=notes, compress_level=2)
    assert "--force" in run("schematic", "map.json", "-o", "plan.png", status=2).stderr
    run("schematic", "map.json", "-o", "plan.png", "--force")


@pytest.mark.parametrize(
    "words",
    [
        "convert map.png -o map.png",
        "convert map.png -o other.png",
        "convert map.png -o link.json",
        "convert map.png --rules rules.toml -o rules.toml",
        "convert map.schematic.png --id map",
        "convert map.png -o .",
        "schematic map.json -o map.png",
        "schematic map.json -o map.json",
        "schematic map.json -o other.png",
        "palette -o other.png",
        "schematic map.json -o link.schematic.png",
        "route map.json 10,30 69,30 -o other.png",
        "export map.json --to heightmap -o other.png",
    ],
)
def test_not_even_force_replaces_an_input_or_a_painting(words):
    Path("rules.toml").touch()
    os.link("map.png", "link.json")
    Image.new("RGB", (9, 9), "green").save("other.png")  # a painting that is only begun
    Path("link.schematic.png").symlink_to("other.png")
    kept = folder()
    run(*words.split(), "--force", status=2)
    assert folder() == kept


def test_every_format_that_is_read_is_known_for_a_painting():
    assert set(FORMATS) <= {Image.registered_extensions().get(suffix) for suffix in PAINTING_SUFFIXES}


def test_an_edit_made_during_the_work_is_kept():
    destination, sheet = Destination(Path("map.json"), []), read_sheet("map.json")
    Path("map.json").write_text("an edit")
    with pytest.raises(InputError, match="edited"):
        destination.publish(sheet, judge(sheet), write=True)
    assert Path("map.json").read_text() == "an edit"


def test_convert_names_the_passes_that_it_drops():
    run("build", "map.png")
    assert "tiers, surface, dress" in run("convert", "map.png").output


@posix_only
def test_a_link_and_permissions_survive():
    Path("map.json").rename("real.json")
    Path("map.json").symlink_to("real.json")
    Path("real.json").chmod(0o640)
    run("convert", "map.png")
    assert Path("map.json").is_symlink()
    assert (Path("real.json").stat().st_mode & 0o777, b"sss" in Path("real.json").read_bytes()) == (0o640, True)


@posix_only
def test_a_build_killed_as_it_writes_leaves_the_old_map(before):
    done = build_after("os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)")
    assert done.returncode == -signal.SIGKILL
    assert before.items() <= folder().items()


@posix_only
@pytest.mark.parametrize(
    ("preparation", "cause"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))", "File too large"),
        ("os.chmod('.', 0o555); os.getuid() or os.setuid(65534)", "Permission denied"),
    ],
    ids=["no room", "read-only folder"],
)
def test_a_write_that_fails_leaves_the_old_map_and_no_litter(before, preparation, cause):
    done = build_after(preparation)
    Path().chmod(0o755)
    assert (done.returncode, done.stderr) == (2, f"maptools: map.json: {cause}\n")
    assert folder() == before


def hold_open(monkeypatch, name, refusals):
    """Refuse that many renames onto a file, as Windows does while a viewer has it open."""
    real, left = os.replace, iter(range(refusals))

    def replace(source, target):
        if Path(target).name == name and next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr(atomic, "RETRY_DELAYS_S", (0,) * 4)


@pytest.mark.parametrize("held", ["map.json", "map.schematic.png"])
def test_a_file_that_is_held_open_is_waited_for_or_nothing_changes(monkeypatch, held):
    run("convert", saved(meadow()))
    saved(meadow(("s", 2, 2, 6, 6)))
    before = folder()
    hold_open(monkeypatch, held, 8)
    assert held in run("convert", "map.png", "--save", status=2).stderr
    assert folder() == before
    run("convert", "map.png")
    assert {path.name for path, data in folder().items() if data != before.get(path)} == {
        ".map.json.sources",
        "map.json",
        "map.schematic.png",
    }


@pytest.mark.parametrize("call", ["replace", "link", "unlink", "fsync", "mkdir"])
@pytest.mark.parametrize("is_done", [False, True], ids=["before", "after"])
def test_ctrl_c_at_any_point_leaves_all_the_old_files_or_all_the_new(monkeypatch, call, is_done):
    old = {Path("set/a"): b"old", Path("set/c"): b"old", Path("set/retired"): b"old"}
    new = {Path("set/a"): b"new", Path("set/sub/b"): b"new", Path("set/c"): b"new"}
    real = getattr(os, call)
    for point in count():
        shutil.rmtree("set", ignore_errors=True)
        atomic.write_files(old)
        calls = count()

        def interrupted(*args, point=point, calls=calls, **more):
            if next(calls) != point:
                return real(*args, **more)
            if is_done:
                with suppress(OSError):
                    real(*args, **more)
            raise KeyboardInterrupt

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(os, call, interrupted)
            atomic.write_files(new | {Path("set/retired"): None})
            break
        left = {path: path.read_bytes() for path in Path("set").rglob("*") if path.is_file()}
        assert left in (old, new)
        assert Path("set/sub").exists() == (left == new)
    assert point > 0


def test_force_spares_a_map_file():
    run("convert", saved(meadow()), "--save")
    assert "map file" in run("palette", "--from", "map.png", "-o", "map.map.toml", "--force", status=2).stderr


def test_nothing_is_written_into_a_world():
    run("convert", saved(meadow()))
    Path("layout.toml").write_text(
        'sea_level_policy = { mode = "preserve" }\nsources = [{ id = "a", sheet = "map.json", row = 0, column = 0 }]'
    )
    run("world", "layout.toml", "-o", "world")
    for words in (
        "convert map.png -o world/sheet.json --force",
        "convert map.png -o world/more/new.json",
        "schematic map.json -o world/schematic.png",
        "tiers world/sheet.json",
        "export map.json --to tiled -o world",
        "new world/new.png",
    ):
        assert "world's package" in run(*words.split(), status=2).stderr
    run("validate", "world")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(("redirection", "status"), [(">&-", 0), (">/dev/full", 2), ("| true", 0)])
def test_a_lost_standard_output_does_not_stop_the_job(redirection, status):
    saved(meadow())
    call = ["bash", "-o", "pipefail", "-c", f'"$0" -m maptools convert map.png {redirection}', sys.executable]
    done = subprocess.run(call, capture_output=True, text=True)
    assert (done.returncode, "standard output" in done.stderr, "Traceback" in done.stderr) == (
        status,
        status == 2,
        False,
    )
    assert Path("map.json").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_name_that_is_not_utf_8_works_or_is_refused():
    name = os.fsdecode(b"caf\xe9")
    build(saved(meadow(), f"{name}.png"), save=True)
    assert not validate(f"{name}.map.toml").errors
    saved(meadow(("s", 2, 2)), f"{name}.png")
    assert "sheet-stale" in [finding.rule for finding in validate(f"{name}.json").findings]
    for target, output in (("curated", "menu.json"), ("heightmap", f"{name}-heights.png")):
        with pytest.raises(InputError, match="not UTF-8"):
            export_map(f"{name}.json", target, output, force=True)
