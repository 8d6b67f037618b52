"""The folder for what maptools keeps from one run to the next, which is the studio's key."""

import os
import sys
from pathlib import Path

from maptools.errors import InputError


def state_folder() -> Path:
    """It may not exist yet. A variable that holds a relative path is ignored, as the XDG specification asks."""
    named = Path(os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_STATE_HOME", ""))
    try:
        return (named if named.is_absolute() else Path.home() / ".local" / "state") / "maptools"
    except RuntimeError as error:
        raise InputError("this account has no home folder") from error
