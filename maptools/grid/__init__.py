"""Array tools that know nothing of maps. Grids are indexed [y, x]; cells are written (x, y)."""
