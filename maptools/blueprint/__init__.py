"""From a painting to a sheet."""
