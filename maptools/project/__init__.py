"""What a map's files are: its map file, the options that its sheet records, and the sources of that sheet."""

from pathlib import Path

# Until every caller imports the jobs from `maptools.jobs`.
__path__.append(str(Path(__file__).parent.with_name("jobs")))
