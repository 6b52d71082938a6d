"""Reading a DataFrame's pages, as the ingest and extract stages would."""

from dataclasses import fields
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame

from dateline.spark.columns import ERROR, Input
from schemas.ledger import REJECTS
from schemas.pages import PAGE_LINK, PAGES
from schemas.table import STRING
from udfs.batches import Row
from udfs.extract.model import Page
from udfs.extract.rows import page_rows
from udfs.ingest.dump_rows import dump_entries

PAGE = pa.schema(PAGES.arrow.field(f.name) for f in fields(Page) if f.name in PAGES.names)


def read_pages(
    df: DataFrame,
    html: str = "html",
    url: str = "url",
    fetched_at: str | None = None,
    *,
    markdown: bool = False,
    prefix: str = "",
) -> DataFrame:
    """Add the fields of `Page`, `markdown` if asked, and `error` for a row that cannot be read.

    The arguments name columns. `fetched_at`, and the HTTP headers `content_type` and
    `last_modified`, are used where there are columns of those names.
    """
    added = PAGE.append(pa.field("markdown", STRING)) if markdown else PAGE
    given = Input(df, added.names, prefix)
    roles = given.found("fetched_at", "content_type", "last_modified")
    roles["html"] = given.need("html", html, "string", "binary")
    roles["url"] = given.need("url", url, "string")
    if fetched_at:
        roles["fetched_at"] = given.need("fetched_at", fetched_at)
    return given.extended(roles, added, partial(_read, markdown))


def _read(markdown: bool, batch: pa.RecordBatch) -> list[Row]:
    read: dict[int, Row] = {}
    captures = []
    entries = dump_entries(batch, {role: role for role in batch.schema.names}, first_row=0)
    for place, entry in enumerate(entries):
        row = entry.row
        if entry.kind == "reject":
            read[place] = _failed(row)
        elif row["is_html"] and row["site"]:
            headers = {name.lower(): value for name, value in row["headers"] or ()}
            own = {"capture_id": place, "last_modified": headers.get("last-modified")}
            captures.append((row | own | {"source": None, "batch": None}, entry.data or b""))
        else:
            read[place] = {ERROR: "not_html: The row is no HTML page at a web address."}
    for table, rows in page_rows(captures, markdown=markdown):
        if table == REJECTS:
            read |= {row["record_id"]: _failed(row) for row in rows}
        else:
            for row in rows:
                links = zip(*(row["links"][field.name] for field in PAGE_LINK), strict=True)
                read[row["capture_id"]] = row | {"links": list(links)}
    return [read[place] for place in range(len(batch))]


def _failed(reject: Row) -> Row:
    return {ERROR: f"{reject['reason']}: {reject['detail']}"}
