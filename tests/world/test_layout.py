from pathlib import Path

import numpy as np
import pytest

from tests.kit import run
from tests.world.worlds import bare, layout, normalize

FLAT = np.full((4, 4), 2)


def refusal(path):
    message = run("world", path, "-o", "world", status=2).output
    assert "layout.toml" in message
    assert not Path("world").exists()
    return message


@pytest.mark.parametrize(
    ("rows", "heights", "fields", "cause"),
    [
        ("a b", np.ones((5, 4)), {}, "`a` is 4 cells high and `b` is 5"),
        ("a / b", np.ones((4, 5)), {}, "`a` is 4 cells wide and `b` is 5"),
        ("a b", FLAT, {"metresPerCell": 5}, "`a` has cells of 20 m and `b` of 5 m"),
        ("a b", FLAT, {"meta": {"northBearingDeg": 90}}, "`b` at 90"),
        ("a b", FLAT, {"objects": [{"x": 9, "y": 0}]}, "source `b`: something at (9, 0) is off the sheet"),
        ("a b", FLAT, {"tiles": [[1] * 4] * 4}, "source `b`: it has water tiles"),
        ("a b", FLAT, {"width": "four"}, "source `b`: b.json"),
        ("a b", np.ones((4, 2040)), {}, "2056 cells a side, once `b` is in the world"),
        ("a b", FLAT, {"starts": [{"x": 0, "y": 0}] * 64}, "65 starts"),
        ("a c", FLAT, {}, "source `c`: there is no sheet"),
        ("a a", FLAT, {}, "2 sources have the id `a`"),
        ("a b / c", FLAT, {}, "no source is at row 1, column 1"),
    ],
)
def test_sheets_that_do_not_fit_are_refused_by_name(rows, heights, fields, cause):
    bare("a", FLAT, starts=[{"x": 0, "y": 0}])
    bare("b", heights, **fields)
    assert cause in refusal(layout(rows))


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ('{ mode = "preserve", target_sea_level_m = 0 }', "takes no target"),
        ('{ mode = "normalize" }', "needs target_sea_level_m"),
        ("{ target_sea_level_m = 0 }", "mode"),
        ('{ mode = "level" }', "'level'"),
        (normalize("nan"), "finite"),
        (normalize("-inf"), "finite"),
        (normalize("true"), "bool"),
        (normalize("1e300"), "nearer to 0"),
    ],
)
def test_a_senseless_policy_is_refused(policy, cause):
    bare("a", FLAT)
    assert cause in refusal(layout("a", policy))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("gap_cells", "gap", "unknown field `gap`"),
        ("gap_cells = 12", "gap_cells = 0", "`gap_cells`"),
        ("column = 1", "column = 0", "`a` and `b` are both at row 0, column 0"),
        ("column = 1", "column = -1", "`sources[1].column`"),
        ('id = "b"', 'id = "a+b"', "`sources[1].id`"),
        ("b.json", "b\\u0000.json", "there is no sheet"),
        ("b.json", ".", "there is no sheet"),
        ("[[sources]]", "[[sources", "not valid TOML"),
    ],
)
def test_a_mistyped_layout_is_refused(old, new, cause):
    for name in "ab":
        bare(name, FLAT)
    path = Path(layout("a b"))
    path.write_text(path.read_text().replace(old, new))
    assert cause in refusal(path)


def test_sheets_are_found_beside_the_layout():
    Path("maps").mkdir()
    bare("maps/a", [[2]])
    bare("maps/b", [[3]])
    run("world", layout("a b", path="maps/layout.toml"), "-o", "world")
