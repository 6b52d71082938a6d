"""The rows of `articles` that make up a story."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from dateline.search.index import Story, StoryIndex
from dateline.search.request import Search
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import ARTICLES
from schemas.search import HEIRS
from udfs.index.periods import Period
from udfs.index.published import Published
from udfs.index.summary import copies_by_date

Article = dict[str, Any]

# A story may have many thousands of copies, so these are read only for the ones that are shown.
WIDE_COLUMNS = ("text", "date_evidence", "date_chains")
NARROW_COLUMNS = [name for name in ARTICLES.names if name not in (*WIDE_COLUMNS, "description")]


def copies_of(index: StoryIndex, stories: Sequence[Story], columns: Sequence[str]) -> list[Article]:
    """The stories' articles, without the excluded ones: origins first, then by date."""
    days = None if index.is_behind else {day for story in stories for day in story["days"]}
    rows = index.snapshot.lookup(ARTICLES, [s["story_id"] for s in stories], columns, days=days)
    return _in_order(index.snapshot, rows)


def copies_with(index: StoryIndex, article_id: str) -> list[Article]:
    """The current story of an article, or of the copy that outlived its exclusion."""
    snapshot, seen = index.snapshot, set[str]()
    while article_id not in seen:
        seen.add(article_id)
        story = index.story_with(article_id)
        copies = copies_of(index, [story], NARROW_COLUMNS) if story else []
        if index.is_behind and all(copy["article_id"] != article_id for copy in copies):
            current = _story_ids(snapshot).filter(pc.field("article_id") == article_id)["story_id"]
            copies = _in_order(
                snapshot, snapshot.lookup(ARTICLES, current.to_pylist(), NARROW_COLUMNS)
            )
        if copies:
            return copies
        heirs = snapshot.lookup(HEIRS, [article_id])["heir_id"].to_pylist()
        article_id = min(heirs, default=article_id)
    return []


def copy_asked_for(story: Story, search: Search) -> tuple[str, Published] | None:
    """The host and date of the copy that passed the search's filters, if not the story's date."""
    if not search.hosts and search.language in (None, story["language"]):
        return None
    for copy in copies_by_date(story):
        period = Period.parse(copy.period) if copy.period else None
        if (
            (not search.hosts or not set(search.hosts[0]).isdisjoint(copy.hosts))
            and search.language in (None, copy.language)
            and (
                not search.days or (period and search.days.shared_with(period.days) == period.days)
            )
        ):
            day, unit = (period.first, period.unit) if period else (None, None)
            published = Published(day, unit, is_estimate=copy.is_estimate)
            is_another = copy.hosts and copy.period != Published.of(story).period
            return (copy.hosts[0], published) if is_another else None
    return None


def fill_in(copies: Sequence[Article], snapshot: Snapshot) -> None:
    """Give some copies of one story their WIDE_COLUMNS."""
    by_id = {copy["article_id"]: copy for copy in copies}
    days = {copy["published_date"] for copy in copies}
    columns = ["article_id", *WIDE_COLUMNS]
    rows = snapshot.lookup(ARTICLES, [copies[0]["story_id"]], columns, days=days)
    for row in rows.filter(pc.field("article_id").isin(list(by_id))).to_pylist():
        by_id[row["article_id"]].update(row)


def _in_order(snapshot: Snapshot, rows: pa.Table) -> list[Article]:
    return sorted(
        (row for row in rows.to_pylist() if not snapshot.is_excluded(row["url_key"])),
        key=lambda row: (not row["is_origin"], Published.of(row).seconds, row["url"]),
    )


@lru_cache(maxsize=1)
def _story_ids(snapshot: Snapshot) -> pa.Table:
    """Read only for a story that merged or split in a run which has yet to reach the index."""
    return snapshot.dataset(ARTICLES).to_table(["article_id", "story_id"])
