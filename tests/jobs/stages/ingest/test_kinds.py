"""Each kind of input, from its file to its entries."""

import base64
import bz2
import csv
import gzip
import io
import json
import zipfile
import zlib
from datetime import UTC, date, datetime

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from jobs.stages.ingest.inputs import list_inputs
from jobs.stages.ingest.plan import ReadOptions, keep_columns, plan_splits
from jobs.warehouse.errors import DatelineError
from tests.archives import gzipped, http, record
from udfs.content import decompress

TIME = "2024-03-01T10:00:00Z"
PAGES = [
    {"url": f"https://a.example/{n}", "fetched_at": TIME, "html": html}
    for n, html in enumerate(['<p class="a">One, two;\r\n三</p>', '<a href="">\\"\t</a>', "<hr>"])
]
SPARK = {"doublequote": False, "escapechar": "\\", "quoting": csv.QUOTE_ALL}
BODIES = [page["html"].encode() for page in PAGES]
RECORDS = [record("response", page["url"], http(page["html"].encode())) for page in PAGES]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([list(rows[0]), *(row.values() for row in rows)])
    return text.getvalue().encode()


def as_lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


def as_parquet(rows):
    pq.write_table(pa.Table.from_pylist(rows), file := io.BytesIO())
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        for name, data in members.items():
            package.writestr(name, data)
    return file.getvalue()


@pytest.fixture
def plan(tmp_path):
    """Of one named file, or of a folder of several."""

    def make(files, **options):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
            (tmp_path / name).write_bytes(data)
        path = tmp_path / next(iter(files)) if len(files) == 1 else tmp_path
        found = plan_splits(list_inputs([str(path)]), reading := ReadOptions(**options))
        keep_columns(found, reading.keep, {})
        return found

    return make


@pytest.fixture
def read(plan):
    def entries(files, **options):
        found = plan(files, **options)
        assert found.unreadable == {}
        return [entry for split in found.splits for entry in split.entries()]

    return entries


def outcomes(entries):
    return [entry.row.get("reason") or entry.data for entry in entries]


def long_window(data):
    """As `zstd --long=31` packs what comes through a pipe."""
    wide = zstandard.ZstdCompressionParameters(window_log=31)
    stream = zstandard.ZstdCompressor(compression_params=wide).compressobj()
    return stream.compress(data) + stream.flush()


def pzstd(*parts):
    frames = map(zstandard.compress, parts)
    return b"".join(b"P*M\x18\x04\0\0\0" + len(f).to_bytes(4, "little") + f for f in frames)


