"""Comparing two reports: which findings are new, which are mended and which are left."""

from collections.abc import Callable
from typing import NamedTuple

from maptools.rules.findings import Finding, Report

# A finding's message changes as the author works on it, so those with no exact match are matched by their cells.
_MATCHERS: tuple[Callable[[Finding, Finding], bool], ...] = (
    lambda old, new: old.message == new.message,
    lambda old, new: old.cells == new.cells or not set(old.cells).isdisjoint(new.cells),
)


class Differences(NamedTuple):
    new: list[Finding]
    mended: list[Finding]
    left: list[Finding]


def differences(before: Report, after: Report) -> Differences:
    gone = list(before.findings)
    matched = set()
    for matches in _MATCHERS:
        for index, finding in enumerate(after.findings):
            earlier = next((old for old in gone if old.rule == finding.rule and matches(old, finding)), None)
            if earlier and index not in matched:
                gone.remove(earlier)
                matched.add(index)
    # When a rule has more findings than are listed, one that is no longer listed may still be there.
    return Differences(
        new=[finding for index, finding in enumerate(after.findings) if index not in matched],
        mended=[finding for finding in gone if finding.rule not in after.omitted],
        left=[finding for index, finding in enumerate(after.findings) if index in matched],
    )
