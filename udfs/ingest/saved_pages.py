"""A page that was saved as a file, and the address that it had."""

import re
from urllib.parse import quote, urlsplit

from selectolax.lexbor import LexborHTMLParser

from udfs.ingest.entries import MAX_RECORD_BYTES, Entry, Fetch, capture_entry, reject_entry
from udfs.urls import is_host, site_of, url_key

_HEAD_BYTES = 256 << 10
# What browsers and SingleFile leave in a comment.
_SAVED_FROM = re.compile(
    rb"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )([^\s>]+?)(?:\s|-->)"
)
_OWN_ADDRESS = {'link[rel~="canonical" i]': "href", 'meta[property="og:url"]': "content"}
_INDEX = re.compile(r"(?:^|(?<=/))index\.html?(?=$|\?)")
_ENDING = re.compile(r"\.html?$")
_PACKED = re.compile(r"\.(gz|zstd?|bz2|lz4)$")


def page_entry(body: bytes, folder: str, path: str, base_url: str | None) -> Entry:
    """`path` leads to the file from the input, which is a folder named `folder`."""
    if len(body) > MAX_RECORD_BYTES:
        detail = f"The page is over the limit of {MAX_RECORD_BYTES:,} bytes."
        return reject_entry("record_too_large", detail, None, None, 0)
    if not body:
        return reject_entry("no_html", f"{path} is empty.", None, None, 0)
    if not (url := address(body[:_HEAD_BYTES], folder, _PACKED.sub("", path), base_url)):
        detail = f"{path} does not say where it is from. Add --base-url URL."
        return reject_entry("no_url", detail, None, body, 0)
    return capture_entry(Fetch(url, None, body, status=200, headers=[], presumed_html=True), 0)


def address(head: bytes, folder: str, path: str, base_url: str | None) -> str | None:
    """The address that the page states comes last, since a reprint may name its original."""
    path = quote(_INDEX.sub("", path), safe="/?=&%:@,;+!$'()*")
    top, slash, rest = path.partition("/")
    saved_from = _SAVED_FROM.search(head[:4096])
    if base_url:
        is_mirror = slash and top == urlsplit(base_url).netloc
        url = "/".join(base_url.split("/")[:3]) if is_mirror else base_url.rstrip("/")
        url += f"/{rest if is_mirror else path}"
    elif saved_from and site_of(noted := saved_from[1].decode(errors="replace")):
        return noted
    elif slash and is_host(top):
        url = f"https://{path}"
    elif is_host(folder):
        url = f"https://{folder}/{path}"
    else:
        return _own_address(head)
    own = _own_address(head)
    # A file's name does not tell the scheme, nor whether `.html` was added in saving.
    return own if own and url_key(own) in map(url_key, (url, _ENDING.sub("", url))) else url


def _own_address(head: bytes) -> str | None:
    tree = LexborHTMLParser(head)
    stated = (node.attrs.get(name) for css, name in _OWN_ADDRESS.items() for node in tree.css(css))
    return next((url.strip() for url in stated if url and site_of(url.strip())), None)
