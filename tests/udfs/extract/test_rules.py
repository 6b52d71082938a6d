from datetime import date, datetime

import pytest

from tests.udfs.extract.pages import HEADLINE, STORY, URL, article, paragraphs, site_page
from udfs.extract.read import read_with_evidence
from udfs.extract.rules import rule_for

METADATA = '<meta property="article:published_time" content="2021-03-03T14:00:00+01:00">'


def read(html, **rule):
    return read_with_evidence(html, URL, "2021-04-01", rule=rule).page


def test_a_host_inherits_its_sites_rule():
    rules = {"a.example": {"body": "p", "date": "i"}, "blog.a.example": {"body": "div"}}
    assert rule_for(rules, "https://WWW.A.example:8080/x") == {"body": "p", "date": "i"}
    assert rule_for(rules, "http://m.blog.a.example/") == {"body": "div", "date": "i"}
    assert rule_for(rules, "http://not-a.example/") == rule_for(rules, "no address") == {}


def test_the_body_is_all_of_what_is_selected_and_nothing_else():
    page = read(article(), body=".story p:first-child, footer p")
    assert page.text.splitlines() == [STORY[0], "© 2021 Harbour Post. All rights reserved."]
    assert read(article(), body="article").text.splitlines() == ["3 March 2021", *STORY]


def test_an_inline_element_can_be_the_body():
    content = f'<h1>{HEADLINE}</h1>Print <font>{STORY[0]}<br><a href="/x">More</a></font> Share'
    page = read(site_page(content), body="font, font a")
    assert page.text.splitlines() == [STORY[0], "More"]
    assert [link.anchor for link in page.links if link.in_body] == ["More"]


def test_what_is_dropped_leaves_the_text_and_the_links():
    promo = '<span class="promo"> Buy <a href="/shop"><b class="promo">tickets</b></a>.</span>'
    page = read(article(paragraphs([STORY[0] + promo, *STORY[1:]])), drop=".promo, span, body")
    assert page.text.splitlines() == STORY
    assert not [link for link in page.links if link.url.endswith("/shop")]


def test_the_title_is_the_first_selected_text():
    html = article(head='<meta name="name" content="Ferry  is back">', after="<i></i><i>Back</i>")
    assert read(html, title="i").title == "Back"
    assert read(html, title="meta[name=name]").title == "Ferry is back"


@pytest.mark.parametrize(
    ("filed", "day", "local"),
    [
        ("<b>Filed 2 March 2021</b>", date(2021, 3, 2), None),
        ("<b>3 March 2021</b>", date(2021, 3, 3), datetime(2021, 3, 3, 14)),
        ("<b>3 March 2021, 10:15</b>", date(2021, 3, 3), datetime(2021, 3, 3, 10, 15)),
        ('<b datetime="2021-03-01">Monday</b>', date(2021, 3, 1), None),
        ("<b>Local</b><b>2 days ago</b>", date(2021, 3, 30), None),
        ("<b>2 March 2031</b>", date(2021, 3, 3), datetime(2021, 3, 3, 14)),
    ],
)
def test_the_selected_date_wins_even_if_its_line_is_dropped(filed, day, local):
    page = read(article(head=METADATA, after=filed), date="b", drop="b")
    assert (page.published_date, page.published_local) == (day, local)


def test_selectors_that_find_nothing_change_nothing():
    rule = dict.fromkeys(("body", "title", "date", "drop"), ".absent")
    assert read(article(), **rule) == read(article())
