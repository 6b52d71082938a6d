"""Tables, formulas and tooltips."""

import pytest

from tests.udfs.extract.pages import STORY, URL, article, paragraphs
from udfs.extract.read import read_page

MATH = "<math><mi>h</mi><mo>=</mo><mn>4.2</mn></math>"
ANNOTATED = (
    "<math><semantics><mrow><mi>h</mi><mo>=</mo><mn>4.2</mn></mrow>"
    "<annotation encoding='application/x-tex'>h=4.2</annotation></semantics></math>"
)


def middle(html, **template):
    page = article(paragraphs(STORY[:2]) + html + paragraphs(STORY[2:]), **template)
    return read_page(page, URL).text.split("\n")[2:-2]


def table(*rows):
    return "<table><tr><th>Boat<th>Out<th>Back" + "".join(f"<tr>{r}" for r in rows) + "</table>"


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        (["<td>Tern<td><td>17:00"], ["Tern\t\t17:00"]),
        (["<td>&nbsp;<td>08:00<td>17:00"], ["\t08:00\t17:00"]),
        (["<td>Tern<td><img src=no.png><td>17:00"], ["Tern\t\t17:00"]),
        (["<td colspan=2>Tern<td>17:00"], ["Tern\t\t17:00"]),
        (["<td rowspan=2>Tern<td>8<td>9", "<td>10<td>11"], ["Tern\t8\t9", "\t10\t11"]),
        (["<td>Tern<td>North<br>quay<td>17:00"], ["Tern\tNorth quay\t17:00"]),
        (["<td><p>Tern<p>(old)<td><div>8</div><td>9"], ["Tern (old)\t8\t9"]),
        (["<td><a href=/tern>Tern</a><td>8<td>9"], ["Tern\t8\t9"]),
    ],
)
def test_a_row_is_one_line_and_each_cell_keeps_its_column(rows, lines):
    assert middle(table(*rows)) == ["Boat\tOut\tBack", *lines]


def test_a_table_that_lays_the_page_out_is_no_row():
    html = f"<h1>Ferry returns</h1><table><tr><td></td><td>{'<br>'.join(STORY)}</td></table>"
    assert read_page(html, URL).text.split("\n") == STORY


def test_a_span_cannot_ask_for_endless_tabs():
    assert len(middle(table("<td colspan=999999999>Tern<td>9"))[1]) < 100


@pytest.mark.parametrize(
    "formula",
    [
        MATH,
        ANNOTATED,
        f"<span class=katex><span>{ANNOTATED}</span><span aria-hidden=true>h=4.2</span></span>",
        f"<mjx-container><mjx-math>h=4.2</mjx-math><mjx-assistive-mml>{MATH}</mjx-container>",
        f"<span class=MathJax_Preview>h=4.2</span><span class=MathJax><nobr>h=4.2</nobr>{MATH}"
        "</span><script type='math/tex'>h=4.2</script>",
        "<script type='math/tex; mode=display'>h=4.2</script>",
        "<span class=mwe-math-element><span style='display: none'>"
        "<math alttext='{\\displaystyle h=4.2}'><mi>h</mi></math></span><img alt=h></span>",
    ],
)
def test_a_formula_appears_once(formula):
    assert middle(f"<p>The tide reached {formula} metres.</p>") == [
        "The tide reached h=4.2 metres."
    ]


@pytest.mark.parametrize(
    "term",
    [
        "<span>neap tide<span role=tooltip>A small tide.</span></span>",
        "<abbr>neap tide<span class=tooltip>A small tide.</span></abbr>",
        "<span class=term>neap tide<span class='term-popup__content'>A small tide.</span></span>",
        "neap tide<span style='display: none'>A small tide.</span>",
        "neap tide<span hidden>A small tide.</span>",
        "<a href=/neap>neap tide<span class=sr-only>(opens a new tab)</span></a>",
        "<span class=word>neap tide<span class=meaning>A small tide.</span></span>",
        # The words that a reader points at, or unfolds, stay.
        "<span class=tooltip title='A small tide.'>neap tide</span>",
        "<span class='has-tooltip'><b>neap</b> tide</span>",
        "<span class=read-more style='display:none'>neap tide</span>",
    ],
)
def test_a_tooltip_is_no_part_of_its_sentence(term):
    style = "<style>.meaning{display:none} .word:hover .meaning{display:block}</style>"
    found = middle(f"<p>The boat cannot cross at a {term} in winter.</p>", head=style)
    assert found == ["The boat cannot cross at a neap tide in winter."]
