import pickle
from dataclasses import asdict, replace
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from tests.udfs.extract.pages import STORY, URL, article, paragraphs
from udfs.extract.lines import main_text
from udfs.extract.markdown.write import write_markdown
from udfs.extract.read import parse, read_markdown, read_page
from udfs.extract.tables import find_rows

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKS = [
    *"\\`*_[]()<>!#|~&-+=.:;$\"'1aé中 \n\t\u00a0",
    *("```", "~~~", "---", "1. ", "2) ", "- ", "# ", "> ", "    ", "&amp;", "&#35;", "**", "]:"),
    *("<b>", "<http://a.example>", "[a](b)", "![a](b)", "[a]: b", "<!--", "\\\n"),
]
TEXT = st.lists(st.sampled_from(MARKS), min_size=1, max_size=6).map("".join).map(escape)
TAGS = "p h2 ul ol li blockquote pre code b br table tr td a img"
MARKUP = st.sampled_from(
    [f"<{slash}{tag}>" for tag in TAGS.split() for slash in ("", "/")]
    + ["<a href='/a (1)|&amp;copy;\\'>", "<a href='javascript:x'>", "<img src='/i (1).png' alt=]>"]
    + ["<table><tr><td>a<td>b<tr><td>c<td>", "<ol start=7><li>", "<td colspan=2>", "&#13;"]
)


def middle(html):
    page = read_page(article(paragraphs(STORY[:2]) + html + paragraphs(STORY[2:])), URL)
    before, after = "\n\n".join(STORY[:2]), "\n\n".join(STORY[2:])
    return page.markdown.removeprefix(before).removesuffix(after).strip("\n")


def all_kept(html):
    """The text and the Markdown of every block, whatever the classifier would make of it."""
    layout, _ = parse(html, URL)
    layout.headline = None
    for block in layout.blocks:
        block.kept = bool(block.text)
    find_rows(layout)
    return main_text(layout), write_markdown(layout)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h2>The timetable</h2>", "## The timetable"),
        (
            "<ol start=3><li>Board the boat<ul><li>Bicycles last</ul><li>Find a seat</ol>",
            "3. Board the boat\n   - Bicycles last\n4. Find a seat",
        ),
        (
            "<blockquote><p>We are glad to be back.</p><p>It was a long winter.</p></blockquote>",
            "> We are glad to be back.\n>\n> It was a long winter.",
        ),
        (
            "<pre><code class=language-python>if late:\n    wait('```')</code></pre>",
            "````python\nif late:\n    wait('```')\n````",
        ),
        (
            "<table><tr><th>Boat<th>Out<th>Back<tr><td>Tern<td><td>5 | 6</table>",
            "| Boat | Out | Back |\n| --- | --- | --- |\n| Tern |  | 5 \\| 6 |",
        ),
        (
            "<p>The fares are in a list of <a href='/f#w'>the fares</a>, as <code>a_*</code>.</p>",
            "The fares are in a list of [the fares](https://harbour.example/f#w), as `a_*`.",
        ),
        (
            "<figure><img src='data:,' data-src='/quay.jpg' alt='The quay'></figure>",
            "![The quay](https://harbour.example/quay.jpg)",
        ),
        ("<img src=/dot.gif width=1><div class=ad><img src=/ad.png></div>", ""),
        (
            "<p>Press <a href='javascript:go()'>this button</a> to book a seat.</p>",
            "Press this button to book a seat.",
        ),
        ("<p>1. Seats cost 2*3 in snake_case.</p>", "1\\. Seats cost 2\\*3 in snake_case."),
    ],
)
def test_structure_is_kept(html, markdown):
    assert middle(html) == markdown


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(TEXT | MARKUP, max_size=14).map("".join))
def test_markdown_shows_the_same_words_as_the_text(html):
    text, markdown = all_kept(html)
    assert LexborHTMLParser(READER.render(markdown)).text().split() == text.split()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(TEXT, max_size=4).map(paragraphs))
def test_a_pages_own_text_never_turns_into_markup(html):
    shown = LexborHTMLParser(READER.render(all_kept(html)[1]))
    assert {node.tag for node in shown.css("body *")} <= {"p"}


def test_lines_that_a_cleaned_text_lacks_are_left_out():
    assert read_markdown(article(), URL, within="\n".join(STORY[1:])) == "\n\n".join(STORY[1:])


def test_markdown_is_no_field_but_survives_pickling():
    page = read_page(article(f"<h2>At last</h2>{paragraphs(STORY)}"), URL)
    assert "markdown" not in asdict(page)
    assert pickle.loads(pickle.dumps(page)).markdown.startswith("## At last\n\n")
    assert replace(page, text="# 1\nTwo").markdown == "\\# 1\n\nTwo"
