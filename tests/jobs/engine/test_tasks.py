from hypothesis import given
from hypothesis import strategies as st

from jobs.engine.tasks import even_runs


def test_a_few_large_files_among_many_small_ones_go_to_different_tasks():
    sizes = [1] * 20 + [1000, 1000]
    assert even_runs(range(22), sizes, 2) == [list(range(21)), [21]]


@given(st.lists(st.integers(0, 10**9)), st.integers(1, 9))
def test_every_item_is_in_one_run_and_in_order(sizes, count):
    runs = even_runs(range(len(sizes)), sizes, count)
    assert len(runs) <= count
    assert [item for run in runs for item in run] == list(range(len(sizes)))
