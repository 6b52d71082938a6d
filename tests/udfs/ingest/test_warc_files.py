import gzip
import hashlib
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.archives import gzipped, http, record
from udfs.ingest import warc_files
from udfs.ingest.warc_files import archive_entries, is_archive

URL = "https://a.example/"
BODIES = [hashlib.sha512(bytes([n])).hexdigest().encode() for n in range(4)]
RECORDS = [record("response", f"{URL}{n}", http(body)) for n, body in enumerate(BODIES)]
PACKINGS = {"plain": b"".join, "members": gzipped, "stream": lambda r: gzip.compress(b"".join(r))}


def entries(data):
    return list(archive_entries(io.BytesIO(data)))


@pytest.mark.parametrize("packing", PACKINGS)
def test_every_packing_gives_the_same_captures(packing):
    data = PACKINGS[packing](RECORDS)
    assert is_archive(data)
    assert [(entry.kind, entry.data) for entry in entries(data)] == [("capture", b) for b in BODIES]


@pytest.mark.parametrize("packing", ["plain", "members"])
def test_an_offset_leads_to_its_record(packing):
    data = PACKINGS[packing](RECORDS)
    assert [entries(data[entry.row["offset"] :])[0].data for entry in entries(data)] == BODIES


@pytest.mark.parametrize("packing", ["plain", "members"])
def test_a_cut_anywhere_keeps_what_is_whole_and_reports_the_rest(packing):
    pack = PACKINGS[packing]
    data, start = pack(RECORDS[:3]), len(pack(RECORDS[:2]))
    for cut in range(start + 1, len(data)):
        *whole, last = entries(data[:cut])
        assert [entry.data for entry in whole] == BODIES[:2], cut
        if last.kind == "reject":
            assert (last.row["reason"], last.data) == ("truncated_file", data[start:cut])
        else:
            assert last.data == BODIES[2]  # only the closing bytes are lost


def test_a_cut_in_a_file_gzipped_as_one_stream_is_reported():
    *whole, last = entries(PACKINGS["stream"](RECORDS)[:-40])
    assert ([entry.data for entry in whole], last.kind) == (BODIES[:3], "reject")


@given(st.data(), st.sampled_from(["plain", "members"]))
def test_damage_never_raises_or_loses_the_records_before_it(data, packing):
    whole, start = PACKINGS[packing](RECORDS), len(PACKINGS[packing](RECORDS[:2]))
    at = data.draw(st.integers(start, len(whole)))
    noise = data.draw(st.binary(min_size=1, max_size=20))
    found = entries(whole[:at] + noise + whole[at + len(noise) :])
    assert [entry.data for entry in found[:2]] == BODIES[:2]
    assert len(found) > 2


def test_a_body_is_dechunked_and_stays_compressed():
    packed = gzip.compress(b"<html>hello")
    chunks = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    block = http(chunks, Transfer_Encoding="Chunked", Content_Encoding="gzip")
    [entry] = entries(record("response", URL, block))
    assert entry.data == packed
    assert entry.row["digest"] == hashlib.sha256(packed).hexdigest()
    assert entry.row["content_encoding"] == "gzip"


def test_other_records_keep_their_bytes():
    request = record("request", URL, b"GET / HTTP/1.1\r\n\r\n")
    [entry] = entries(request)
    assert (entry.kind, entry.row["record_type"], entry.data) == ("record", "request", request)


def test_a_record_with_no_url_or_time_is_rejected_and_the_rest_are_read():
    data = record("response", None, http()) + record("response", URL, date="soon") + RECORDS[0]
    assert [entry.row.get("reason") for entry in entries(data)] == [
        "no_url",
        "bad_fetch_time",
        None,
    ]


def test_a_record_too_large_keeps_its_headers(monkeypatch):
    monkeypatch.setattr(warc_files, "MAX_RECORD_BYTES", 500)
    large, small = entries(record("response", URL, b"x" * 501) + RECORDS[0])
    assert (large.row["reason"], large.row["url"], small.kind) == (
        "record_too_large",
        URL,
        "capture",
    )


def test_an_arc_record_is_the_same_capture_as_its_warc_twin():
    info, block = (
        b"1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n",
        http(b"hi"),
    )
    arc = b"filedesc://a.arc 0.0.0.0 20240301100000 text/plain %d\n%s\n" % (len(info), info)
    arc += b"%s 192.0.2.1 20240301100000 text/html %d\n%s\n" % (URL.encode(), len(block), block)
    header, capture = entries(arc)
    assert header.row["record_type"] == "warcinfo"
    assert capture.row["capture_id"] == entries(record("response", URL, block))[0].row["capture_id"]
