"""Turning the output of `clean` into rows of `members`, `versions` and `rejects`."""

import pyarrow as pa
import pyarrow.compute as pc

from schemas.grouping import MEMBERS, VERSIONS
from schemas.ledger import NO_BATCH, REJECTS
from schemas.table import STRING, list_of
from udfs.group.stubs import MIN_NOTICE_ADDRESSES

# The columns of `members` that are known before grouping.
UNGROUPED = pa.schema(f for f in MEMBERS.arrow if f.name not in ("story_id", "component"))


def as_articles(cleaned: pa.RecordBatch) -> pa.RecordBatch:
    current = cleaned.filter(cleaned["is_current"])
    addresses = zip(current["url"].to_pylist(), current["urls"].to_pylist(), strict=True)
    aliases = [[other for other in urls if other != url] for url, urls in addresses]
    return current.append_column("aliases", pa.array(aliases, list_of(STRING)))


def as_versions(cleaned: pa.RecordBatch) -> pa.RecordBatch:
    """A version has the URL and id of its first capture, where an article has its last one's."""
    rows = cleaned.filter(pc.invert(cleaned["is_notice"]))
    firsts = {"url": "first_url", "capture_id": "first_capture_id"}
    return pa.record_batch({name: rows[firsts.get(name, name)] for name in VERSIONS.names})


def as_rejects(cleaned: pa.RecordBatch) -> pa.RecordBatch:
    """A row for each address that has shown nothing but its site's notices."""
    detail = f"The site has this short text under {MIN_NOTICE_ADDRESSES} or more addresses."
    same = {"stage": "group", "reason": "site_notice", "detail": detail, "batch": NO_BATCH}
    notices = cleaned.filter(cleaned["is_notice"]).to_pylist()
    rows = [{"url": row["url"], "record_id": row["article_id"], **same} for row in notices]
    return pa.RecordBatch.from_pylist(rows, REJECTS.arrow)
