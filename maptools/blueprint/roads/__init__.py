"""Roads proposed for a painting: where they should run, and which cells may be painted for them."""
