import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.urls import article_id, site_of, url_key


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
        # These depend on the parser, and most differ between its versions.
        ("https://a.example/x^y?q^z", "example,a)/x%5Ey?q^z"),
        ("https://a.example/a|b[c]`{d} e", "example,a)/a|b[c]%60%7Bd%7D%20e"),
        ("https://a.example/?a|b[c]`{d} 'e'", "example,a)/?a|b[c]`{d}%20%27e%27"),
        ("https://a.example\\a\\%2e%2e\\b", "example,a)/b"),
        ("https://aẞb.example/", "example,xn--ab-gia)/"),
        ("https://aӀb.example/", "example,xn--ab-uyc)/"),
        ("https://xn--a.example/", "example,xn--a)/"),
        ("http://1ا.example/", "http://1ا.example/"),
        ("http://ＷＷＷ．例子。中国/", "xn--fiqs8s,xn--fsqu00a)/"),
        ("http://0xc0.0.2.1/", "192.0.2.1)/"),
        ("http://[2001:DB8:0:0::1]:8080/", "[2001:db8::1]:8080)/"),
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
