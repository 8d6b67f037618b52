"""The use cases, and the one place where files are written."""
