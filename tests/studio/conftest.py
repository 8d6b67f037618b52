import pytest
from playwright.sync_api import sync_playwright

from tests.kit import program
from tests.studio.painter import launch


@pytest.fixture(autouse=True)
def state_folder(tmp_path_factory, monkeypatch):
    """Where the studio keeps its key, in place of the user's own folder."""
    parent = tmp_path_factory.mktemp("state")
    for variable in ("XDG_STATE_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(variable, str(parent))
    return parent / "maptools"


@pytest.fixture(scope="package")
def browser():
    chromium = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield launch(playwright, chromium)
