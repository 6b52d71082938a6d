import gzip
import hashlib
import io

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from tests.archives import gzipped, http, record
from udfs.ingest import warc_files
from udfs.ingest.warc_files import archive_entries, unpacked_head

URL = "https://a.example/"
BODIES = [hashlib.sha512(bytes([n])).hexdigest().encode() for n in range(4)]
RECORDS = [record("response", f"{URL}{n}", http(body)) for n, body in enumerate(BODIES)]
DICTIONARY = b"".join(RECORDS)


def zstd_frames(records, dictionary=None):
    packer = zstandard.ZstdCompressor(dict_data=dictionary, write_checksum=True)
    return b"".join(map(packer.compress, records))


def zstd_with_dictionary(records):
    stored = zstandard.compress(DICTIONARY)
    frames = zstd_frames(records, zstandard.ZstdCompressionDict(DICTIONARY))
    return b"\x5d\x2a\x4d\x18" + len(stored).to_bytes(4, "little") + stored + frames


PACKINGS = {
    "plain": b"".join,
    "members": gzipped,
    "stream": lambda records: gzip.compress(b"".join(records)),
    "frames": zstd_frames,
    "dictionary": zstd_with_dictionary,
}


def entries(data):
    return list(archive_entries(io.BytesIO(data)))


@pytest.mark.parametrize("packing", PACKINGS)
def test_every_packing_gives_the_same_captures(packing):
    data = PACKINGS[packing](RECORDS)
    assert unpacked_head(io.BytesIO(data), 5) == b"WARC/"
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


@pytest.mark.parametrize("packing", ["members", "frames"])
@pytest.mark.parametrize("damaged", range(4))
def test_a_damaged_member_costs_only_its_own_record(packing, damaged):
    pack = PACKINGS[packing]
    data, start, end = (
        pack(RECORDS),
        len(pack(RECORDS[:damaged])),
        len(pack(RECORDS[: damaged + 1])),
    )
    for at in range(start + (0 if damaged else 4), end):
        found = entries(data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :])
        bodies = [entry.data for entry in found if entry.kind == "capture"]
        if bodies != BODIES:  # a member's header has bytes that mean nothing
            assert bodies == BODIES[:damaged] + BODIES[damaged + 1 :], at
            assert (found[damaged].row["offset"], len(found[damaged].data)) == (start, end - start)


@pytest.mark.parametrize("packing", ["plain", "members"])
def test_a_record_cut_short_costs_none_of_those_written_after_it(packing):
    pack = PACKINGS[packing]
    found = entries(pack(RECORDS[:2])[:-60] + pack(RECORDS[2:]))
    assert [entry.row.get("reason") or entry.data for entry in found] == [
        BODIES[0],
        "damaged_record",
        *BODIES[2:],
    ]


def test_a_page_that_quotes_a_warc_record_is_one_capture():
    [entry] = entries(record("response", URL, http(RECORDS[0])))
    assert entry.data == RECORDS[0]


def test_trailers_are_headers_and_not_part_of_the_body():
    chunks = b"2;note=x\r\nhi\r\n1\r\n!\r\n0\r\nExpires: never\r\n\r\n"
    [entry] = entries(record("response", URL, http(chunks, Transfer_Encoding="chunked")))
    assert (entry.data, entry.row["headers"][-1]) == (b"hi!", ("Expires", "never"))


@pytest.mark.parametrize("body", [b"<html>hello", b"add\r\n" + b"x" * 3000, b""])
def test_a_body_that_its_crawler_dechunked_is_kept_whole(body):
    [entry] = entries(record("response", URL, http(body, Transfer_Encoding="chunked")))
    assert entry.data == body


@pytest.mark.parametrize(
    "first",
    [
        b"HTTP/1.1 100 Continue\r\n\r\n",
        b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\nHTTP/1.1 100 Continue\n\n",
    ],
)
def test_an_interim_response_is_skipped_for_the_final_one(first):
    [entry] = entries(record("response", URL, first + http(b"hi")))
    assert entry.row == entries(record("response", URL, http(b"hi")))[0].row | {
        "warc_headers": entry.row["warc_headers"]
    }


def segments(block):
    rest = {"WARC_Segment_Origin_ID": "<urn:a>"}
    return [
        record("response", URL, block[:9], WARC_Record_ID="<urn:a>", WARC_Segment_Number=1),
        record("continuation", URL, block[9:50], WARC_Segment_Number=2, **rest),
        RECORDS[0],
        record(
            *("continuation", URL, block[50:]),
            **rest,
            WARC_Segment_Number=3,
            WARC_Segment_Total_Length=len(block),
        ),
    ]


def test_segments_are_joined():
    found = entries(gzipped(segments(http(BODIES[1]))))
    assert [entry.data for entry in found if entry.kind != "record"] == BODIES[:2]


@pytest.mark.parametrize("missing", [1, 3])
def test_a_record_that_lacks_a_segment_is_not_a_capture(missing):
    parts = segments(http(BODIES[1]))
    del parts[missing]
    found = [entry for entry in entries(gzipped(parts)) if entry.kind != "record"]
    assert [entry.row.get("reason") for entry in found] == [None, "missing_segments"]


def test_a_record_dated_in_the_future_is_rejected():
    [entry] = entries(record("response", URL, http(), date="9999-12-31T23:59:59Z"))
    assert (entry.row["reason"], entry.row["url"]) == ("bad_fetch_time", URL)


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


@pytest.mark.parametrize("more", [b"", b" 200 0a1b - 77 a.arc"], ids=["version 1", "version 2"])
def test_an_arc_record_is_the_same_capture_as_its_warc_equivalent(more):
    info, block = (
        b"1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n",
        http(b"hi"),
    )
    arc = b"filedesc://a.arc 0.0.0.0 20240301100000 text/plain%s %d\n%s\n" % (more, len(info), info)
    arc += b"%s 192.0.2.1 20240301100000 text/html%s %d\n%s\n" % (
        URL.encode(),
        more,
        len(block),
        block,
    )
    header, capture = entries(arc)
    assert header.row["record_type"] == "warcinfo"
    assert capture.row["capture_id"] == entries(record("response", URL, block))[0].row["capture_id"]
