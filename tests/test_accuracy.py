"""A guard on the shipped models: the example sites' pages, as served and with their hints gone."""

import re
import tomllib
from collections import Counter

import pytest

from examples.build import SOURCES, responses, text_of
from udfs.content import as_text
from udfs.extract.read import read_page

SITES = {
    file.parent.name: tomllib.loads(file.read_text("utf-8"))
    for file in sorted(SOURCES.glob("*/site.toml"))
}
POSTS = {site["origin"] + p["path"]: p for site in SITES.values() for p in site["posts"].values()}
PAGES = {
    response.url: as_text(response.body, response.content_type)
    for name in SITES
    for response in reversed(list(responses(name, SITES)))  # former posts come last, and lose
    if response.status == 200 and "html" in response.content_type
}
FORMS = {
    "as served": lambda html: html,
    "without class names": lambda html: re.sub(r' (?:class|id)="[^"]*"', "", html),
    "all in divs": lambda html: re.sub(
        r"(</?)(?:article|main|header|footer|nav|aside|section)\b", r"\1div", html
    ),
}


@pytest.fixture(scope="module", params=FORMS)
def pages(request):
    return {url: read_page(FORMS[request.param](html), url) for url, html in PAGES.items()}


def test_the_posts_are_the_articles(pages):
    assert {url for url, page in pages.items() if page.is_article} == set(POSTS)


def test_every_headline_is_right(pages):
    assert {url: pages[url].title for url in POSTS} == {u: p["title"] for u, p in POSTS.items()}


def test_the_text_is_whole_and_has_nothing_else_but_its_sites_template(pages):
    extra = Counter()
    for url, post in POSTS.items():
        true = set(re.sub(r"<[^>]+>", "", text_of(post, SITES)).splitlines())
        found = set(pages[url].text.splitlines())
        assert true <= found
        extra.update(found - true)
    # One page alone cannot show these to be a template. The group stage removes them.
    assert len(extra) <= 3
    assert [line for line, count in extra.items() if count < 3] == []


def test_every_day_that_a_page_shows_is_found_and_no_other(pages):
    dated = {url: pages[url].published_date for url in POSTS if pages[url].published_date}
    undated = {url for url in POSTS if "daily-digest" in url or "polishing-prisms" in url}
    assert set(dated) == set(POSTS) - undated
    assert {url: f"{day}" for url, day in dated.items()} == {
        url: f"{POSTS[url]['published']:%Y-%m-%d}" for url in dated
    }
