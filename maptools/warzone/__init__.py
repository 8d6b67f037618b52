"""The map files of Warzone 2100, each described once for reading and writing."""