FORMS = {
    "long.jsonl.zst": long_window(as_lines(PAGES)),
    "pzstd.jsonl.zst": pzstd(as_lines(PAGES[:1]), as_lines(PAGES[1:])),
    "pzstd.warc.zst": pzstd(*RECORDS),
    "nested.wacz": zipped(
        {
            "1.wacz": zipped({"archive/a.warc.gz": gzipped(RECORDS[:1])}),
            "2.wacz": zipped({"archive/a.warc.gz": gzipped(RECORDS[1:])}),
            "datapackage.json": "{}",
        }
    ),
    "a.jsonl": as_lines(PAGES),
    "a.json.gz": gzip.compress(as_lines(PAGES[:1])) + gzip.compress(as_lines(PAGES[1:])),
    "a.jsonl.zst": zstandard.compress(as_lines(PAGES)),
    "windows.ndjson": b"\xef\xbb\xbf" + as_lines(PAGES).replace(b"\n", b"\r\n\r\n"),
    "datatrove.jsonl": as_lines([{"html": page["html"], "metadata": page} for page in PAGES]),
    "datatrove.parquet": as_parquet([{"html": page["html"], "metadata": page} for page in PAGES]),
    "a.csv": as_csv(PAGES),
    "a.csv.bz2": bz2.compress(as_csv(PAGES)),
    "a.tsv": as_csv(PAGES, delimiter="\t"),
    "part-00000": as_csv(PAGES),
    "spark.csv": as_csv(PAGES, **SPARK),
    "excel.csv": b"\xef\xbb\xbfsep=;\nOur crawl;;\n\n" + as_csv(PAGES, delimiter=";") + b";;\n \n",
    "a.warc.zst": b"".join(map(zstandard.compress, RECORDS)),
    "a.wacz": zipped(
        {
            "archive/1.warc.gz": gzipped(RECORDS[:2]),
            "archive/2.warc": RECORDS[2],
            "pages/pages.jsonl": as_lines(PAGES),
        }
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_captures(read, name):
    found, expected = read({name: FORMS[name]}), read({"a.warc": b"".join(RECORDS)})
    assert outcomes(found) == BODIES
    assert [e.row["capture_id"] for e in found] == [e.row["capture_id"] for e in expected]


@settings(max_examples=30)
@given(st.lists(st.text('a,;"\\\n\r\t 中'), min_size=1, max_size=4))
def test_any_text_comes_back_from_a_csv_file(read, texts):
    rows = [{**PAGES[0], "html": f"<p>{text}"} for text in texts]
    assert outcomes(read({"a.csv": as_csv(rows)})) == [row["html"].encode() for row in rows]


@settings(max_examples=40)
@given(st.lists(st.text('a,"\\\n\r '), max_size=5))
def test_no_line_of_a_damaged_csv_file_is_lost(read, cells):
    lines = [f"https://a.example/{n}/,{cell}\n" for n, cell in enumerate(cells)]
    found = read({"a.csv": "".join(["url,html\n", *lines]).encode()})
    seen = "".join(f"{entry.row['url']} {entry.data}" for entry in found)
    assert all(f"example/{n}/" in seen for n in range(len(cells)))


def test_a_bad_line_of_json_costs_only_itself(read):
    first, second, _ = as_lines(PAGES).splitlines(keepends=True)
    found = read({"a.jsonl": first + b'{"url": \n[1]\n{"url": "\xe9"}\n{}\n' + second})
    assert outcomes(found) == [BODIES[0], "bad_row", "bad_row", "bad_encoding", "no_url", BODIES[1]]
    assert [entry.row["offset"] for entry in found] == list(range(6))


def test_json_with_no_whole_line_is_explained(plan):
    with pytest.raises(DatelineError, match="no line that is one JSON object"):
        plan({"a.jsonl": as_lines(PAGES).replace(b"\n", b"\r")})


def test_a_key_may_change_its_type_or_come_late(read):
    rows = [{**PAGES[0], "html": "<p>" * 100_000}, {**PAGES[1], "fetched_at": 1709287200}]
    found = read({"a.jsonl": as_lines([*rows, {**PAGES[2], "status": 404}])})
    assert {entry.row["fetched_at"] for entry in found} == {datetime.fromisoformat(TIME)}
    assert [entry.row["status"] for entry in found] == [200, 200, 404]


def test_a_bad_row_of_csv_costs_only_itself(read):
    rows = b"\xe9,2\nhttps://a.example/,,<p>caf\xe9\n1,2,3,4\n"
    found = read({"a.csv": as_csv(PAGES[:1]) + rows + as_csv(PAGES[2:]).partition(b"\n")[2]})
    assert outcomes(found) == [BODIES[0], "bad_row", "bad_encoding", "bad_row", BODIES[2]]
    assert [entry.row["offset"] for entry in found] == list(range(5))


@pytest.mark.parametrize("size", [1, 70, 200])
@pytest.mark.parametrize("quoting", [{}, SPARK])
def test_a_csv_row_may_be_longer_than_a_piece(read, monkeypatch, size, quoting):
    monkeypatch.setattr("udfs.ingest.csv_parsing.PIECE_BYTES", size)
    rows = [*PAGES, {**PAGES[0], "html": '<p>\r\n\n"a",\n' * 5}, *PAGES]
    assert outcomes(read({"a.csv": as_csv(rows, **quoting)})) == [
        row["html"].encode() for row in rows
    ]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["a", '"open', "b", "c"], [b"a", "bad_row", b"b", b"c"]),
        (['"a, b"', '"c\nd"', '"cut, in\na cell'], [b"a, b", b"c\nd", "bad_row"]),
        (['"a, b"', '"Stop" he said', 'a 5" nail'], [b"a, b", "bad_row", b'a 5" nail']),
        (['"Stop" he said', "b"], [b'"Stop" he said', b"b"]),
        (
            ['"a,b"', '"open', "c", '"d"', '"e,f"', '"g,h"', '"i,j"'],
            [b"a,b", *["bad_row"] * 3, b"e,f", b"g,h", b"i,j"],
        ),
        (["'tis so", "the dogs'"], [b"'tis so", b"the dogs'"]),
        ([' "a, b"', ' "c"'], [b"a, b", b"c"]),
        ([r'"C:\\new, \"x\""', r"C:\temp"], [rb'C:\new, "x"', rb"C:\temp"]),
        ([r'"C:\\new, ""x"""', '"a\\"'], [rb'C:\\new, "x"', b"a\\"]),
        (["a" * 300_000 + ".", r'"\"Stop\"."'], [b"a" * 300_000 + b".", b'"Stop".']),
        (["a\r", "b", "c\r\r"], [b"a", b"b", b"c"]),
    ],
    ids=[
        *("unclosed", "cut", "inner", "speech", "swallowed", "apostrophes", "spaces"),
        *("spark", "standard", "spark late", "mixed endings"),
    ],
)
def test_quotes_in_csv(read, cells, expected):
    lines = [f"https://a.example/{n},{cell}" for n, cell in enumerate(cells)]
    assert outcomes(read({"a.csv": "\n".join(["url,text", *lines]).encode()})) == expected


