"""Keeping replay's indexes up to date: captures by URL, and bodies by digest."""

from pyspark.sql import functions as F

from jobs.engine.bodies import payload_places
from jobs.engine.columns import header
from jobs.engine.keys import Keys
from jobs.engine.work import Work
from schemas.archive import CAPTURES, PAYLOADS
from schemas.replay import BODY_PLACES, CAPTURE_INDEX

READS = (CAPTURES, PAYLOADS)
WRITES = (CAPTURE_INDEX, BODY_PLACES)


def index_captures(work: Work) -> None:
    _index_by_url(work, work.changed(CAPTURES, "url_key"))
    _index_by_digest(work)


def _index_by_url(work: Work, fetched: Keys) -> None:
    if not fetched:
        return
    length = header("warc_headers", "content-length")
    captures = (
        work.table(CAPTURES)
        .having("url_key", fetched)
        .frame(*CAPTURES.names)
        .where(~work.is_excluded(F.col("url_key")))
        .withColumn("location", header("headers", "location"))
        .withColumn("length", F.when(length.rlike(r"^\d{1,18}$"), length).cast("long"))
    )
    work.replace(CAPTURE_INDEX, captures, "url_key", fetched)


def _index_by_digest(work: Work) -> None:
    """A payload file never changes, so only those that came or went matter."""
    files, places = work.own_files(PAYLOADS), work.table(BODY_PLACES)
    placed = {path for rows in places.tallied("file").read() for path in rows["file"].to_pylist()}
    work.delete(places.having("file", Keys.of(placed - {file.path for file in files})))
    new = work.table(PAYLOADS, (file for file in files if file.path not in placed))
    work.append(BODY_PLACES, payload_places(work, new))
