"""Taking the pages under a URL prefix out of the results, or out of the archive too."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.columns import under_any
from jobs.engine.work import Work
from jobs.pipeline.pending import DERIVED_STAGES, mark_for_rebuild
from jobs.pipeline.runner import Pipeline
from jobs.stages.index.heirs import name_heirs
from schemas.archive import CAPTURES, PAYLOADS, RECORDS
from schemas.context import TERM_COUNTS
from schemas.ledger import REJECTS

_URLS_SHOWN = 10


@dataclass(frozen=True)
class Covered:
    """What lies under a prefix."""

    captures: int
    bodies: int  # that no other capture shares
    records: int
    some_urls: list[str]


class CoveredRows(NamedTuple):
    captures: DataFrame
    bodies: DataFrame
    records: DataFrame


def exclude(
    pipeline: Pipeline, prefix: str, *, purging: bool, go_ahead: Callable[[Covered], bool]
) -> bool:
    """`prefix` is a prefix of `url_key`. Nothing changes unless `go_ahead` agrees."""
    work = pipeline.archive_work()
    captures, bodies, records = rows = covered_rows(work, [prefix])
    urls = captures.select("url").distinct().orderBy("url").limit(_URLS_SHOWN).collect()
    covered = Covered(captures.count(), bodies.count(), records.count(), [row.url for row in urls])
    if not go_ahead(covered):
        return False

    name_heirs(work, prefix)
    draft = pipeline.publisher.draft
    draft.exclusions = sorted({*draft.exclusions, prefix})
    if purging:
        draft.purged = sorted({*draft.purged, prefix})
        purge(work, rows)
    pipeline.publisher.publish()
    pipeline.run_pending([name for name in DERIVED_STAGES if name in draft.stages])
    return True


def covered_rows(work: Work, prefixes: Sequence[str]) -> CoveredRows:
    is_covered = under_any(F.col("url_key"), prefixes)
    every_capture = work.read(CAPTURES, ["capture_id", "url", "url_key", "digest"])
    captures = every_capture.where(is_covered)
    digests = captures.select("digest").where("digest is not null").distinct()
    bodies = digests.join(every_capture.where(~is_covered), "digest", "left_anti")
    records = work.read(RECORDS, ["record_id", "url_key"]).where(is_covered).select("record_id")
    return CoveredRows(captures, bodies, records)


def purge(work: Work, rows: CoveredRows) -> None:
    work.remove(CAPTURES, rows.captures.select("capture_id"))
    work.remove(PAYLOADS, rows.bodies)
    work.remove(RECORDS, rows.records)
    work.remove(REJECTS, rows.records)
    work.publisher.drop(TERM_COUNTS, work.own_files(TERM_COUNTS))  # it has the pages' words
    work.publisher.draft.purging = True
    # The search index only masks a story that has gone; its words must go too.
    mark_for_rebuild(work.publisher.draft, "index")
