"""Roads over real ground, and worlds of several sheets."""

PANEL, COMMANDS = "Play and combine", ()
