from dateline.search.index import StoryIndex
from dateline.search.request import Search
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
from tests.dateline.search.stories import ALL, PHONE, article, exclude, publish, story
from tests.warehouses import rows


def test_only_changes_are_indexed_and_what_they_replace_stops_matching(dateline, tmp_path):
    def index(stories):
        dateline("index", "--warehouse", publish(tmp_path, stories, shards=[]))
        run = max(rows(tmp_path, "runs"), key=lambda run: run["started_at"])
        return run["rows_in"], run["rows_out"]

    def found(**given):
        index = StoryIndex(Snapshot.open(str(tmp_path)))
        return [story["title"] for story in index.find(Search.parse(given)).every()]

    assert index(ALL) == (6, 6)
    assert found(query="orchards", place="China", mentions="2008") == ["A record harvest"]
    assert found(sense="apple:name") == ["A new phone"]

    kept = [other for other in ALL if other is not PHONE]
    edited = story(article(PHONE["url"], "A new tablet", "Apple sells it.", "2021-03-02", 7))
    assert index([*kept, edited]) == (1, 1)
    assert (found(query="phone"), found(query="sells")) == ([], ["A new tablet"])
    assert sum(entry["is_deleted"] for entry in rows(tmp_path, "indexed")) == 1

    exclude(tmp_path, "example,tech)/")
    assert index(kept) == (0, 5)
    assert found(query="apple") == ["Pruning", "A record harvest", "Pie"]
    assert [entry["is_deleted"] for entry in rows(tmp_path, "indexed")] == [False] * 5

    before = {entry["shard"] for entry in rows(tmp_path, "indexed")}
    with writing(str(tmp_path)) as publisher:
        publisher.draft.stages["index"].settings["analyser"] = "tantivy 0.1"
        publisher.publish()
    dateline("index", "--warehouse", tmp_path)
    assert before.isdisjoint(piece["shard"] for piece in rows(tmp_path, "index_files"))
    assert found(query="apple") == ["Pruning", "A record harvest", "Pie"]
