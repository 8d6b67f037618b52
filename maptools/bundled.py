"""Where the palettes and stamps that come with maptools are: inside an installed wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
PALETTES = _ROOT / "palettes"
STAMPS = _ROOT / "stamps"
