"""Route: the shortest way across a map that is on the disk."""

from pathlib import Path

from maptools.errors import error_context
from maptools.jobs.load import load
from maptools.movement.routes import Place, Route, find_route


def route(
    source: Path, origin: Place, goal: Place, domain: str, *, cleared: bool = False, picture: Path | None, force: bool
) -> Route | None:
    """The picture shows the route or, when there is none, how far the domain reaches."""
    loaded = load(source)
    sheet = loaded.sheet.cleared() if cleared else loaded.sheet
    with error_context(source):
        found = find_route(sheet, origin, goal, domain)
    if picture:
        from maptools.jobs.draw import write_picture
        from maptools.render.overlays import make_overlay, route_overlay
        from maptools.render.schematic import draw_schematic
        from maptools.rules.ruler import judge

        shown = route_overlay(found, domain) if found else make_overlay("reach", sheet, domain)
        with error_context(source):
            report = judge(sheet)
        write_picture(draw_schematic(sheet, report, shown), picture, loaded.inputs, force=force)
    return found
