"""The compiled passes against plainer ways to the same answers, on broken pages."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.udfs.extract.pages import URL
from tests.udfs.extract.soup import soup
from udfs.compiled.pages import AnyWord, Outline, marked_elements, survey_tags, walk
from udfs.extract.choose.classifier import block_classifier
from udfs.extract.layout import IS_CODE
from udfs.extract.read import parse
from udfs.extract.signs import claims

pages = st.integers(0, 1 << 32).map(soup)
DESCRIBING = (
    "meta, title, base, link[rel=canonical], script[type*='ld+json'], time, [datetime], [ts], "
    "[itemprop^=date], [property*=':date'], abbr[title], span[title*='20']"
)
POINTERS = "[rel=prev i], [rel=next i], [class*=prev i], [class*=next i]"


@settings(max_examples=300)
@given(pages)
def test_boxes_nest_and_each_block_lies_in_its_own(page):
    layout = walk(LexborHTMLParser(page))
    boxes = layout.boxes
    assert (boxes[0].start, boxes[0].end) == (0, len(layout.blocks))
    for number, box in enumerate(boxes[1:], 1):
        parent = boxes[box.parent]
        assert box.parent < number and box.depth == parent.depth + 1
        assert parent.start <= box.start <= box.end <= parent.end
    for number, block in enumerate(layout.blocks):
        assert boxes[block.box].start <= number < boxes[block.box].end
        assert block.node.tag == boxes[block.box].tag
        assert block.marks & IS_CODE or block.text == " ".join(block.text.split())


@settings(max_examples=300)
@given(pages)
def test_the_search_finds_what_selectors_would(page):
    tree = LexborHTMLParser(page)
    for found, selectors in zip(marked_elements(tree), (DESCRIBING, POINTERS), strict=True):
        wanted = dict.fromkeys(node.mem_id for node in tree.css(selectors))
        assert [node.mem_id for node in found] == list(wanted)


@settings(max_examples=200)
@given(pages)
def test_every_block_gets_a_chance(page):
    layout = parse(page, URL)[0]
    if layout.blocks:
        chance, types = block_classifier().chances(Outline(layout), claims(layout))
        assert len(chance) == len(layout.blocks)
        assert np.all((chance > -1e-6) & (chance < 1 + 1e-6))
        assert abs(types.sum() - 1) < 1e-5


@given(st.binary().map(lambda noise: noise.replace(b"\0", b"<")))
def test_any_bracket_counts_as_a_tag_but_in_the_last_two_bytes(markup):
    survey = survey_tags(markup, 0, 0)
    starts = [at for at, byte in enumerate(markup[:-2]) if byte == 60]
    assert [start for start, _ in survey.long_gaps] == starts
    assert survey.openings == sum(markup[at + 1] != ord("/") for at in starts)


def test_a_link_is_open_until_the_next_one_or_its_end_tag():
    assert survey_tags(b"<a x><p><p></A><b x><p><a><p>", 1, 99).left_open == [
        (0, 3),
        (23, 2),
        (15, 4),
    ]


TEXTS = st.text("ab前Ż\u4e61", max_size=6)


@given(st.lists(TEXTS.filter(bool), max_size=4), st.lists(TEXTS))
def test_any_word_finds_what_a_plain_search_does(words, texts):
    expected = {at for at, text in enumerate(texts) if any(word in text for word in words)}
    assert AnyWord(words).among(texts) == expected
