"""The compiled passes against plainer ways to the same answers, on broken pages."""

import re

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.udfs.extract.pages import URL
from tests.udfs.extract.soup import soup
from udfs.compiled.blocks import Outline
from udfs.compiled.pages import (
    AnyWord,
    Nesting,
    TagSurvey,
    marked_elements,
    may_have_date,
    squeezed,
    walk,
)
from udfs.extract.choose.classifier import block_classifier
from udfs.extract.dates.spellings import _absolute_dates
from udfs.extract.layout import IS_CODE
from udfs.extract.read import parse
from udfs.extract.signs import claims

pages = st.integers(0, 1 << 32).map(soup)
DESCRIBING = (
    "meta, title, base, link[rel=canonical], script[type*='ld+json'], time, [datetime], [ts], "
    "[itemprop^=date], [property*=':date'], abbr[title], span[title*='20'], "
    "link[rel*=license]"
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
    survey = TagSurvey(markup, 0)
    starts = [at for at, byte in enumerate(markup[:-2]) if byte == 60]
    assert survey.tags == len(starts)
    assert survey.in_long_gaps == len(markup) - min(starts, default=len(markup))
    assert survey.openings == sum(markup[at + 1] != ord("/") for at in starts)


def test_a_link_is_copied_until_the_next_one_or_its_end_tag():
    link, paragraphs = b"<a title='1 > 0'>", b"<p>" * 29
    assert TagSurvey(link + paragraphs + b"</A>" + paragraphs, 99).copied_bytes == 30 * len(link)
    assert TagSurvey(link + paragraphs + b"<a>.", 99).copied_bytes == 30 * len(link)
    assert TagSurvey(link + b"</a>" + paragraphs, 99).copied_bytes == 0


@settings(max_examples=200)
@given(pages)
def test_the_survey_never_counts_less_than_following_the_tags_does(page):
    survey, nesting = TagSurvey(page + b"  ", 0), Nesting(page, 100)
    assert nesting.depth <= survey.openings
    assert len(nesting.names) <= 101


DATE_PARTS = ["3", "03", "21", "2021", "113", "May", "mayo", "rd", "of", "de", "年", "月", "日"]


@settings(max_examples=1000)
@given(
    st.lists(st.sampled_from([*DATE_PARTS, *"   ,./-"]), max_size=8).map("".join),
    st.sampled_from(["en", "es", "zh"]),
)
def test_no_date_with_a_day_and_a_year_is_passed_over(text, language):
    if any(found.year and found.day for found in _absolute_dates(text, language, True)):
        assert may_have_date(text)


def test_what_is_in_quotes_counts_as_no_attributes():
    assert TagSurvey(b"""<p a b = "c d > e"f='g h'>Text""", 0).most_attributes == 3


@given(st.text(" \t\n\x1c\x85\xa0\u2003\u3000\xad\u200e\ufeffaé前🔗"))
def test_squeezing_is_splitting_and_joining_without_invisible_characters(text):
    assert squeezed(text) == " ".join(re.sub("[\xad\u200e\ufeff]", "", text).split())


WORDS = st.lists(st.text("ab 前Ż\u4e61", min_size=1, max_size=5), max_size=70)


@given(WORDS, st.lists(st.text("abAB 前Ż\u4e61", max_size=8)), st.booleans(), st.booleans())
def test_any_word_finds_what_a_pattern_does(words, texts, any_case, whole):
    pattern = f"(?{'ai' * any_case}:{'|'.join(words) or '(?!)'})"
    search = re.compile(rf"(?<!\w){pattern}(?!\w)" if whole else pattern).search
    expected = [at for at, text in enumerate(texts) if search(text)]
    assert AnyWord(words, any_case=any_case, whole=whole).among(texts) == expected
