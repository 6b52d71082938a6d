import pytest

from jobs.engine.shards import Tally
from jobs.stages.index.shards import FOLD, SHARD_STORIES, shard_count, shards_to_redo


@pytest.mark.parametrize("cores", [2, 200])
@pytest.mark.parametrize("daily", [1, 300, 5_000, 40_000])
def test_years_of_daily_runs_keep_few_shards_and_redo_little(daily, cores):
    shards, indexed, days = {}, 0, 3 * 365
    for day in range(1, days + 1):
        folded = sum(shards.pop(name).live for name in shards_to_redo(shards, daily, purge=False))
        count = shard_count(daily + folded, cores, folding=folded > 0)
        shards |= {f"{day}.{n}": Tally((daily + folded) // count) for n in range(count)}
        indexed += daily + folded
        assert len(shards) <= 3 * FOLD + day * daily // (SHARD_STORIES // 2)
    # Even a warehouse that stays in the lowest tier redoes no more than some seconds' work a run.
    assert indexed <= days * (5 * daily + 300)


def test_a_shard_is_redone_when_much_of_it_is_deleted_or_for_an_exclusion():
    shards = {"whole": Tally(100), "worn": Tally(99, 1), "spent": Tally(50, 50)}
    assert shards_to_redo(shards, 1, purge=False) == {"spent"}
    assert shards_to_redo(shards, 1, purge=True) == {"worn", "spent"}
