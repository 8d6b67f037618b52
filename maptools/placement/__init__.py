"""Stages that put on a sheet what its game adds to a map: bases and scenery, the same for every player."""
