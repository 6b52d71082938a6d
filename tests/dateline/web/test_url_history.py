import pytest

from dateline.replay import choice
from dateline.replay.addresses import pasted_url
from dateline.web import url_history
from tests.dateline.web.site import Site

FRONT = "https://www.harbour-herald.example/"


@pytest.fixture(scope="module")
def site(example_warehouse):
    return Site(example_warehouse)


@pytest.mark.parametrize(
    "text",
    [
        " a.example/web/2020/x?y \u3000",
        "<HTTP://a.example/web/2020/x?y>",
        "/web/20200101id_/http:/a.example/web/2020/x?y",
        "/web/2020,from=http%3A%2F%2Fb.example/http://a.example/web/2020/x?y",
        "localhost:8000/web/2020/a.example/web/2020/x?y",
        "https://other.example/web/2020*/http://a.example/web/2020/x?y",
    ],
)
def test_an_address_is_taken_as_people_paste_it(text):
    assert pasted_url(text, "localhost:8000") == "http://a.example/web/2020/x?y"


def test_a_bare_site_lists_its_pages_each_once(site, monkeypatch):
    whole = site.open("/url", url="harbour-herald.example").texts("#pages li > a")
    assert "www.harbour-herald.example/news/electric-ferry" in whole
    monkeypatch.setattr(url_history, "ROWS_PER_PAGE", 3)
    paged = site.open("/web/*/harbour-herald.example/*").texts("#pages li > a")
    while site.page.css("#pages [rel=next]"):
        paged += site.follow("#pages [rel=next]").texts("#pages li > a")
    assert paged == whole and len(set(whole)) == len(whole) > 3


def test_links_then_leaves_out_what_that_capture_had_lost(site):
    first, last = (a.attrs["href"] for a in site.open("/url", url=FRONT).page.css("[href*='at=']"))
    assert "winter-timetable" in site.open(first).texts("#links_out")[0]
    day = last.rpartition("at=")[2][:8]
    for link in (last, f"/url?url={FRONT}&at={day}"):
        assert "winter-timetable" not in site.open(link).texts("#links_out")[0]


def test_a_page_that_is_not_archived_leads_back_to_those_that_link_to_it(site, monkeypatch):
    gone = f"{FRONT}news/electric-ferry"
    monkeypatch.setattr(choice, "captures_of", lambda snapshot, url: [])
    page = site.client.get(f"/web/2/{gone}", headers={"Accept": "text/html"})
    assert page.status_code == 404 and page.headers["content-security-policy"].startswith("sandbox")
    assert f'/{FRONT}"' in page.text.partition('id="ways_back"')[2].partition("</ul>")[0]
