import json
import shutil
from collections import defaultdict
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from jobs.stages.group import stories as story_steps
from tests.udfs.group.in_memory import candidate_pairs, candidates
from tests.udfs.group.prose import FOOTER, page, reworded, story
from tests.warehouses import rows, write_dump


def fetch(url, text, day=1, title=None):
    fetched_at = datetime(2024, 5, day, tzinfo=UTC) if day else None
    return f"https://{url}", page(title or " ".join(text.split()[:5]), text), fetched_at


def release(url, number, title):
    return fetch(url, f"{story('release', count=4)}\n{story(('new', number), count=2)}", 1, title)


def part(number):
    url, html, fetched_at = fetch(
        f"long.example/read?page={number}", story(-number), 1, "At length"
    )
    return url, f"{html}<a href='?page={number % 3 + 1}'>{number % 3 + 1}</a>", fetched_at


FIRST = [
    part(2),
    part(3),
    release("tool.example/1", 1, "Better printing"),
    release("mirror.example/2", 2, "Here comes the moon"),
    *(fetch(f"post.example/{n}", f"{story(n)}\n{FOOTER}") for n in range(2)),
    fetch("wire.example/cut", story(0, count=3)),
    fetch("wire.example/live", story("morning"), day=1),
    fetch("wire.example/live", story("noon"), day=2),
    fetch("wire.example/live", story("undated"), day=None),
    fetch("wire.example/walled", story("walled"), title="Walled"),
    *(fetch(f"wall.example/{n}", story("wall", count=2)) for n in range(5)),
    *(fetch(f"crowd{n}.example/", reworded(story("crowd"), 0.02, n)) for n in range(12)),
]
SECOND = [
    part(1),
    release("tool.example/2", 2, "Here comes the moon"),
    fetch("post.example/2", f"{story(2)}\n{FOOTER}"),
    fetch("late.example/reworded", reworded(story(0), 0.1)),
    fetch("late.example/digest", f"{story(1)}\n{story(2)}"),
    fetch("wire.example/live?utm_source=feed", story("morning"), day=1),
    fetch("wire.example/live", story("morning"), day=3),
    fetch("wire.example/walled", story("walled", count=2), day=2, title="Walled"),
    ("https://wire.example/cut", f"{FIRST[6][1]}<!-- 0.2 s -->", datetime(2024, 5, 4, tzinfo=UTC)),
]
# The status of each day's fetch, after the first.
LATER = {"post.example/0": (404, 200), "post.example/1": (404, 200, 410, 503, 404)}


def later_fetches():
    bodies = {url: html for url, html, _ in FIRST}
    return pa.Table.from_pylist(
        [
            {
                "url": f"https://{url}",
                "html": bodies[f"https://{url}"] if status == 200 else page("Sorry", story(status)),
                "fetched_at": datetime(2024, 5, day, tzinfo=UTC),
                "status": status,
            }
            for url, statuses in LATER.items()
            for day, status in enumerate(statuses, 2)
        ]
    )


@pytest.fixture(scope="module")
def grown(dateline, tmp_path_factory):
    folder = tmp_path_factory.mktemp("grown")
    for name, pages in (("first", FIRST), ("second", SECOND)):
        write_dump(folder / f"{name}.parquet", pages)
        if pages is SECOND:
            pq.write_table(later_fetches(), folder / "second-later.parquet")
        dumps = folder.glob(f"{name}*.parquet")
        dateline("run", *dumps, "--warehouse", folder / "warehouse", "--until", "group")
    return folder / "warehouse"


def members(warehouse):
    return {row["url"].removeprefix("https://"): row for row in rows(warehouse, "members")}


def test_later_pages_show_the_template_of_earlier_ones(grown):
    read = {row["url"]: row["text"] for row in rows(grown, "pages")}
    assert read["https://post.example/0"].endswith(FOOTER)
    assert members(grown)["post.example/0"]["text"] == story(0)


def test_an_article_is_the_version_fetched_last_even_if_it_was_seen_before(grown):
    live = members(grown)["wire.example/live"]
    assert live["text"] == story("morning")
    assert live["aliases"] == ["https://wire.example/live?utm_source=feed"]


