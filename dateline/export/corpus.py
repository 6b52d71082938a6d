"""The records of a corpus."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby

import pyarrow as pa
import pyarrow.parquet as pq

from dateline.export.picking import Picked
from dateline.export.views import root_of
from jobs.warehouse.datafile import read_groups
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import ARTICLES
from schemas.table import INT

# A record's fields, and the columns of `articles` that fill them.
_FIELDS = {
    "id": "article_id",
    **{name: name for name in ("text", "url", "title", "site", "capture_id", "digest")},
    "date": "published_date",
    "date_precision": "published_precision",
    "date_method": "published_method",
    "fetched_at": "first_fetched_at",
    **{name: name for name in ("authors", "language", "story_id")},
    **{name: name for name in ("is_origin", "origin_certainty", "licence", "opt_outs")},
    **{name: name for name in ("host", "outlet", "credited_outlet")},
}


def corpus(snapshot: Snapshot, picked: Iterable[Picked]) -> pa.RecordBatchReader:
    table = snapshot.widened(ARTICLES)
    taken = (*_FIELDS, "copies", "markdown")
    kept = {f"kept_{c.name}" if c.name.lower() in taken else c.name: c.name for c in table.kept}
    fields = _FIELDS | kept
    types = [(name, table.arrow.field(column).type) for name, column in fields.items()]
    schema = pa.schema([*types, ("copies", INT)])
    records = _records(snapshot, picked, list(fields.values()), schema)
    return pa.RecordBatchReader.from_batches(schema, records)


def as_documents(records: pa.RecordBatchReader) -> pa.RecordBatchReader:
    """In datatrove's layout: `text`, `id` and `metadata`."""

    def nested(batch: pa.RecordBatch) -> pa.RecordBatch:
        metadata = batch.drop_columns(["text", "id"]).to_struct_array()
        return pa.record_batch({"text": batch["text"], "id": batch["id"], "metadata": metadata})

    schema = nested(pa.RecordBatch.from_pylist([], records.schema)).schema
    return pa.RecordBatchReader.from_batches(schema, map(nested, records))


def _records(
    snapshot: Snapshot, picked: Iterable[Picked], columns: Sequence[str], schema: pa.Schema
) -> Iterator[pa.RecordBatch]:
    table = snapshot.widened(ARTICLES)
    files = {root_of(snapshot) + file.path: file for file in snapshot.files(table)}
    for path, in_file in groupby(picked, key=lambda place: place.file):
        with snapshot.store.open(files[path].path) as source:
            parquet = pq.ParquetFile(source, pre_buffer=False)
            groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
            starts = list(accumulate((group.num_rows for group in groups), initial=0))
            for after, in_group in groupby(in_file, key=lambda at: bisect(starts, at.row)):
                places = list(in_group)
                rows = read_groups(parquet, [after - 1], table, files[path], columns)
                rows = rows.take([place.row - starts[after - 1] for place in places])
                copies = [place.copies for place in places]
                yield from pa.table([*rows.columns, copies], schema=schema).to_batches()
