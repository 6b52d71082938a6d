import json

import pytest

from tests.udfs.extract.pages import HEADLINE, STORY, URL, article, paragraphs, site_page
from udfs.extract.read import read_page


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def json_ld(kind="NewsArticle", **fields):
    return f'<script type="application/ld+json">{json.dumps({"@type": kind, **fields})}</script>'


def read(**parts):
    return read_page(article(**parts), URL)


def test_a_bare_page_has_none_of_these():
    page = read()
    assert (page.description, page.section, page.image, page.is_paywalled) == (*[None] * 3, False)


def test_the_description_is_plain_text_that_adds_to_the_headline():
    head = meta("og:description", HEADLINE) + meta("description", "&lt;p>Back &amp;amp; faster")
    assert read(head=head).description == "Back & faster"
    assert len(read(head=meta("description", "ferry " * 900)).description) == 1000


def test_the_section_comes_from_metadata_or_the_last_folder_of_the_breadcrumbs():
    assert read(head=json_ld(articleSection=["Transport", "Isles"])).section == "Transport"
    assert read(head=meta("article:section", "Uncategorized")).section is None
    steps = [("Home", "/"), ("Transport", "/transport/"), ("Ferry returns", URL)]
    items = [{"name": name, "item": address} for name, address in steps]
    assert read(head=json_ld("BreadcrumbList", itemListElement=items)).section == "Transport"
    trail = " &gt; ".join(f'<a href="{address}">{name}</a>' for name, address in steps)
    content = f'<div>{trail} <a href="/rss">Feed</a></div><h1>{HEADLINE}</h1>{paragraphs(STORY)}'
    assert read_page(site_page(content), URL).section == "Transport"


@pytest.mark.parametrize(
    ("head", "image"),
    [
        (meta("og:image", "/pictures/quay.jpg"), "/pictures/quay.jpg"),
        (json_ld(image=[{"url": "//harbour.example/quay.jpg"}]), "/quay.jpg"),
        (meta("og:image", "/site-logo.png"), "/2021/03/ferry.jpg"),
        (meta("og:image", "javascript:alert(1)"), "/2021/03/ferry.jpg"),
    ],
)
def test_the_lead_image_is_an_absolute_address_and_no_logo(head, image):
    pictures = '<img src="mara.jpg" width="40"><img src="wait.png" data-src="ferry.jpg">'
    page = read(head=head, body=pictures + paragraphs(STORY))
    assert page.image == f"https://harbour.example{image}"


@pytest.mark.parametrize(
    ("closing", "is_paywalled"),
    [
        ("Subscribe to continue reading.", True),
        ("To read the full story, sign in or start a free trial.", True),
        ("This article is only available to paid subscribers.", True),
        ("付费后可阅读全文", True),
        ("Subscribe to our newsletter for more stories like this.", False),
        ("Its site now says “subscribe to continue reading”, islanders complain.", False),
    ],
)
def test_a_notice_where_the_text_ends_is_a_wall_but_a_plea_is_not(closing, is_paywalled):
    assert read(after=f"<div>{closing}</div>").is_paywalled == is_paywalled


@pytest.mark.parametrize(("free", "is_paywalled"), [(False, True), ("False", True), (True, False)])
def test_metadata_says_whether_a_page_is_free(free, is_paywalled):
    assert read(head=json_ld(isAccessibleForFree=free)).is_paywalled == is_paywalled


@pytest.mark.parametrize("value", [7, [[None]], {"url": 7, "item": [], "name": {}}, "\ud800"])
def test_odd_json_ld_is_passed_over(value):
    head = json_ld(description=value, articleSection=value)
    page = read(head=head + json_ld("BreadcrumbList", itemListElement=value))
    assert (page.description, page.section) == (None, None)
