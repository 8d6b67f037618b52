"""Commands that keep running while the author paints."""

PANEL, COMMANDS = "Make a map", ()
