"""Keeping replay's indexes up to date: captures by URL, and bodies by digest."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.bodies import payload_places
from jobs.engine.changes import reconcile
from jobs.engine.columns import header
from jobs.engine.work import Work
from schemas.archive import CAPTURES, PAYLOADS
from schemas.replay import BODY_PLACES, CAPTURE_INDEX, PLACED_FILES
from schemas.table import Table

READS = (CAPTURES, PAYLOADS)
WRITES = (CAPTURE_INDEX, BODY_PLACES, PLACED_FILES)

# One task sorts this many in less time than Spark takes to sample them for ranges.
_ROWS_FOR_ONE_TASK = 200_000
# A revisit's body, and what describes it, can change when its original arrives.
_IDENTITY = ("capture_id", "digest", "status", "content_type", "content_encoding", "is_html")


def index_captures(work: Work) -> None:
    if _captures_have_changed(work):
        _index_by_url(work)
    _index_by_digest(work)


def _captures_have_changed(work: Work) -> bool:
    manifest = work.snapshot.manifest
    done = manifest.stages.get(work.stage)
    return (
        done is None
        or done.inputs.get(CAPTURES.name) != manifest.table(CAPTURES.name).revision
        or done.exclusions != manifest.exclusions
    )


def _index_by_url(work: Work) -> None:
    length = header("warc_headers", "content-length")
    fetched = work.scope(work.changed(CAPTURES))
    captures = (
        work.read_in(CAPTURES, fetched, "url_key")
        .where(~work.is_excluded(F.col("url_key")))
        .withColumn("location", header("headers", "location"))
        .withColumn("length", F.when(length.rlike(r"^\d{1,18}$"), length).cast("long"))
    )
    new = reconcile(work, CAPTURE_INDEX, captures, _IDENTITY, fetched, "url_key")
    expected = work.snapshot.count(CAPTURES) - work.snapshot.count(CAPTURE_INDEX)
    _append(work, CAPTURE_INDEX, new, expected)


def _index_by_digest(work: Work) -> None:
    files = {file.path: file for file in work.snapshot.files(PAYLOADS)}
    placed = set(work.snapshot.dataset(PLACED_FILES).to_table()["file"].to_pylist())
    if placed == files.keys():
        return
    if replaced := [(path,) for path in placed - files.keys()]:
        work.remove(BODY_PLACES, work.spark.createDataFrame(replaced, "file string"))
    if new := [file for path, file in files.items() if path not in placed]:
        _append(work, BODY_PLACES, payload_places(work, new), sum(file.rows for file in new))
    work.publisher.drop(PLACED_FILES, work.own_files(PLACED_FILES))
    work.publisher.write(PLACED_FILES, [{"file": path} for path in files])


def _append(work: Work, table: Table, rows: DataFrame, expected: int) -> None:
    if expected > _ROWS_FOR_ONE_TASK:
        work.append(table, rows)
    else:
        in_order = rows.select(table.names).repartition(1).sortWithinPartitions(*table.order)
        work.append_as_divided(table, in_order)
