import pytest

from tests.udfs.extract.pages import STORY, URL, article, links, paragraphs, site_page
from udfs.extract.dates.read import read_dates
from udfs.extract.punctuation import measure_punctuation
from udfs.extract.read import lay_out, read_page
from udfs.extract.verdict import judge

WHOLE_POSTS = "".join(
    f"<article><h2><a href='/posts/{n}'>Sailing number {n}</a></h2><time>{n} March 2021</time>"
    f"{paragraphs(f'On day {n}: {line}' for line in STORY)}</article>"
    for n in (3, 2, 1)
)
HEADLINES = links(*(f"Harbour board meets for the {n}th time this year" for n in range(4, 20)))


def test_an_article_has_no_reason_against_it():
    page = read_page(article(), URL)
    assert (page.is_article, page.page_type, page.filter_reason) == (True, "article", None)


@pytest.mark.parametrize("url", ["https://a.example/", "https://a.example/x", "", "page.html"])
def test_a_title_and_prose_alone_is_an_article_at_any_address(url):
    assert read_page(f"<h1>Ferry returns</h1>{paragraphs(STORY[:2])}", url).is_article


def test_a_post_that_is_mostly_code_is_an_article():
    code = "<pre>" + "\n".join(f"tide[{n}] = height({n})" for n in range(30)) + "</pre>"
    assert read_page(article(f"<p>The script:</p>{code}"), URL).is_article


def test_a_post_numbered_like_a_year_is_an_article():
    assert read_page(article(), "https://harbour.example/archives/2019").is_article


@pytest.mark.parametrize(
    ("html", "path", "reason"),
    [
        (site_page(WHOLE_POSTS, title="Harbour Post"), "/log", "list_of_posts"),
        (site_page(HEADLINES, title="Boats | Harbour Post"), "/tags/boats/", "list_address"),
        ("<meta http-equiv=refresh content='0; url=/new'><p>Moved.</p>", "/old", "redirect"),
        ("<title>404 Not Found</title><p>There is no such page.</p>", "/gone", "error_page"),
        ("<title>Ferry</title><div id=app></div>", "/app", "no_text"),
        (article(head="<meta property=og:type content=video.other>"), "/v/1", "media"),
    ],
    ids=lambda value: value[:14],
)
def test_a_page_turned_down_says_why(html, path, reason):
    page = read_page(html, f"https://harbour.example{path}")
    assert (page.is_article, page.filter_reason) == (False, reason)


@pytest.mark.parametrize("html", [HEADLINES, site_page(HEADLINES, title="Local")], ids=len)
def test_a_list_of_links_is_no_article(html):
    page = read_page(html, "https://harbour.example/local")
    assert not page.is_article
    assert page.filter_reason


def test_a_dated_list_of_headlines_in_an_article_element_is_no_article():
    items = (
        f"<li><a href='/news/{n}'>{line[:70]}</a> 2021-03-0{n + 1}</li>"
        for n, line in enumerate([*STORY[:3], *STORY[:3]])
    )
    html = f"<title>Latest</title><article><h1>Latest</h1><ul>{''.join(items)}</ul></article>"
    page = read_page(html, "https://harbour.example/latest/20210307")
    assert (page.is_article, page.filter_reason) == (False, "list_of_posts")


def test_an_article_inside_a_link_that_was_never_closed_is_an_article():
    assert read_page(article(f"<a href='/share'>{paragraphs(STORY)}"), URL).is_article


def test_punctuation_tells_prose_from_records():
    assert measure_punctuation(STORY).prose_share == 1
    assert measure_punctuation(["Length 31.5 m", "Seats 1,200", "www.a.example"]).prose_share == 0


def test_a_page_that_scripts_fill_in_is_an_article_only_if_it_says_so():
    shell = f"<meta name=description content='{STORY[0]}'><div id=app></div>"
    dated = "<meta property=article:published_time content=2021-03-03>"
    assert read_page(shell, URL).filter_reason == "no_text"
    assert read_page(dated + shell, URL).is_article


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("https://tides.example/p/41/", None),
        ("https://tides.example/posts/new-api-docs", None),
        ("https://tides.example/docs/heights/", "documentation"),
        ("https://docs.tides.example/heights", "documentation"),
    ],
)
def test_an_undated_page_that_reads_like_a_manual_is_one_only_if_it_says_so(url, reason):
    layout = lay_out(site_page(f"{HEADLINES}<h1>Tide heights</h1>{paragraphs(STORY)}"), url)
    layout.type_chances = {"documentation": 0.98, "article": 0.02}
    dates = read_dates(layout, url, fetched_at=None, last_modified=None)
    assert judge(layout, dates).reason == reason


def slides(count):
    return "".join(
        f"<div class=gallery-item><img><p>{n}. {STORY[2]}</p></div>" for n in range(count)
    )


def test_a_story_with_a_gallery_after_it_is_an_article():
    story = paragraphs(f"On day {n}: {line}" for n in range(3) for line in STORY)
    assert read_page(article(story + slides(16)), URL).is_article


def test_a_report_of_bare_figures_under_its_headline_is_an_article():
    figures = ["Crossings 412 vs 388", "Passengers 31,200 vs 27,900", "Fares 0.4 mln vs 0.3 mln"]
    figures += ["Full year", "Crossings 1,540 vs 1,498", "Fares 1.3 mln vs 1.1 mln"]
    assert read_page(article(paragraphs(figures)), "https://harbour.example/a/81.html").is_article
