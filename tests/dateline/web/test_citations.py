"""Citing and linking the stories of the example crawl."""

import csv
import io
import json
import shutil
from datetime import date

import pytest

from dateline.cli import main
from dateline.web.dating_captures import path_of_evidence
from jobs.warehouse.snapshot import Snapshot
from tests.dateline.web.site import Site
from tests.warehouses import rows
from udfs.urls import article_id, url_key

HERALD, NOTES = "https://www.harbour-herald.example", "https://field-notes.example"


def test_each_result_and_copy_replays_the_capture_of_its_text(example_warehouse, capsys):
    site = Site(example_warehouse)
    captures = {row["capture_id"]: row for row in rows(example_warehouse, "captures")}
    digests = {row["article_id"]: row["digest"] for row in rows(example_warehouse, "articles")}
    main(["trace", "--from", "1990", "--json", "--warehouse", str(example_warehouse)])
    stories = json.loads(capsys.readouterr().out)
    copies = [copy for story in stories for copy in story["articles"]]
    assert {
        copy["article_id"]: captures[copy["capture_id"]]["digest"] for copy in copies
    } == digests
    for copy in copies:
        opened = site.client.get(f"/story/{copy['article_id']}/capture")
        assert opened.headers["content-location"] == copy["replay"]
        assert f"{captures[copy['capture_id']]['fetched_at']:/web/%Y%m%d%H%M%S}" in copy["replay"]
    table = csv.DictReader(io.StringIO(site.client.get("/stories.csv").text))
    assert [row["replay"] for row in table] == [f"http://testserver{s['replay']}" for s in stories]


def test_a_link_to_an_excluded_origin_opens_the_rest(dateline, example_warehouse, tmp_path):
    warehouse = shutil.copytree(example_warehouse, tmp_path / "warehouse")
    story = max(rows(warehouse, "stories"), key=lambda story: story["copies"])
    dateline("exclude", story["origin_url"], "--warehouse", warehouse)
    for name in ("origin_id", "story_id"):
        site = Site(warehouse).open(f"/story/{story[name]}")
        assert len(site.texts(".copies > li")) == story["copies"] - 1
        assert story["origin_url"].partition("//")[2] not in site.page.html


@pytest.mark.parametrize(
    ("url", "words", "capture"),
    [
        # Its text is the same in December, but March's capture gave the date.
        (f"{HERALD}/news/lighthouse-lens-found", "The page gives", "20240306090100/{url}"),
        (f"{NOTES}/polishing-prisms/", "field-notes.example/", f"20241202090000/{NOTES}/"),
    ],
)
def test_evidence_leads_to_the_capture_that_gave_the_date(example_warehouse, url, words, capture):
    site = Site(example_warehouse).open(f"/story/{article_id(url_key(url))}")
    link = next(a for a in site.page.css(".copies > li:first-child .clues a") if words in a.text())
    assert site.client.get(link.attrs["href"]).url.path == f"/web/{capture.format(url=url)}"


def test_of_a_lists_captures_it_is_the_first_that_prints_the_date(example_warehouse):
    def listed(path, day):
        step = {"kind": "listed", "url": f"{HERALD}/", "date": day}
        return path_of_evidence(Snapshot.open(str(example_warehouse)), step, HERALD + path)

    assert listed("/news/electric-ferry", date(2024, 1, 16)) == f"/web/20240306090000/{HERALD}/"
    assert listed("/news/apple-harvest", date(2024, 9, 23)) == f"/web/20241202090000/{HERALD}/"
    assert listed("/news/electric-ferry", date(2024, 3, 4)) is None
