from datetime import UTC, date, datetime

import pyarrow as pa

from udfs.context import analysis, rows
from udfs.context.read import read_context
from udfs.context.senses.mentions import Sense


def story(name, text, **changes):
    ids = {"story_id": name, "article_id": name, "url": f"https://a.example/{name}"}
    dated = {"published_date": date(2024, 3, 1), "published_at": None, "published_offset": None}
    read_from = {
        "text": text,
        "title": None,
        "language": "en",
        "fingerprint": 1,
        "published_year": 2024,
    }
    return ids | dated | read_from | changes


def tables(*stories):
    readings = rows.read_stories("default", None, [pa.RecordBatch.from_pylist(list(stories))])
    return {table.name: batch.to_pylist() for table, batch in rows.finish_stories({}, readings)}


def test_yesterday_is_on_the_publishers_clock():
    late = datetime(2024, 2, 29, 17, tzinfo=UTC)
    found = tables(story("a", "It rained yesterday.", published_at=late, published_offset=480))
    assert found["context"][0]["times"][0]["earliest"] == date(2024, 2, 29)


def test_a_story_that_fails_is_rejected_and_the_others_are_kept(monkeypatch):
    read = analysis.prose_of
    monkeypatch.setattr(analysis, "prose_of", lambda text: read(text) if text else 1 / 0)
    found = tables(story("a", ""), story("b", "She ate an apple."))
    assert [row["story_id"] for row in found["context"]] == ["b"]
    assert [row["story_id"] for row in found["stories_read"]] == ["a", "b"]
    (reject,) = found["rejects"]
    assert (reject["record_id"], reject["reason"]) == ("a", "context_failed")
    assert reject["detail"].startswith("ZeroDivisionError")


def test_the_table_has_the_same_senses_as_the_function():
    texts = {
        "en": "Nora  Quill said that interest rates rose.",
        "zh": "蘋果公司賣蘋果。",
        "de": "Ja",
    }
    found = tables(*(story(code, text, language=code) for code, text in texts.items()))["context"]
    expected = [read_context(text, language=code).senses for code, text in texts.items()]
    assert [[Sense(**sense) for sense in row["senses"]] for row in found] == expected
    assert {"Nora Quill", "interest rate", "苹果"} <= {s.lemma for some in expected for s in some}


def test_a_batch_with_no_senses_at_all_has_empty_lists():
    found = tables(story("a", "Das Erdbeben", language="de"), story("b", ""))["context"]
    assert [row["senses"] for row in found] == [[], []]
