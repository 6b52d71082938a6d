import pytest

from udfs.ingest.saved_pages import address, page_entry

BASE = "https://a.example/news/"
CANONICAL = '<link rel="canonical" href="{}">'.format


@pytest.mark.parametrize(
    ("html", "folder", "path", "base_url", "url"),
    [
        ("", "saved", "may/index.html", BASE, f"{BASE}may/"),
        ("", "saved", "a b#1.html", BASE.rstrip("/"), f"{BASE}a%20b%231.html"),
        ("", "saved", "a.example/news/x.html", BASE, f"{BASE}x.html"),
        ("", "saved", "a.example/news/x.html", None, f"{BASE}x.html"),
        ("", "www.a.example", "index.html?p=2", None, "https://www.a.example/?p=2"),
        ("", "saved", "v1.2/x.html", None, None),
        (CANONICAL("http://a.example/x"), "a.example", "x.html", None, "http://a.example/x"),
        (CANONICAL("https://wire.example/x"), "saved", "x.html", BASE, f"{BASE}x.html"),
        (CANONICAL(f"{BASE}x"), "saved", "Rain.html", None, f"{BASE}x"),
        (f'{CANONICAL("/x")}<meta property="og:url" content="{BASE}">', "", "a.html", None, BASE),
        (f"<!-- saved from url=(0023){BASE} -->{CANONICAL(BASE + 'x')}", "", "a.html", None, BASE),
    ],
)
def test_the_address_of_a_saved_page(html, folder, path, base_url, url):
    assert address(html.encode(), folder, path, base_url) == url


def test_a_page_with_no_address_says_how_to_give_one():
    row = page_entry(b"<html>", "saved", "x.html", None).row
    assert row["reason"] == "no_url"
    assert "--base-url" in row["detail"]
