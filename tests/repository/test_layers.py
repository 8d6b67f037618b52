"""Imports run one way, and a command loads only what it runs."""

import ast
import subprocess
import sys

import pytest

import maptools
from tests.kit import ROOT, saved, west_half

LAYERS = [
    {"errors", "limits", "textfiles", "wording", "bundled", "colours"},
    {"grid"},
    {"game"},
    {"sheet"},
    {"movement", "warzone"},
    {"rules"},
    {"options", "placement"},
    {"painting"},
    {"elevation"},
    {"scene"},
    {"layout", "landscape", "render", "world"},
    {"repaint", "export"},
    {"storage", "playtest"},
    {"project"},
    {"importing"},
    {"jobs"},
    {"studio", "watch"},
    {"cli"},
    {"__init__", "__main__"},
]
RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names}


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_each_package_imports_only_those_below_it():
    wrong = []
    for path in (ROOT / "maptools").rglob("*.py"):
        own = path.relative_to(ROOT / "maptools").with_suffix("").parts[0]
        for used in (name.split(".")[1] for name in imported_modules(path) if name.startswith("maptools.")):
            if used != own and RANKS[used] >= max(RANKS[own], 1):
                wrong.append(f"{path.relative_to(ROOT)} imports {used}")
    assert not wrong


@pytest.mark.parametrize(
    ("words", "spared"),
    [
        (["--help"], {"scipy", "skimage"}),
        (["convert", "map.png", "--mirror"], {"scipy", "rich", "starlette", "maptools.placement.bases"}),
        (["build", "map.png", "--mirror"], {"scipy"}),
    ],
)
def test_a_command_imports_only_what_it_runs(words, spared):
    saved(west_half())
    call = [sys.executable, "-X", "importtime", "-m", "maptools", *words]
    log = subprocess.run(call, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in loaded
    assert not loaded & spared


def test_no_public_name_is_hidden_by_a_package():
    assert RANKS.keys().isdisjoint(maptools.__all__)
