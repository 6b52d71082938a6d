import pytest

from tests.udfs.extract.pages import (
    CHINESE_HEADLINE,
    CHINESE_STORY,
    STORY,
    URL,
    article,
    links,
    paragraphs,
    thread,
)
from udfs.extract.read import read_page


def lines(html, url=URL):
    return read_page(html, url).text.split("\n")


def test_the_template_headline_and_byline_are_left_out():
    assert lines(article()) == STORY


def test_chinese_text_is_found_in_the_same_way():
    page = article(paragraphs(CHINESE_STORY), headline=CHINESE_HEADLINE, title=CHINESE_HEADLINE)
    assert lines(page) == CHINESE_STORY


def test_comments_and_related_links_are_left_out():
    comment = (
        "<div class='comment'><b>reader</b><p>About time too, I have waited all winter.</p></div>"
    )
    related = links("Ferry breaks down in a storm", "Board to vote on a second boat")
    after = f"<div class='related'>{related}</div><div id='comments'>{comment * 3}</div>"
    assert lines(article(after=after)) == STORY


def test_a_picture_credit_is_left_out():
    figure = "<figure><img src='a.jpg'><figcaption>Photo: Harbour Post</figcaption></figure>"
    assert lines(article(figure + paragraphs(STORY))) == STORY


def test_one_sentence_is_an_article():
    page = read_page(article(paragraphs(STORY[:1])), URL)
    assert (page.text, page.is_article) == (STORY[0], True)


def test_a_picture_page_keeps_its_caption():
    caption = "The ferry comes in to the quay on Wednesday, watched by most of the island."
    assert lines(article(f"<img src='ferry.jpg'><p>{caption}</p>")) == [caption]


def test_a_body_split_over_containers_is_joined():
    advert = "<div class='ad'>Advertisement</div>"
    parts = (f"<section><div>{paragraphs(part)}</div></section>" for part in (STORY[:2], STORY[2:]))
    assert lines(article(advert.join(parts))) == STORY


def test_line_breaks_part_paragraphs():
    assert lines(article("<br><br>".join(STORY))) == STORY


def test_headings_lists_tables_and_code_stay_in_order():
    middle = """<h2>The new timetable</h2>
    <ul><li>Two sailings on weekdays</li><li>One sailing on Sundays</li></ul>
    <table><tr><th>From</th><th>Leaves</th></tr><tr><td>Quay</td><td>08:00</td></tr></table>
    <pre><code>for day in week:\n    <span>sail</span>(day)</code></pre>"""
    assert lines(article(paragraphs(STORY[:2]) + middle + paragraphs(STORY[2:]))) == [
        *STORY[:2],
        "The new timetable",
        "Two sailings on weekdays",
        "One sailing on Sundays",
        "From\tLeaves",
        "Quay\t08:00",
        "for day in week:",
        "    sail(day)",
        *STORY[2:],
    ]


def test_a_thread_keeps_each_post():
    posts = [
        "I have a five metre dinghy and the bottom here is mostly mud. What should I buy?",
        "A fluke anchor holds well in mud, and it is light enough to pull up by hand.",
        "Add a few metres of chain, or it will drag whatever you choose.",
        "Thanks, both. I will try that at the weekend.",
    ]
    page = read_page(thread(posts), "https://harbour.example/forum/thread/812")
    assert [line for line in page.text.split("\n") if line in posts] == posts
    assert "Most read" not in page.text
    assert (page.page_type, page.is_article) == ("forum", True)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            "<h1>Hello</h1><p>First paragraph.</p><p>Second one.</p>",
            "First paragraph.\nSecond one.",
        ),
        ("<title>Note</title><p>The shop is shut today.</p>", "The shop is shut today."),
        ("Just some words", "Just some words"),
        ("<h1>Sum</h1><pre>a = 1\n  b = 2</pre>", "a = 1\n  b = 2"),
        (
            "<h1>Tides</h1><table><tr><td>High<td>06:10<tr><td>Low<td>12:25",
            "High\t06:10\nLow\t12:25",
        ),
        ("<h1>Bag</h1><p>Take these:</p><ul><li>Rope<li>Map</ul>", "Take these:\nRope\nMap"),
        ("<h1>通知</h1><p>明天停水。</p>", "明天停水。"),
        (
            "<nav><a href='/'>Home</a></nav><h1>Hi</h1><p>It rained.</p><footer>© Us</footer>",
            "It rained.",
        ),
        ("<h1>Hi</h1><p>It rained.</p><p hidden>Not shown.</p>", "It rained."),
    ],
)
def test_a_page_written_by_hand_keeps_its_text(html, text):
    assert read_page(html, "https://a.example/page").text == text


def test_a_page_that_scripts_fill_in_gives_the_text_in_its_head():
    stated = '{"@type": "NewsArticle", "articleBody": "One thing.\\nThen \\"another\\"."}'
    html = f"<script type='application/ld+json'>{stated}</script><div id='app'></div>"
    assert lines(html) == ["One thing.", 'Then "another".']


def test_a_passage_rendered_twice_is_given_once():
    twice = f"<div class='wide'>{paragraphs(STORY)}</div><div><div>{paragraphs(STORY)}</div></div>"
    assert lines(article(twice)) == STORY


def test_a_very_long_article_loses_no_paragraph():
    story = [f"{STORY[n % 4]} That was day {n}." for n in range(6000)]
    assert lines(article(paragraphs(story))) == story
