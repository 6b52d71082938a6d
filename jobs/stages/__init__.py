"""A module or package for each stage. None imports another."""

STAGE_NAMES = ("ingest", "extract", "links", "group", "date", "context", "events", "index")
