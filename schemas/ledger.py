"""The record of what the runs did, and of what they could not use."""

from schemas.table import BATCH, DATE, DOUBLE, LONG, STRING, TIME, Column, Table, list_of, struct

# Rejects are partitioned by batch. This is used for an article or story, which has no batch.
NO_BATCH = "none"

REJECTS = Table(
    "rejects",
    "record that could not be used",
    (
        Column("source", STRING, "The input file."),
        Column("offset", LONG, "The record's place in it."),
        Column("url", STRING, "The record's URL, if it has one."),
        Column("record_id", STRING, "Its `record_id`, `capture_id` or `article_id`, by stage."),
        Column("stage", STRING, "The stage that turned it down."),
        Column("reason", STRING, "A short name for the cause, to count by."),
        Column("detail", STRING, "What was found."),
        BATCH,
    ),
    partition="batch",
)

RUNS = Table(
    "runs",
    "stage of a run",
    (
        Column("run_id", STRING, "Shared by the stages of one command."),
        Column("stage", STRING, "The stage's name."),
        Column("started_at", TIME, "When the stage began."),
        Column("seconds", DOUBLE, "Wall time."),
        Column("rows_in", LONG, "Records or rows that the stage had to work on."),
        Column("rows_out", LONG, "Rows that it added to its main table."),
        Column("counts", list_of(struct(name=STRING, count=LONG)), "Its other counts."),
        Column("settings", STRING, "The settings that affect results, as JSON."),
        Column("version", STRING, "Dateline's version."),
        Column("algorithm", LONG, "The version of the stage's method."),
        Column("mode", STRING, "`following` if it started from what changed, or else `whole`."),
        Column("spark_jobs", LONG, "How many Spark jobs it ran."),
    ),
)

CHANGES = Table(
    "changes",
    "change that a run made to an article or a story",
    (
        Column("run_id", STRING, "As in `runs`."),
        Column("article_id", STRING, "The article. For `merged`, the id that the story had."),
        Column("story_id", STRING, "Its story after that run."),
        Column("change", STRING, "`added`, `edited`, `redated`, `gone` or `merged`."),
        Column("changed_at", TIME, "When the run's `date` stage began."),
        Column("previous_date", DATE, "For `redated`, the `published_date` that it had."),
    ),
)

JOURNAL = Table(
    "journal",
    "key of a row that came or went, until every stage that reads its table has run",
    (
        Column("revision", LONG, "The manifest that has the change."),
        Column("table", STRING, "The row's table."),
        Column("column", STRING, "One of its `tracked` columns."),
        Column("key", STRING, "The row's value there."),
    ),
    order=("revision",),
    public=False,
)