GBK = '<html><p class="a">苹果\\\n'.encode("gbk")
WRITTEN = {
    "spark": lambda body: base64.b64encode(body).decode(),
    "mime": lambda body: base64.encodebytes(body).decode(),
    "pandas": repr,
    "duckdb": lambda body: duckdb.execute("select ?::blob::text", [body]).fetchall()[0][0],
    "postgres": lambda body: f"\\x{body.hex()}",
}


@pytest.mark.parametrize("writer", WRITTEN)
@pytest.mark.parametrize("column", ["html", "content"])
def test_bytes_that_were_written_as_text_come_back(read, writer, column):
    bodies = [
        GBK * 9,
        *(pack(GBK * 9) for pack in (gzip.compress, zlib.compress, zstandard.compress)),
    ]
    found = read(
        {"a.jsonl": as_lines({"url": TEXT["url"], column: WRITTEN[writer](b)} for b in bodies)}
    )
    assert [decompress(e.data, e.row["content_encoding"]) for e in found] == [GBK * 9] * 4
    assert all(e.row["is_html"] and not e.row["transcoded"] for e in found)


@pytest.mark.parametrize("html", ["NotFound", r"<script>a = '\x3C'</script>", "b'day <b>mate</b>"])
def test_a_page_is_not_taken_for_escaped_bytes(read, html):
    assert outcomes(read({"a.csv": as_csv([{**PAGES[0], "html": html}])})) == [html.encode()]


@pytest.mark.parametrize("form", [as_csv, as_lines, as_parquet])
def test_each_row_of_a_content_column_is_a_page_or_a_text(read, form):
    kinds = {
        ("robots.txt", "User-agent: *"): "response",
        ("1", "It rained."): "conversion",
        ("2", "Use the <div> tag with <b>care</b>.\nEnd it with </div>, too."): "conversion",
        ("3", "<!doctype html><p>It rained."): "response",
        ("4", "It rained.<br>It stopped.<br>It rained."): "response",
    }
    more = {"date": TIME, "summary": "<p>Rain</p>"}
    rows = [{"url": TEXT["url"] + path, "content": body, **more} for path, body in kinds]
    found = [entry.row for entry in read({"dump": form(rows)})]
    assert [row["record_type"] for row in found] == list(kinds.values())
    assert [row["is_html"] for row in found] == [False, False, False, True, True]
    assert all((row["fetched_at"] is None) == (row["record_type"] == "conversion") for row in found)


def test_an_empty_part_does_not_stop_its_folder(read):
    parts = {"0.parquet": as_parquet(PAGES), "1.parquet": b"", "2.parquet": as_parquet([])}
    parts |= {"3.warc.gz": gzip.compress(b""), "4.csv": b"url,html\n"}
    assert outcomes(read(parts)) == BODIES


def test_a_cut_zstandard_file_is_not_taken_for_whole(plan):
    rows = [{**PAGES[0], "html": f"<p>{n}"} for n in range(30_000)]
    [split] = plan({"a.jsonl.zst": zstandard.compress(as_lines(rows))[:-20]}).splits
    with pytest.raises(OSError, match="cut short"):
        list(split.entries())


def test_damage_in_a_wacz_costs_one_record(read):
    data = bytearray(zipped({"archive/a.warc.gz": gzipped(RECORDS)}))
    data[data.index(gzipped(RECORDS[1:2])) + 40] ^= 0x55
    assert outcomes(read({"a.wacz": data})) == [BODIES[0], "damaged_record", BODIES[2]]


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("a.pdf", b"%PDF-1.7", "a PDF file"),
        ("a.xlsx", zipped({"xl/workbook.xml": ""}), "ZIP or Office file"),
        ("a.json", json.dumps(PAGES, indent=1).encode(), "one JSON document"),
        ("a.csv", as_csv(PAGES).decode().encode("utf-16"), "UTF-16"),
        ("a.xml", b"<?xml version='1.0'?><rss>", "an XML file"),
        ("a.warc.gz", b"", "empty"),
    ],
)
def test_another_kind_of_file_is_named(plan, name, data, kind):
    [message] = plan({name: data}).unreadable.values()
    assert kind in message
    assert "Dateline reads Parquet, JSON Lines" in message


