import json

import pytest

from dateline.cli import main
from jobs.warehouse.publisher import writing
from schemas.articles import STORIES
from tests.dateline.search.stories import ALL, CHENGDU, FRUIT, HOSTILE, TREE, exclude, publish


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("trace"), ALL, shards=[ALL[:2], ALL[2:]])


@pytest.fixture
def trace(warehouse, capsys):
    def run(*words, status=0, at=warehouse):
        assert main(["trace", "--warehouse", str(at), *words]) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def titles(trace):
    return lambda *words, **at: [s["title"] for s in json.loads(trace("--json", *words, **at).out)]


def test_stories_come_by_day_then_by_time_and_the_undated_last(titles):
    assert titles("apple") == ["Pruning", "A new phone", "A record harvest", "Pie"]


def test_json_has_the_columns_of_stories(trace):
    (row,) = json.loads(trace("harvest", "--json").out)
    assert list(row)[: len(STORIES.names)] == STORIES.names
    assert (row["published_date"], row["copies"]) == ("2021-03-02", 3)
    assert row["published_at"] == "2021-03-02T09:00:00+00:00"


def test_a_story_shows_its_origin_copies_and_dating(trace):
    out, err = trace("apple")
    assert "https://herald.example/harvest" in out
    assert "dated by the page (2021-03-02 09:00 UTC); 3 copies on 3 sites: herald.example" in out
    assert out.strip().splitlines()[-3] == "undated       Pie"
    assert "- https://gazette.example/news/1 (Edited copy, 93% in common)" in out
    assert f"--sense apple:{FRUIT}" in err


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["orchards"], ["A record harvest"]),
        (["apple", "gazette.example"], ["A record harvest"]),
        (["--site", "https://www.gazette.example/"], ["A record harvest"]),
        (["apple", "--from", "2021"], ["A new phone", "A record harvest"]),
        (["apple", "--to", "2019-11"], ["Pruning"]),
        (["--language", "ZH"], ["大桥通车"]),
        (["大橋"], ["大桥通车"]),
        (["--place", "Chengdu"], ["A record harvest"]),
        (["--place", "中国"], ["A record harvest"]),
        (["--place", "Sichuan"], ["A record harvest"]),
        (["--place", str(CHENGDU["geonames_id"])], ["A record harvest"]),
        (["--place", "Beijing"], []),
        (["--mentions", "2008"], ["A record harvest"]),
        (["--mentions", "2008-05-12"], []),
        (["--mentions", "2007-11..2008-05"], ["A record harvest"]),
        (["--mentions", "2008-06.."], []),
        (["--place", "1814991"], ["A record harvest"]),
        (["--language", "Chinese"], ["大桥通车"]),
        (["--sense", TREE], ["Pruning"]),
        (["--sense", "apples:name"], ["A new phone"]),
        (["apple", "--limit", "1"], ["Pruning"]),
        (["pie", "OR", "phone"], ["A new phone", "Pie"]),
        (["apple", "-harvest", "-winter"], ["A new phone", "Pie"]),
        (["*"], []),
        ([HOSTILE], [HOSTILE]),
    ],
)
def test_what_a_search_finds(titles, words, expected):
    assert titles(*words) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"apple harvest"', ["A record harvest"]),
        ('"harvest apple"', []),
        ("“sells it”", ["A new phone"]),
        ("phone OR pie", ["A new phone", "Pie"]),
        ("apple -harvest -winter", ["A new phone", "Pie"]),
        ("apple NOT (harvest OR winter OR slice)", ["A new phone"]),
        ("-apple -quoted", ["大桥通车"]),
        ("(prune winter) OR 大橋", ["Pruning", "大桥通车"]),
        ("title:orchards", ["A record harvest"]),
        ("title:apple", []),
        ('author:"ada quill"', ["A record harvest"]),
        ("apple site:garden.example", ["Pruning", "Pie"]),
        ("apple -site:(garden.example OR tech.example)", ["A record harvest"]),
        ('A record "harvest — (', ["A record harvest"]),
        (HOSTILE, [HOSTILE]),
    ],
)
def test_what_a_query_finds(titles, query, expected):
    assert titles(query) == expected


def test_a_word_that_looks_like_an_operator_is_explained(trace):
    assert "write OR" in trace("apple", "or", "phone").err


def test_other_orders(titles):
    assert titles("apple", "--sort", "copies")[:2] == ["A record harvest", "Pruning"]
    assert titles("apple OR pie", "--sort", "relevance")[0] == "Pie"


def test_a_title_cannot_drive_the_terminal(trace):
    out = trace("quoted").out
    assert "<script>" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ([], "Give words"),
        (["a", "--from", "2021-02-30"], "such as 2021"),
        (["a", "--from", "2022", "--to", "2021"], "none before the start"),
        (["a", "--place", "Xyzzyville"], "GeoNames id"),
        (["a", "--sense", "fruit"], "apple:name"),
        (["a", "--from", "1/5/2012"], "Give 2012-05-01 or 2012-01-05"),
        (["--site", "https://a.example/1"], "no path"),
        (["--mentions", "2010..2008"], "range"),
        (["a", "--sort", "best"], "relevance"),
        (["a", "--limit", "-1"], "0 for all"),
    ],
)
def test_wrong_use_says_what_to_give(trace, words, advice):
    assert advice in trace(*words, status=2).err


def test_a_warehouse_with_no_index_says_how_to_make_one(trace, tmp_path):
    with writing(str(tmp_path)) as publisher:
        publisher.publish()
    assert "dateline run" in trace("apple", status=1, at=tmp_path).err


def test_an_exclusion_holds_before_the_next_run(titles, tmp_path):
    exclude(publish(tmp_path, ALL), "example,garden)/")
    assert titles("apple", at=tmp_path) == ["A new phone", "A record harvest"]
