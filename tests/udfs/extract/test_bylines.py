import re

import pytest

from tests.udfs.extract.pages import HEADLINE, STORY, URL, paragraphs, site_page
from udfs.extract.read import read_page


def page_opening_with(markup, story=STORY):
    return site_page(f"<article><h1>{HEADLINE}</h1>{markup}{paragraphs(story)}</article>")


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
        "March 3, 2021 - Ann Marsh",
        "March 3, 2021 - Ann Marsh (@ann) Tom Reed (@treed)",
        "2024年3月4日 17:09 来源：海港日报",
    ],
)
def test_a_byline_under_the_headline_is_not_main_text(line):
    html = page_opening_with(f"<p>{line}</p>")
    assert read_page(html, URL).text == "\n".join(STORY)


@pytest.mark.parametrize(
    "markup",
    [
        "<p>March 3, 2021 - The ferry is back in service</p>",
        "<p>By Friday, the ferry will be back</p>",
        "<p>By 4 March 2024 the whole fleet had been mended</p>",
        "<p>By Harbour Board rules, it must be checked each year.</p>",
        "<p>The ferry sailed again on 4 March 2024 after repairs</p>",
    ],
)
def test_a_line_of_the_story_stays(markup):
    line = re.sub("<.*?>", "", markup)
    assert read_page(page_opening_with(markup), URL).text.split("\n") == [line, *STORY]


def test_a_date_that_is_all_of_the_text_stays():
    assert read_page(f"<h1>{HEADLINE}</h1><p>4 March 2024</p>", URL).text == "4 March 2024"


def test_a_dropped_byline_still_dates_the_page():
    html = page_opening_with("<p>By a staff reporter, <time>4 March 2024</time></p>")
    assert str(read_page(html, "https://harbour.example/ferry").published_date) == "2024-03-04"


def test_a_diary_keeps_the_dates_that_head_its_entries():
    entries = [(f"{day} March 2024", line) for day, line in enumerate(STORY[1:], 4)]
    markup = "".join(f"<h2>{date}</h2><p>{line}</p>" for date, line in entries)
    text = read_page(page_opening_with(f"<p>{STORY[0]}</p>{markup}", story=[]), URL).text
    assert text.split("\n") == [STORY[0], *(line for entry in entries for line in entry)]
