"""What a sheet says of its own letters and objects."""

from pathlib import Path

import numpy as np

from maptools.sheet.reading import decode_sheet
from maptools.sheet.records import Item
from tests.kit import build_landscape, edited, letters, meadow, sheet_of


def game(text):
    Path("game.toml").write_text(text)
    return "game.toml"


def test_the_legend_names_just_the_letters_in_use():
    sheet = sheet_of(meadow(("m", 30, 0, 35, 9)))
    assert decode_sheet(sheet.encoded).field("legend") == {"g": "grass", "k": "rock", "m": "mountain"}
    assert sheet.replace(terrain=np.full(sheet.shape, ord("s"))).field("legend").keys() == set("gms")
    built = build_landscape(sheet, biome="volcanic")
    assert built.field("legend").keys() == {*letters(built.terrain).flat, *"gm"} != set("gkm")


def test_another_tools_legend_is_left_alone():
    sheet = edited(sheet_of(meadow()), lambda values: values.update(meta={}, legend="A tale of old"))
    assert sheet.with_fields(terrain=sheet.terrain).field("legend") == "A tale of old"


def test_objects_carry_the_fields_of_their_type():
    placed = ({"type": "Oil", "at": (40, 5)}, {"type": "Supply", "at": (40, 9)})
    sheet = sheet_of(meadow(), game=game("[objects.Oil]\nfields = { amount = 5000 }"), objects=placed)
    amount = {"amount": 5000}
    assert [raw.get("fields") for raw in decode_sheet(sheet.encoded).field("objects")] == [amount] * 3 + [None]
    assert sheet.replace(objects=[Item(type="Oil", x=1, y=1)]).field("objects")[0]["fields"] == amount
