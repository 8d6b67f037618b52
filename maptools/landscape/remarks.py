"""What a pass tells the author about its work."""

from maptools.landscape.passes import Dress, Pass, Tiers, reason_to_skip
from maptools.sheet.model import Sheet
from maptools.wording import plural


def pass_remarks(wanted: Pass, before: Sheet, after: Sheet, again: list[str]) -> list[str]:
    remarks = []
    reason = reason_to_skip(wanted.name, after)
    if reason:
        remarks.append(reason)
    elif isinstance(wanted, Tiers):
        lifted = (after.heights > before.heights).mean()
        closed = before.drivable & ~after.drivable
        remarks.append(f"Raised {lifted:.0%} of the map, and made mountains of {closed.mean():.0%}.")
        green = int((after.mask("grass", "forest") & closed).sum())
        if green:
            remarks.append(
                f"The peaks are left green in {plural(green, 'cell')}; `maptools surface` turns them to rock."
            )
    elif isinstance(wanted, Dress):
        remarks.append(f"Scattered {plural(len(after.props) - len(before.props), 'prop')}.")
    if isinstance(wanted, Dress) and after.symmetry is not before.symmetry:
        remarks.append(f"The props are not mirrored, so the sheet no longer declares the symmetry {before.symmetry}.")
    if again:
        remarks.append(f"Ran {' and '.join(again)} again.")
    return remarks
