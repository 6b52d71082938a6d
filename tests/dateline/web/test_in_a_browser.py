from itertools import product

import pytest
from playwright.sync_api import expect

from tests.dateline.search.stories import ALL, HOSTILE, article, publish, story
from tests.dateline.web.browser import chromium, serving


@pytest.fixture(scope="module")
def address(example_warehouse):
    with serving(example_warehouse) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        yield page


def test_search_open_a_story_replay_it_and_follow_a_link_in_the_archive(page, address):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(address)
    page.get_by_role("searchbox").fill("lighthouse lens barn")
    page.keyboard.press("Enter")
    page.wait_for_url("**/?query=*")
    page.get_by_role("link", name="Lighthouse lens lost since 1952").click()
    expect(page.locator(".lanes li")).to_have_count(4)

    page.get_by_role("link", name="See the page as it was").click()
    expect(page.locator("#dateline-banner")).to_contain_text("lighthouse-lens-found")
    page.locator('a[href$="harbour-herald.example/"]').first.click()
    page.wait_for_url(f"{address}web/*/https://www.harbour-herald.example/")
    page.locator("#dateline-banner").get_by_role("link", name="History").click()
    expect(page.locator(".captures tbody tr")).to_have_count(2)
    assert [url for url in requested if not url.startswith(address)] == []


def test_the_keyboard_alone_searches_and_narrows_by_the_timeline(page, address):
    def tab_to(selector):
        for _ in range(20):
            page.keyboard.press("Tab")
            if page.evaluate("(it) => document.activeElement.matches(it)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    page.goto(address)
    tab_to("[name=query]")
    page.keyboard.type("apple\n")
    page.wait_for_url("**/?query=apple*")
    tab_to(".timeline svg a")
    page.keyboard.press("Enter")
    expect(page.locator(".results h3")).to_have_text(["Grafting an old apple tree"])


def test_a_urls_links_are_those_of_the_chosen_date(page, address):
    page.goto(f"{address}url?url=www.harbour-herald.example&at=2024-06-01")
    expect(page.locator("#links_out")).to_contain_text("winter-timetable")
    page.get_by_label("Links as of").fill("2024-12-31")
    page.get_by_role("button", name="Look up").click()
    expect(page.locator("#links_out")).to_contain_text("apple-harvest")
    expect(page.locator("#links_out")).not_to_contain_text("winter-timetable")


@pytest.mark.parametrize(("language", "words"), [("en", "lighthouse"), ("zh", "果農")])
def test_every_view_fits_a_phone(page, address, language, words):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(f"{address}?query={words}")
    story = page.locator(".results h3 a").first.get_attribute("href")[1:]
    for view in (
        f"?query={words}&",
        f"{story}?",
        "url?url=www.harbour-herald.example&",
        "overview?",
    ):
        assert page.goto(f"{address}{view}ui={language}").status == 200
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, view


def test_on_a_phone_the_labels_of_the_timeline_stand_apart(page, tmp_path):
    days = ["2001-01-01", "2018-01-05", "2021-10-01", "2021-12-31", "2021-12-01", "2021-11-02"]
    stories = [story(article(f"https://a.example/{day}", "News", "", day)) for day in days]
    page.set_viewport_size({"width": 340, "height": 700})
    with serving(publish(tmp_path, stories)) as address:
        for since, language in product(("2001", "2018", "2021-11", "2021-12"), ("en", "zh")):
            page.goto(f"{address}?from={since}&ui={language}")
            edges = page.locator(".tick:visible").evaluate_all(
                "ticks => ticks.map(t => t.getBoundingClientRect()).flatMap(b => [b.left, b.right])"
            )
            assert len(edges) >= 6 and [0, *edges, 340] == sorted([0, *edges, 340]), page.url


def test_a_title_with_markup_is_shown_as_it_was_written(page, tmp_path):
    with serving(publish(tmp_path, ALL)) as address:
        page.goto(address)
        page.get_by_role("searchbox").fill('<script>alert("x")</script>')
        page.keyboard.press("Enter")
        page.wait_for_url("**/?query=*")
        page.locator(".results h3 a").click()
        expect(page.locator(".story h1")).to_have_text(HOSTILE)
        expect(page.locator("script")).to_have_count(0)