def test_numbered_pages_are_one_article_even_if_the_first_comes_last(grown):
    [whole] = (row for url, row in members(grown).items() if url.startswith("long."))
    assert whole["text"] == "\n".join(story(-number) for number in (1, 2, 3))
    assert [url[-1] for url in (whole["url"], *whole["aliases"])] == ["1", "2", "3"]


def history(warehouse, url):
    article = members(warehouse)[url]["article_id"]
    own = [row for row in rows(warehouse, "versions") if row["article_id"] == article]
    return sorted(own, key=lambda row: row["first_seen"] or datetime.min.replace(tzinfo=UTC))


def test_each_text_is_a_version_but_a_changed_comment_is_none(grown):
    texts = [row["text"] for row in history(grown, "wire.example/live")]
    assert texts == [story(name) for name in ("undated", "morning", "noon", "morning")]
    [cut] = history(grown, "wire.example/cut")
    assert (cut["first_seen"].day, cut["last_seen"].day, cut["changed"]) == (1, 4, None)


def test_a_stub_or_an_error_leaves_the_full_text(grown):
    assert [row["is_stub"] for row in history(grown, "wire.example/walled")] == [False, True]
    assert members(grown)["wire.example/walled"]["text"] == story("walled")
    assert members(grown)["post.example/1"]["text"] == story(1)


def test_a_page_is_gone_by_its_first_404_or_410_since_it_was_last_served(grown):
    gone = {url: row["gone_by"].day for url, row in members(grown).items() if row["gone_by"]}
    assert gone == {"post.example/1": 4}


def test_a_notice_under_many_addresses_is_counted_once_for_each(grown):
    assert [row["reason"] for row in rows(grown, "rejects")] == ["site_notice"] * 5
    assert not any(url.startswith("wall.") for url in members(grown))


def test_stricter_settings_take_effect_at_once_and_stay(grown, dateline, tmp_path):
    strict = shutil.copytree(grown, tmp_path / "warehouse")
    dateline("group", "--warehouse", strict, "--min-overlap", "0.7", "--no-rewrites")
    dateline("group", "--warehouse", strict)
    story_of = {url: row["story_id"] for url, row in members(strict).items()}
    assert story_of["late.example/reworded"] == story_of["post.example/0"]
    assert story_of["wire.example/cut"] != story_of["post.example/0"]
    last = max(rows(strict, "runs"), key=lambda run: run["started_at"])
    assert json.loads(last["settings"]) == {"min_overlap": 0.7, "rewrites": False}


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


def test_the_stage_compares_just_the_pairs_that_one_process_would(grown):
    bands = {row["text_id"]: row["bands"] for row in rows(grown, "signatures")}
    compared = [(row["left"], row["right"]) for row in rows(grown, "comparisons")]
    assert sorted(compared) == sorted(candidate_pairs(bands))


def last_counts(warehouse):
    runs = [run for run in rows(warehouse, "runs") if run["stage"] == "group"]
    last = max(runs, key=lambda run: run["started_at"])
    return {count["name"]: count["count"] for count in last["counts"]}


def test_only_new_and_changed_texts_are_signed(grown):
    # Three new texts, one changed back, one with a new part, and two that lost their footer.
    assert last_counts(grown)["signed"] == 7


@pytest.fixture(scope="module")
def rebuilt(grown, dateline, tmp_path_factory):
    warehouse = shutil.copytree(grown, tmp_path_factory.mktemp("rebuilt") / "warehouse")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(story_steps, "MAX_COMPONENT_TEXTS", 10)
        dateline("run", "--warehouse", warehouse, "--rebuild", "group", "--until", "group")
    return warehouse


def test_a_rebuild_gives_the_same_tables_even_if_the_crowd_is_too_large_for_a_task(grown, rebuilt):
    assert last_counts(rebuilt)["texts_in_giants"] == 12
    for table in ("members", "versions", "signatures", "comparisons", "rejects"):
        assert rows(rebuilt, table) == rows(grown, table)


def test_what_the_caps_drop_is_counted(rebuilt):
    bands = {row["text_id"]: row["bands"] for row in rows(rebuilt, "signatures")}
    tally = candidates(bands)[-1]
    for name in ("bands_dropped", "pairs_dropped"):
        assert last_counts(rebuilt)[name] == tally[name] > 0
