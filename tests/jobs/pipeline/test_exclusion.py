import gzip
import json
import os
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from pyiceberg.avro.file import AvroFile
from pyiceberg.io.pyarrow import PyArrowFileIO

from tests.archives import article, gzipped, http, record
from tests.warehouses import file_stamps, rows, write_dump

PRIVATE, PUBLIC = "https://a.example/private/", "https://a.example/private-view"
# Other pages link to the first. The second has the marker in its address too.
LINKED, SECRET = f"{PRIVATE}1", f"{PRIVATE}zebraword"
MARKERS = ("zebraword", "斑马词")
SHARED = article("library")
LINKING = article("harbour").replace(b"council", f'<a href="{LINKED}">council</a>'.encode())
LINKING = LINKING.replace(b"</head>", f'<link rel="canonical" href="{LINKED}"></head>'.encode())
CHINESE = (
    "<title>斑马词诊所今天重新开放</title><article><h1>斑马词诊所今天重新开放</h1>"
    + "<p>斑马词诊所经过一个冬天的维修，今天重新开放。居民一早就来排队，设备都已更新。</p>" * 3
).encode()
FEED = (
    f"<rss><channel><item><link>{LINKED}</link>"
    "<pubDate>Fri, 01 Mar 2024 08:00:00 +0000</pubDate></item></channel></rss>"
).encode()


def page(url, body, date="2024-03-01T10:00:00Z", **headers):
    return record("response", url, http(body, **headers), date) + record("request", url, b"GET")


def write_crawl(folder):
    """The private pages, in every form in which a warehouse comes to hold a page."""
    (folder / "a.example/private").mkdir(parents=True)
    (folder / "a.example/private/zebraword-saved.html").write_bytes(article("saved Zebraword"))
    records = [
        page(LINKED, article("Zebraword vault")),
        page(LINKED, article("Zebraword crypt"), "2024-03-02T10:00:00Z"),
        page(SECRET, CHINESE),
        page(f"{SECRET}/shared", SHARED),
        page(f"{SECRET}/unreadable", b"Zebraword", Content_Encoding="br"),
        *(
            record("resource", f"urn:{kind}:{SECRET}", b"Zebraword " + kind.encode())
            for kind in ("text", "textFinal", "view", "pageinfo")
        ),
        page(PUBLIC, SHARED),
        page("https://a.example/feed", FEED, Content_Type="application/rss+xml"),
        page("https://b.example/", LINKING),
    ]
    cut = gzip.compress(record("response", f"{SECRET}/cut", http(article("cut Zebraword"))))[:-20]
    (folder / "crawl.warc.gz").write_bytes(gzipped(records) + cut)
    good = json.dumps({"url": "https://c.example/", "html": article("mill").decode()})
    bad = [f'{{"url": "{SECRET}/row", "html": "Zebraword', '{"url": "https://c.example/kept", "']
    (folder / "dump.jsonl").write_text("\n".join([good, *bad]))
    return [folder / name for name in ("crawl.warc.gz", "dump.jsonl", "a.example")]


def decoded(path):
    def text(value):
        if isinstance(value, dict | list | tuple):
            return " ".join(map(text, value.values() if isinstance(value, dict) else value))
        return value.decode(errors="replace") if isinstance(value, bytes) else str(value)

    if path.suffix == ".parquet":
        return text(pq.ParquetFile(path).read().to_pylist())
    if path.suffix == ".avro":
        with AvroFile(PyArrowFileIO().new_input(str(path))) as entries:
            return text([repr(entry) for entry in entries])
    return text(path.read_bytes())


