from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.udfs.extract.pages import CHINESE_STORY, STORY, URL, article, paragraphs
from udfs.extract.read import lay_out, read_page

TAGS = "p div a b h1 h2 pre br table tr td li ul title svg script noscript img select frameset time"
PIECES = st.one_of(
    st.sampled_from([f"<{slash}{tag}>" for tag in TAGS.split() for slash in ("", "/")]),
    st.sampled_from(["<a href='/x'>", "<a href>", "<p class hidden>", "<!--", " | ", *STORY]),
    st.sampled_from(["<link rel=canonical href='//['>", "<meta name=description content=", "\0"]),
    st.text(st.characters(exclude_categories=()), max_size=8),
)
ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=30)


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("渡轮今日恢复通航。", "gbk", "gbk"),
        ("镕与喆不在旧字表里。", "gbk", "gb2312"),
        ("渡輪今日恢復通航。", "big5", "big5"),
        ("フェリーは①番乗り場から出ます。", "cp932", "shift_jis"),
        ("“Café” costs €3.", "cp1252", "iso-8859-1"),
    ],
)
def test_old_charsets_are_read_from_the_header_or_the_page(text, codec, label):
    body = f"<p>{text}</p>".encode(codec)
    assert read_page(body, URL, content_type=f"text/html; charset={label}").text == text
    assert read_page(f"<meta charset={label}>".encode() + body, URL).text == text


def test_a_byte_order_mark_outranks_the_header():
    body = "<p>Café.</p>".encode("utf-16")
    assert read_page(body, URL, content_type="text/html; charset=gbk").text == "Café."


def test_an_undeclared_charset_is_recognised():
    assert read_page(paragraphs(CHINESE_STORY).encode("gbk"), URL).text == "\n".join(CHINESE_STORY)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (STORY[0], "en"),
        ("The shop is shut today.", "en"),
        (CHINESE_STORY[0], "zh"),
        ("渡輪今日恢復通航。", "zh"),
        ("用 docker compose up 启动 nginx 和 redis 即可。", "zh"),
        ("フェリーは今日から運航を再開しました。", "ja"),
        ("여객선이 오늘 운항을 재개했다.", "ko"),
        ("Die Fähre ist am Mittwoch nach vier Monaten in der Werft wieder ausgelaufen.", "de"),
        ("Le bac a repris la mer mercredi, après quatre mois passés en cale sèche.", "fr"),
        ("Паром снова вышел в море в среду, после четырёх месяцев ремонта.", "ru"),
        ("12 345", None),
    ],
)
def test_the_language_is_that_of_the_text(text, language):
    assert read_page(f"<html lang=sv><p>{text}</p>", URL).language == language


def test_dates_links_and_the_canonical_address_come_with_the_page():
    html = article(head="<link rel=canonical href='/ferry'>")
    page = read_page(html, URL, fetched_at="2021-03-05T10:00:00")
    assert page.published_date == date(2021, 3, 3)
    assert page.canonical_url == "https://harbour.example/ferry"
    assert "Sport" in [link.anchor for link in page.links]


def test_every_link_is_in_a_block():
    html = "<a href=1><img></a><a href=2><h2>Two</h2><p>More</p></a><pre><a href=3>x</a></pre>"
    html += "<a href=4>"
    blocks = lay_out(html, URL).blocks
    assert [anchor.href for block in blocks for anchor in block.anchors] == ["1", "2", "3", "4"]


def test_markup_inside_a_word_does_not_split_it_but_labels_are_parted():
    blocks = lay_out("<p>un<b>believ</b>able<p><span>Price</span><span>Free</span>", URL).blocks
    assert [block.text for block in blocks] == ["unbelievable", "Price Free"]


@given(st.binary(max_size=300), ANY_TEXT, st.none() | ANY_TEXT)
def test_any_bytes_give_a_page(body, url, charset):
    page = read_page(body, url, content_type=charset and f"text/html; charset={charset}")
    assert page.is_article == (page.filter_reason is None)


@settings(max_examples=300)
@given(st.lists(PIECES, max_size=40).map("".join), st.just(URL) | ANY_TEXT)
def test_any_markup_gives_a_page_that_can_be_stored(html, url):
    page = read_page(html, url)
    f"{page.title}{page.text}{page.canonical_url}{page.links}".encode()
    assert page.text or not page.is_article


@given(st.lists(PIECES, max_size=40).map("".join))
def test_each_block_lies_in_its_box_and_each_box_in_its_parent(html):
    layout = lay_out(html, URL)
    for index, block in enumerate(layout.blocks):
        assert layout.boxes[block.box].start <= index < layout.boxes[block.box].end
    for box in layout.boxes:
        parent = layout.boxes[box.parent]
        assert parent.start <= box.start <= box.end <= parent.end


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize(
    "odd", [b"\xc3\xa9", b"\xff", b"\xe4\xb8", b"\xed\xa0\x80", b"\0", b"&#0;"]
)
def test_utf8_bytes_read_like_the_text_that_they_decode_to(mark, odd):
    html = mark + article().encode().replace(b"ferry", b"fer" + odd).replace(b"/1/", b"/" + odd)
    text = html.decode("utf-8-sig", "replace")
    assert read_page(html, URL, content_type="text/html; charset=utf-8") == read_page(text, URL)