TEXT = {"url": "https://a.example/", "text": "It rained."}


@pytest.mark.parametrize("form", [as_csv, as_lines, as_parquet])
@pytest.mark.parametrize("column", ["text", "content"])
def test_a_text_keeps_its_title_and_date(read, form, column):
    row = {"url": TEXT["url"], column: "1 < 2.", "title": "雨", "date": "7 May 2024 23:30 -05:00"}
    [entry] = read({"texts": form([row])})
    assert (entry.data, entry.row["record_type"]) == (b"1 < 2.", "conversion")
    assert [value for _, value in entry.row["headers"]] == ["雨", "2024-05-07T23:30:00-05:00"]
    assert entry.row["fetched_at"] is None


def test_the_date_in_fineweb_is_that_of_the_fetch(read):
    [entry] = read({"a.parquet": as_parquet([{**TEXT, "dump": "CC-MAIN", "date": TIME}])})
    assert (entry.row["fetched_at"], entry.row["headers"]) == (datetime.fromisoformat(TIME), [])


def test_an_unusable_text_has_a_reason(read):
    rows = [
        {**TEXT, "text": " "},
        *({**TEXT, "date": day} for day in ("01/02/2024", "9999-01-01", 45364)),
    ]
    assert outcomes(read({"a.jsonl": as_lines(rows)})) == ["no_text", *["bad_published_time"] * 3]


def test_only_the_texts_of_a_wet_file_are_captures(read):
    records = [
        record("conversion", TEXT["url"], b"Rain\nIt rained.", Content_Type="text/plain"),
        record("conversion", TEXT["url"], b"GIF89a", Content_Type="image/gif"),
    ]
    assert [e.kind for e in read({"a.warc.wet.gz": gzipped(records)})] == ["capture", "record"]


def test_what_lies_beside_a_crawl_is_read_only_if_it_is_a_dump_of_pages(plan):
    side = {"index.html": b"<html>", "labels.jsonl": as_lines([TEXT]), "log.csv": b"a,b\n1,2"}
    found = plan({"a.warc": RECORDS[0], "more.jsonl": as_lines(PAGES), **side})
    assert [file.below for file in found.files] == ["a.warc", "more.jsonl"]
    assert len(found.skipped) == 3


def test_a_mirror_gives_its_pages_and_not_their_parts(read):
    names = ("index.html", "news/a?p=2", "a.css", "a_files/frame.html", "index.html.orig")
    found = read({f"a.example/{name}": b"p {}" if "css" in name else b"<html>" for name in names})
    assert [e.row["url"] for e in found] == ["https://a.example/", "https://a.example/news/a?p=2"]


def test_kept_columns_have_the_widest_type_of_their_kind(plan):
    values = {
        "n": 7,
        "tags": ["a"],
        "day": date(2024, 3, 1),
        "at": datetime.now(UTC),
        "o": {"k": 1},
    }
    keep = {name: name.upper() for name in values} | {"inner": "o.k"}
    found = plan({"a.parquet": as_parquet([PAGES[0] | values])}, keep=keep)
    types = ["bigint", "array<string>", "date", "timestamp", "string", "bigint"]
    assert list(found.kept.values()) == types
    assert next(found.splits[0].entries()).row["kept"] == values | {"o": '{"k": 1}', "inner": 1}


def test_a_kept_value_of_another_type_is_converted_or_refused(read):
    rows = [PAGES[0] | {"n": 1}, *(PAGES[1] | {"n": value} for value in ("2", None, "many"))]
    files = {
        "a.jsonl": as_lines(rows[:1]),
        "b.csv": as_csv(rows[1:]),
        "c.jsonl": as_lines(PAGES[:1]),
    }
    found = [e.row.get("reason") or e.row["kept"]["n"] for e in read(files, keep={"n": "n"})]
    assert found == [1, 2, None, "bad_kept_value", None]


def test_a_column_to_keep_must_exist(plan):
    with pytest.raises(DatelineError, match=r"no column topic to keep \(found: url, fetched_at"):
        plan({"a.csv": as_csv(PAGES)}, keep={"topic": "topic"})
