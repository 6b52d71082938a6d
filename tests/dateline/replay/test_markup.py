import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from dateline.replay.addresses import Rewriter, web_url
from dateline.replay.markup import rewrite_html

AT = "/web/2024/"


def rewritten(html, banner="<hr>"):
    return rewrite_html(html, "https://a.example/news/one", "2024", banner)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<a href="two?x=1&amp;y#z">', f'href="{AT}https://a.example/news/two?x=1&amp;y#z"'),
        ("<A HREF=//b.example>", f'href="{AT}https://b.example/"'),
        ('<a href="../../../../api">', f'href="{AT}https://a.example/api"'),
        ('<a href="#top">', 'href="#top"'),
        ('<a href=" java\nscript:go()">', "<a>"),
        ('<a href="mailto:a@b.example">', '<a title="mailto:a@b.example">'),
        ('<a target=_top></a><a target="main"></a>', "<a></a><a></a>"),
        ("<base target=in><a></a><iframe name=in></iframe>", '<a target="in">'),
        ('<base href="http://b.example/x/"><img src="i">', f'src="{AT}http://b.example/x/i"'),
        ('<img src="dot.gif" data-src="/big.jpg">', f' src="{AT}https://a.example/big.jpg"'),
        (
            '<img srcset="/a,b.png 1x, /c.png, /d.png 2x">',
            f"{AT}https://a.example/a,b.png 1x, {AT}https://a.example/c.png, {AT}https",
        ),
        ('<body background="/b.gif">', f'background="{AT}https://a.example/b.gif"'),
        ('<iframe src="/ad"></iframe>', 'src="/web/2024fr_/https://a.example/ad"'),
        ('<svg><a xlink:href="http://b.example/"/></svg>', f'href="{AT}http://b.example/"'),
        ('<noscript><img src="/n.png"></noscript>', f'src="{AT}https://a.example/n.png"'),
        ("<style>p>b{background:url(/b)}</style>", f'p>b{{background:url("{AT}https://a.example/b'),
        ('<p style="background:url(/b)">', f"url(&quot;{AT}https://a.example/b&quot;)"),
        ('<link rel=StyleSheet href="/s" integrity=x>', f'href="{AT}https://a.example/s">'),
        ('<meta http-equiv=Refresh content="0; URL=/new">', f'<a href="{AT}https://a.example/new"'),
    ],
)
def test_references_lead_into_the_archive(html, expected):
    assert expected in rewritten(html)


@pytest.mark.parametrize(
    "html",
    [
        '<link rel="preconnect" href="https://live.example">',
        '<link rel="stylesheet dns-prefetch" href="https://live.example">',
        '<script src="https://live.example/s.js">fetch("https://live.example")</script>',
        '<a ping="https://live.example">',
        '<iframe srcdoc="<a href=https://live.example>"></iframe>',
        '<template shadowrootmode=open><a href="https://live.example"></a></template>',
        '<svg><a><set attributeName="href" to="https://live.example"><set/></set></a></svg>',
    ],
)
def test_what_cannot_be_rewritten_is_dropped(html):
    assert "live.example" not in rewritten(html)


def test_a_query_is_written_in_the_encoding_of_its_page_and_a_path_in_utf8():
    html = rewrite_html('<a href="/果?q=果😀#果">', "https://a.example/", "2024", "", "gbk")
    assert "/%E6%9E%9C?q=%B9%FB%26%23128512%3B#%E6%9E%9C" in html


def test_links_and_frames_keep_the_requested_time_and_resources_take_the_pages():
    html = "<a href=/a></a><img src=/i><iframe name=in src=/f></iframe><a href=/b target=in></a>"

    def starts(banner):
        page = LexborHTMLParser(rewrite_html(html, "https://a.example/", "2024", banner, asked="3"))
        return [
            (n.attrs.get("href") or n.attrs["src"]).split("/")[2] for n in page.css("[href], [src]")
        ]

    assert starts("<hr>") == ["3", "2024", "3fr_", "3if_"]
    assert starts("") == ["3if_", "2024", "3fr_", "3if_"]


def test_the_doctype_stays_as_written():
    doctype = '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">'
    assert rewritten(f"<!-- old -->\n{doctype}<p>").startswith(f"{doctype}<html>")
    assert rewritten("<p>").startswith("<html>")


@pytest.mark.parametrize("html", ["", "<p>text"])
def test_the_banner_comes_first_and_keeps_its_links(html):
    banner = '<div><a href="/url">History</a></div>'
    assert f"<body>{banner}" in rewritten(html, banner)


@given(st.lists(st.sampled_from([*"/.?#\\a %", "..", "%2e", "http://b.example"])).map("".join))
def test_the_shortcut_for_plain_addresses_agrees_with_the_parser(reference):
    base, reference = "https://a.example/news/one?x", reference.strip()
    if reference[:1] != "#" and (url := web_url(reference, base)):
        assert Rewriter(base, "2024")(reference) == AT + url


PIECES = [
    *("<a href=", "<img src=", "<base href=", "<svg>", "<table>", "<frameset>", "<style>", "<!--"),
    *("</style>", "url(", '"', "'", ">", " ", "\\", "//", "http:", "b.example", "..", "/", "页"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_no_markup_keeps_an_address_outside_the_archive(html):
    for node in LexborHTMLParser(rewritten(html, "<div></div>")).css("[href], [src]"):
        for address in filter(None, map(node.attributes.get, ("href", "src"))):
            assert address.startswith((AT, "/web/2024fr_/", "about:invalid"))
