"""A reader meets what is hard in the example crawl."""

import pytest
from playwright.sync_api import expect

from dateline.web.story_links import story_path
from tests.dateline.web.browser import chromium, serving
from tests.warehouses import rows


@pytest.fixture(scope="module")
def page(example_warehouse):
    with serving(example_warehouse) as address, chromium() as browser:
        yield browser.new_page(base_url=address)


def test_a_site_in_gbk_is_found_and_replayed(page):
    page.goto("/?query=春茶")
    page.get_by_role("link", name="雅安春茶开采").click()
    page.get_by_role("link", name="The page gives this date").click()
    expect(page.locator(".content")).to_contain_text("清明将至")
    page.get_by_role("link", name="蜀川日报").click()
    expect(page.locator("h1")).to_have_text("要闻")


def test_an_undone_edit_shows_as_the_last_of_three_versions(page):
    page.goto("/?query=schooner")
    page.get_by_role("link", name="Storm uncovers").click()
    versions = page.locator(".versions li")
    expect(versions).to_contain_text(["13 Nov 2024", "15 Nov 2024", "Same as version 1"])
    expect(page.locator("#edits .changes del")).to_contain_text("smuggled rum")
    versions.last.get_by_role("link", name="Replay").click()
    expect(page.locator("#dateline-banner")).to_contain_text("2024-12-02")
    expect(page.locator("article")).to_contain_text("flour and stoves")


def test_a_link_from_before_an_address_was_reused_opens_the_story_that_it_held(
    page, example_warehouse
):
    [old] = (row for row in rows(example_warehouse, "versions") if "3,400" in row["title"])
    page.goto(story_path(old["article_id"], old["text"]))
    expect(page.locator("h1")).to_have_text("Counting geese on the marsh")
    page.goto(f"/url?url={old['url']}")
    page.get_by_role("link", name="Open its story").click()
    expect(page.locator("h1")).to_contain_text("apple crop")


def test_from_the_front_page_of_march_a_later_story_leads_back_to_march(page):
    page.goto("/web/20240306090000/https://www.harbour-herald.example/")
    page.get_by_role("link", name="Electric ferry").click()
    expect(page.get_by_role("note")).to_contain_text("9 months later")
    page.locator(".masthead").click()
    expect(page.locator("#dateline-banner")).to_contain_text("2024-03-06")


def test_grouped_results_lead_to_an_event_in_both_languages_and_on_to_its_reports(page):
    page.goto("/?query=panda")
    page.get_by_role("link", name="Group by event").click()
    expect(page.locator(".results li")).to_have_count(1)
    page.get_by_role("link", name="3 reports on 3 sites").click()
    expect(page.locator(".lanes .site")).to_contain_text(["Chinese", "English", "English"])
    expect(page.locator("#first")).to_contain_text("蜀川日报")
    expect(page.locator("#place")).to_contain_text("Halifax")
    page.get_by_role("link", name="两只大熊猫").click()
    page.locator("#event").get_by_role("link").click()
    expect(page.locator(".results li")).to_have_count(3)
