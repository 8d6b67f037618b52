"""What a pass leaves the author to know or do."""

from maptools.landscape.passes import Dress, Pass, Tiers, reason_to_skip
from maptools.sheet.model import Sheet


def pass_remarks(wanted: Pass, before: Sheet, after: Sheet, again: list[str]) -> list[str]:
    remarks = []
    reason = reason_to_skip(wanted.name, after)
    if reason:
        remarks.append(reason)
    elif isinstance(wanted, Tiers) and (after.mask("grass", "forest") & before.drivable & ~after.drivable).any():
        remarks.append("The new peaks are left green; `maptools surface` turns them to rock.")
    if isinstance(wanted, Dress) and after.symmetry is not before.symmetry:
        remarks.append(f"The props are not mirrored, so the sheet no longer declares the symmetry {before.symmetry}.")
    if again:
        remarks.append(f"Ran {' and '.join(again)} again.")
    return remarks
