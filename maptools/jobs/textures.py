"""Keeping a sheet's texture grid true to its terrain."""

from maptools.sheet.model import Sheet


def refresh_textures(sheet: Sheet) -> Sheet:
    """The sheet with a new texture grid if it was converted with `--texture-grid`. Any other grid is not ours."""
    if not sheet.provenance.options.get("texture_grid"):
        return sheet
    from maptools.scene.texture_grid import with_texture_grid

    return with_texture_grid(sheet)
