"""Mending the Arrow batches that older Sparks send (SPARK-55056).

Where every list of a column is empty, they leave out the offsets of the lists and strings inside.
Arrow then reads past the buffer, and the worker crashes.
"""

import pyarrow as pa


def mended(batch: pa.RecordBatch) -> pa.RecordBatch:
    """The same values, with nothing copied."""
    return pa.RecordBatch.from_arrays(list(map(_mended, batch.columns)), schema=batch.schema)


def _mended(array: pa.Array) -> pa.Array:
    kind = array.type
    if not len(array):
        return pa.array([], kind)
    if pa.types.is_struct(kind):
        return pa.StructArray.from_arrays(
            [_mended(array.field(i)) for i in range(kind.num_fields)],
            fields=list(kind),
            mask=array.is_null() if array.null_count else None,
        )
    if pa.types.is_nested(kind):
        own, values = array.buffers()[: kind.num_buffers], _mended(array.values)
        return pa.Array.from_buffers(kind, len(array), own, -1, array.offset, [values])
    return array
