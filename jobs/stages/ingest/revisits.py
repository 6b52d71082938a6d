"""Giving each revisit record the body that it refers to, whichever arrived first.

A revisit names its original by a digest, a record id, a URL and date, or a URL and ETag. Each other
capture "offers" those names, each revisit "requests" them, and the two are joined.
"""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from jobs.engine.columns import header
from jobs.engine.frames import FILE
from jobs.engine.work import Work
from schemas.archive import CAPTURES
from udfs.ingest.warc_records import sha1_digest

# The columns that describe the stored body, and so come from the capture that has it.
_INHERITED = ("digest", "content_type", "content_encoding", "is_html", "transcoded", "status")


def resolve_revisits(work: Work) -> None:
    stored, columns = work.table(CAPTURES), [*CAPTURES.names, FILE]
    if not stored.where(record_type="revisit").count:
        return
    is_revisit = F.col("record_type") == "revisit"
    every = stored.frame(*columns, is_shuffled=work.is_whole)
    revisits, offered = every.where(is_revisit), _offers(every)
    if not work.is_whole:
        fetched = work.changed(CAPTURES, "url_key")
        new = work.save(_offers(stored.having("url_key", fetched).frame(*columns)).select("name"))
        answered = work.save(_requests(revisits).join(new.broadcast(), "name", "left_semi"))
        reached = stored.having("url_key", fetched | answered.keys("url_key"))
        revisits = reached.frame(*columns).where(is_revisit)
        asked = work.save(_requests(revisits).select("name"))
        offered = offered.join(asked.broadcast(), "name", "left_semi")
    changes = work.checkpoint(changed_revisits(revisits, offered))
    names = {row[FILE] for row in changes.select(FILE).distinct().collect()}

    def filled_in(rows: DataFrame) -> DataFrame:
        found = F.col("_body").isNotNull()
        return rows.join(changes.drop(FILE), "capture_id", "left").withColumns(
            {
                name: F.when(found, F.col("_body")[name]).otherwise(F.col(name))
                for name in _INHERITED
            }
        )

    if names:
        files = [file for file in work.snapshot.files(CAPTURES) if file.name in names]
        work.rewrite(CAPTURES, files, filled_in)


def changed_revisits(revisits: DataFrame, offered: DataFrame) -> DataFrame:
    """Each revisit whose best original is not the one that it has, with that original's `_body`."""
    earliest = offered.groupBy("name").agg(F.min("original").alias("original"))
    own = F.struct(*_INHERITED)
    asked = revisits.select(
        "capture_id",
        FILE,
        own.alias("own"),
        F.when(F.col("headers").isNotNull(), F.col("status")).alias("own_status"),
        F.posexplode(_names_asked()).alias("rank", "name"),
    )
    best = (
        asked.join(earliest, "name", "inner")
        .groupBy("capture_id", FILE, "own", "own_status")
        .agg(F.min(F.struct("rank", "original"))["original"].alias("original"))
    )
    inherited = {name: F.col("original")[name] for name in _INHERITED}
    inherited["status"] = F.coalesce("own_status", inherited["status"])
    body = F.struct(*(value.alias(name) for name, value in inherited.items()))
    return best.where(~body.eqNullSafe(F.col("own"))).select(
        "capture_id", FILE, body.alias("_body")
    )


def _offers(captures: DataFrame) -> DataFrame:
    return captures.where(F.col("record_type") != "revisit").select(
        F.explode(_names_offered()).alias("name"),
        F.struct("fetched_at", "capture_id", *_INHERITED).alias("original"),
    )


def _requests(revisits: DataFrame) -> DataFrame:
    return revisits.select("url_key", F.explode(_names_asked()).alias("name"))


def _names_offered() -> Column:
    return F.array_compact(
        F.array(
            F.col("warc_digest"),
            header("warc_headers", "warc-record-id"),
            _joined(F.col("url"), header("warc_headers", "warc-date")),
            _joined(F.col("url"), header("headers", "etag")),
        )
    )


def _names_asked() -> Column:
    """The ways in which a revisit names its original, the surest first."""
    # A "304 Not Modified" may carry the digest of its own empty body.
    own_digest = F.col("status").eqNullSafe(304) & (F.col("warc_digest") == sha1_digest(b""))
    target = F.coalesce(header("warc_headers", "warc-refers-to-target-uri"), "url")
    etag = F.coalesce(header("warc_headers", "warc-etag"), header("headers", "etag"))
    return F.array(
        F.when(~own_digest, F.col("warc_digest")),
        header("warc_headers", "warc-refers-to"),
        _joined(target, header("warc_headers", "warc-refers-to-date")),
        _joined(F.col("url"), etag),
    )


def _joined(url: Column, value: Column) -> Column:
    return F.concat(url, F.lit(" "), value)
