"""The studio's page, worked with the mouse and keyboard of a real browser."""

from contextlib import ExitStack, contextmanager

import numpy as np
from playwright.sync_api import expect

from tests.studio.kit import PATIENCE_S, serving

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
# With no graphics card, drawing the rest of the page through SwiftShader would double the CPU time.
SOFTWARE_PAGE = ["--disable-gpu-compositing", "--disable-accelerated-2d-canvas"]
PLAIN_TEXT = ["--font-render-hinting=none"]  # or the headless shell wraps lines sooner than Chromium does
PATCH = ("s", 2, 2, 6, 6)
WINDOW = {"width": 1280, "height": 720}
# The page's policy blocks every other origin. Hearing of that is cheaper than hearing of each request.
_REPORT_BLOCKED = 'addEventListener("securitypolicyviolation", ({ blockedURI }) => reportError(new Error(blockedURI)))'
_TO_PAGE = """async (spots) => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));  // a resize refits the map
    const { toScreen } = await import("./viewport.js");
    const box = document.getElementById("board").getBoundingClientRect();
    return spots.map(toScreen).map(([left, top]) => [box.left + left, box.top + top]);
}"""
_PINS = """async () => {
    const { starts, objects } = (await import("./store.js")).state.verdict;
    const pins = objects.flatMap(({ type, places }) => places.map(([x, y]) => [type, x, y]));
    return [...starts.map(({ x, y }) => ["Start", x, y]), ...pins];
}"""
_PAINTS = """async () => {
    const { palette, entries, cells, width } = (await import("./store.js")).state.painting;
    return [palette.map(({ name }) => name), Array.from(cells, (cell) => entries[cell]).join(), width];
}"""


def launch(playwright, chromium):
    expect.set_options(timeout=PATIENCE_S * 1000)
    flags = [*OFFLINE, *SOFTWARE_WEBGL, *SOFTWARE_PAGE, *PLAIN_TEXT]
    return playwright.chromium.launch(executable_path=chromium, args=flags)


@contextmanager
def visiting(browser, url):
    """A page at the address. It fails if the page throws, or asks anything of another origin."""
    faults = []
    with browser.new_context(viewport=WINDOW) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_S * 1000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.add_init_script(_REPORT_BLOCKED)
        page.goto(url)
        yield Painter(page)
    assert not faults


@contextmanager
def painting(browser, blueprint, **options):
    """A studio, and a painter at its page. Its `stop()` and `start(...)` restart the server on the same port."""
    with ExitStack() as server:
        studio = server.enter_context(serving(blueprint, **options))
        with visiting(browser, studio.url) as painter:
            painter.stop = server.close
            painter.start = lambda name, **given: server.enter_context(serving(name, port=studio.port, **given))
            expect(painter.page.locator("#verdict[aria-busy=false], #maps a").first).to_be_attached()
            yield painter


class Painter:
    def __init__(self, page):
        self.page = page
        self.badge, self.banner, self.question = map(page.locator, ("#unsaved", "#banner", "#question"))
        self.toast = page.locator("#toasts")

    def settled(self):
        expect(self.page.locator("#verdict")).to_have_attribute("aria-busy", "false")
        return self

    @property
    def light(self):
        return self.settled().page.locator("#verdict").get_attribute("data-light")

    @property
    def rules(self):
        return self.settled().page.locator("#findings strong").all_inner_texts()

    @property
    def pins(self):
        """Where the board draws the starts and the objects, by their types."""
        places = {}
        for kind, x, y in self.settled().page.evaluate(_PINS):
            places.setdefault(kind, set()).add((x, y))
        return places

    @property
    def paints(self):
        """The name of what is painted on each cell [y, x] of the whole map."""
        names, entries, width = self.settled().page.evaluate(_PAINTS)
        return np.array(names)[np.array(entries.split(","), int)].reshape(-1, width)

    def state(self, path):
        """A part of the page's state, such as "choices.units"."""
        return self.settled().page.evaluate(f'import("./store.js").then(({{ state }}) => state.{path})')

    def at(self, x, y):
        return self.page.evaluate(_TO_PAGE, [[x, y]])[0]

    def click(self, *names):
        for name in names:
            self.page.get_by_role("button", name=name, exact=True).click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def drag(self, first, *others, release=True):
        start, *places = self.page.evaluate(_TO_PAGE, np.array([first, *others]).tolist())
        self.page.mouse.move(*start)
        self.page.mouse.down()
        for place in places:
            self.page.mouse.move(*place, steps=2)
        if release:
            self.page.mouse.up()
            self.settled()

    def drag_with(self, key, *spots):
        self.page.keyboard.down(key)
        self.drag(*spots)
        self.page.keyboard.up(key)

    def paint_at(self, x, y):
        """What the status bar calls the paint there."""
        self.page.mouse.move(*self.at(x, y))
        return self.page.locator("#place").inner_text().partition("· ")[2].partition(":")[0]

    def patch(self):
        """Paint PATCH."""
        self.click("sand", "Rectangle tool")
        self.drag(PATCH[1:3], PATCH[3:])

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def save(self):
        with self.page.expect_response(lambda response: response.url.endswith("/api/save") and response.ok):
            self.click("Save")
        expect(self.badge).to_be_hidden()

    def answer(self, name):
        """Type a name where Save asks for one."""
        self.field("Save under a new name").fill(name)
        self.press("Enter")

    def save_as(self, name):
        self.press("Control+Shift+s")
        self.answer(name)
        expect(self.page.locator("#toasts")).to_contain_text(f"Saved {name}.png")

    def reload(self):
        self.page.reload()
        self.settled()
