"""What the rules make of units, zones and objectives, beyond each rule's own broken map."""

from pathlib import Path

import pytest

from maptools import InputError, judge, read_rules
from maptools.game.load import load_game
from maptools.rules.ruler import for_engine
from tests.kit import edited, meadow, sheet_of, west_half
from tests.rules.cases.scenario import ISLAND, LAKE, ZONE, holding, tank


def rules(sheet, *settings):
    return [finding.rule for finding in judge(sheet, *settings).findings if finding.severity != "note"]


def unit(kind, x, y):
    return tank(x, y) | {"type": kind}


@pytest.mark.parametrize(
    ("kind", "paint", "stands"),
    [
        ("Tank", "h", False),
        ("infantry", "h", True),
        ("Infantry", "w", False),
        ("Hovercraft", "w", True),
        ("Aircraft", "m", True),
        ("Boat", "w", True),
        ("Boat", "g", False),
        ("Tank", "z", False),
        ("Unheard-of", "g", True),
        ("Unheard-of", "w", False),
    ],
)
def test_a_unit_stands_where_its_mover_can(kind, paint, stands):
    sheet = sheet_of(meadow((paint, 34, 44, 45, 55)), units=[unit(kind, 40, 50)])
    assert ("unit-on-impassable" not in rules(sheet)) == stands


def test_a_stranded_unit_is_shown_alone_and_told_where_to_go():
    sheet = sheet_of(west_half(("w", 20, 40, 30, 50)), mirror="x", units=[tank(58, 45)])
    [finding] = judge(sheet).errors
    assert finding.cells == ((58, 45),)
    assert "such as to [60, 45]" in finding.message


def test_a_users_game_has_its_own_units_and_an_engine_judges_them_by_its_movers():
    Path("mine.toml").write_text('[units.Ranger]\nlike = "Infantry"\n[units.Tank]\nmover = "Hover"\n')
    sheet = sheet_of(
        meadow(("h", 34, 44, 45, 55)),
        game="mine.toml",
        units=[unit("Ranger", 40, 50), tank(41, 50)],
        unequal_starts=True,
    )
    assert rules(sheet) == []
    assert rules(for_engine(sheet, "warzone2100")) == ["unit-on-impassable"]


@pytest.mark.parametrize(
    ("text", "named"),
    [('mover = "hovr"', "did you mean 'hover'"), ('engine_names.warzone = "x"', "did you mean 'warzone2100'")],
)
def test_a_mistake_in_a_unit_type_is_named(text, named):
    Path("mine.toml").write_text(f"[units.Mech]\n{text}\n")
    with pytest.raises(InputError, match=named):
        load_game("mine.toml")


def test_a_scenario_breaks_no_symmetry_but_its_oil_counts_for_fairness():
    oil = [{"type": "Oil", "at": [x, 22]} for x in (11, 12)]
    sheet = sheet_of(west_half(), mirror="rot180", objects=oil, units=[tank(5, 5)], zones=[ZONE])
    assert sheet.symmetry == "rot180"
    assert rules(sheet) == ["bases-unequal", "unfair"]
    assert "symmetry-broken" in rules(edited(sheet, lambda values: values["objects"][0].update(x=9)))


def test_a_fault_in_the_painting_stays_one_finding_beside_a_placed_object():
    sheet = sheet_of(west_half(("b", 20, 50, 21, 50)), mirror="x", objects=[{"type": "Supply", "at": [5, 5]}])
    assert rules(sheet).count("bridge-size") == 1


def test_unequal_starts_are_said_once_and_hold_under_any_rules_file():
    lopsided = meadow(("g", 69, 22))
    assert {"oil-short", "oil-far", "unfair"} == set(rules(sheet_of(lopsided)))
    Path("rules.toml").write_text("")
    assert rules(sheet_of(lopsided, unequal_starts=True), read_rules("rules.toml")) == []


def test_a_zone_is_reached_by_a_ford_by_a_ferry_or_through_a_barricade():
    def is_reached(*strokes, **options):
        sheet = sheet_of(meadow(*strokes), zones=[ZONE], mission=holding("island"), **options)
        return "zone-unreachable" not in rules(sheet)

    assert not is_reached(LAKE, ISLAND)
    assert not is_reached(LAKE, ISLAND, units=[unit("Hovercraft", 28, 46) | {"player": 2}])
    assert is_reached(LAKE, ISLAND, ("h", 30, 46, 36, 47))
    assert is_reached(LAKE, ISLAND, naval=True)
    assert is_reached(("z", 35, 42, 44, 51), ISLAND)


def test_other_tools_units_zones_and_missions_are_read_as_far_as_they_are_understood():
    def edit(values):
        values["units"] = [{"x": 5, "y": 5, "player": {"name": "me"}, "yawDeg": 90}, {"x": 6, "y": 5, "player": "2"}]
        values["zones"] = [3, {"shape": "circle", "xM": 5}, {"x0M": 30, "y0M": 0, "x1M": 50, "y1M": 20}]
        values["mission"] = "Win."

    sheet = edited(sheet_of(meadow()), edit)
    assert rules(sheet) == []
    assert sheet.units[0].yaw_deg == 90
    assert [zone[2:] for zone in sheet.zones] == [(1, 0, 2, 0)]
