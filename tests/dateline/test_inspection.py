import json

from dateline.inspection import inspect_page, render
from tests.udfs.extract.pages import HEADLINE, STORY, URL, article, paragraphs


def test_the_report_holds_the_page_and_its_evidence():
    report = json.loads(json.dumps(inspect_page(article(), URL)))
    assert [block["text"] for block in report["blocks"] if block["kept"]] == STORY
    assert "Most read" in [block["text"] for block in report["blocks"] if not block["kept"]]
    assert sum(report["filter"]["evidence"].values()) > 0
    assert report["published_date"] == report["date_candidates"][0]["value"] == "2021-03-03"


def test_the_rendering_marks_the_headline_and_what_was_kept():
    lines = render(inspect_page(article(), URL)).splitlines()
    assert [line for line in lines if line.startswith("  H") and line.endswith(HEADLINE)]
    assert sum(line.startswith("  + ") for line in lines) == len(STORY)


def test_a_page_cannot_send_commands_to_the_terminal():
    assert "\x1b" not in render(inspect_page("<h1>A\x1b[2J</h1><p>B\x1b[31m.</p>", URL))


def test_an_empty_page_is_reported():
    assert "no_text" in render(inspect_page(b"", URL))


def test_a_block_names_the_rule_that_overruled_the_model():
    twice = f"<div class='wide'>{paragraphs(STORY)}</div><div><div>{paragraphs(STORY)}</div></div>"
    report = inspect_page(article(twice), URL)
    decided = [block["decided_by"] for block in report["blocks"] if block["text"] == STORY[1]]
    assert decided == ["model", "second_rendering"]
    assert "[second_rendering] Engineers replaced" in render(report)
