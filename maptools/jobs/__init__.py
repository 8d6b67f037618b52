"""The jobs that commands run: each reads a map's files, calls the stages, and writes the result."""
