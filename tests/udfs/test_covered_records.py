import gzip
import json

import pytest

from schemas.exclusions import exclusion_for
from tests.archives import article, http, record
from udfs.covered_records import covers_record
from udfs.urls import url_key

PURGED = [exclusion_for("a.example/private"), exclusion_for("a.example/私密")]
PACKED = gzip.compress(record("response", "https://a.example/private/1", http(article("vault"))))


@pytest.mark.parametrize(
    "raw",
    [
        b'{"url": "https://a.example/private/1", "html": "caf\xe9"}',
        b'{"html": "<a href=\\"https://b.example/\\">", "url": "https:\\/\\/a.example\\/private"',
        json.dumps({"url": "https://a.example/私密/1"}).encode()[:-1],
        "https://a.example/私密/1\t<p>正文".encode(),
        b"7,https://www.a.example/private,2024-05-01,<p>one cell too many",
        PACKED[:-40],
        PACKED[:-8] + b"checksum",
    ],
)
def test_a_rejected_record_belongs_to_the_address_in_it(raw):
    assert covers_record(PURGED, None, raw)


@pytest.mark.parametrize(
    ("url", "raw"),
    [
        (None, b'{"url": "https://a.example/private-view", "html": "caf\xe9"}'),
        (None, b'https://b.example/,"<a href=""https://a.example/private/1"">",more'),
        ("https://b.example/", b"It quotes https://a.example/private/1"),
        (None, b"\x1f\x8b\x08 is no gzip"),
    ],
)
def test_the_rejected_records_of_other_pages_stay(url, raw):
    assert not covers_record(PURGED, url and url_key(url), raw)


def test_a_row_whose_url_lacks_its_scheme_covers_record():
    assert covers_record(PURGED, url_key("www.a.example/private/1"), b"<p>Text")
