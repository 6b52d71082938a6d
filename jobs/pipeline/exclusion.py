"""Taking the pages under a URL prefix out of the results, or out of the archive too."""

from collections.abc import Callable
from dataclasses import dataclass

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.stage import Settings
from jobs.engine.work import Work, under_any
from jobs.pipeline.runner import DERIVED_STAGES, Pipeline
from schemas.archive import CAPTURES, PAYLOADS, RECORDS
from schemas.ledger import REJECTS

_URLS_SHOWN = 10


@dataclass(frozen=True)
class Covered:
    """What lies under a prefix."""

    captures: int
    bodies: int  # that no other capture shares
    records: int
    some_urls: list[str]


def exclude(
    pipeline: Pipeline, prefix: str, *, purge: bool, go_ahead: Callable[[Covered], bool]
) -> bool:
    """`prefix` is a prefix of `url_key`. Nothing changes unless `go_ahead` agrees."""
    work = pipeline.work("ingest", (CAPTURES, PAYLOADS, RECORDS), Settings())
    is_covered = under_any(F.col("url_key"), [prefix])
    every_capture = work.read(CAPTURES, ["capture_id", "url", "url_key", "digest"])
    captures = every_capture.where(is_covered)
    records = work.read(RECORDS, ["record_id", "url_key"]).where(is_covered).select("record_id")
    bodies = unshared_bodies(captures, every_capture.where(~is_covered))
    urls = captures.select("url").distinct().orderBy("url").limit(_URLS_SHOWN).collect()
    covered = Covered(captures.count(), bodies.count(), records.count(), [row.url for row in urls])
    if not go_ahead(covered):
        return False

    draft = pipeline.publisher.draft
    draft.exclusions = sorted({*draft.exclusions, prefix})
    if purge:
        draft.purged = sorted({*draft.purged, prefix})
        delete_bytes(work, captures, bodies, records)
        # The search index only masks a story that has gone; its words must go too.
        draft.rebuilds = [name for name in DERIVED_STAGES if name in (*draft.rebuilds, "index")]
    pipeline.publisher.publish()
    pipeline.run_pending([name for name in DERIVED_STAGES if name in draft.stages])
    return True


def unshared_bodies(captures: DataFrame, others: DataFrame) -> DataFrame:
    digests = captures.select("digest").where("digest is not null").distinct()
    return digests.join(others, "digest", "left_anti")


def delete_bytes(work: Work, captures: DataFrame, bodies: DataFrame, records: DataFrame) -> None:
    work.remove(CAPTURES, captures.select("capture_id"))
    work.remove(PAYLOADS, bodies)
    work.remove(RECORDS, records)
    work.remove(REJECTS, records)
