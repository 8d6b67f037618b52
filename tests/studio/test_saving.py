"""Saving from the studio loses nothing."""

import os
import sys
import zipfile
import zlib
from pathlib import Path

import numpy as np
import png
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageCms
from PIL.PngImagePlugin import PngInfo

from maptools import Options, read_sheet
from maptools.project.conversion import Conversion
from maptools.repaint.strokes import UNTOUCHED
from maptools.storage.atomic import write_files
from maptools.studio.artwork import Artwork
from tests.kit import COLOURS, letters, meadow, picture_of, run, saved
from tests.studio.kit import RIVER, Client, serving


def rgba(path):
    return np.asarray(Image.open(path).convert("RGBA"))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(
    pixels=arrays(np.uint8, (9, 7, 4)),
    strokes=arrays(np.uint8, (9, 7), elements=st.sampled_from([UNTOUCHED, UNTOUCHED, 0, 2, 13])),
    mode=st.sampled_from(["RGBA", "RGB", "P", "LA"]),
)
def test_only_touched_pixels_change_and_the_file_reads_as_it_was_judged(pixels, strokes, mode):
    Image.fromarray(pixels).convert(mode).save("map.png")
    before, conversion = rgba("map.png"), Conversion.prepare("map.png", Options())
    artwork = Artwork.open(conversion)
    write_files(artwork.update(strokes))
    touched = strokes != UNTOUCHED
    assert np.array_equal(rgba("map.png")[~touched], before[~touched])
    assert np.array_equal(conversion.read().entries[touched], strokes[touched])
    assert np.array_equal(conversion.read().entries, artwork.read(strokes).entries)


def test_a_png_keeps_its_far_half_its_indices_and_its_notes():
    notes = PngInfo()
    notes.add_text("Author", "Åsa")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    original = picture_of(meadow(("l", 60, 50, 70, 60))).quantize(4)
    original.save("map.png", pnginfo=notes, dpi=(300, 300), icc_profile=profile)
    with serving("map.png", mirror="x", full_canvas=True) as studio:
        (client := Client(studio)).paint("sand", 2, 2, 4, 4)
        client.save()
    image = Image.open("map.png")
    assert (np.asarray(image) != np.asarray(original)).sum() == 9
    assert tuple(rgba("map.png")[3, 3, :3]) == COLOURS["s"]
    assert (image.text["Author"], round(image.info["dpi"][0]), image.info["icc_profile"]) == ("Åsa", 300, profile)


def layered(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "image/openraster")
        archive.write(saved(meadow(), "merged.png"), "mergedimage.png")


PRECIOUS = {
    "map.ora": (layered, None),
    "map.bmp": (lambda path: saved(meadow(), path), None),
    "large.png": (lambda path: saved(meadow().repeat(4, 0).repeat(4, 1), path), "80x64"),
    "frames.png": (lambda path: picture_of(meadow()).save(path, append_images=[picture_of(meadow(RIVER))]), None),
}


@pytest.mark.parametrize("name", PRECIOUS)
def test_art_that_a_flat_png_cannot_hold_is_saved_under_a_new_name(name):
    make, cells = PRECIOUS[name]
    make(name)
    before = Path(name).read_bytes()
    with serving(name, cells=cells) as studio:
        (client := Client(studio)).paint("sand", 2, 2, 4, 4)
        assert client.save(status=422)["remedy"] == "rename"
        assert client.save("copy")["document"]["file"] == "copy.png"
        client.open("copy.png")
        client.paint("snow", 2, 2, 2, 2)
        assert client.save()["sheet"] == "copy.json"
    assert Path(name).read_bytes() == before
    assert np.array_equal(rgba("copy.png")[..., :3], picture_of(meadow(("s", 2, 2, 4, 4), ("n", 2, 2))))


def test_a_new_name_is_a_plain_new_file_beside_the_blueprint():
    Path("maps").mkdir()
    taken = saved(meadow(RIVER), "maps/taken.png").read_bytes()
    with serving(saved(meadow(), "maps/map.png")) as studio:
        client = Client(studio)
        for name in (
            "../up.png",
            "sub/a.png",
            "..\\up.png",
            str(Path("out.png").resolve()),
            "a:b",
            "",
            ".png",
            "taken",
        ):
            assert client.save(name, 422)["remedy"] == "rename"
    assert sorted(path.as_posix() for path in Path().rglob("*")) == ["maps", "maps/map.png", "maps/taken.png"]
    assert Path("maps/taken.png").read_bytes() == taken


