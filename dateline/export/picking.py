"""Which copy of each story a corpus takes.

DuckDB streams the copies that may be taken, without their texts. SQLite sorts those on disk in a
few megabytes, where DuckDB would take memory by the row.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

import duckdb

from dateline.export.views import allowed_rows
from dateline.queries import add_story_ids, batches
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import ARTICLES

_ORDERS = {
    "fullest": "size desc, is_origin desc, day nulls last",
    "origin": "is_origin desc, day nulls last, size desc",
}


class Picked(NamedTuple):
    file: str
    row: int
    copies: int


def picked_copies(
    connection: duckdb.DuckDBPyConnection,
    snapshot: Snapshot,
    story_ids: Sequence[str] | None,
    where: str | None,
    pick: str,
) -> Iterator[Picked]:
    """In the order of the files. A mistake in `where` raises at once."""
    rows = f"({allowed_rows(snapshot, ARTICLES, with_places=True)}) articles"
    if re.search(r"\b(copies|sites)\b", where or "", re.IGNORECASE):  # the join takes memory
        rows += " join (select story_id, copies, sites from stories) stories using (story_id)"
    matching = ""
    if story_ids is not None:
        add_story_ids(connection, "_matches", story_ids)
        matching = "semi join _matches using (story_id)"
    copies = connection.sql(f"""
        select story_id, article_id, length(text), is_origin, published_date::text,
            _file, file_row_number
        from {rows} {matching} where {where or "true"}
    """)
    wanted = _streamed(connection.sql(f"select story_id, copies from stories {matching}"))
    return _best(wanted, _streamed(copies), _ORDERS[pick])


def _best(stories: Iterable[tuple], copies: Iterable[tuple], order: str) -> Iterator[Picked]:
    with closing(sqlite3.connect("")) as disk:  # a temporary file
        disk.execute("create table stories (story, copies)")
        disk.executemany("insert into stories values (?, ?)", stories)
        disk.execute("create index by_story on stories (story, copies)")
        disk.execute("create table copies (story, article, size, is_origin, day, file, place)")
        disk.executemany("insert into copies values (?, ?, ?, ?, ?, ?, ?)", copies)
        best = disk.execute(f"""
            select file, place, copies from (
                select *, row_number() over (partition by story order by {order}, article) rank
                from copies
            ) cross join stories using (story) where rank = 1 order by file, place
        """)
        yield from map(Picked._make, best)


def _streamed(rows: duckdb.DuckDBPyRelation) -> Iterator[tuple]:
    for batch in batches(rows):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
