import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.date.feeds import feed_rows, read_feed

URL = "https://a.example/feed"


def rss(*items, link="https://a.example/1"):
    body = "".join(f"<item><link>{link}</link><pubDate>{when}</pubDate></item>" for when in items)
    return f"<rss><channel><title>新闻</title><pubDate>2020-01-01</pubDate>{body}</channel></rss>"


def read(xml, encoding="utf-8"):
    return [" ".join(map(str, entry)) for entry in read_feed(xml.encode(encoding), URL)]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Mon, 01 Mar 2021 07:00:00 +0800", "2021-03-01 2021-02-28 23:00:00+00:00 480"),
        ("Mon, 01 Mar 2021 07:00:00 -0000", "2021-03-01 2021-03-01 07:00:00+00:00 0"),
        ("<![CDATA[ 2021-03-01T07:00:00Z ]]>", "2021-03-01 2021-03-01 07:00:00+00:00 0"),
        ("Mon, 01 Mar 2021 07:00:00 CST", "2021-03-01 None None"),
        ("Mon, 01 Mar 2021 00:00:00 GMT", "2021-03-01 None None"),
        ("2021-03-01 07:00:00", "2021-03-01 None None"),
    ],
)
def test_the_times_of_rss(written, expected):
    assert read(rss(written)) == [f"https://a.example/1 feed {expected}"]


def test_placeholders_and_the_time_of_the_build_are_not_dates():
    assert read(rss("Thu, 01 Jan 1970 00:00:00 GMT", "9999-12-31T23:59:59Z", "soon", "")) == []
    assert read(rss(*["2021-03-01T07:00:00Z"] * 5)) == []


def test_atom_tells_publication_from_a_change():
    feed = """<feed xmlns="http://www.w3.org/2005/Atom">
      <entry><link rel="replies" href="/1#comments"/><link href="/1"/>
        <updated>2022-01-01</updated><published>2021-03-01</published></entry>
      <entry><link rel="alternate" href="/2"/><updated>2022-01-01</updated></entry>
      <entry><link href="https://b.example/3"/><published>2021-03-03</published></entry>
    </feed>"""
    assert read(feed) == [
        "https://a.example/1 feed 2021-03-01 None None",
        "https://a.example/2 sitemap 2022-01-01 None None",
        "https://b.example/3 cited 2021-03-03 None None",
    ]


@pytest.mark.parametrize(
    "place",
    ["#comment-71", "/comment-page-2/#comment-9", "?showComment=17#c42", "#p12", "#block-5f3a"],
)
def test_a_comment_or_an_update_does_not_date_its_page(place):
    assert read(rss("2021-03-01", link=f"https://a.example/1{place}")) == []


@pytest.mark.parametrize("mark", ["#ref=rss", "#xtor=RSS-3208", "#atom-everything", "#rss2"])
def test_a_tracking_fragment_changes_nothing(mark):
    assert read(rss("2021-03-01", link=f"https://a.example/1{mark}")) == read(rss("2021-03-01"))


@pytest.mark.parametrize(
    "sign", ['<t:in-reply-to xmlns:t="urn:t"/>', "<guid>https://a.example/?p=1#comment-7</guid>"]
)
def test_a_comment_may_link_to_the_bare_post(sign):
    assert read(rss("2021-03-01").replace("</item>", f"{sign}</item>")) == []


def test_links_are_resolved_against_xml_base():
    day = "<published>2021-03-01</published>"
    feed = f"""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/">
      <entry><link href="1"/>{day}</entry>
      <entry xml:base="2021/"><link href="2"/>{day}</entry>
      <entry xml:base="2021/"><link xml:base="../old/" href="3"/>{day}</entry>
    </feed>"""
    paths = [entry.split()[0].removeprefix("https://a.example") for entry in read(feed)]
    assert paths == ["/blog/1", "/blog/2021/2", "/blog/old/3"]


def test_a_link_that_is_cut_short_dates_no_other_page():
    assert read("<rss><item><pubDate>2021-03-01</pubDate><link>https://a.example/12") == []


def test_a_news_sitemap_gives_publication_and_a_plain_one_a_change():
    sitemap = """<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:n="urn:news">
      <url><loc>https://a.example/1</loc><lastmod>2022-01-01</lastmod>
        <n:news><n:publication_date>2021-03-01</n:publication_date></n:news></url>
      <url><loc> https://a.example/2 </loc><lastmod>2022-01-01</lastmod></url>
      <url><loc>https://a.example/3</loc></url>
    </urlset>"""
    assert [entry.split()[1:3] for entry in read(sitemap)] == [
        ["feed", "2021-03-01"],
        ["sitemap", "2022-01-01"],
    ]


def test_an_untidy_feed_reads_as_a_clean_one():
    clean = rss("2021-03-01", link="https://a.example/?a=1&amp;b=2")
    assert read(clean) == ["https://a.example/?a=1&b=2 feed 2021-03-01 None None"]
    assert read(f'\n <?xml version="1.0" encoding="gb2312"?>{clean}', "gb2312") == read(clean)
    assert read(clean, "utf-16") == read(clean)
    assert read(clean.replace("&amp;", "&").replace("新闻", "&nbsp;\x0b")) == read(clean)
    assert read(clean.removesuffix("</channel></rss>")) == read(clean)
    assert read(rss("2021-03-01", link="<![CDATA[https://a.example/?a=1&b=2]]>")) == read(clean)


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "note").write_text("from-a-file")
    declared = f'<!DOCTYPE rss [<!ENTITY note SYSTEM "{(tmp_path / "note").as_uri()}">]>'
    (entry,) = read(declared + rss("2021-03-01", link="https://a.example/&note;"))
    assert "from-a-file" not in entry


def rows(body, encoding=None):
    capture = dict.fromkeys(("content_type", "source", "offset", "batch"))
    capture |= {"capture_id": "id", "url": URL, "content_encoding": encoding}
    return [(table.name, row) for table, some in feed_rows([(capture, body)]) for row in some]


def test_every_capture_leaves_a_row():
    packed = gzip.compress(rss("2021-03-01").encode())
    assert [row["target_key"] for _, row in rows(packed)] == [None, "example,a)/1"]
    assert [table for table, _ in rows(b"<html><p>Subscribe</html>")] == ["feed_entries"]
    ((table, reject),) = rows(packed[:10] + b"\xff" * 20, "gzip")
    assert (table, reject["reason"]) == ("rejects", "unreadable_feed")


@given(
    st.integers(0, 200),
    st.integers(0, 20),
    st.binary(max_size=8) | st.text(max_size=8).map(str.encode),
)
def test_no_damage_stops_the_reading(start, length, junk):
    whole = rss("Mon, 01 Mar 2021 07:00:00 +0800").encode()
    assert rows(whole[:start] + junk + whole[start + length :])
