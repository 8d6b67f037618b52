"""Several sheets joined into one world, and the package that holds it."""
