"""Running a stage on Spark: the session, frames from tables, what changed, progress."""
