import json
from datetime import UTC, datetime, timedelta, timezone

import pytest

from tests.udfs.group import prose
from tests.warehouses import rows, write_dump

WHOLE = prose.paragraphs("whole", 8)


def fetch(name, text, day, line=""):
    page = prose.page(f"Notes on {name}", text).replace(
        "</h1>", f"</h1><div class=date>{line}</div>"
    )
    return f"https://{name}.example/post", page, datetime(2024, 5, day, tzinfo=UTC)


def cut(name, day, share):
    """A response that ends before its Content-Length."""
    url, page, time = fetch(name, prose.story(name), day)
    head = f"HTTP/1.1 200 OK\r\nContent-Length: {len(page)}\r\n\r\n"
    return url, head + page[: int(len(page) * share)], time


FIRST = [
    fetch("cutlater", prose.story("cutlater"), 1),
    *(cut(name, 1, 0.7) for name in ("cutfirst", "cutalways")),
    *(fetch(name, prose.story(name), 1) for name in ("same", "edited", "redated", "gone")),
    fetch("opening", "\n".join(WHOLE[:5]), 1),
    fetch("closing", "\n".join(WHOLE[3:]), 1),
]
SECOND = [
    *(cut(name, 2, 0.9) for name in ("cutlater", "cutalways")),
    cut("cutalways", 3, 0.8),
    fetch("cutfirst", prose.story("cutfirst"), 2),
    fetch("same", prose.story("same"), 2),
    fetch("edited", f"{prose.story('edited')}\n{prose.story('more', 1)}", 2),
    fetch("redated", prose.story("redated"), 2, "Published April 3, 2024"),
    ("https://gone.example/post", "HTTP/1.1 410 Gone\r\n\r\n", datetime(2024, 5, 2, tzinfo=UTC)),
    fetch("whole", "\n".join(WHOLE), 2),
]


@pytest.fixture(scope="module")
def warehouse(dateline, tmp_path_factory):
    folder = tmp_path_factory.mktemp("changes")
    for name, pages in (("first", FIRST), ("second", SECOND)):
        dump = write_dump(folder / f"{name}.parquet", pages)
        dateline("run", dump, "--warehouse", folder / "w", "--until", "date")
    return folder / "w"


@pytest.fixture
def changes(dateline, warehouse, capsys):
    def listed(*options):
        capsys.readouterr()
        dateline("changes", "--json", "--warehouse", warehouse, *options)
        return json.loads(capsys.readouterr().out)

    return listed


def test_each_kind_of_change_is_listed_once(changes, warehouse):
    found = changes()
    named = [(row["change"], row["url"].split("/")[2].split(".")[0]) for row in found]
    assert [pair for pair in named if pair[0] != "merged"] == [
        ("added", "whole"),
        *((kind, kind) for kind in ("edited", "gone", "redated")),
    ]
    merged = [row for row in found if row["change"] == "merged"]
    halves = [row for row in rows(warehouse, "articles") if "ing.example" in row["url"]]
    assert {row["story_id"] for row in merged} == {row["story_id"] for row in halves}
    assert {row["article_id"] for row in merged} == {
        row["article_id"] for row in halves if row["article_id"] != row["story_id"]
    }


def test_a_truncated_fetch_gives_the_text_only_where_there_is_no_fuller_one(warehouse):
    articles = [row for row in rows(warehouse, "articles") if row["site"].startswith("cut")]
    texts = {row["site"].split(".")[0]: row["text"] for row in articles}
    assert texts["cutlater"] == prose.story("cutlater")
    assert texts["cutfirst"] == prose.story("cutfirst")
    assert cut("cutalways", 2, 0.9)[1].rstrip().endswith(texts["cutalways"][-20:])
    assert sum(row["site"].startswith("cut") for row in rows(warehouse, "pages")) == 3


def test_since_a_run_or_a_time(changes, warehouse):
    first, *_, last = sorted(rows(warehouse, "runs"), key=lambda run: run["started_at"])
    assert changes("--since", first["run_id"][:8]) == changes()
    assert changes("--since", last["run_id"]) == []
    assert len(changes("--since", "2020-01-01")) == len(changes()) + len(FIRST)
    elsewhere = last["started_at"].astimezone(timezone(timedelta(hours=8)))
    assert changes("--since", elsewhere.isoformat()) == changes()


def test_for_people(dateline, warehouse, capsys):
    dateline("changes", "--warehouse", warehouse)
    said = capsys.readouterr().out
    assert said.startswith("1 added, 1 edited, 1 redated, 1 gone, ")
    assert "2024-04-03  undated  Notes on redated" in said
    dateline("changes", "--since", "last week", "--warehouse", warehouse, status=2)
    assert "2024-05-01" in capsys.readouterr().err
