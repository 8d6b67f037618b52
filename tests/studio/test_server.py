"""The studio's server, without a browser."""

import base64
import io
import signal
import sys
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import numpy as np
import pytest

from maptools.jobs.export import TARGETS, download
from maptools.sheet.reading import read_sheet
from maptools.studio.server import MAX_REQUEST_BYTES
from tests.kit import meadow, run, run_json, saved, west_half
from tests.studio.kit import PATIENCE_S, RIVER, Client, running, serving, until


@pytest.fixture
def client():
    with serving(saved(meadow())) as studio:
        yield Client(studio)


def test_the_findings_are_the_command_lines(client):
    client.paint("water", *RIVER[1:])
    client.paint("bridge", 37, 5, 42, 6)
    shown = client.ask("check", **client.draft())["findings"]
    client.save()
    printed = run_json("convert", "map.png", status=1)["findings"]
    assert [{key: finding[key] for key in printed[0]} for finding in shown] == printed


def test_the_page_is_told_which_pixel_paints_each_cell():
    with serving(saved(west_half()), mirror="rot180") as studio:
        cells = np.frombuffer(base64.b64decode(Client(studio).doc["canvasCells"]), "<i4").reshape(64, 80)
    assert cells[3, 5] == cells[60, 74] == 3 * 40 + 5


def test_every_export_is_offered_and_is_that_of_the_built_map(client):
    assert list(client.ask("menus")["exports"]) == list(TARGETS)
    run("build", "map.png")
    answer = client.ask("download", draft=client.draft(), what="tiled", landscape=True)
    assert base64.b64decode(answer["data"]) == download(read_sheet("map.json"), "tiled").data
    client.paint("water", *RIVER[1:])
    assert "errors" in client.ask("download", 422, draft=client.draft(), what="tiled")["error"]


def test_a_change_of_the_rules_is_a_new_revision_and_a_half_written_file_is_not():
    Path("rules.toml").write_text("")
    with serving(saved(meadow(RIVER)), rules="rules.toml") as studio:
        client = Client(studio)
        known, whole = client.revision, Path("map.png").read_bytes()
        Path("map.png").write_bytes(whole[:60])
        answer = client.ask("wait", source=client.source, revision=known)
        assert (answer["revision"], "map.png" in answer["trouble"]) == (known, True)
        Path("map.png").write_bytes(whole)
        Path("rules.toml").write_text('[severities]\nstart-unreachable = "off"')
        until(lambda: client.ask("wait", source=client.source, revision=known)["revision"] != known)
        assert client.errors() == ["start-unreachable"]  # the page's own revision is as it was
        client.open("map.png")
        assert not client.errors()


def test_bad_requests_are_refused_with_a_reason(client):
    assert client.http.post("api/check", content=io.BytesIO(b" " * (MAX_REQUEST_BYTES + 1))).status_code == 413
    assert client.http.post("api/check", content=b"\xff{").status_code == 400
    client.ask("check", 400, **client.draft(biome="moon"))
    client.ask("check", 422, **client.draft() | {"revision": "other"})
    client.ask("check", 422, **client.draft() | {"strokes": "AAAA"})
    client.ask("scene", 422, **client.draft(clamp=-1))
    client.ask("measure", 422, draft=client.draft(), domain="mole")
    client.ask("document", 422, starter={"mirror": "sideways"})
    client.ask(
        "restore", 422, origin=client.doc["origin"] | {"revision": "x", "options": "[]"}, entries="", canvasWidth=1
    )
    client.strokes[0, 0] = 200
    client.ask("check", 422, **client.draft())


def test_what_cannot_be_opened_is_exit_2(client):
    Path("notes.png").write_text("no picture")
    assert "notes.png" in run("studio", "notes.png", "--no-browser", status=2).output
    assert "must end in .png" in run("studio", "typo.kra", "--no-browser", status=2).output
    assert "square" in run("studio", "map.png", "--mirror", "rot90", "--no-browser", status=2).output
    assert "--port" in run("studio", "map.png", "--port", client.http.base_url.port, "--no-browser", status=2).output


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_the_command_serves_on_loopback_until_ctrl_c():
    with running("--no-browser", "--port", "0") as (process, url):
        assert urlsplit(url).hostname == "127.0.0.1"
        assert "maptools studio" in httpx.get(url, timeout=PATIENCE_S, trust_env=False).text
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=PATIENCE_S), process.returncode) == (("", ""), 0)


def test_a_new_name_keeps_the_landscape_that_was_shown(client):
    run("build", "map.png")
    client.save("renamed.png", build=True)
    shown, kept = read_sheet("map.json"), read_sheet("renamed.json")
    assert (kept.heights == shown.heights).all()
    assert (kept.terrain == shown.terrain).all()
    assert kept.props == shown.props
