from ada_url import normalize_url
from hypothesis import given
from hypothesis import strategies as st

from tests.udfs.extract.anchors.pages import HOST, links_of
from udfs.hrefs import Addresses, is_plain_address, web_address

PROSE = "The harbour board met on the quay, and agreed to dredge the channel before winter. "


def test_each_other_web_address_is_listed_once():
    links = links_of(
        '<a href="/a#top"><img src="a.png"></a> <a href="a">First</a> <a href="#notes">Notes</a>'
        '<a href="/here">Here</a> <a href="mailto:desk@blog.example">Mail</a>'
        '<a href="javascript:go()">Go</a> <a href="http://[bad">Bad</a>'
        '<a href=" //Other.example/x/../y ">Other</a>'
    )
    assert [(link.url, link.anchor) for link in links] == [
        (f"{HOST}/a", "First"),
        ("https://other.example/y", "Other"),
    ]


def test_addresses_resolve_against_the_base():
    (link,) = links_of('<a href="a">A</a>', head='<base href="https://cdn.example/docs/">')
    assert link.url == "https://cdn.example/docs/a"


def test_a_link_is_in_the_body_if_any_mention_is():
    links = links_of(
        '<nav><a href="/plan">Plan</a> <a href="/about">About</a></nav><article><h1>Dredging</h1>'
        f'<p>{PROSE * 3}</p><p>{PROSE}See <a href="/plan">the plan</a>. {PROSE}</p></article>'
    )
    assert [link.url for link in links if link.in_body] == [f"{HOST}/plan"]


ADDRESS_PARTS = ["http://", "https://", "a.example", "xn--a", "www", "1", "B", "é", "%2e", "%20"]


@given(st.lists(st.sampled_from([*ADDRESS_PARTS, *"/./?#:@-=&'\\ ", "/", ".."])).map("".join))
def test_the_shortcut_for_plain_addresses_agrees_with_the_parser(href):
    url = f"{HOST}/posts/here"
    parsed = web_address(url, href)
    assert Addresses(url)[href] == (None if parsed == url else parsed)


@given(
    st.lists(st.sampled_from(["a", "B", "1", "0x", ".", "-", "xn--", ":80"]), max_size=5),
    st.lists(st.sampled_from([*ADDRESS_PARTS, *"//.?#:@-=&'"]), max_size=5),
)
def test_a_plain_address_is_one_that_the_parser_leaves_alone(host, path):
    url = f"https://{''.join(host)}.example/{''.join(path)}"
    assert not is_plain_address(url) or normalize_url(url) == url


FRAGMENTS = [
    *("<div>", "</div>", "<h1>", "<h2>", "</h2>", "<li>", "<br>", "<dt>", "<td>", "</a>"),
    *('<a href="/a">', '<a href="/b" rel="next">', '<p class="prev">', '<time datetime="x">'),
    *("2021", "Feb 29", "2021-03-04", "25/03/2020", "04/03/2020", "2 days ago", "上一篇", "Next"),
    *("A title", " ", "«", "»"),
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=60).map("".join))
def test_any_markup_gives_distinct_links(body):
    urls = [link.url for link in links_of(body)]
    assert len(urls) == len(set(urls))
    assert set(urls) <= {f"{HOST}/a", f"{HOST}/b"}
