"""Getting captures ready for the workers that read their bodies."""

from collections.abc import Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import reconcile
from jobs.engine.frames import map_items
from jobs.engine.scope import Scope
from jobs.engine.work import Work
from jobs.warehouse.bodies import PLACES, places_in
from jobs.warehouse.datafile import DataFile
from schemas.archive import CAPTURES, PAYLOADS
from schemas.ledger import REJECTS


def not_rejected(work: Work, unread: DataFrame, fetched: Scope) -> DataFrame:
    """Those that the stage has not turned down before. It forgets its rejects that are not here."""
    unread = unread.withColumn("record_id", F.col("capture_id"))
    if not work.own_files(REJECTS):
        return unread
    captures = work.scope(work.read_in(CAPTURES, fetched, "url_key", ["capture_id"]))
    return reconcile(work, REJECTS, unread, ["record_id"], captures)


def with_payload_places(work: Work, captures: DataFrame, tasks: int) -> DataFrame:
    """Divided and sorted for `with_bodies`."""
    places = payload_places(work, work.snapshot.files(PAYLOADS))
    return (
        captures.join(work.scope(captures.select("digest")).of(places, "digest"), "digest", "inner")
        .repartition(tasks, "file", "row_group")
        .sortWithinPartitions("file", "row_group")
    )


def payload_places(work: Work, files: Sequence[DataFile]) -> DataFrame:
    """`digest`, `file` and `row_group` of each body."""
    store = work.store
    return map_items(work.spark, files, lambda file: places_in(store, file), PLACES)
