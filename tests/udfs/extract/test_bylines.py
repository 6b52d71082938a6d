import pytest

from tests.udfs.extract.pages import HEADLINE, STORY, URL, paragraphs, site_page
from udfs.extract.choose.bylines import is_byline, under_the_headline
from udfs.extract.choose.story import Story
from udfs.extract.read import parse, read_page


def page_opening_with(markup, story=STORY):
    return site_page(f"<article><h1>{HEADLINE}</h1>{markup}{paragraphs(story)}</article>")


def dropped(html):
    """What the rule drops, had the classifier kept the whole article."""
    layout, _ = parse(html, URL)
    article = next(box for box in layout.boxes if box.tag == "article")
    for block in layout.blocks[layout.headline + 1 : article.end]:
        block.kept = True
    return [layout.blocks[index].text for index in under_the_headline(Story(layout))]


@pytest.mark.parametrize(
    "line",
    [
        "By a staff reporter, 4 March 2024",
        "By our harbour correspondent",
        "By Harbour Desk and Island Wire",
        "Written by Harbour Desk on March 4, 2024",
        "4 March 2024",
        "Last updated at 9:52 AM on 4th March 2024",
        "Aktualisiert am 04.03.2024",
        "2024年3月4日 17:09 来源：海港日报",
    ],
)
def test_a_byline_under_the_headline_is_not_main_text(line):
    html = page_opening_with(f"<p>{line}</p>")
    assert dropped(html) == [line]
    assert read_page(html, URL).text == "\n".join(STORY)


@pytest.mark.parametrize(
    "markup",
    [
        "<p>By Friday, the ferry will be back</p>",
        "<p>By 4 March 2024 the whole fleet had been mended</p>",
        "<p>By Harbour Board rules, it must be checked each year.</p>",
        "<p>The ferry sailed again on 4 March 2024 after repairs</p>",
        "<h2>4 March 2024</h2>",
        "<ul><li>4 March 2024</li></ul>",
        f"<p>{STORY[1]}</p><p>4 March 2024</p>",
    ],
)
def test_a_line_of_the_story_stays(markup):
    assert dropped(page_opening_with(markup)) == []


def test_a_date_that_is_all_of_the_text_stays():
    assert dropped(page_opening_with("<p>4 March 2024</p>", story=[])) == []


def test_a_dropped_byline_still_dates_the_page():
    html = page_opening_with("<p>By a staff reporter, <time>4 March 2024</time></p>")
    assert str(read_page(html, "https://harbour.example/ferry").published_date) == "2024-03-04"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("March 3, 2021 - Ann Marsh", True),
        ("March 3, 2021 - Ann Marsh (@ann) Tom Reed (@treed)", True),
        ("March 3, 2021 - The ferry is back in service", False),
    ],
)
def test_a_date_and_then_names_is_a_byline(line, expected):
    assert is_byline(line) == expected
