"""The real game thins our full base as its lobby says, and plays from it."""

import re

import pytest

from maptools.jobs.export import download
from tests.engines.warzone import LOBBY_PROBE, play
from tests.export.kit import read_warzone
from tests.kit import sheet_of
from tests.placement.kit import walled_valley

OUTSIDE = [21, 58]  # a tile beyond the first base's walls
PATIENCE_S = 900
CAMP = [("A0BaBaFactory", [30, 62]), ("A0BaBaBunker", [33, 60]), ("Derrick", [33, 62])]
# By the lobby's setting: no bases, bases and advanced bases.
REMOVED = {1: ".*", 2: ".*(Wall|Tower|Cyborg|ComDroid).*", 3: ""}


@pytest.fixture(scope="module")
def archive():
    camp = [{"type": kind, "at": [x - 25, y + 2], "player": "neutral", "mirror": True} for kind, (x, y) in CAMP]
    guards = [{"type": "BaBaPeople", "at": [4, 68], "player": "neutral", "mirror": True}]
    sheet = sheet_of(walled_valley(), game="warzone2100", mirror="rot180", objects=camp, units=guards)
    return download(sheet, "warzone2100").data


def listed(things):
    return sorted(([thing["player"], *thing["tile"]] for thing in things), key=str)


@pytest.mark.parametrize(("bases", "scavengers"), [(1, 0), (2, 1), (3, 0)])
def test_each_setting_leaves_its_things_and_is_played(archive, bases, scavengers, tmp_path):
    written = read_warzone(archive)
    seen = play(archive, tmp_path, PATIENCE_S, [OUTSIDE], probe=LOBBY_PROBE, bases=bases, scavengers=scavengers)

    def stays(thing):
        if thing["player"] == "scavenger":
            return scavengers
        return "template" in thing or not re.fullmatch(REMOVED[bases], thing["name"])

    standing = [thing for thing in written.structures if stays(thing)]
    assert sorted(seen.get("structures", []), key=str) == listed(standing)
    assert sorted(seen["droids"], key=str) == listed(filter(stays, written.droids))
    derricks = {thing["tile"]: stays(thing) for thing in written.structures if thing["name"] == "A0ResourceExtractor"}
    assert len(derricks) == 10
    assert sorted(map(tuple, seen.get("oil", []))) == sorted(tile for tile, stands in derricks.items() if not stands)
    (end,) = seen["end"]
    assert (end["droveOut"], end["attacked"]) == (True, True)
    assert end["structures"] > sum(thing["player"] == 1 for thing in standing)
