import pytest

from tests.udfs.extract.pages import HEADLINE, STORY, URL, article, paragraphs, site_page
from udfs.extract.read import read_page


@pytest.mark.parametrize(
    "title",
    [f"{HEADLINE} | Harbour Post", f"Harbour Post - {HEADLINE}", f"{HEADLINE} - News - Post", ""],
)
def test_the_headline_wins_over_the_masthead(title):
    assert read_page(article(title=title), URL).title == HEADLINE


def test_the_headline_need_not_be_a_heading():
    page = site_page(f"<div><b>{HEADLINE}</b></div>{paragraphs(STORY)}")
    found = read_page(page, URL)
    assert (found.title, found.text) == (HEADLINE, "\n".join(STORY))


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Ferry returns to the island | Harbour", "Ferry returns to the island"),
        ("Harbour » Ferry returns", "Ferry returns"),
        ("渡轮今日恢复通航_新闻中心_海港网", "渡轮今日恢复通航"),
        ("渡轮今日恢复通航-海港网", "渡轮今日恢复通航"),
        ("A well-known use of snake_case", "A well-known use of snake_case"),
    ],
)
def test_the_site_name_comes_off_a_title_that_no_block_shows(title, expected):
    assert read_page(f"<title>{title}</title>{paragraphs(STORY)}", URL).title == expected


@pytest.mark.parametrize(
    ("headline", "suffix"),
    [("Ferry returns - and fares stay", " | Harbour Post"), ("交通－渡輪今日恢復通航", "｜海港報")],
)
def test_a_dash_inside_the_headline_stays(headline, suffix):
    assert read_page(article(headline=headline, title=headline + suffix), URL).title == headline


def test_an_icons_title_is_not_the_pages():
    assert read_page(f"<svg><title>Search</title></svg>{paragraphs(STORY)}", URL).title is None


@pytest.mark.parametrize(
    ("name", "top", "foot"),
    [
        ("Island Voice", "<h1><a href='/'>Island Voice</a></h1>", ""),
        ("Island Voice", "<h1>Island Voice</h1>", "<footer>© 2021 Island Voice</footer>"),
        ("The Quay Gazette", "", ""),
        ("海港電視台 新聞網", "", ""),
    ],
)
@pytest.mark.parametrize("markup", ["<h2>{}</h2>", "<div class=news_title>{}</div>", ""])
def test_a_sites_name_is_never_the_headline(name, top, foot, markup):
    html = (
        f"<title>{name}</title>{top}<div>{markup.format(HEADLINE)}{paragraphs(STORY)}</div>{foot}"
    )
    assert read_page(html, URL).title == (HEADLINE if markup else None)


@pytest.mark.parametrize("headline", ["Hard Times", "渔村用上物联网"])
def test_a_headline_that_ends_like_a_sites_name_stays(headline):
    assert read_page(article(headline=headline, title=headline), URL).title == headline


def test_a_headline_given_as_the_sites_name_is_still_the_headline():
    headline = "The island ferry returns to service after a long winter in dry dock"
    head = f"<title>{headline}</title><meta property='og:site_name' content='{headline}'>"
    assert read_page(f"{head}<div>{headline}</div>{paragraphs(STORY)}", URL).title == headline
