import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime

from playwright.sync_api import expect

from dateline.web.state import LOOK_EVERY_SECONDS
from tests.dateline.web.browser import chromium, serving
from tests.warehouses import write_dump

FRONT = "https://www.harbour-herald.example/"
LENS = f"{FRONT}news/lighthouse-lens-found"
REPORT = """<html lang="en"><title>Zeppelin lands on the common</title><article>
<h1>Zeppelin lands on the common</h1><p>3 March 2024</p>
<p>A zeppelin came down on the village common on Sunday, after a headwind had used up most of its
fuel. Nobody was hurt, and the crew of four spent the night at the inn.</p>
<p>Children held the ropes while a farmer drove stakes into the turf. The captain said that she
had seldom been so well received, and that she hoped to leave before the cricket season.</p>
<p>The airship had set out from the coast at dawn with a load of instruments for counting seals. It
is sixty metres long, and its shadow, the innkeeper said, sent all his hens to bed at noon. A tanker
will bring fuel on Tuesday, if the lane is dry enough to bear it.</p>
<p>The parish council, which has no rule on airships, will discuss a mooring fee next month.</p>
</article></html>"""


def test_a_reader_is_answered_throughout_a_run_that_reuses_the_address_of_an_origin(
    dateline, example_warehouse, tmp_path
):
    warehouse = shutil.copytree(example_warehouse, tmp_path / "warehouse")
    dump = write_dump(tmp_path / "new.parquet", [(LENS, REPORT, datetime(2025, 1, 5, tzinfo=UTC))])
    # Playwright stays in one thread of its own, and Spark in this one.
    with serving(warehouse) as address, ThreadPoolExecutor(1) as reader, ExitStack() as stack:
        browser = reader.submit(stack.enter_context, chromium()).result()
        try:
            page = reader.submit(browser.new_page).result()
            saved = reader.submit(save_a_comparison, page, address).result()
            dateline("ingest", dump, "--warehouse", warehouse)
            reader.submit(see_the_new_capture, page, address).result()
            finished = threading.Event()
            visits = reader.submit(browse_until, finished, page, address, saved)
            try:
                dateline("run", "--warehouse", warehouse)
            finally:
                finished.set()
            visits.result()
            reader.submit(see_both_stories, page, address, saved).result()
        finally:
            reader.submit(stack.close).result()


def save_a_comparison(page, address):
    page.goto(f"{address}?query=lighthouse+lens+barn")
    page.get_by_role("link", name="Lighthouse lens lost since 1952").click()
    page.get_by_role("button", name="Show changes").click()
    page.wait_for_url(lambda url: "a=" in url)
    return page.url.partition("#")[0]


def see_the_new_capture(page, address):
    time.sleep(LOOK_EVERY_SECONDS)
    page.goto(f"{address}url?url={LENS}")
    expect(page.locator(".captures .tag")).to_have_text(["First seen", "Unchanged", "Changed"])
    expect(page.locator(".captures").get_by_role("link", name="Replay")).to_have_count(2)
    expect(page.locator("#behind")).to_be_visible()


def browse_until(finished, page, address, saved):
    while not finished.wait(2):
        for path in ("?query=lighthouse", "overview", f"url?url={FRONT}", f"web/2024/{FRONT}"):
            assert page.goto(address + path).status == 200, path
        assert page.goto(saved).status == 200
        expect(page.locator("h1")).to_contain_text("lens")


def see_both_stories(page, address, saved):
    time.sleep(LOOK_EVERY_SECONDS)
    page.goto(saved)
    expect(page.locator("h1")).to_contain_text("lens")
    expect(page.locator(".lanes li")).to_have_count(3)
    expect(page.locator("#lost")).to_be_visible()
    page.goto(f"{address}?query=zeppelin")
    expect(page.locator(".results h3")).to_have_text(["Zeppelin lands on the common"])
