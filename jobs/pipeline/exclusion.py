"""Taking pages out of the results, or out of the archive too."""

from collections.abc import Callable
from dataclasses import dataclass

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.columns import under_any
from jobs.engine.work import Work
from jobs.pipeline.pending import DERIVED_STAGES
from jobs.pipeline.purge import covered_rows, covers_url, purge
from jobs.pipeline.runner import Pipeline
from jobs.stages.index.heirs import name_heirs
from schemas.articles import FEED_ENTRIES
from schemas.pages import PAGES

_URLS_SHOWN = 10


@dataclass(frozen=True)
class Addresses:
    count: int
    first: list[str]

    @classmethod
    def of(cls, rows: DataFrame) -> "Addresses":
        urls = rows.select("url").distinct()
        return cls(urls.count(), [row.url for row in urls.orderBy("url").take(_URLS_SHOWN)])


@dataclass(frozen=True)
class Covered:
    """What an exclusion covers, and the other pages that may keep the same words."""

    urls: Addresses
    captures: int
    bodies: int  # that no other capture shares
    records: int
    sharing: Addresses  # others with the same body
    linking: Addresses  # other pages and feeds, which may quote them


def exclude(
    pipeline: Pipeline, exclusion: str, *, purging: bool, confirm: Callable[[Covered], bool]
) -> Covered | None:
    """Nothing changes, and None is returned, unless `confirm` agrees."""
    work = pipeline.archive_work()
    rows = covered_rows(work, [exclusion])
    linking = work.checkpoint(pages_linking_to(work, exclusion))
    covered = Covered(
        urls=Addresses.of(rows.captures),
        captures=rows.captures.count(),
        bodies=rows.bodies.count(),
        records=rows.records.count(),
        sharing=Addresses.of(rows.sharing),
        linking=Addresses.of(linking.select("url").union(feeds_listing(work, exclusion))),
    )
    if not confirm(covered):
        return None

    name_heirs(work, exclusion)
    draft = pipeline.publisher.draft
    draft.exclusions = sorted({*draft.exclusions, exclusion})
    if covered.linking.count:
        work.remove(PAGES, linking.select("capture_id"))
        work.append(PAGES, without_links_to(linking, exclusion))
    if purging:
        draft.purged = sorted({*draft.purged, exclusion})
        purge(pipeline, rows)
    pipeline.publisher.publish()
    pipeline.run_pending([name for name in DERIVED_STAGES if name in draft.stages])
    return covered


def pages_linking_to(work: Work, exclusion: str) -> DataFrame:
    links_to_it = F.exists("links", lambda link: under_any(link["target_key"], [exclusion]))
    return work.read(PAGES).where(
        ~under_any(F.col("url_key"), [exclusion])
        & (links_to_it | covers_url("canonical_url", [exclusion]))
    )


def without_links_to(pages: DataFrame, exclusion: str) -> DataFrame:
    """Drop the links to excluded pages, as the extract stage will from now on."""
    links = F.filter("links", lambda link: ~under_any(link["target_key"], [exclusion]))
    canonical = F.when(~covers_url("canonical_url", [exclusion]), F.col("canonical_url"))
    return pages.withColumns({"links": links, "canonical_url": canonical})


def feeds_listing(work: Work, exclusion: str) -> DataFrame:
    entries = work.read(FEED_ENTRIES, ["source", "source_key", "target_key"])
    listed, own = (under_any(F.col(key), [exclusion]) for key in ("target_key", "source_key"))
    return entries.where(listed & ~own).select(F.col("source").alias("url"))
