from types import SimpleNamespace

import pytest

from jobs.engine.compaction import _groups
from jobs.warehouse.datafile import DataFile
from schemas.articles import STORIES
from schemas.links import LINKS


@pytest.mark.parametrize(("files", "in_a_group"), [(64, 2), (2048, 8), (16384, 32)])
def test_a_ranged_tables_files_grow_with_the_table(files, in_a_group):
    stored = [DataFile(f"stories/{number}.parquet", 1, 1 << 20, "") for number in range(files)]
    work = SimpleNamespace(snapshot=SimpleNamespace(files=lambda table: stored))
    groups = _groups(work, STORIES, stored)
    assert {len(group) for group in groups} == {in_a_group}
    assert sum(map(len, groups)) == files


def test_small_files_of_many_rows_are_not_all_sorted_at_once():
    stored = [DataFile(f"links/{number}.parquet", 200_000, 1 << 20, "") for number in range(8)]
    assert [len(group) for group in _groups(None, LINKS, stored)] == [2] * 4
