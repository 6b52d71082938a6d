"""The events stage on `articles` and `context` tables written by hand."""

import random

import pytest

from jobs.engine.keys import Keys
from jobs.engine.progress import Progress
from jobs.engine.settings import Settings
from jobs.engine.work import Work
from jobs.stages.events import events, reach, shuffle
from jobs.warehouse.publisher import writing
from schemas.articles import ARTICLES
from schemas.context import CONTEXT
from tests.udfs.events.reports import about, events_of, invented_words, report
from tests.warehouses import rows
from udfs.events import days, links


def run(spark, warehouse, reports, changed=None):
    """With the `changed` stories, as a later run. Returns the numbers of rows written."""
    with writing(str(warehouse)) as publisher:
        for table in (ARTICLES, CONTEXT):
            publisher.drop(table, publisher.snapshot.files(table))
            publisher.write(table, reports)
        work = Work(spark, publisher, "events", Settings(), Progress(), is_whole=changed is None)
        if changed is not None:
            work.changed = lambda *_: Keys.of(changed)
        events(work)
        publisher.publish()
    return work.written


def random_report(story_id, chance):
    """Most come near their subject's day. Some are late, undated, or about two subjects."""
    subjects = chance.sample(range(12), chance.choice([1, 1, 1, 2]))
    delay = chance.choice([0, 0, 0, 0, 1, 1, 2, 5, 9, 14, 40, None])
    day = None if delay is None else 6 * subjects[0] + delay
    return about(story_id, day, *subjects, shared=chance.randint(8, 28), title=story_id)


def assert_is_whole(warehouse, reports):
    wanted = events_of(reports)
    assert rows(warehouse, "events") == wanted
    pairs = [{"event_id": e["event_id"], "story_id": s} for e in wanted for s in e["story_ids"]]
    assert rows(warehouse, "event_stories") == sorted(pairs, key=repr)


@pytest.mark.parametrize(("seed", "remote_leaders"), [(0, 30), (1, 30), (2, 1)])
def test_stories_that_come_change_and_go_give_the_tables_of_a_whole_run(
    spark, tmp_path, monkeypatch, seed, remote_leaders
):
    monkeypatch.setattr(links, "MAX_REMOTE_LEADERS", remote_leaders)
    monkeypatch.setattr(days, "STORIES_PER_PART", 5)
    chance = random.Random(seed)
    reports = {f"s{n}": random_report(f"s{n}", chance) for n in range(120)}
    run(spark, tmp_path, list(reports.values()))
    assert max(event["stories"] for event in rows(tmp_path, "events")) > 5
    for _ in range(10):
        changed = [f"s{n}" for n in chance.sample(range(160), chance.choice([1, 3, 8]))]
        reports |= {story_id: random_report(story_id, chance) for story_id in changed}
        if chance.random() < 0.5:
            del reports[changed[0]]
        run(spark, tmp_path, list(reports.values()), changed)
        assert_is_whole(tmp_path, list(reports.values()))


def test_tasks_that_each_hold_a_few_keys_give_the_same_tables(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(shuffle, "DRIVER_ROWS", 0)
    chance = random.Random(9)
    reports = [random_report(f"s{n}", chance) for n in range(120)]
    run(spark, tmp_path, reports)
    assert_is_whole(tmp_path, reports)


def test_a_batch_writes_only_the_event_that_it_reaches(spark, tmp_path):
    reports = [about(f"{day} {n}", day, day) for day in range(0, 300, 10) for n in range(2)]
    run(spark, tmp_path, reports)
    written = run(spark, tmp_path, [*reports, about("new", 21, 20)], ["new"])
    assert +written == {"day_clusters": 1, "events": 1, "event_stories": 1}
    assert {"event_id": "20 0", "story_id": "new"} in rows(tmp_path, "event_stories")


def test_a_batch_on_a_running_topic_reaches_no_more_clusters_in_a_larger_warehouse(
    spark, tmp_path, monkeypatch
):
    reached = []
    for name in ("followers", "leaders"):
        find = getattr(reach, name)
        monkeypatch.setattr(reach, name, lambda *a, f=find: reached.append(f(*a)) or reached[-1])

    def bulletin(story_id, day):
        return report(story_id, day, " ".join(invented_words("bulletin", 20)))

    batch, counts = [bulletin("a", -50), bulletin("b", -50), bulletin("c", None)], []
    for count in (40, 120):
        reports = [
            bulletin(f"{n} {i}", day) for n in range(count) for i, day in enumerate([n, n, None])
        ]
        run(spark, tmp_path / str(count), reports)
        run(spark, tmp_path / str(count), reports + batch, ["a", "b", "c"])
        assert_is_whole(tmp_path / str(count), reports + batch)
        counts.append([keys.count for keys in reached[-2:]])
    assert counts == [[0, links.MAX_REMOTE_LEADERS + 1]] * 2


def test_a_warehouse_whose_last_story_goes_has_no_events(spark, tmp_path):
    run(spark, tmp_path, [about("only", 0, "flood")])
    run(spark, tmp_path, [], ["only"])
    assert [rows(tmp_path, t) for t in ("events", "event_stories", "day_clusters")] == [[], [], []]
