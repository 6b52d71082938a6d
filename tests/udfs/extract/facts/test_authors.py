import json
import random

import pytest

from tests.udfs.extract.pages import (
    CHINESE_HEADLINE,
    CHINESE_STORY,
    HEADLINE,
    STORY,
    URL,
    article,
    paragraphs,
    site_page,
)
from udfs.extract.facts.names import names_in
from udfs.extract.read import read_page


def authors(byline="", head="", after=""):
    content = f"<article><h1>{HEADLINE}</h1>{byline}<div>{paragraphs(STORY)}</div></article>{after}"
    return read_page(site_page(content, head=head), URL).authors


def json_ld(**fields):
    thing = json.dumps({"@type": "NewsArticle", **fields})
    return f'<script type="application/ld+json">{thing}</script>'


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("By Mara Quill", ["Mara Quill"]),
        ("By Mara Quill and Tom van Dyke | 3 March 2021", ["Mara Quill", "Tom van Dyke"]),
        ("3 March 2021 by Mara Quill, Senior Reporter", ["Mara Quill"]),
        ("By Mara Quill Transport correspondent", ["Mara Quill"]),
        ("Written by Mara Quill, PhD on March 3, 2021", ["Mara Quill"]),
        ("By Mara Quill In Harbour Board, Supply Boat", ["Mara Quill"]),
        ("By <b>Mara Quill</b><i>Mar 3, 2021</i>", ["Mara Quill"]),
        ("By Tom Reed, Jr.", ["Tom Reed, Jr."]),
        ("Von Mara Quill, Kiel", ["Mara Quill"]),
        ('<a href="/author/mq">Mara Quill</a>', ["Mara Quill"]),
        ("3 March 2021 · Mara Quill", ["Mara Quill"]),
        ("By Mara Quill And Tom Reed, Harbour Post", ["Mara Quill", "Tom Reed"]),
        ("By MARA QUILL harbourpost.com", ["MARA QUILL"]),
        ('By <a href="/mq">Mara Quill</a> Editor and Master Mariner', ["Mara Quill"]),
        ('By <a href="/mq">Mara Quill, MD</a>, Health Editor', ["Mara Quill"]),
        ('<p class="author-card"><a href="/author/mq">Mara Quill</a></p>', ["Mara Quill"]),
        ("Publicado por: Mara Quill", ["Mara Quill"]),
        ("3 March 2021 · Link Copied", []),
        ("<p>Fares Are On-Par</p><p>Where They Will Go Next</p>", []),
        ("By admin", []),
        ("3 March 2021 · Filed Under: boats", []),
        ('3 March 2021 · <a href="/category/sea">Ocean Life</a>', []),
        ("3 March 2021 · Harbour Board", []),
        ("By Friday, the quay will be open.", []),
    ],
)
def test_a_byline_gives_only_its_names(byline, names):
    assert authors(f"<div>{byline}</div>") == names


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("2021-03-03 10:15 来源：海岛晚报 作者：林 宇", ["林宇"]),
        ("本报记者 林晓宇 陈望海", ["林晓宇", "陈望海"]),
        ("【林曉宇、陳望海／綜合報導】", ["林曉宇", "陳望海"]),
        ("文/林晓宇", ["林晓宇"]),
        ("本报记者林晓宇陈海王望", ["林晓宇", "陈海", "王望"]),
        ("海島晚報／林曉宇", ["林曉宇"]),
        ("海岛网 林晓宇 2021-03-03 10:15", ["林晓宇"]),
        ("林晓宇 陈望海文/图", ["林晓宇", "陈望海"]),
        ("林曉宇 陳望海 台中", ["林曉宇", "陳望海"]),
        ("2021-03-03 10:15来源：海岛网作者：林晓宇", ["林晓宇"]),
        ("2021-03-03 | 作者林晓宇", ["林晓宇"]),
        ("<blockquote>晓宇 发自 海港</blockquote>", ["晓宇"]),
        ("原创 海风 2021-03-03 10:15", ["海风"]),
        ("执笔/林晓宇、陈海&王望", ["林晓宇", "陈海", "王望"]),
        ("（记者林晓宇 整合）", ["林晓宇"]),
        ("作者简介", []),
        ("海岛网 综合 2021-03-03 10:15", []),
        ("责任编辑：林晓宇", []),
        ("记者林晓宇 摄", []),
    ],
)
def test_a_chinese_byline_names_writers_but_no_editor_or_photographer(byline, names):
    content = f"<h1>{CHINESE_HEADLINE}</h1><div>{byline}</div>{paragraphs(CHINESE_STORY)}"
    assert read_page(site_page(content, title=CHINESE_HEADLINE), URL).authors == names