def test_a_change_on_disk_that_the_page_has_not_seen_is_not_overwritten():
    with serving(saved(meadow())) as studio:
        (client := Client(studio)).paint("sand", 2, 2, 4, 4)
        theirs = saved(meadow(RIVER)).read_bytes()
        assert "changed on the disk" in client.save(status=422)["error"]
    assert Path("map.png").read_bytes() == theirs


def test_a_broken_map_is_saved_but_its_sheet_stays_as_it_was():
    run("convert", saved(meadow()))
    sheet = Path("map.json").read_bytes()
    with serving("map.png") as studio:
        (client := Client(studio)).paint("water", *RIVER[1:])
        answer = client.save()
    assert (answer["sheet"], Path("map.json").read_bytes()) == (None, sheet)
    assert np.array_equal(rgba("map.png")[..., :3], picture_of(meadow(RIVER)))


def test_a_sheet_from_elsewhere_is_kept_and_the_painting_is_still_saved():
    Path("map.json").write_text("{}")
    with serving(saved(meadow())) as studio:
        (client := Client(studio)).paint("sand", 2, 2, 4, 4)
        assert "made elsewhere" in client.save()["remarks"][0]
    assert Path("map.json").read_text() == "{}"
    assert tuple(rgba("map.png")[3, 3, :3]) == COLOURS["s"]


def test_a_sheet_saved_with_its_landscape_is_what_build_makes():
    with serving(saved(meadow())) as studio:
        Client(studio).save(build=True, seed="fern", clamp=3.2, biome="snow")
    run("build", "map.png", "-o", "again/map.json", "--seed", "fern", "--clamp", 3.2, "--biome", "snow")
    assert Path("map.json").read_bytes() == Path("again/map.json").read_bytes()


@pytest.mark.parametrize("full_canvas", [False, True])
def test_a_name_that_does_not_exist_opens_a_starter_and_writes_only_on_save(full_canvas):
    with serving("fresh.png", mirror="xy", full_canvas=full_canvas) as studio:
        client = Client(studio)
        assert not client.errors()
        assert not list(Path().iterdir())
        client.paint("sand", 0, 0, 0, 0)
        client.save()
    sheet = read_sheet("fresh.json")
    assert (len(sheet.starts), sheet.shape, letters(sheet.paint)[-1, -1]) == (4, (160, 160), "s")


