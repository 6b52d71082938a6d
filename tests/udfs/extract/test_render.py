"""The text is what a browser would show."""

import json

import pytest

from tests.udfs.extract.pages import HEADLINE, STORY, URL, article, paragraphs, site_page
from udfs.extract.read import read_page


def with_middle(html):
    return read_page(article(paragraphs(STORY[:2]) + html + paragraphs(STORY[2:])), URL)


def middle(html):
    return "\n".join(with_middle(html).text.split("\n")[2:-2])


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("10<sup>5</sup>", "10⁵"),
        ("10<sup><b>&minus;12</b></sup>", "10⁻¹²"),
        ("2<sup>k+1</sup>", "2^(k+1)"),
        ("2<sup>n</sup>", "2^n"),
        ("log<sub>2</sub>8", "log₂8"),
        ("21<sup>st</sup>", "21st"),
        ("1894<sup><a href='#n1'>1</a></sup>", "1894[1]"),
        ("1894<a href='#n1'><sup>12</sup></a>", "1894[12]"),
        ("1894<sup><a href='#n1'>[1]</a></sup>", "1894[1]"),
        ("pro&shy;pel&shy;lers", "propellers"),
        ("3&rlm;/4&lrm;", "3/4"),
        ("<i class='material-icons'>anchor</i>boats", "boats"),
        ("<span class='material-symbols-outlined'>open_in_new</span>boats", "boats"),
    ],
)
def test_type_setting_changes_no_fact(markup, shown):
    line = "The harbour board wrote down {} in its yearly report, and nobody objected."
    assert middle(f"<p>{line.format(markup)}</p>") == line.format(shown)


def test_a_link_after_a_soft_hyphen_keeps_its_words_in_markdown():
    page = with_middle("<p>The pro&shy;pel&shy;lers came from <a href='/y'>the yard</a> today.</p>")
    assert "propellers came from [the yard](https://harbour.example/y) today." in page.markdown


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><td><pre>7<br>8</pre><td><pre>a = 1<br>b = 2</pre></table>",
        "<table class=highlight><tr><td class=linenos>1\n2<td><pre>a = 1\nb = 2</pre></table>",
        "<pre><span class=ln>1</span>a = 1\n<span class=ln>2</span>b = 2</pre>",
        "<pre><code>a = 1\nb = 2</code><ul class=pre-numbering><li>1<li>2</ul></pre>",
        "<figure><table><td class=gl><pre>1\n2</pre><td><pre>a = 1\nb = 2</pre></table></figure>",
        "<pre><code>a = 1</code><code>b = 2</code></pre>",
        "<pre><span class=line>a = 1\n</span><span class=line>b = 2</span></pre>",
        "<pre><button>Copy</button><code>a = 1\nb = 2</code></pre>",
        "<pre><span class=copy-btn>复制</span><code class=copyable>a = 1\nb = 2</code></pre>",
    ],
)
def test_code_is_as_it_was_written(markup):
    assert middle(markup) == "a = 1\nb = 2"


def test_numbers_that_a_program_prints_stay():
    assert middle("<pre>1\n2\n3</pre>") == "1\n2\n3"


def test_a_drop_cap_joins_its_word():
    body = f"<div class=drop-cap>T</div>\n<p>{STORY[0][1:]}</p>{paragraphs(STORY[1:])}"
    assert read_page(article(body), URL).text.split("\n") == STORY


def test_a_shadow_root_shows_and_a_plain_template_does_not():
    inner = f"{paragraphs(STORY)}<template><p>Nobody sees this line of the page.</p></template>"
    body = f"<x-story><template shadowrootmode=open>{inner}</template></x-story>"
    assert read_page(article(body), URL).text.split("\n") == STORY


def test_an_empty_element_of_xhtml_is_closed():
    html = article(head='<script src="/a.js"/>')
    assert read_page(html, URL, content_type="application/xhtml+xml").text.split("\n") == STORY


@pytest.mark.parametrize(
    "image",
    ["<amp-img src=/f.jpg></amp-img>", "<picture><source srcset='/f.jpg 2x'><img></picture>"],
)
def test_a_picture_needs_no_img_with_a_src(image):
    assert "![](https://harbour.example/f.jpg)" in with_middle(image).markdown


def test_a_sections_name_gives_way_to_the_dated_heading_under_it():
    story = f"<div><h1>Notices</h1></div><h2>{HEADLINE}</h2><p>3 March 2021</p>{paragraphs(STORY)}"
    assert read_page(site_page(story, title="Notices | Harbour Post"), URL).title == HEADLINE


@pytest.mark.parametrize(
    ("author", "name"),
    [
        ({"givenName": "Ann", "familyName": "Marsh"}, "Ann Marsh"),
        ({"name": "Institute for Ships and Harbours"}, "Institute for Ships and Harbours"),
    ],
)
def test_an_authors_name_is_whole(author, name):
    stated = json.dumps({"@type": "NewsArticle", "author": author})
    html = article(head=f"<script type='application/ld+json'>{stated}</script>")
    assert read_page(html, URL).authors == [name]


@pytest.mark.parametrize(("shared", "canonical"), [(URL, URL), ("https://harbour.example/", None)])
def test_the_address_for_sharing_stands_in_for_a_canonical_link(shared, canonical):
    html = article(head=f"<meta property=og:url content='{shared}'>")
    assert read_page(html, "https://amp.harbour.example/s/1").canonical_url == canonical


def test_a_korean_clock_follows_a_date_that_ends_in_a_dot():
    html = article().replace("3 March 2021", "2021. 3. 3. 오후 4:05")
    assert str(read_page(html, URL).published_local) == "2021-03-03 16:05:00"


def test_another_site_under_the_same_public_suffix_is_not_the_pages_own():
    def rels(host):
        html = article(after=f"<a rel=next href='https://{host}/b'>Lamp</a>")
        return [link.rel for link in read_page(html, "https://harbour.co.uk/a").links if link.rel]

    assert (rels("www.harbour.co.uk"), rels("other.co.uk")) == (["next"], [])