def test_json_ld_authors_are_followed_by_their_id():
    graph = [{"@type": "Person", "@id": "#mq", "name": "Mara Quill"}]
    assert authors(head=json_ld(author={"@id": "#mq"}, **{"@graph": graph})) == ["Mara Quill"]


def test_broken_json_ld_still_gives_its_author():
    head = json_ld(author={"@type": "Person", "name": "Mara Quill"}).replace("}}", "},}")
    assert authors(head=head) == ["Mara Quill"]


def test_the_byline_adds_to_metadata_that_names_only_the_first_author():
    head = '<meta name="author" content="Mara Quill">'
    both = ["Mara Quill", "Tom Reed"]
    assert authors("<p>By Mara Quill and Tom Reed</p>", head) == both
    lines = "".join(f'<div class="author">{name}</div>' for name in both)
    assert authors(lines, head) == both


def test_the_outlet_is_the_author_only_when_nobody_else_signs():
    head = json_ld(author={"@type": "Organization", "name": "Harbour Post"})
    assert authors("<p>By Mara Quill</p>", head) == ["Mara Quill"]
    assert authors(head=head) == ["Harbour Post"]


def test_the_firm_that_built_the_site_is_no_author():
    assert authors(head='<meta name="author" content="Tern Web Design Ltd">') == []


def test_a_card_after_the_story_names_the_author_if_it_has_a_biography():
    assert authors(after="<h3>Mara Quill</h3><p>Mara covers the harbour.</p>") == ["Mara Quill"]
    assert authors(after="<h3>Tern Island</h3><p>Boats leave daily.</p>") == []


def test_commenters_are_not_authors():
    comment = '<div class="comment"><p class="author">By Tom Reed</p><p>Good news.</p></div>'
    assert authors(after=f'<section id="comments">{comment}</section>') == []


@pytest.mark.parametrize("value", [7, None, [[{"name": ["x"]}]], {"@id": []}, "\ud800", {}])
def test_odd_json_ld_names_nobody(value):
    assert authors(head=json_ld(author=value, publisher=value, provider=value)) == []


def test_any_line_gives_short_distinct_names():
    pieces = ["Mara", "Quill", "and", ",", "(", ")", "记者", "林宇", "3", "|", "Editor", "Jr.", ":"]
    chance = random.Random(1)
    for _ in range(2000):
        names = names_in(" ".join(chance.choices(pieces, k=chance.randrange(9))))
        assert len(set(names)) == len(names)
        assert all(1 < len(name) <= 60 and name == name.strip() for name in names)


@pytest.mark.parametrize("team", ["Harbour Post Reporter", "HP Correspondent", "WHP staff"])
def test_a_team_may_sign(team):
    html = article().replace("3 March 2021", f"By {team} | 3 March 2021")
    assert read_page(html, URL).authors == [team]


@pytest.mark.parametrize(
    ("line", "authors"),
    [
        ("（林海生報導）", ["林海生"]),
        ("港务部门还将增开夜航。（林海 上海报道）", ["林海"]),
        ("（海港社記者林海生台北3日電）渡輪今日恢復通航。", ["林海生"]),
        ("港务部门还将增开夜航。（据海港报道）", []),
        ("港务部门还将增开夜航。（林海生）", ["林海生"]),
        ("图为渡轮驶离码头。（林海摄）", []),
        ("(林海生 撰稿)", ["林海生"]),
        ("（綜合報導）", []),
    ],
)
def test_a_reporter_may_sign_in_brackets(line, authors):
    body = paragraphs([*CHINESE_STORY, line])
    html = article(body, headline=CHINESE_HEADLINE, title=CHINESE_HEADLINE)
    assert read_page(html, URL).authors == authors


@pytest.mark.parametrize(
    ("href", "label", "found"),
    [
        ("/u/17/mquill", "Mara Quill", ["Mara Quill"]),
        ("https://maraquill.example/", "Mara Quill", ["Mara Quill"]),
        ("/puzzles/new", "Solve Puzzle", []),
        ("https://tidal.example/get", "Install Tidal", []),
    ],
)
def test_a_linked_name_by_the_date_must_lead_to_that_person(href, label, found):
    assert authors(f'<div><a href="{href}">{label}</a></div><div>4 March 2024</div>') == found
