"""Small helpers for messages and labels."""

import re


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def one_line(text: str) -> str:
    """The text with each run of white space and control characters replaced by one space."""
    return " ".join(re.sub(r"[\x00-\x1f]", " ", text).split())
