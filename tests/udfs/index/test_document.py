import pyarrow as pa

from schemas.context import CONTEXT
from tests.dateline.search.stories import article, story
from udfs.index.document import document_of
from udfs.index.senses import with_sense_terms

CONFIDENCES = {1: 0.9, 2: 0.5, 3: 0.49, 4: None}


def test_a_doubtful_place_is_not_indexed():
    places = [
        {"name": "Java", "geonames_id": n, "country": "ID", "admin1": None, "confidence": sure}
        for n, sure in CONFIDENCES.items()
    ]
    found = story(article("https://a.example/1", "Threads", "On Java."), places=places)
    assert sorted(document_of(found, b"")["place"]) == [1, 2, 4]


def test_a_doubtful_sense_is_not_indexed():
    senses = [
        {"lemma": "bank", "synset_id": f"{n}-n", "is_name": False, "confidence": sure}
        for n, sure in CONFIDENCES.items()
    ]
    context = pa.Table.from_pylist([{"senses": senses}, {}, {"senses": senses[2:]}], CONTEXT.arrow)
    rows = with_sense_terms(context)["sense_terms"].to_pylist()
    synsets = [{term for term in row.split() if ":" not in term} for row in rows]
    assert synsets == [{"1-n", "2-n", "4-n"}, set(), {"4-n"}]


def test_spans_are_kept_only_where_a_word_could_be_taken_for_another_use_of_it():
    uses = [
        ("pear", "1-n"),
        ("bank", "2-n"),
        ("banks", None),
        ("苹果", "3-n"),
        ("苹果公司", None),
    ]
    senses = [
        {"lemma": lemma, "synset_id": synset, "start": at, "end": at + 1}
        for at, (lemma, synset) in enumerate(uses)
    ]
    senses[-1] |= {"synset_id": None, "is_name": True}
    context = pa.Table.from_pylist([{"senses": senses[1:2]}, {"senses": senses}], CONTEXT.arrow)
    alone, spans = with_sense_terms(context)["sense_spans"].to_pylist()
    assert not alone
    assert spans.splitlines() == ["2-n 1 2", "3-n 3 4"]
