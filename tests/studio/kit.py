"""A studio on a port of its own, and ways to use it with and without a browser."""

import base64
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np
from PIL import Image, ImageFilter

from maptools import Options
from maptools.repaint.strokes import UNTOUCHED
from maptools.studio.server import Studio
from maptools.studio.workbench import Launch, Workbench
from tests.kit import picture_of

PATIENCE_S = 60
RIVER = ("w", 37, 0, 42, 63)


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


@contextmanager
def serving(blueprint, *, port=0, force=False, output=None, **options):
    path, output = (name and Path(name) for name in (blueprint, output))
    studio = Studio(Workbench(Launch(path=path, options=Options(**options), output=output, force=force)), port)
    thread = threading.Thread(target=studio.serve_page)
    thread.start()
    try:
        yield studio
    finally:
        studio.should_exit = True
        thread.join()


@contextmanager
def running(*words):
    """The real command, and the address that it prints. It is killed at the end."""
    command = [sys.executable, "-m", "maptools", "studio", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, next(word for word in process.stdout.readline().split() if word.startswith("http"))
        finally:
            process.kill()


class Client:
    """Does what the page does."""

    def __init__(self, studio):
        origin, _, self.secret = studio.url.partition("/#token=")
        headers = {"Origin": origin, "Authorization": f"Bearer {self.secret}"}
        # There is no TLS, and loading the certificates to verify it is slow.
        self.http = httpx.Client(base_url=origin, headers=headers, timeout=PATIENCE_S, trust_env=False, verify=False)
        self.open(self.ask("menus")["launched"])

    def open(self, file):
        self.show(self.ask("document", file=file))

    def resize(self, *margins):
        """There must be no strokes."""
        self.show(self.ask("resize", draft=self.draft(), margins=margins)["document"])

    def show(self, doc):
        self.doc = doc
        self.source, self.revision = self.doc["origin"]["source"], self.doc["origin"]["revision"]
        self.strokes = np.full_like(grid_of(self.doc["entries"], self.doc["canvasWidth"]), UNTOUCHED)

    def ask(self, action, status=200, /, **message):
        response = self.http.post(f"api/{action}", json=message)
        assert response.status_code == status, response.text
        return response.json()

    def paint(self, name, x0, y0, x1, y1):
        self.strokes[y0 : y1 + 1, x0 : x1 + 1] = [entry["name"] for entry in self.doc["palette"]].index(name)

    def draft(self, **choices):
        strokes = base64.b64encode(self.strokes.tobytes()).decode()
        return {"revision": self.revision, "strokes": strokes, "choices": self.doc["choices"] | choices}

    def errors(self):
        findings = self.ask("check", **self.draft())["findings"]
        return [finding["rule"] for finding in findings if finding["severity"] == "error"]

    def save(self, name=None, status=200, **choices):
        return self.ask("save", status, draft=self.draft(**choices), name=name)

    def bridge(self, start, end, width=4):
        self.edit("bridge", start=start, end=end, width=width)

    def edit(self, action, **message):
        """Lay the strokes that an action answers with."""
        reply = self.ask(action, draft=self.draft(), **message)
        laid = grid_of(reply["strokes"], self.doc["canvasWidth"])
        self.strokes = np.where(laid == UNTOUCHED, self.strokes, laid)
        return reply


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB"))


def softened(grid, scale=1):
    """As a soft brush paints it, at `scale` pixels a cell. The pins are dotted on afterwards."""
    grid = grid.repeat(scale, 0).repeat(scale, 1)
    is_pin = np.char.isupper(grid)
    image = picture_of(np.where(is_pin, "g", grid)).filter(ImageFilter.GaussianBlur(0.7 * scale))
    image.paste(picture_of(grid), mask=Image.fromarray(is_pin))
    return image


def grid_of(encoded, width):
    return np.frombuffer(base64.b64decode(encoded), np.uint8).reshape(-1, width)
