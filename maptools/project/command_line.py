"""Options spelt as the command line takes them, for messages that tell the author what to run."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from maptools.options import RULE_TABLES, SCENARIO_KEYS, SPECS, Options, flag_for
from maptools.textfiles import floats_to_ints


def command_line(command: str, painting: Path, options: Options | None = None, more: Sequence[str] = ()) -> str:
    """A command for the author to run, with the options that are not defaults."""
    file = f"./{painting}" if str(painting).startswith("-") else str(painting)
    words = ["maptools", command, quote(file)]
    for name, value in (options or Options()).chosen.items():
        if name not in SCENARIO_KEYS and value != SPECS[name].default:
            words.append(spell_option(name, value))
    return " ".join([*words, *more])


def spell_option(name: str, value: Any) -> str:
    """The flag and its value, such as `--name "Dune Duel"`."""
    if isinstance(value, bool):
        return flag_for(name if value else f"no_{name}")
    text = quote(spell_value(name, value))
    separator = "=" if text.startswith("-") else " "
    return flag_for(name) + separator + text


def spell_value(name: str, value: Any) -> str:
    value = floats_to_ints(value)
    if name in RULE_TABLES:
        return ",".join(f"{key}={item}" for key, item in value.items())
    if isinstance(value, dict):
        return msgspec.json.encode(value).decode()
    if isinstance(value, list):
        separator = "/" if isinstance(value[0], list) else ","
        return separator.join(spell_value(name, item) for item in value)
    return str(value)


def quote(text: str) -> str:
    """Double quotes suit every shell, unless the text has something that one would act on between them."""
    if shlex.quote(text) == text or set(text) & set('"$`!') or text.endswith("\\") or "\\\\" in text:
        return shlex.quote(text)
    return f'"{text}"'
