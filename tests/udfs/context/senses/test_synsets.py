import pyarrow.compute as pc

from udfs.context.senses import describe
from udfs.context.senses.synsets import synset_rows


def test_every_sense_has_one_row_with_its_words_in_both_languages():
    table = synset_rows()
    assert len(table) == len(pc.unique(table["synset_id"])) == 117_659
    (apple,) = table.filter(pc.field("synset_id") == "07739125-n").to_pylist()
    assert (apple["words"], apple["words_zh"]) == (["apple"], ["苹果"])
    assert apple["definition"].startswith("fruit with red or yellow or green skin")
    for row in table.take(list(range(0, len(table), 997))).to_pylist():
        assert (row["words"], row["definition"]) == describe(row["synset_id"])[:2]
