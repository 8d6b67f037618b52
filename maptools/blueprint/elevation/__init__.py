"""Real ground under a painting: reading it, fitting it to the grid, and letting the paint change it."""
