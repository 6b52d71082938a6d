import shutil

from tests.archives import article, gzipped, http, record
from tests.warehouses import file_stamps, rows

PRIVATE, PUBLIC = "https://a.example/private/", "https://a.example/private-view"
SHARED = article("library")


def write_warc(path, pages):
    records = [record("response", url, http(body)) for url, body in pages.items()]
    path.write_bytes(gzipped([*records, *(record("request", url, b"GET") for url in pages)]))
    return path


def everything(warehouse, tables):
    return repr([rows(warehouse, name) for name in tables])


def test_excluding_then_purging(dateline, tmp_path, capsys):
    warehouse, export = tmp_path / "w", tmp_path / "out.warc"
    at = ("--warehouse", warehouse)
    linking = article("harbour").replace(b"council", f'<a href="{PRIVATE}1">council</a>'.encode())
    pages = {f"{PRIVATE}1": article("vault"), f"{PRIVATE}2": SHARED, PUBLIC: SHARED}
    dateline(
        "run", write_warc(tmp_path / "1.warc.gz", pages | {"https://b.example/": linking}), *at
    )
    derived = ("links", "articles", "stories", "context")
    assert PRIVATE in everything(warehouse, ["links"])

    before = file_stamps(warehouse)
    dateline("exclude", PRIVATE, "--purge", "--dry-run", *at)
    assert "covers 2 captures" in capsys.readouterr().out
    assert file_stamps(warehouse) == before

    dateline("exclude", PRIVATE, *at)
    assert PRIVATE not in everything(warehouse, derived)
    assert "vault" not in everything(warehouse, derived)
    for name in ("pages", "articles"):
        assert {row["url"] for row in rows(warehouse, name)} == {PUBLIC, "https://b.example/"}
    dateline("export", "warc", "--output", export, *at)
    assert b"vault" not in export.read_bytes() and b"library" in export.read_bytes()
    dateline("export", "payloads", "--output", tmp_path / "bodies.jsonl", *at)
    assert len((tmp_path / "bodies.jsonl").read_text().splitlines()) == 2
    capsys.readouterr()
    dateline("trace", "vault", "--json", *at)
    assert capsys.readouterr().out.strip() == "[]"

    later = write_warc(tmp_path / "2.warc.gz", {f"{PRIVATE}3": article("cellar")})
    dateline("run", later, "--rebuild", "extract", "--until", "extract", *at)
    assert PRIVATE not in repr([row["url"] for row in rows(warehouse, "pages")])
    assert "cellar" in everything(warehouse, ["payloads"])

    dateline("exclude", PRIVATE, "--purge", *at)
    dateline("ingest", shutil.copy(later, tmp_path / "3.warc.gz"), *at)
    assert {row["body"] for row in rows(warehouse, "payloads")} == {SHARED, linking}
    assert PRIVATE not in everything(warehouse, ["captures", "records", "rejects"])
    dateline("verify", *at)
