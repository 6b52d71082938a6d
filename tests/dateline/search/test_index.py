from dataclasses import asdict

from dateline.search import index as searching
from dateline.search.index import open_index
from dateline.search.request import Search
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
from schemas.search import INDEX_DELETIONS, INDEXED
from tests.dateline.search.stories import ALL, PHONE, PRUNING, RECIPE, article, publish, story
from udfs.context.places import find_places


def opened(warehouse):
    return open_index(Snapshot.open(str(warehouse)))[1]


def found(index, words=""):
    return [story["title"] for story in index.every(index.query(Search(words)))]


def delete(warehouse, *stories):
    ids = {story["story_id"] for story in stories}
    with writing(str(warehouse)) as publisher:
        entries = publisher.snapshot.dataset(INDEXED).to_table().to_pylist()
        publisher.write(INDEX_DELETIONS, [e for e in entries if e["story_id"] in ids])
        publisher.publish()


def test_deleted_stories_stop_matching_while_an_earlier_reader_goes_on(tmp_path):
    publish(tmp_path, ALL, shards=[[PHONE], [PRUNING, RECIPE]])
    earlier = opened(tmp_path)
    delete(tmp_path, PHONE, PRUNING)
    assert found(opened(tmp_path)) == ["Pie"]
    delete(tmp_path, RECIPE)
    assert found(opened(tmp_path)) == []
    assert found(earlier) == ["Pruning", "A new phone", "Pie"]


def test_the_local_copy_keeps_one_state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    opened(publish(tmp_path / "w", [PHONE]))
    opened(publish(tmp_path / "w", [PHONE, RECIPE], shards=[[RECIPE]]))
    assert len(list(tmp_path.glob("cache/dateline/index/*/view-*"))) == 1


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
    places = [asdict(place) for place in find_places(text, "zh")]
    cherries = story(article("https://a.example/", "樱桃", text), places=places)
    index = opened(publish(tmp_path, [cherries, PHONE]))
    counts = [index.count(index.query(Search.parse({"place": p}))) for p in ("汶川", "茂县")]
    assert counts == [1, 0]
