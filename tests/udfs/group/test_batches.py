import pyarrow as pa

from udfs.group.batches import connect
from udfs.group.buckets import PAIRS


def connected(*batches):
    edges = (pa.record_batch(dict(zip(PAIRS.names, sides, strict=True))) for sides in batches)
    return [tuple(row.values()) for batch in connect(edges) for row in batch.to_pylist()]


def test_edges_are_connected_across_batches():
    found = connected((["b", "x"], ["c", "y"]), (["a"], ["c"]))
    assert found == [("a", "a"), ("b", "a"), ("c", "a"), ("x", "x"), ("y", "x")]


def test_a_task_with_no_edges_gives_none():
    assert connected() == []
