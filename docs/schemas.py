"""Writes the JSON Schemas of game files and map files from the types that read them: `python -m docs.schemas`."""

import json
from pathlib import Path
from typing import Annotated, Any

import msgspec

from maptools.game.schema import GameFile
from maptools.options import SPECS
from maptools.project.map_file import PAINTING_KEY
from maptools.rules.findings import Severity
from maptools.rules.settings import Thresholds
from maptools.rules.table import RULES


def map_file_schema() -> dict[str, Any]:
    """The JSON Schema of a map file, for editors."""
    rows = [(PAINTING_KEY, str, "The painting; the picture that shares this file's stem if not given.")]
    rows += [(name, spec.kind.schema, spec.help) for name, spec in SPECS.items()]
    keys = [(name, Annotated[kind, msgspec.Meta(description=text)], msgspec.UNSET) for name, kind, text in rows]
    schema = msgspec.json.schema(msgspec.defstruct("MapFile", keys, forbid_unknown_fields=True))
    root = schema["$defs"].pop("MapFile") | {"title": "maptools map file"}
    return _as_document(root, schema["$defs"])


def game_schema() -> dict:
    (_, thresholds), types = msgspec.json.schema_components([GameFile, Thresholds])
    game = types.pop("GameFile")
    severities = {rule: {"enum": [severity.value for severity in Severity]} for rule in RULES}
    game["properties"] |= {
        "thresholds": thresholds,
        "severities": {"type": "object", "properties": severities, "additionalProperties": False},
    }
    return _as_document(game, types)


def _as_document(root: dict, types: dict) -> dict:
    """As it is read back from its file, where a default that is a tuple is a list."""
    return json.loads(json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": types}))


if __name__ == "__main__":
    for name, schema in (("game", game_schema()), ("map", map_file_schema())):
        Path(__file__).with_name(f"{name}.schema.json").write_text(
            json.dumps(schema, indent=2) + "\n", encoding="utf-8"
        )
