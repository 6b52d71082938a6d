import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.udfs.extract.pages import URL, links
from udfs.compiled.blocks import Outline, wordings
from udfs.extract.read import parse


def outline_of(*lines):
    return Outline(parse("".join(f"<p>{line}" for line in lines), URL)[0])


def test_a_blocks_last_mark_tells_whether_it_ends_a_sentence():
    sentences = ["It rained.", "明天停水。", "Why?", "“It rained.”", "word " * 100 + "end."]
    others = ["Home", "v1.2 notes", "Take these:", "Read on…"]
    page = outline_of(*sentences, *others)
    assert page.ends_sentence.tolist() == [True] * len(sentences) + [False] * len(others)


def test_the_like_items_of_a_menu_share_a_row_of_features():
    html = (
        f"<h1>Rain</h1>{links('News', 'Sport', 'Tides')}<p>It rained.</p>{links('Terms', 'Jobs')}"
    )
    assert Outline(parse(html, URL)[0]).row.tolist() == [0, 1, 1, 1, 2, 3, 3]


@pytest.mark.parametrize(
    ("part", "field", "value"),
    [("blocks", "box", 9), ("boxes", "parent", 1), ("boxes", "end", 9), ("boxes", "start", -1)],
)
def test_an_index_outside_the_layout_is_refused(part, field, value):
    layout = parse("<p>One<p>Two", URL)[0]
    setattr(getattr(layout, part)[1], field, value)
    with pytest.raises(IndexError):
        Outline(layout)


@given(st.lists(st.text(max_size=300)))
def test_a_lines_wording_does_not_depend_on_the_lines_around_it(lines):
    together = wordings(lines)
    alone = [slot for line in lines for slot in wordings([line]).slot.tolist()]
    assert together.slot.tolist() == alone
    assert together.distinct().tolist() == list(dict.fromkeys(alone))
