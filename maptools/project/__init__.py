"""What a map's files are: its map file, the options that its sheet records, and the sources of that sheet."""
