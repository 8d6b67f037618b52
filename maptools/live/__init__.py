"""What keeps running while the author paints: the watcher and the studio."""
