from tests.udfs.extract.pages import URL
from udfs.compiled.pages import Outline
from udfs.extract.read import parse


def outline_of(*lines):
    return Outline(parse("".join(f"<p>{line}" for line in lines), URL)[0])


def test_a_blocks_last_mark_tells_whether_it_ends_a_sentence():
    sentences = ["It rained.", "明天停水。", "Why?", "“It rained.”", "word " * 100 + "end."]
    others = ["Home", "v1.2 notes", "Take these:", "Read on…"]
    page = outline_of(*sentences, *others)
    assert page.ends_sentence.tolist() == [True] * len(sentences) + [False] * len(others)
