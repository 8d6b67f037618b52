"""Commands that raise, colour and dress the land."""

PANEL, COMMANDS = "Make a map", ()
