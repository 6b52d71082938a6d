import pyarrow as pa

from jobs.engine.offsets import mended


def test_lists_inside_empty_lists_get_their_offsets():
    nothing = pa.allocate_buffer(0)
    words = pa.Array.from_buffers(pa.string(), 0, [None, nothing, nothing])
    inner = pa.Array.from_buffers(pa.list_(pa.string()), 0, [None, nothing], children=[words])
    steps = pa.StructArray.from_arrays([inner], ["words"])
    offsets = pa.array([0, 0, 0], pa.int32()).buffers()[1]
    outer = pa.Array.from_buffers(pa.list_(steps.type), 2, [None, offsets], children=[steps])

    [column] = mended(pa.record_batch({"steps": outer})).columns

    lists = column.values.field("words")
    assert [array.buffers()[1].size for array in (lists, lists.values)] == [4, 4]
    assert column.to_pylist() == [[], []]
    assert column.nbytes < 100


def test_values_and_nulls_stay_as_they_are():
    step = pa.struct({"words": pa.list_(pa.string()), "counts": pa.map_(pa.string(), pa.int32())})
    values = [None, [], [None, {"words": None, "counts": [("a", 1)]}], [{"words": ["b", None]}]]
    batch = pa.record_batch({"steps": pa.array(values, pa.list_(step)), "number": range(4)})
    assert mended(batch).equals(batch)
    assert mended(batch.slice(2)).equals(batch.slice(2))
