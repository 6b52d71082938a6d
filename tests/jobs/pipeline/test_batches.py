"""Following changes through the journal must give what one whole run gives.

For more seeds than CI has time for: DATELINE_TEST_SEEDS=20 scripts/test -k test_batches
"""

import math
import os
import random

import pytest

import jobs.pipeline.runner
import jobs.stages.group.windows
from dateline.neighbours import neighbours
from dateline.search.index import StoryIndex
from dateline.search.request import Search
from jobs.stages import STAGE_NAMES
from jobs.warehouse.snapshot import Snapshot
from schemas import dating
from schemas.table import Table
from tests.jobs.pipeline import random_crawl
from tests.warehouses import results, rows, write_dump

SEEDS = range(int(os.environ.get("DATELINE_TEST_SEEDS", 3)))
FETCHES, LATER_BATCHES = 130, 2
MAX_SPARK_JOBS = 80
STATE = [
    *("members", "arrivals", "signatures", "comparisons", "feed_entries", "stories_read"),
    "day_clusters",
    *(table.name for table in vars(dating).values() if isinstance(table, Table)),
]


def batches_of(fetches, chance):
    """Most come in their order, and some much too late or too early."""
    ranked = sorted(
        range(len(fetches)),
        key=lambda place: chance.uniform(0, len(fetches)) if chance.random() < 0.2 else place,
    )
    ends = sorted(chance.sample(range(len(fetches) // 2, len(fetches) - 5), LATER_BATCHES))
    return [
        [fetches[place] for place in ranked[start:end]]
        for start, end in zip([0, *ends], [*ends, None], strict=True)
    ]


@pytest.fixture(scope="module", params=SEEDS)
def grown(request, dateline, tmp_path_factory):
    """A warehouse made in batches, one made at once, and the crawl."""
    folder, chance = tmp_path_factory.mktemp("grown"), random.Random(request.param)
    fetches = random_crawl.fetches(request.param, FETCHES)
    dumps = [
        write_dump(folder / f"{number}.parquet", batch)
        for number, batch in enumerate(batches_of(fetches, chance))
    ]
    excluded = chance.choice([url for url, *_ in fetches[:40] if "post" in url])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jobs.pipeline.runner, "MAX_FOLLOWED_SHARE", math.inf)
        patch.setattr(jobs.stages.group.windows, "MIN_WINDOW", 4)
        for name, runs in (("steps", [[dump] for dump in dumps]), ("whole", [dumps])):
            at = ("--warehouse", folder / name)
            for number, inputs in enumerate(runs):
                dateline("run", *inputs, *at, *(["--until", "ingest"] if not number else []))
                if not number:
                    dateline("exclude", excluded, "--yes", *at)
                    dateline("run", *at)
    return folder / "steps", folder / "whole", fetches


def test_later_runs_follow_the_journal_in_few_spark_jobs(grown):
    runs = sorted(rows(grown[0], "runs"), key=lambda row: row["started_at"])
    assert {row["mode"] for row in runs[: len(STAGE_NAMES)]} == {"whole"}
    last = runs[-len(STAGE_NAMES) :]
    assert [(row["stage"], row["mode"]) for row in last] == [(n, "following") for n in STAGE_NAMES]
    assert all(row["spark_jobs"] for row in last if row["stage"] != "events")  # it needs none
    assert sum(row["spark_jobs"] for row in last) <= MAX_SPARK_JOBS


def test_the_tables_are_the_same(grown):
    steps, whole = (results(warehouse, keywords=False) for warehouse in grown[:2])
    for tables in (steps, whole):
        tables["captures"] = sorted(row["capture_id"] for row in tables["captures"])
    for name in whole:
        assert steps[name] == whole[name], name


@pytest.mark.parametrize("table", STATE)
def test_the_working_state_is_the_same(grown, table):
    assert rows(grown[0], table) == rows(grown[1], table) != []


def test_the_rejects_and_indexes_are_the_same(grown):
    def answers(warehouse):
        snapshot = Snapshot.open(str(warehouse))
        found = StoryIndex(snapshot).find(Search.parse({"query": "the"})).every()
        return (
            rows(warehouse, "rejects", ["source", "offset", "batch"]),
            rows(warehouse, "capture_index"),
            [(story["story_id"], story["title"], story["copies"]) for story in found],
            [neighbours(snapshot, url) for url, *_ in grown[2]],
        )

    assert answers(grown[0]) == answers(grown[1])


def test_the_journal_is_empty_once_every_stage_has_run(grown):
    assert rows(grown[0], "journal") == []
