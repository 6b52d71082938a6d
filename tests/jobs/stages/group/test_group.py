import shutil
from collections import defaultdict
from datetime import UTC, datetime

import pytest

from jobs.stages.group import stories as story_steps
from tests.udfs.group.in_memory import candidate_pairs
from tests.udfs.group.prose import page, reworded, story
from tests.warehouses import rows, write_dump

FOOTER = "Nothing on this site is advice, and none of it may be reprinted without leave in writing."


def fetch(url, text, day=1, title=None):
    fetched_at = datetime(2024, 5, day, tzinfo=UTC) if day else None
    return f"https://{url}", page(title or " ".join(text.split()[:5]), text), fetched_at


def release(url, number, title):
    return fetch(url, f"{story('release', count=4)}\n{story(('new', number), count=2)}", 1, title)


FIRST = [
    release("tool.example/1", 1, "Better printing"),
    release("mirror.example/2", 2, "Here comes the moon"),
    *(fetch(f"post.example/{n}", f"{story(n)}\n{FOOTER}") for n in range(2)),
    fetch("wire.example/cut", story(0, count=3)),
    fetch("wire.example/live", story("morning"), day=1),
    fetch("wire.example/live", story("noon"), day=2),
    fetch("wire.example/live", story("undated"), day=None),
    *(fetch(f"crowd{n}.example/", reworded(story("crowd"), 0.02, n)) for n in range(12)),
]
SECOND = [
    release("tool.example/2", 2, "Here comes the moon"),
    fetch("post.example/2", f"{story(2)}\n{FOOTER}"),
    fetch("late.example/reworded", reworded(story(0), 0.1)),
    fetch("late.example/digest", f"{story(1)}\n{story(2)}"),
    fetch("wire.example/live?utm_source=feed", story("morning"), day=1),
    fetch("wire.example/live", story("morning"), day=3),
]


@pytest.fixture(scope="module")
def grown(dateline, tmp_path_factory):
    folder = tmp_path_factory.mktemp("grown")
    for name, pages in (("first", FIRST), ("second", SECOND)):
        dump = write_dump(folder / f"{name}.parquet", pages)
        dateline("run", dump, "--warehouse", folder / "warehouse", "--until", "group")
    return folder / "warehouse"


def members(warehouse):
    return {row["url"].removeprefix("https://"): row for row in rows(warehouse, "members")}


def test_later_pages_show_the_template_of_earlier_ones(grown):
    assert members(grown)["post.example/0"]["text"] == story(0)


def test_an_article_is_the_version_fetched_last_even_if_it_was_seen_before(grown):
    live = members(grown)["wire.example/live"]
    assert live["text"] == story("morning")
    assert live["aliases"] == ["https://wire.example/live?utm_source=feed"]


def test_copies_share_the_id_of_their_least_article(grown):
    stories = defaultdict(dict)
    for url, row in members(grown).items():
        stories[row["story_id"]][url] = row["article_id"]
    assert all(story_id == min(ids.values()) for story_id, ids in stories.items())
    assert {frozenset(ids) for ids in stories.values() if len(ids) > 1} == {
        frozenset({"post.example/0", "wire.example/cut", "late.example/reworded"}),
        frozenset({"tool.example/2", "mirror.example/2"}),
        frozenset(f"crowd{n}.example/" for n in range(12)),
    }


def test_the_stage_compares_just_the_pairs_of_the_plain_method(grown):
    bands = {row["text_id"]: row["bands"] for row in rows(grown, "signatures")}
    compared = [(row["left"], row["right"]) for row in rows(grown, "verdicts")]
    assert sorted(compared) == sorted(candidate_pairs(bands))


def test_only_new_and_changed_texts_are_signed(grown):
    runs = sorted(rows(grown, "runs"), key=lambda run: run["started_at"])
    last = [run for run in runs if run["stage"] == "group"][-1]
    # Three new texts, one changed back, and two that lost their footer.
    assert {count["name"]: count["count"] for count in last["counts"]}["signed"] == 6


def test_a_rebuild_gives_the_same_tables_even_if_the_crowd_is_too_large_for_a_task(
    grown, dateline, monkeypatch, tmp_path
):
    monkeypatch.setattr(story_steps, "MAX_COMPONENT_TEXTS", 10)
    rebuilt = shutil.copytree(grown, tmp_path / "warehouse")
    dateline("run", "--warehouse", rebuilt, "--rebuild", "group", "--until", "group")
    for table in ("members", "signatures", "verdicts"):
        assert rows(rebuilt, table) == rows(grown, table)
