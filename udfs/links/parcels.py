"""A page's links as one compressed value, which Spark can move without looking at each link."""

import numpy as np
import pyarrow as pa

from schemas.pages import PAGE_LINK
from schemas.table import BYTES, INT
from udfs.links.arrays import as_one_array

# These take the place of the column `links`.
PARCEL_COLUMNS = (("parcel", BYTES), ("parcel_bytes", INT), ("link_count", INT))

_LINK = pa.schema(list(PAGE_LINK))
_CODEC = pa.Codec("lz4_raw")


def with_parcels(pages: pa.Table) -> pa.Table:
    lists = as_one_array(pages["links"])
    links = pa.RecordBatch.from_struct_array(lists.flatten())
    counts = lists.value_lengths().fill_null(0).to_pylist()
    parcels, sizes, start = [], [], 0
    for count in counts:
        # Arrow writes an empty slice with all the buffers that it was cut from.
        message = links.slice(start, count).serialize() if count else b""
        parcels.append(_CODEC.compress(message, asbytes=True) if count else None)
        sizes.append(len(message))
        start += count
    pages = pages.drop_columns("links")
    for (name, kind), values in zip(PARCEL_COLUMNS, (parcels, sizes, counts), strict=True):
        pages = pages.append_column(name, pa.array(values, kind))
    return pages


def with_links(rows: pa.Table) -> pa.Table:
    """Undoes `with_parcels`. A row with no parcel gets no links."""
    parcels = zip(rows["parcel"].to_pylist(), rows["parcel_bytes"].to_pylist(), strict=True)
    messages = (_CODEC.decompress(parcel, size) for parcel, size in parcels if parcel)
    batches = [pa.ipc.read_record_batch(message, _LINK).to_struct_array() for message in messages]
    ends = np.cumsum([0, *rows["link_count"].fill_null(0).to_pylist()], dtype=np.int32)
    links = pa.ListArray.from_arrays(ends, as_one_array(pa.chunked_array(batches, PAGE_LINK)))
    return rows.drop_columns([name for name, _ in PARCEL_COLUMNS]).append_column("links", links)
