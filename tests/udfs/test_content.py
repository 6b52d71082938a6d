import gzip
import zlib

import pyarrow as pa
import pytest

from udfs import content
from udfs.content import BadEncoding, as_text, decompress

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


CHINESE = "<p>渡轮今日恢复通航。码头上的乘客排起了长队，首班船在早上七点准时开出。</p>"


@pytest.mark.parametrize("header", [None, "text/html; charset=gbk"])
def test_utf8_is_read_though_the_page_still_declares_its_old_charset(header):
    page = f"<meta charset=gb2312>{CHINESE}"
    assert as_text(page.encode(), header) == page


@pytest.mark.parametrize(
    ("codec", "header"), [("gbk", None), ("gbk", "charset=gb2312"), ("utf-8", "charset=utf-8")]
)
def test_a_cut_character_spoils_only_itself(codec, header):
    body = "<p>新闻".encode(codec)[:-1] + f"</p>{CHINESE}".encode(codec)
    assert as_text(body, header, "https://news.example.cn/").endswith(CHINESE)


def test_gb2312_means_all_of_gb18030():
    assert as_text("刘䶮𠮷".encode("gb18030"), "text/html; charset=gb2312") == "刘䶮𠮷"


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
