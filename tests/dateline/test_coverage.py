import csv
import io
import json
import shutil

import duckdb
import pyarrow.parquet as pq
import pytest

import dateline as api
from dateline.cli import main
from schemas.articles import ARTICLES
from schemas.catalog import PUBLIC_TABLES
from tests.dateline.search.stories import article, exclude, publish, span, story
from tests.dateline.web.site import Site


def report(host, path, text, day=None, **more):
    outlet = {"a.example": "Coast Post", "zh.b.example": "=海湾网"}.get(host, host)
    return article(f"https://{host}/{path}", path, text, day, outlet=outlet, **more)


STORIES = [
    story(
        report("a.example", "1", "Kodak fails.", "2012-01-31"),
        report("b.example", "1", "Kodak fails.", "2012-02-01"),
        report("c.example", "1", "Kodak fails."),
    ),
    story(
        report("zh.b.example", "2", "柯达破产。", "2012-02-01", language="zh"),
        names=[span("柯达破产。", "柯达", name="Kodak")],
    ),
    story(report("a.example", "3", "Kodak again.", "2012-02-01", published_precision="month")),
    story(report("a.example", "4", "Rain.", "2012-01-31")),
    story(report("b.example", "5", "Snow.", "2012-02-01")),
    story(report("b.example", "6", "Hail.", "2012-02-03")),
]


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("coverage") / "w", STORIES)


@pytest.fixture
def say(warehouse, capsys):
    def run(*words, status=0):
        assert main([*map(str, words), "--warehouse", str(warehouse)]) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


@pytest.mark.parametrize(
    ("words", "rows"),
    [
        ("kodak", [("2012-01-31", 1, 2), ("2012-02-01", 2, 3), (None, 2, 2)]),
        ("kodak --by week", [("2012-01-30", 3, 6), (None, 2, 2)]),
        ("kodak --by month", [("2012-01-01", 1, 2), ("2012-02-01", 3, 5), (None, 1, 1)]),
        ("kodak --by language", [("en", 4, 7), ("zh", 1, 1)]),
        ("kodak -fails --by language,site", [("en", "a.example", 1, 3), ("zh", "b.example", 1, 1)]),
        ("kodak --by month --from 2012-02", [("2012-02-01", 3, 5)]),
        ("kodak --by month --from 2012-02 --to 2012-02-02", [("2012-02-01", 2, 3)]),
        ("kodak --by site --site b.example", [("b.example", 2, 4)]),
        ("kodak site:zh.b.example --by outlet", [("=海湾网", 1, 1)]),
        ("--name Kodak --language zh", [("2012-02-01", 1, 1)]),
        ("zebra", []),
    ],
)
def test_articles_are_counted_against_all_those_of_their_group(say, words, rows):
    found = list(map(json.loads, say("coverage", *words.split(), "--format", "jsonl").splitlines()))
    assert [tuple(row.values())[:-1] for row in found] == rows
    assert all(row["share"] == row["articles"] / row["total"] for row in found)


@pytest.mark.parametrize("by", ["day,week", "author", ",", "day; drop table articles"])
def test_other_columns_are_refused(say, by):
    assert "such as day,outlet" in say("coverage", "kodak", "--by", by, status=2)


def test_the_table_shows_percentages(say):
    assert say("coverage", "kodak").splitlines()[3].split() == ["2012-02-01", "2", "3", "66.7%"]


def test_the_results_page_gives_the_commands_csv(say, warehouse):
    site = Site(warehouse).open("/", query="kodak", sort="copies", to="2012")
    link = site.page.css_first("a[href^='/coverage.csv']").attributes["href"]
    given = site.client.get(link).content.decode("utf-8-sig")
    assert given == say("coverage", "kodak", "--to", 2012, "--by", "day,outlet", "--format", "csv")
    header, *rows = csv.reader(io.StringIO(given))
    assert header == ["day", "outlet", "articles", "total", "share"]
    assert ["2012-02-01", "'=海湾网", "1", "1", "1.0"] in rows
    assert "day,outlet" in site.open("/coverage.csv", 400, by="hour").texts("main")[0]


@pytest.mark.parametrize("folder", ["plain", "year=2012", "it's [a] *"])
def test_connect_has_the_tables_and_search(warehouse, tmp_path, folder):
    db = api.connect(shutil.copytree(warehouse, tmp_path / folder / "w"))
    assert {name for (name,) in db.sql("show tables").fetchall()} == PUBLIC_TABLES.keys()
    found = db.sql("from search('kodak')")
    assert (found.columns, len(found.fetchall())) == (ARTICLES.names, 5)


@pytest.mark.parametrize(
    ("call", "count"),
    [
        ("search('kodak site:b.example')", 2),
        ("search('', name := 'kodak')", 1),
        ("search('rain OR snow') where outlet = 'Coast Post'", 1),
        ("search('kodak') a join search('fails') b using (article_id)", 3),
        ("search('zebra')", 0),
        ("search(null)", 0),
    ],
)
def test_search_gives_the_articles_of_the_matching_stories(say, call, count):
    assert say("sql", f"select count(*) n from {call}", "--format", "csv") == f"n\n{count}\n"


def test_search_takes_parameters_and_names_a_bad_one(warehouse):
    db = api.connect(warehouse)
    assert db.execute("select title from search(?)", ["rain"]).fetchall() == [("4",)]
    with pytest.raises(duckdb.Error, match="a year, month or day"):
        db.sql("from search('rain', mentions := 'soon')").fetchall()


def test_an_export_can_search_and_leaves_out_what_is_excluded(warehouse, tmp_path):
    exclude(copied := shutil.copytree(warehouse, tmp_path / "w"), "example,a)/3")
    words = ["select title from search('kodak')", "--output", tmp_path / "k.parquet"]
    assert main(list(map(str, ["export", *words, "--warehouse", copied]))) == 0
    assert sorted(pq.read_table(tmp_path / "k.parquet")["title"].to_pylist()) == [*"1112"]