def indexed(palette, used):
    """A meadow whose first `used` entries of the palette are all on the canvas, in its top rows."""
    image = picture_of(meadow()).quantize(8)
    table = image.getpalette()[: 3 * len(image.getcolors())]
    indices = np.array(image)
    spare = np.arange(len(table) // 3, used)
    indices.reshape(-1)[: len(spare)] = spare
    image = Image.fromarray(indices)
    image.putpalette((table + [channel for colour in palette for channel in colour])[:768])
    return image


GREENS = [(60 + shade % 16, 165 + shade // 16, 70) for shade in range(256)]


@pytest.mark.parametrize(("palette", "used"), [([(0, 0, 0)] * 256, 0), (GREENS, 0), (GREENS, 255)])
def test_a_new_colour_takes_an_entry_that_no_pixel_uses(palette, used):
    (original := indexed(palette, used)).save("map.png")
    with serving("map.png") as studio:
        (client := Client(studio)).paint("sand", 20, 20, 22, 22)
        client.save()
    image = Image.open("map.png")
    assert (image.mode, "transparency" in image.info) == ("P", False)
    assert (np.asarray(image) != np.asarray(original)).sum() == 9
    assert (np.reshape(image.getpalette(), (-1, 3)) != np.reshape(original.getpalette(), (-1, 3))).any(
        axis=1
    ).sum() == 1
    assert tuple(rgba("map.png")[21, 21, :3]) == COLOURS["s"]


def test_a_full_palette_is_not_given_up_unasked():
    indexed(GREENS, 256).save("map.png")
    before = Path("map.png").read_bytes()
    with serving("map.png") as studio:
        (client := Client(studio)).paint("sand", 20, 20, 22, 22)
        assert "no room" in client.save(status=422)["error"]
        client.save("wider")
    assert Path("map.png").read_bytes() == before
    assert (rgba("wider.png") != rgba("map.png")).any(axis=2).sum() == 9


@pytest.mark.parametrize("mode", ["P", "RGB", "RGBA"])
def test_chunks_that_new_pixels_leave_true_are_kept_in_their_order(mode):
    picture_of(meadow()).quantize(8).convert(mode).save("map.png")
    header, *body, end = png.Reader(bytes=Path("map.png").read_bytes()).chunks()
    before = [(b"gAMA", (45455).to_bytes(4)), (b"sRGB", b"\0"), (b"sBIT", b"\7" * max(3, len(mode))), (b"prVt", b"any")]
    after = [(b"zTXt", b"Title\0\0" + zlib.compress(b"Duel"))]
    with Path("map.png").open("wb") as file:
        png.write_chunks(file, [header, *before, (b"prVT", b"of the old pixels"), *body, *after, end])
    with serving("map.png") as studio:
        (client := Client(studio)).paint("sand", 2, 2, 4, 4)
        client.save()
    chunks = png.Reader(bytes=Path("map.png").read_bytes()).chunks()
    assert [chunk for chunk in chunks if chunk[0][:1].islower()] == before + after
    assert Image.open("map.png").mode == mode


def test_a_change_to_the_map_file_that_the_page_has_not_seen_is_not_overwritten():
    Path("map.map.toml").write_text('name = "Mine"')
    with serving(saved(meadow())) as studio:
        client = Client(studio)
        Path("map.map.toml").write_text('name = "Theirs"')
        assert "map.map.toml has changed" in client.save(status=422, seed="fern")["error"]
    assert Path("map.map.toml").read_text() == 'name = "Theirs"'


@pytest.mark.parametrize("taken", ["final.json", "final.map.toml", "final.schematic.png"])
def test_no_file_of_another_map_is_replaced_by_a_new_name(taken):
    Path(taken).write_text("")
    with serving(saved(meadow()), force=True) as studio:
        assert taken in Client(studio).save("final", 422)["error"]
    assert {path.name for path in Path().iterdir()} == {"map.png", taken}


def test_a_new_map_does_not_take_a_sheet_that_is_there():
    run("convert", saved(meadow()), "-o", "fresh.json")
    before = Path("fresh.json").read_bytes()
    with serving("fresh.png") as studio:
        assert Client(studio).save(status=422)["suggestedName"] == "fresh-2.png"
    with serving(None, output="fresh.json") as studio:
        assert Client(studio).save("lake")["sheet"] == "lake.json"
    assert Path("fresh.json").read_bytes() == before
    with serving(None, output="out/free.json") as studio:
        assert Client(studio).save("pond")["sheet"] == "free.json"


def test_a_copy_of_a_map_with_an_id_gets_a_sheet_of_its_own():
    with serving(saved(meadow()), id="duel") as studio:
        (client := Client(studio)).save()
        before = Path("duel.json").read_bytes()
        client.open("map.png")
        client.paint("sand", 2, 2, 4, 4)
        assert client.save("copy")["sheet"] == "copy.json"
    assert Path("duel.json").read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf_8_opens_and_saves():
    with serving(saved(meadow(), os.fsdecode(b"50%41 caf\xe9.png")), id="cafe") as studio:
        (client := Client(studio)).paint("sand", 2, 2, 4, 4)
        assert client.save()["sheet"] == "cafe.json"


def test_a_painting_does_not_take_over_another_paintings_sheet():
    run("convert", saved(meadow(), "other.png"), "-o", "map.json", "--name", "Other")
    before = Path("map.json").read_bytes()
    with serving(saved(meadow())) as studio:
        client = Client(studio)
        assert client.doc["choices"]["name"] == ""
        assert "the sheet of other.png" in client.save()["remarks"][0]
    assert Path("map.json").read_bytes() == before
