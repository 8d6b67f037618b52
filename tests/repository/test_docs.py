"""What the docs show is run, and what they link to exists."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

import maptools
from docs.pictures import lesson
from maptools.cli.app import application
from tests.kit import ROOT, run

PATHS = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES = {path.relative_to(ROOT).as_posix(): path for path in PATHS}
TEXTS = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
RUN_ELSEWHERE = ("docs/guide/gallery.md", "docs/guide/first-map.md")
UNTIL_INTERRUPTED = ("watch", "studio")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", TEXTS[page], re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh") and page not in RUN_ELSEWHERE])
def test_the_commands_on_a_page_run_in_order(page):
    shutil.copytree(ROOT / "examples", "examples")
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        program, *words = shlex.split(line, comments=True) or [""]
        if program == "maptools" and words[0] in UNTIL_INTERRUPTED:
            typer.main.get_command(application()).commands[words[0]].make_context(words[0], words[1:])
        elif program == "maptools":
            run(*words)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_the_python_on_a_page_runs(page):
    shutil.copytree(ROOT / "examples", "examples")
    exec("".join(blocks(page, "python")), {})


def test_the_first_lesson_ends_with_a_map_to_play():
    lesson.follow()
    assert [path.name for path in Path("maps").iterdir()] == ["2c-river.wz"]


def test_every_public_name_is_documented():
    assert [
        name for name in maptools.__all__ if not re.search(rf"`{name}\b", TEXTS["docs/programmers/python.md"])
    ] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", TEXTS[page]):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_index_lists_every_page():
    listed = re.findall(r"\]\((.*?\.md)\)", TEXTS["docs/README.md"])
    assert {f"docs/{page}" for page in listed} == PAGES.keys() - {"README.md", "docs/README.md"}


def test_every_command_and_option_is_in_the_manual():
    manual = " ".join(TEXTS.values())
    for name, command in typer.main.get_command(application()).commands.items():
        assert f"`{name}`" in TEXTS["docs/reference/commands.md"]
        options = {word for option in command.params for word in option.opts if word.startswith("--")}
        assert options - {"--output"} <= set(re.findall(r"--[a-z-]+", manual))
