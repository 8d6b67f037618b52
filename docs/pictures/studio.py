"""The pictures of the studio in the docs."""

import io
import shutil

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from docs.pictures.saving import keep
from tests.studio.kit import serving
from tests.studio.painter import launch, painting, visiting

WINDOW = {"width": 1500, "height": 760}
IMPORT_WINDOW = {"width": 1280, "height": 580}


def screenshot() -> None:
    """Two Bridges beside its landscape, with a stroke of water that has cut a bridge off; and a doodle's import."""
    with sync_playwright() as playwright:
        browser = launch(playwright, shutil.which("chromium") or "chromium is not on the PATH")
        with painting(browser, "examples/two-bridges.png") as painter:
            page = painter.page
            page.set_viewport_size(WINDOW)
            painter.click("Rectangle tool")
            painter.drag((57, 25), (61, 35))
            painter.click("Split", "Bridge tool")
            expect(page.locator("#scene")).to_have_attribute("aria-busy", "false")
            page.locator("#scene").hover()
            page.mouse.wheel(0, -260)
            page.wait_for_timeout(2000)
            picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        with serving("examples/doodle.jpg") as studio, visiting(browser, studio.url) as painter:
            page = painter.page
            page.set_viewport_size(IMPORT_WINDOW)
            expect(page.locator("#import-fields")).to_have_attribute("aria-busy", "false")
            page.locator("#import-game").select_option("warzone2100")
            expect(page.locator("#import-fields")).to_have_attribute("aria-busy", "false")
            keep(Image.open(io.BytesIO(page.screenshot())), "studio-import.jpg")
    keep(picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=4, dither=Image.Dither.NONE), "studio.png")