def holding_a_marker(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    found = (path for path in files if any(m in decoded(path).lower() for m in MARKERS))
    return {str(path.relative_to(folder)).partition("/part-")[0] for path in found}


def everything(warehouse, tables):
    return repr([rows(warehouse, name) for name in tables])


@pytest.fixture(scope="module")
def crawled(dateline, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exclusion")
    dateline("run", *write_crawl(folder / "in"), "--keep-history", 7, "--warehouse", folder / "w")
    return folder / "w"


@pytest.fixture
def warehouse(crawled, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return shutil.copytree(crawled, tmp_path / "w")


def test_a_purge_changes_nothing_without_consent(dateline, warehouse, capsys):
    before, at = file_stamps(warehouse), ("--warehouse", warehouse)
    dateline("exclude", PRIVATE, "--purge", *at, status=2)  # pytest gives it no terminal
    assert "--yes" in capsys.readouterr().err
    dateline("exclude", "https://a.example/#/story/12", "--purge", "--yes", *at, status=2)
    assert "the whole site" in capsys.readouterr().err
    dateline("exclude", "https://a.example/privat", "--dry-run", *at)
    assert "Nothing in the warehouse matches" in capsys.readouterr().out

    dateline("exclude", f"{PRIVATE}*", "--purge", "--dry-run", *at)
    said = capsys.readouterr().out
    assert "covers 10 captures" in said
    assert f"the same content, and stay:\n  {PUBLIC}\n" in said
    assert "may quote it, and stay:\n  https://a.example/feed\n  https://b.example/\n" in said
    assert file_stamps(warehouse) == before


def test_excluded_pages_leave_every_result(dateline, warehouse, tmp_path, capsys):
    at = ("--warehouse", warehouse)
    derived = ("pages", "links", "articles", "stories", "context", "events", "day_clusters")
    assert LINKED in everything(warehouse, ["links"])
    dateline("exclude", PRIVATE, *at)
    assert PRIVATE not in everything(warehouse, derived)
    assert "vault" not in everything(warehouse, derived)
    assert {row["site"] for row in rows(warehouse, "articles")} == {f"{x}.example" for x in "abc"}

    exports = tmp_path / "exports"
    exports.mkdir()
    dateline("export", "warc", "--output", exports / "all.warc", *at)
    assert b"library" in (exports / "all.warc").read_bytes()
    for name in ("captures", "payloads", "records", "rejects", "versions"):
        dateline("export", name, "--output", exports / f"{name}.parquet", *at)
    assert holding_a_marker(exports) == set()
    assert "c.example/kept" in decoded(exports / "records.parquet")
    capsys.readouterr()
    dateline("trace", "vault", "--json", *at)
    assert capsys.readouterr().out.strip() == "[]"

    later = [(f"{PRIVATE}3", article("cellar"), None), ("https://d.example/", LINKING, None)]
    dateline("run", write_dump(tmp_path / "2.parquet", later), "--until", "extract", *at)
    assert PRIVATE not in everything(warehouse, ["pages"])
    assert "cellar" in everything(warehouse, ["payloads"])


def test_a_purge_leaves_no_word_of_the_pages(dateline, warehouse, tmp_path):
    at, cache = ("--warehouse", warehouse), Path(os.environ["XDG_CACHE_HOME"])
    dateline("trace", "zebraword", *at)
    (warehouse / "_dataframe-killed").mkdir()
    write_dump(warehouse / "_dataframe-killed/part-0.parquet", [(SECRET, b"Zebraword", None)])
    cached = [path for path in cache.rglob("*") if path.is_file()]
    assert cached
    holding = holding_a_marker(warehouse)
    assert {"events", "_state/day_clusters", "_state/term_counts", "_dataframe-killed"} < holding
    shards = {row["shard"] for row in rows(warehouse, "index_files")}

    dateline("exclude", PRIVATE, "--purge", "--yes", *at)
    assert holding_a_marker(warehouse) == set()
    # The index is compressed in its own way, so no search of its bytes would tell.
    assert shards.isdisjoint(row["shard"] for row in rows(warehouse, "index_files"))
    assert not any(path.exists() for path in cached)
    stay = {SHARED, FEED, LINKING, article("mill")}
    assert {row["body"] for row in rows(warehouse, "payloads")} == stay
    [kept] = [row["raw"] for row in rows(warehouse, "records") if row["reason"]]
    assert b"c.example/kept" in kept and len(rows(warehouse, "rejects")) == 1
    ids = {row["article_id"] for row in rows(warehouse, "articles")}
    assert {row["article_id"] for row in rows(warehouse, "changes")} == ids
    counts = {row["term"]: row["stories"] for row in rows(warehouse, "term_counts")}
    assert counts[""] == counts["engineer"] == len(rows(warehouse, "context"))

    dateline("ingest", *write_crawl(tmp_path / "again"), *at)
    assert holding_a_marker(warehouse) == set()
    dateline("verify", *at)
