"""Maps for game engines and editors."""

PANEL, COMMANDS = "Play and combine", ()
