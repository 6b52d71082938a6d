from dataclasses import asdict

import pytest
from fastapi.testclient import TestClient

from dateline.search import index as searching
from dateline.search.index import IndexNotReady, StoryIndex
from dateline.search.request import Search
from dateline.web.app import create_app
from jobs.stages.index import shards
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from schemas.search import INDEX_FILES
from tests.dateline.search.stories import (
    ALL,
    PHONE,
    PRUNING,
    RECIPE,
    article,
    delete,
    publish,
    story,
)
from udfs.context.read import read_context


def opened(warehouse):
    return StoryIndex(Snapshot.open(str(warehouse)))


def found(index, words=""):
    return [story["title"] for story in index.find(Search(words)).every()]


def test_deleted_stories_stop_matching_while_an_earlier_reader_goes_on(tmp_path):
    publish(tmp_path, ALL, shards=[[PHONE], [PRUNING, RECIPE]])
    earlier = opened(tmp_path)
    found(earlier)
    delete(tmp_path, PHONE, PRUNING)
    assert found(opened(tmp_path)) == ["Pie"]
    delete(tmp_path, RECIPE)
    assert found(opened(tmp_path)) == []
    assert found(earlier) == ["Pruning", "A new phone", "Pie"]


@pytest.mark.parametrize("written", [[], [[PHONE]]], ids=["no index", "another analyser"])
def test_without_an_index_of_its_own_search_says_what_to_run(tmp_path, monkeypatch, written):
    monkeypatch.setattr(shards, "analyser_version", lambda: "tantivy 0.1")
    publish(tmp_path, [PHONE], shards=written)
    with pytest.raises(IndexNotReady, match="dateline run"):
        found(opened(tmp_path), "apple")
    client = TestClient(create_app(str(tmp_path)))
    for path in ("/?query=apple", "/stories.csv"):
        assert (client.get(path).status_code, "dateline run" in client.get(path).text) == (
            503,
            True,
        )
    assert "Apple sells it" in client.get(f"/story/{PHONE['story_id']}").text
    assert client.get("/overview").status_code == 200


def test_an_executor_with_another_analyser_is_refused(monkeypatch):
    write = shards.shard_writer()
    monkeypatch.setattr(shards, "analyser_version", lambda: "tantivy 0.1")
    with pytest.raises(DatelineError, match="same versions"):
        write(iter([]))


def test_a_reader_fetches_only_the_shards_of_the_days_that_it_searches(tmp_path, monkeypatch):
    def fetched():
        return len(list(tmp_path.glob("cache/dateline/index/*/*")))

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    index = opened(publish(tmp_path / "w", ALL, shards=[[PHONE], [PRUNING], [RECIPE]]))
    assert fetched() == 0
    read, open_file = set(), Store.open
    monkeypatch.setattr(Store, "open", lambda *given: read.add(given[1]) or open_file(*given))
    assert len(index.shards.with_stories_of(None)) == 3
    assert {
        f.bounds["is_header"][0] for f in index.snapshot.files(INDEX_FILES) if f.path in read
    } == {True}
    assert index.find(Search.parse({"query": "apple", "from": "2021"})).count() == 1
    assert fetched() == 1
    assert len(found(index, "apple")) == fetched() == 3


def test_only_a_phrase_fetches_positions(tmp_path, monkeypatch):
    def fetched():
        return len(list(tmp_path.glob("cache/dateline/index/*/*/fetched/*.pos.*")))

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(shards, "PIECE_BYTES", 256)
    words = " ".join(f"w{n * n % 97}" for n in range(3000))
    index = opened(publish(tmp_path / "w", [story(article("https://a.example/", "Long", words))]))
    assert (found(index, "w9 w4"), fetched()) == (["Long"], 2)
    counts = [index.find(Search(query=query)).count() for query in ('"w1 w4 w9"', '"w1 w9"')]
    assert counts == [1, 0] and fetched() > 4


def test_a_long_list_has_each_story_once_even_where_they_tie(tmp_path, monkeypatch):
    stories = [
        story(article(f"https://a.example/{n}", f"{n:02}", "", f"2020-01-0{1 + n // 10}"))
        | {"story_id": f"{n:032}"}
        for n in range(25)
    ]
    monkeypatch.setattr(searching, "_STORIES_AT_ONCE", 4)
    titles = found(opened(publish(tmp_path, stories, shards=[stories[::2], stories[1::2]])))
    assert sorted(titles) == [story["title"] for story in stories]
    assert [title[0] for title in titles] == sorted(title[0] for title in titles)


def test_a_county_with_no_geonames_id_is_found_by_its_name(tmp_path):
    text = "四川省汶川县的樱桃熟了。"
    places = [asdict(place) for place in read_context(text, language="zh").places]
    cherries = story(article("https://a.example/", "樱桃", text), places=places)
    index = opened(publish(tmp_path, [cherries, PHONE]))
    counts = [index.find(Search.parse({"place": p})).count() for p in ("汶川", "茂县")]
    assert counts == [1, 0]
