from datetime import UTC, date, datetime

import pytest

from dateline import read_context, read_page
from dateline import spark as dl
from tests.dateline.spark.connect import connect_server, connected
from tests.udfs.group.prose import FOOTER, page, reworded, story
from udfs.urls import article_id, url_key

NEWS = "The ferry from Dover sailed again yesterday, after a winter in dry dock."


def dated(day, text):
    time = f'</h1><time datetime="2024-05-0{day}T23:30-05:00">{day} May 2024</time>'
    return page(" ".join(text.split()[:5]), text).replace("</h1>", time)


PAGES = {
    **{f"https://post.example/{n}": dated(3, f"{story(n)}\n{FOOTER}") for n in range(3)},
    "https://wire.example/cut": dated(4, story(0, count=3)),
    "https://early.example/edited": dated(2, reworded(story(1), 0.05)),
    "https://quay.example/news": dated(6, f"{NEWS}\n{NEWS.replace('Dover', 'Calais')}"),
    "https://quay.example/empty": None,
    "https://quay.example/deep": "<div>" * 100_000,
    "nowhere": dated(1, story(4)),
}


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    pytest.importorskip("pyspark", minversion="4", reason="Earlier ones have no Connect server")
    with connect_server(tmp_path_factory.mktemp("connect")) as at, connected(at) as remote:
        yield remote


@pytest.fixture(scope="module")
def found(session):
    """By URL, the rows that all three functions have added to."""
    rows = [(url, html, {"n": n}) for n, (url, html) in enumerate(PAGES.items())]
    pages = session.createDataFrame(rows, "url string, html string, `my.tags` map<string, int>")
    done = (
        pages.coalesce(2)
        .transform(dl.read_pages)
        .transform(dl.group_copies)
        .transform(dl.tag_context)
    )
    assert done.columns[:3] == pages.columns and len(set(done.columns)) == len(done.columns)
    return {row.url: row for row in done.collect()}


def test_the_callers_rows_and_columns_are_kept(found):
    kept = [(found[url].html, found[url]["my.tags"]) for url in PAGES]
    assert kept == [(html, {"n": n}) for n, html in enumerate(PAGES.values())]


def test_a_bad_row_keeps_its_first_error(found):
    errors = {url: row.error.partition(":")[0] for url, row in found.items() if row.error}
    assert errors == {
        "https://quay.example/empty": "no_html",
        "https://quay.example/deep": "too_deep",
        "nowhere": "bad_url",
    }
    assert {(found[url].text, found[url].story_id) for url in errors} == {(None, None)}


def test_a_row_is_read_and_tagged_as_one_page_is(found):
    row = found[url := "https://quay.example/news"]
    alone = read_page(PAGES[url], url)
    assert (row.title, row.text, row.published_date) == (alone.title, alone.text, date(2024, 5, 6))
    assert row.published_at.astimezone(UTC) == alone.published_at
    assert row.published_local == datetime(2024, 5, 6, 23, 30)
    assert {time.value for time in row.times} >= {"2024-05-05"}
    assert {place.country for place in row.places} == {"GB", "FR"}
    keywords = read_context(alone.text).keywords
    assert [keyword.word for keyword in row.keywords] == [keyword.word for keyword in keywords]


def test_copies_are_compared_with_their_earliest_without_the_template(found):
    urls = ["https://post.example/0", "https://wire.example/cut"]
    origin, cut = (found[url] for url in urls)
    assert origin.story_id == cut.story_id == min(article_id(url_key(url)) for url in urls)
    assert (origin.copy_kind, cut.copy_kind, cut.similarity) == (None, "cut", 0.5)
    early, late = found["https://early.example/edited"], found["https://post.example/1"]
    assert (early.copy_kind, late.copy_kind) == (None, "edited")
    assert len({row.story_id for row in found.values()} - {None}) == 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda df: dl.read_pages(df, prefix="x"), r"no column 'html' \(found: url, n, title\)"),
        (lambda df: dl.read_pages(df, "url"), "already has title"),
        (lambda df: dl.tag_context(df, "n"), "'n' holds integer"),
        (lambda df: dl.tag_context(df, "title", method="guess"), "guess"),
        (lambda df: dl.group_copies(df, "title", min_overlap=80), "from 0 to 1"),
    ],
)
def test_a_wrong_call_says_what_to_do(session, call, message):
    with pytest.raises(ValueError, match=message):
        call(session.sql("select 'a' as url, 1 as n, 'b' as title"))


def test_a_warehouse_needs_classic_spark(session, tmp_path):
    with pytest.raises(dl.DatelineError, match="Spark Connect"):
        dl.run(session.range(1), tmp_path)
