"""A tab of Firefox, worked through WebDriver BiDi. Playwright needs commands that only its own build of Firefox has."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.kit import program
from tests.studio.kit import PATIENCE_S, until

OFFLINE = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}


@contextmanager
def firefox(folder):
    """Its profile and its downloads go in a new folder. It fails if a page throws."""
    executable = program("firefox-esr", "firefox")
    folder.mkdir()
    preferences = OFFLINE | {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))
    command = [executable, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announced = folder / "WebDriverBiDiServer.json"
            port = json.loads(until(lambda: announced.exists() and announced.read_text()))["ws_port"]
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
                tab = Tab(socket)
                yield tab
                assert not tab.faults
        finally:
            process.terminate()


class Tab:
    def __init__(self, socket):
        self.faults = []
        self._socket = socket
        self._ids = count()
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(PATIENCE_S))).get("id") != number:
            if answer["params"]["type"] == "javascript" and answer["params"]["level"] == "error":
                self.faults.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def visit(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        answer = self.send(
            "script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return answer["result"]

    def find(self, selector, text=""):
        """Waits for an element that is shown and has this text in it."""
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        found = f"{elements}.find((each) => each.checkVisibility() && each.textContent.includes({json.dumps(text)}))"
        return {"sharedId": until(lambda: self.evaluate(found).get("sharedId"))}

    def click(self, selector, text="", *, drag_px=0):
        origin = {"type": "element", "element": self.find(selector, text)}
        steps = [
            {"type": "pointerMove", "origin": origin, "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "origin": "pointer", "x": drag_px, "y": 0},
            {"type": "pointerUp", "button": 0},
        ]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self.send("input.performActions", context=self.context, actions=[mouse])

    def select(self, selector, value):
        self.evaluate(f"""{{
            const select = document.querySelector({json.dumps(selector)});
            select.value = {json.dumps(value)};
            select.dispatchEvent(new Event("change", {{ bubbles: true }}));
        }}""")
