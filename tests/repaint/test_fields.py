"""With `oil_fields`, the tools that paint take each cell of oil for one resource."""

from maptools import Options, load_map, mend, new
from tests.kit import meadow, saved, sheet_of


def test_mend_moves_only_the_cells_of_a_field_that_are_at_fault():
    painting = meadow(("O", 2, 25, 9, 35))
    under_headquarters = {(9, 29), (9, 30)}
    options = Options(game="warzone2100", oil_fields=True, unequal_starts=True, base="small")
    before = {(oil.x, oil.y) for oil in sheet_of(painting, **options.chosen).resources}
    mended = mend(saved(painting), "copy.png", options, comparison=False)
    after = {(oil.x, oil.y) for oil in mended.sheet.resources}
    assert len(mended.report_before.errors) == 1
    assert mended.report.ok
    assert (before - after, len(after)) == (under_headquarters, len(before))


def test_a_new_canvas_has_one_cell_for_each_oil():
    new("map.png", Options(oil_fields=True))
    assert len(load_map("map.png").resources) == 6
