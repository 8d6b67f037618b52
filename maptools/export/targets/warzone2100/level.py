"""The `.lev` file: the map's name for the game, and its credits for the game's map database."""

from maptools.export.names import credits_of, plain_name
from maptools.sheet.model import Sheet
from maptools.warzone.package import LICENCES
from maptools.wording import one_line

# A level file would read one of its own words as that word, and the game cuts a tech level, such as -T1, off a name.
_RESERVED_NAMES = (
    "level|players|type|data|game|dataset|campaign|camstart|camchange|expand|expand_limbo|between"
    "|miss_keep|miss_keep_limbo|miss_clear|.*-t[123]"
)
MAX_AUTHOR_LENGTH = 60
MIN_NAME_LENGTH = 6
MAX_NAME_LENGTH = 30
FIRST_DATE = "1999-01-01"


def level_name(sheet: Sheet) -> str:
    return plain_name(sheet.id or "map", _RESERVED_NAMES)


def level_file(sheet: Sheet, dataset: str, gam_path: str) -> tuple[bytes, list[str]]:
    """The file, and a remark on whatever the map database would miss in it."""
    credits = {name: one_line(text) for name, text in credits_of(sheet).items()}
    author = credits.get("author", "")
    date = credits.get("date", "")
    given_licence = credits.get("licence", "")
    licence = _game_licence(given_licence)
    comments = {
        "Date": date,
        "Author": author,
        "License": licence,
        "Other licence": "" if licence else given_licence,
        "Elevation": credits.get("attribution"),
    }
    lines = [
        # The database reads a date only in a file that follows the conventions of the FlaME editor, and says so.
        "// Made with FlaME-compatible maptools",
        *(f"// {label}: {text}" for label, text in comments.items() if text),
        f"level {level_name(sheet)}",
        f"players {len(sheet.starts)}",
        "type 14",
        f"dataset {dataset}",
        f'game "{gam_path}"',
    ]
    is_name_liked = MIN_NAME_LENGTH <= len(level_name(sheet)) <= MAX_NAME_LENGTH
    wants = {
        f"an `author` of up to {MAX_AUTHOR_LENGTH} characters": not 0 < len(author) <= MAX_AUTHOR_LENGTH,
        f"an `id` of {MIN_NAME_LENGTH} to {MAX_NAME_LENGTH} characters": not is_name_liked,
        "a `date` from 1999 on": date < FIRST_DATE,
        f"a `licence` out of {', '.join(map(repr, LICENCES))}": not licence,
    }
    missing = "; ".join(want for want, is_missing in wants.items() if is_missing)
    remarks = [f"For the game's map database, the map file needs {missing}."] if missing else []
    return "".join(f"{line}\n" for line in lines).encode(errors="replace"), remarks


def _game_licence(given: str) -> str:
    """The level file's name for a licence, given as SPDX or by that name. It is empty if there is none."""
    for spdx, name in LICENCES.items():
        if _terms(given) in (_terms(spdx), _terms(name)):
            return name
    return ""


def _terms(expression: str) -> set[str]:
    """SPDX names ignore letter case, and the order of alternatives."""
    return set(expression.lower().strip("()").split(" or "))
