"""Route: the shortest way across a map that is on the disk."""

from pathlib import Path

from maptools.errors import error_context
from maptools.jobs.load import load_map
from maptools.movement.routes import Place, Route, find_route


def route(
    source: Path, origin: Place, goal: Place, domain: str, *, cleared: bool = False, picture: Path | None, force: bool
) -> Route | None:
    """The picture shows the route or, when there is none, how far the domain reaches."""
    sheet = load_map(source, force=force)
    sheet = sheet.cleared() if cleared else sheet
    with error_context(source):
        found = find_route(sheet, origin, goal, domain)
    if picture:
        from maptools.jobs.draw import write_schematic
        from maptools.render.overlays import make_overlay, route_overlay

        shown = route_overlay(found, domain) if found else make_overlay("reach", sheet, domain)
        write_schematic(sheet, source, picture, shown, force=force)
    return found
