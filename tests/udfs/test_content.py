import gzip
import zlib

import pyarrow as pa
import pytest

from udfs import content
from udfs.content import BadEncoding, decompress

PAGE = b"<html>" + b"words " * 200


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("GZIP", gzip.compress(PAGE, mtime=0)),
        ("deflate", zlib.compress(PAGE)),
        ("deflate", zlib.compress(PAGE, wbits=-15)),
        ("br", pa.compress(PAGE, "brotli", asbytes=True)),
        ("zstd", pa.compress(PAGE, "zstd", asbytes=True)),
        ("deflate, gzip", gzip.compress(zlib.compress(PAGE), mtime=0)),
        ("gzip", PAGE),
        ("br", PAGE),
        ("utf-8", PAGE),
    ],
)
def test_each_encoding_gives_the_page(encoding, body):
    assert decompress(body, encoding) == PAGE


def test_a_brotli_body_may_begin_like_white_space_and_markup():
    page = b"<html>".ljust(121, b"x")
    stored = ((len(page) - 1) << 7 | 0x0B | 1 << 23).to_bytes(3, "little") + page + b"\x03"
    assert stored.startswith(b"\x0b<")
    assert decompress(stored, "br") == page


@pytest.mark.parametrize("coding", ["gzip", "br", "zstd"])
def test_a_truncated_body_gives_the_start_of_the_page(coding):
    page = b"<html>" + " ".join(map(str, range(100_000))).encode()
    body = pa.compress(page, coding.replace("br", "brotli"), asbytes=True)
    start = decompress(body[: len(body) * 3 // 4], coding)
    assert len(start) > len(page) / 3
    assert page.startswith(start)


def test_a_damaged_body_is_an_error_and_not_an_empty_page():
    with pytest.raises(BadEncoding, match="not valid gzip"):
        decompress(gzip.compress(PAGE)[:10] + b"\xff" * 40, "gzip")


def test_a_compression_bomb_is_refused(monkeypatch):
    monkeypatch.setattr(content, "MAX_CONTENT_BYTES", 100)
    with pytest.raises(BadEncoding, match="expands"):
        decompress(gzip.compress(PAGE), "gzip")
