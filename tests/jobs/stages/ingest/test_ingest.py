import gzip

import pytest
from warcio.archiveiterator import ArchiveIterator

from jobs.stages import ingest
from tests.archives import article, gzipped, http, record
from tests.warehouses import rows, write_dump
from udfs.ingest.warc_records import sha1_digest

SITE = "https://a.example"
PACKED = gzip.compress(article("bridge"), mtime=0)
ORIGINALS = [
    record("warcinfo", None, b"software: none"),
    record("response", f"{SITE}/bridge", http(PACKED, Content_Encoding="gzip", ETag='"v1"')),
    record("response", f"{SITE}/old", http(article("old"), "301 Moved", Location="/bridge")),
    record("response", f"{SITE}/gone", http(article("error"), "404 Not Found")),
    record("response", f"{SITE}/broken", http(b"\x1f\x8b" + b"\xff" * 30, Content_Encoding="gzip")),
    record("resource", f"{SITE}/logo", b"GIF89a", Content_Type="image/gif"),
]
LATER = "2024-04-01T00:00:00Z"
REVISITS = [
    record("revisit", f"{SITE}/mirror", date=LATER, WARC_Payload_Digest=sha1_digest(PACKED)),
    record("revisit", f"{SITE}/bridge", http(status="304 Not Modified", ETag='"v1"'), date=LATER),
]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "originals.warc.gz").write_bytes(gzipped(ORIGINALS))
    (folder / "revisits.warc").write_bytes(b"".join(REVISITS) + ORIGINALS[1][:-50])
    page = (f"{SITE}/pier", article("pier"), None)
    write_dump(folder / "dump.parquet", [page, page, (None, None, None), (None, None, None)])
    return folder


@pytest.fixture(scope="module")
def warehouse(dateline, inputs, tmp_path_factory):
    # Spark reads paths as patterns, and as URIs.
    path = tmp_path_factory.mktemp("ingest") / "仓库 [1] 100%"
    dateline("run", inputs, "--warehouse", path, "--until", "extract", "--batch", "2024-04-01")
    return path


def test_every_record_is_counted_once(warehouse):
    [run] = [row for row in rows(warehouse, "runs") if row["stage"] == "ingest"]
    counts = {pair["name"]: pair["count"] for pair in run["counts"] if pair["count"]}
    del counts["input_bytes"]
    assert counts == {"captures": 8, "repeats": 1, "other_records": 1, "rejects": 3}
    assert run["rows_in"] == sum(counts.values())
    assert sorted((row["stage"], row["reason"]) for row in rows(warehouse, "rejects")) == [
        ("extract", "bad_content_encoding"),
        ("ingest", "no_url"),
        ("ingest", "no_url"),
        ("ingest", "truncated_file"),
    ]
    assert sum(row["record_type"] == "rejected" for row in rows(warehouse, "records")) == 3


def test_redirects_error_pages_and_images_are_not_pages(warehouse):
    titles = {row["url"].removeprefix(SITE): row["title"] for row in rows(warehouse, "pages")}
    assert titles == {
        "/bridge": "The bridge reopens after repairs",
        "/mirror": "The bridge reopens after repairs",
        "/pier": "The pier reopens after repairs",
    }
    assert {row["batch"] for row in rows(warehouse, "pages")} == {"2024-04-01"}


def test_a_revisit_finds_its_body_whichever_came_first(dateline, inputs, warehouse, tmp_path):
    dateline("ingest", inputs / "revisits.warc", "--warehouse", tmp_path)
    assert [row["digest"] for row in rows(tmp_path, "captures")] == [None, None]
    dateline("ingest", inputs, "--warehouse", tmp_path)
    captures = rows(tmp_path, "captures", without=["batch"])
    assert captures == rows(warehouse, "captures", without=["batch"])
    revisits = [row for row in captures if row["record_type"] == "revisit"]
    assert sorted((row["status"], row["content_encoding"]) for row in revisits) == [
        (200, "gzip"),
        (304, "gzip"),
    ]


def test_the_same_records_under_another_name_add_nothing(dateline, inputs, warehouse, tmp_path):
    tables = ("captures", "payloads", "records", "pages", "rejects")
    before = [rows(warehouse, name) for name in tables]
    for path in inputs.iterdir():
        (tmp_path / f"copy of {path.name}").write_bytes(path.read_bytes())
    dateline("run", tmp_path, "--warehouse", warehouse, "--until", "extract")
    assert [rows(warehouse, name) for name in tables] == before


def test_a_record_that_two_tasks_read_is_stored_once(dateline, tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "MIN_TASK_BYTES", 1)
    (tmp_path / "a.warc").write_bytes(b"".join(ORIGINALS[:3]))
    (tmp_path / "b.warc").write_bytes(b"".join(ORIGINALS[::-1]))
    dateline("ingest", *tmp_path.glob("*.warc"), "--warehouse", tmp_path / "w")
    captures, payloads = rows(tmp_path / "w", "captures"), rows(tmp_path / "w", "payloads")
    assert sorted(row["digest"] for row in payloads) == sorted(row["digest"] for row in captures)
    assert len(payloads) == 5
    assert [row["source"] for row in rows(tmp_path / "w", "records")] == [str(tmp_path / "a.warc")]


def test_an_exported_warc_is_valid_and_has_the_stored_bytes(dateline, warehouse, tmp_path):
    output = tmp_path / "out.warc.gz"
    dateline("export", "warc", "--warehouse", warehouse, "--output", output)
    with output.open("rb") as file:
        for each in ArchiveIterator(file, check_digests="raise"):
            each.raw_stream.read()
            assert each.rec_headers["WARC-Record-ID"]
    dateline("ingest", output, "--warehouse", tmp_path / "again")

    def fetches(path):
        return {
            (r["url"], r["fetched_at"], r["status"], r["digest"]) for r in rows(path, "captures")
        }

    assert fetches(tmp_path / "again") == fetches(warehouse)


def test_an_unreadable_file_stops_the_run_unless_skipped(dateline, inputs, tmp_path, capsys):
    whole = (inputs / "dump.parquet").read_bytes()
    (tmp_path / "cut.parquet").write_bytes(whole[:100])
    (tmp_path / "rotten.parquet").write_bytes(whole[:4] + b"\xff" * 60 + whole[64:])
    warehouse = tmp_path / "w"
    dateline("ingest", tmp_path / "cut.parquet", "--warehouse", warehouse, status=1)
    assert not warehouse.exists()
    dateline("ingest", tmp_path / "rotten.parquet", "--warehouse", warehouse, status=1)
    assert "rotten.parquet" in capsys.readouterr().err
    assert rows(warehouse, "captures") == []

    files = (*tmp_path.glob("*.parquet"), inputs / "originals.warc.gz")
    dateline("ingest", *files, "--warehouse", warehouse, "--skip-unreadable")
    assert [row["reason"] for row in rows(warehouse, "rejects")] == ["unreadable_file"] * 2
    assert len(rows(warehouse, "captures")) == 5
