import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemas.url_keys import is_under
from udfs.urls import article_id, key_prefix, site_of, url_key


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://www.a.example/x/?b=2&a=1#top", "example,a)/x?a=1&b=2"),
        ("HTTP://A.Example:80", "example,a)/"),
        ("http://a.example:8080/Case", "example,a:8080)/Case"),
        (" https://user:pw@news.a.example./p/../q?utm_source=x&fbclid=1 ", "example,a,news)/q"),
        ("http://a.example/%7euser/%e4%b8%ad", "example,a)/~user/%E4%B8%AD"),
        ("http://例子.example/中", "example,xn--fsqu00a)/%E4%B8%AD"),
        ("http://a.example/p;jsessionid=12?utmost=1", "example,a)/p?utmost=1"),
        ("http://www.example/", "example,www)/"),
        ("http://192.0.2.1/a", "192.0.2.1)/a"),
        ("dns:a.example", "dns:a.example"),
    ],
)
def test_url_keys_are_part_of_the_format(url, key):
    assert url_key(url) == key


def test_article_ids_are_part_of_the_format():
    assert article_id("abc") == "ba7816bf8f01cfea414140de5dae2223"


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://news.paper.co.uk/a", "paper.co.uk"),
        ("https://writer.github.io/", "writer.github.io"),
        ("http://localhost:8000/", "localhost"),
        ("http://192.0.2.1/", "192.0.2.1"),
        ("a.example/page", None),
    ],
)
def test_site_is_the_registrable_domain(url, site):
    assert site_of(url) == site


@pytest.mark.parametrize(
    ("prefix", "url", "covered"),
    [
        ("https://a.example/news/", "http://www.a.example/news/1", True),
        ("https://a.example/news/", "https://a.example/news/", True),
        ("https://a.example/news/", "https://a.example/news/?page=2", True),
        ("https://a.example/news/", "https://a.example/newsletter", False),
        ("https://a.example/news", "https://a.example/newsletter", True),
        ("a.example", "https://a.example/any", True),
        ("a.example", "https://ab.example/any", False),
        ("a.example", "https://blog.a.example/", False),
    ],
)
def test_a_prefix_covers_every_spelling_of_its_urls(prefix, url, covered):
    assert is_under(url_key(url), key_prefix(prefix)) == covered


HOST_PARTS = ["a", "B", "1", "0x", ".", "-", "xn--", "www.", ":80", "@"]
PATH_PARTS = ["a", "%2e", "%2E", "%7e", "%E4", "%e4", "..", *"//.?%;&='^| !$()*@:"]


@given(
    st.lists(st.sampled_from(HOST_PARTS), max_size=5).map("".join),
    st.lists(st.sampled_from(PATH_PARTS), max_size=8).map("".join),
)
def test_the_shortcut_for_plain_addresses_agrees_with_the_parser(host, path):
    plain, parsed = (url_key(f"{scheme}://{host}.example/{path}") for scheme in ("http", "HTTP"))
    assert plain == parsed or parsed.startswith("HTTP:")  # no web address


@given(st.text(), st.text())
def test_fragment_and_scheme_never_change_a_key(path, fragment):
    address = f"://a.example/{path}x"
    assert url_key(f"http{address}#{fragment}") == url_key(f"https{address}")
