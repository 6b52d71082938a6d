import json

import pytest

from tests.udfs.extract.pages import CHINESE_STORY, HEADLINE, STORY, URL, article, paragraphs
from udfs.extract.read import read_page

OTHER = ["The lighthouse has a new lamp, which can be seen from twenty miles out at sea."] * 9


def shell(script, kind="application/json", title=f"{HEADLINE} | Harbour Post", shown=""):
    source = script if isinstance(script, str) else json.dumps(script)
    source = source.replace("<", "\\u003c")
    return f"<title>{title}</title><div id=app>{shown}</div><script type='{kind}'>{source}</script>"


def post(**fields):
    return {"props": {"post": {"title": HEADLINE, **fields}}}


def nodes(kind, children, leaf):
    return [{kind: "paragraph", children: [{leaf: t[:20]}, {leaf: t[20:]}]} for t in STORY]


SHELLS = {
    "json-ld": shell(
        {"@graph": [{"@type": "NewsArticle", "articleBody": "\n\n".join(STORY)}]},
        "application/ld+json",
        shown=f"<h1>{HEADLINE}</h1><p>One moment, the story is on its way.</p>",
    ),
    "html": shell(post(body=paragraphs(STORY))),
    "escaped html": shell(post(content=paragraphs(STORY).replace("<", "&lt;"))),
    "rendered": shell(post(content={"rendered": paragraphs(STORY)})),
    "paragraphs": shell(post(paragraphs=STORY)),
    "rich text": shell(post(body={"content": nodes("nodeType", "content", "value")})),
    "blocks": shell(
        post(blocks=[{"type": "image", "text": "The quay."}, *nodes("type", "children", "text")])
    ),
    "assigned": shell(
        f"var a = 1; window.__STATE__ = {json.dumps(post(html=paragraphs(STORY)))};", ""
    ),
    "in code": shell(f"start(function(a){{return {{b:{json.dumps(paragraphs(STORY))}}}}})", ""),
    "beside others": shell(
        {"list": [{"title": "New lamp", "body": paragraphs(OTHER)}], **post(body="\n".join(STORY))}
    ),
    "with comments": shell(post(body="\n".join(STORY), comments=[{"body": "\n".join(OTHER)}])),
    "titled only in data": shell(post(body=paragraphs(STORY)), title="Harbour Post"),
}


@pytest.mark.parametrize("case", SHELLS)
def test_a_story_that_is_only_in_the_pages_data_is_read(case):
    page = read_page(SHELLS[case], URL)
    assert (page.title, page.text.split("\n"), page.is_article) == (HEADLINE, STORY, True)


def test_chinese_is_read_from_data_too():
    html = shell(
        {"detail": {"title": "渡轮复航", "content": paragraphs(CHINESE_STORY)}}, title="渡轮复航"
    )
    page = read_page(html, URL)
    assert (page.text.split("\n"), page.language) == (CHINESE_STORY, "zh")


def test_its_structure_and_links_are_kept():
    body = f"{paragraphs(STORY)}<h2>Fares</h2><p>See <a href='/fares'>the list</a>.</p>"
    page = read_page(shell(post(body=body)), URL)
    assert page.markdown.endswith("## Fares\n\nSee [the list](https://harbour.example/fares).")
    assert [link.in_body for link in page.links] == [True]


def test_a_story_that_is_shown_is_not_replaced():
    data = json.dumps({"@type": "NewsArticle", "articleBody": " ".join([*STORY, "Follow us."])})
    page = read_page(article(head=f"<script type='application/ld+json'>{data}</script>"), URL)
    assert page.text.split("\n") == STORY


@pytest.mark.parametrize(
    "data",
    [
        {"posts": [{"title": f"Post {n}", "body": paragraphs(STORY)} for n in range(3)]},
        {"cookieBanner": {"title": "Cookies", "body": "\n".join(STORY)}},
        {"site": {"text": "\n".join(OTHER)}},
        "[" * 5000,
    ],
    ids=["a list", "a banner", "a blurb", "nested"],
)
def test_other_data_is_not_taken_for_the_story(data):
    assert read_page(shell(data), URL).filter_reason == "no_text"
