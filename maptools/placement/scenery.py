"""The scenery stage: a sheet's props become those that its game will get."""

from maptools.placement.ground import FreeGround, game_holds
from maptools.placement.solid_scenery import solid_scenery
from maptools.placement.timber import timber
from maptools.sheet.model import Sheet, as_json

_BY_ENGINE = {"warzone2100": solid_scenery, "0ad": timber}


def has_game_scenery(sheet: Sheet) -> bool:
    """Whether the stage has made the sheet's props, so that its woods need no more trees."""
    return sheet.meta.get("sceneryFor") == sheet.game.engine


def with_scenery(sheet: Sheet) -> Sheet:
    """It is this very sheet if it has that scenery, or if its game takes props as they are or cannot hold it."""
    engine = sheet.game.engine
    if engine not in _BY_ENGINE or has_game_scenery(sheet) or not game_holds(sheet):
        return sheet
    own = [prop for prop in sheet.props if sheet.contains(prop.x, prop.y)]
    props = _BY_ENGINE[engine](FreeGround(sheet), own)
    return sheet.with_fields(props=as_json(props)).with_meta(sceneryFor=engine)
