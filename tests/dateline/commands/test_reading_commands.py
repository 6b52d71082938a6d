import csv
import io
import json

import pyarrow.parquet as pq
import pytest

from dateline.cli import main
from jobs.warehouse.publisher import writing
from schemas.archive import CAPTURES, PAYLOADS
from schemas.pages import PAGES
from tests.archives import article
from udfs.ingest.entries import Fetch, capture_entry

TITLE = '=SUM(1) "标题",\x1b[2J\nnext'
ENTRY = capture_entry(Fetch("https://a.example/", None, b"<html>"), 0)


@pytest.fixture
def warehouse(tmp_path):
    with writing(str(tmp_path / "w")) as publisher:
        publisher.write(CAPTURES, [ENTRY.row | {"batch": "1"}])
        publisher.write(PAYLOADS, [ENTRY.row | {"body": ENTRY.data, "batch": "1"}])
        publisher.write(PAGES, [ENTRY.row | {"title": TITLE, "batch": "1"}])
        publisher.publish()
    return tmp_path / "w"


@pytest.fixture
def say(warehouse, capsys):
    def run(*words, status=0):
        assert main([*map(str, words), "--warehouse", str(warehouse)]) == status
        printed = capsys.readouterr()
        return printed.out + (printed.err if status else "")

    return run


def test_text_stays_text_in_every_format(say):
    query = "select title, -1 as n, batch from pages"
    assert json.loads(say("sql", query, "--format", "jsonl")) == {
        "title": TITLE,
        "n": -1,
        "batch": "1",
    }
    cells = list(csv.reader(io.StringIO(say("sql", query, "--format", "csv"))))
    assert cells == [["title", "n", "batch"], [f"'{TITLE}", "-1", "1"]]
    table = say("sql", query)
    assert "\x1b" not in table and len(table.splitlines()) == 3


def test_a_wrong_table_name_lists_the_tables(say):
    assert "articles, captures" in say("sql", "from article", status=1)


def test_export_takes_its_format_from_the_ending(say, tmp_path):
    say("export", "pages", "--output", tmp_path / "pages.parquet")
    assert pq.read_table(tmp_path / "pages.parquet")["title"].to_pylist() == [TITLE]
    assert ".csv" in say("export", "pages", "--output", tmp_path / "pages.xls", status=2)


def test_status_counts_rows_and_names_pending_stages(say):
    status = json.loads(say("status", "--json"))
    assert (status["tables"]["pages"]["rows"], status["batches"]) == (1, {"1": 1})
    assert status["pending"][0] == "extract"
    assert "dateline run" in say("status")


def test_verify_names_each_damaged_file(say, warehouse):
    assert "no damage" in say("verify")
    [pages], [payloads] = (warehouse.glob(f"{name}/*/*.parquet") for name in ("pages", "payloads"))
    pages.unlink()
    payloads.write_bytes(payloads.read_bytes().replace(b"<html>", b"<HTML>"))
    said = say("verify", status=1)
    assert f"{pages.name} is missing" in said
    assert f"{payloads.name} has changed" in said and ENTRY.row["digest"] in said


def test_verify_finds_a_capture_without_its_body(say, warehouse):
    with writing(str(warehouse)) as publisher:
        publisher.drop(PAYLOADS, publisher.snapshot.files(PAYLOADS))
        publisher.publish()
    assert "1 captures have a digest that is not in payloads" in say("verify", status=1)


def test_a_missing_warehouse_or_input_says_what_to_do(tmp_path, capsys):
    assert main(["status", "--warehouse", str(tmp_path / "none")]) == 1
    assert main(["run", "nowhere.parquet", "--warehouse", str(tmp_path / "none")]) == 1
    said = capsys.readouterr().err
    assert "dateline run INPUT" in said and "no file at nowhere.parquet" in said
    assert not (tmp_path / "none").exists()


def test_inspect_reads_a_file(tmp_path, capsys):
    (tmp_path / "page.html").write_bytes(article("bridge"))
    assert main(["inspect", str(tmp_path / "page.html"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["title"] == "The bridge reopens after repairs"


def test_results_are_utf8_in_any_locale(warehouse, monkeypatch):
    out = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr("sys.stdout", out)
    assert main(["sql", "select title from pages", "--warehouse", str(warehouse)]) == 0
    assert "标题".encode() in out.buffer.getvalue()
