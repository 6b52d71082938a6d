"""Citing and linking the stories of the example crawl."""

import csv
import io
import json
import shutil

from dateline.cli import main
from tests.dateline.web.site import Site
from tests.warehouses import rows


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
