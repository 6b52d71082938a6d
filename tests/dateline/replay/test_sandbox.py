"""What a real browser does with archived pages."""

import pytest
from playwright.sync_api import expect

from tests.dateline.replay.conftest import WORDS
from tests.dateline.web.browser import chromium


@pytest.fixture(scope="module")
def page(server):
    with chromium() as browser:
        page = browser.new_page()
        page.route(lambda url: not url.startswith(f"{server[0]}/"), lambda route: route.abort())
        yield page


@pytest.fixture
def visit(page, server):
    return lambda path, at="2020": page.goto(f"{server[0]}/web/{at}/http://a.example/x/{path}")


def test_a_page_loads_its_styles_and_images_and_its_links_work(page, server):
    origin, asked = server
    page.goto(f"{origin}/web/2020/http://a.example/", wait_until="networkidle")
    link = page.get_by_text("January")
    assert link.evaluate("link => getComputedStyle(link).color") == "rgb(0, 128, 0)"
    assert "/web/20200101000000/http://a.example/i.svg" in asked
    link.click()
    page.wait_for_url("**/http://a.example/zipped")


@pytest.mark.parametrize("modifier", ["", "id_"])
def test_a_page_runs_no_script_and_reaches_nothing_outside_the_archive(page, server, modifier):
    origin, asked = server
    page.goto(f"{origin}/web/2020{modifier}/http://a.example/prying", wait_until="networkidle")
    assert page.get_by_text("Prying", exact=True).is_visible()
    assert page.title() == ""
    assert [path for path in asked if path.startswith("/private")] == []


@pytest.mark.parametrize("encoding", WORDS)
def test_a_page_in_an_old_encoding_reads_and_its_links_work(page, visit, encoding):
    for link in ("Browser", "UTF-8", "Path"):
        visit(encoding)
        expect(page.locator("h1")).to_have_text(WORDS[encoding])
        page.get_by_role("link", name=link).click()
        expect(page.locator("h1")).to_have_text(f"{WORDS[encoding]} {link}")


@pytest.mark.parametrize("link", ["Sibling", "Top"])
def test_a_link_in_a_frame_opens_in_that_frame(page, visit, link):
    visit("frames")
    menu = page.frame_locator("iframe").frame_locator("[name=menu]")
    menu.get_by_role("link", name=link).click()
    expect(menu.locator("p")).to_have_text("Unzipped")
    assert [frame.locator("#dateline-banner").count() for frame in page.frames] == [1, 0, 0, 0]


def test_no_link_is_dead_or_blanks_the_page(page, visit):
    visit("links")
    for name in ("Mail", "Script", "Inner"):
        page.get_by_text(name).click()
    expect(page.frame_locator("iframe").locator("p")).to_have_text("Unzipped")
    page.get_by_text("Window").click()
    expect(page.locator("p")).to_have_text("Zipped")


def test_a_style_sheet_of_any_type_is_applied(page, visit):
    visit("links")
    expect(page.locator("p")).to_have_css("color", "rgb(0, 128, 0)")
    expect(page.locator("p")).to_have_css("font-style", "italic")


def test_the_page_for_a_missing_address_links_to_nearby_captures(page, visit):
    visit("links")
    page.get_by_text("Never").click()
    expect(page.locator("h1")).to_have_text("Not in the archive")
    page.get_by_role("link", name="a.example/x/big5", exact=True).click()
    expect(page.locator("h1")).to_have_text(WORDS["big5"])


def test_earlier_and_later_cross_a_redirect(page, visit):
    visit("moved")
    for link, text in (("Later", "Back again"), ("Earlier", "Before")):
        page.get_by_role("link", name=link).click()
        expect(page.locator("p")).to_have_text(text)


def test_the_reader_stays_in_their_time_through_a_redirect_and_a_far_capture(page, visit):
    visit("../y/to-late", at="20200102")
    expect(page.get_by_role("note")).to_contain_text(["to-late redirected", "11 months later"])
    expect(page.locator("p")).to_have_css("color", "rgb(0, 128, 0)")  # not the 503 of that second
    page.get_by_text("Home").click()
    expect(page.get_by_text("January")).to_be_visible()


def test_a_link_downloads_a_file_and_so_does_the_one_in_place_of_a_framed_file(page, visit):
    visit("../y/downloads")
    links = {"data.zip": page.get_by_text("Data"), "paper.pdf": page.frames[2].locator("a")}
    for name, link in links.items():
        with page.expect_download() as started:
            link.click()
        assert started.value.suggested_filename == name


@pytest.mark.parametrize("at", ["2020", "2020id_"])
def test_a_frame_downloads_nothing_by_itself(page, visit, at):
    downloads = []
    page.once("download", lambda download: downloads.append(download.url))
    visit("../y/downloads", at)
    page.wait_for_load_state("networkidle")
    assert downloads == []


@pytest.mark.parametrize("width", [340, 1200])
def test_the_banner_hides_no_menu_or_anchor_and_folds_away(page, visit, width):
    page.set_viewport_size({"width": width, "height": 600})
    visit("../y/fixed")
    banner = page.locator("#dateline-banner")
    assert banner.evaluate("strip => strip.scrollWidth") <= width
    page.get_by_text("Menu").click()
    expect(page.locator("h2")).to_be_in_viewport()
    page.locator("h2").click(trial=True)  # which fails for what is covered
    banner.locator("summary").click()
    page.get_by_text("Foot").click()
    expect(page.locator("p")).to_have_text("Zipped")
