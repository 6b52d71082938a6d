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
from udfs.extract.read import read_page
from udfs.outlets import agency_sites


def source(opening="", closing="", url=URL):
    body = paragraphs([opening + STORY[0], *STORY[1:], closing])
    return read_page(article(body), url).credited_source


@pytest.mark.parametrize(
    ("opening", "name"),
    [
        ("OSTEND (AP) — ", "AP"),
        ("OSTEND, March 3 (Reuters) - ", "Reuters"),
        ("OSTEND (Coast Wire) - ", "Coast Wire"),
        ("(HPN/AP) ", "AP"),
        ("OSTEND (AP/Reuters) - ", "AP"),
        ("OSTEND, March 3 /PRNewswire/ -- ", "PRNewswire"),
        ("The Harbour Board (HB) agreed. ", None),
    ],
)
def test_a_dateline_credits_its_agency(opening, name):
    assert source(opening) == name


@pytest.mark.parametrize(
    ("closing", "name"),
    [
        ("This article was originally published at The Island Times.", "The Island Times"),
        ("Originally published at https://www.island.example/ferry on March 2.", "island.example"),
        ("This story is republished from Tide Tables under a licence.", "Tide Tables"),
        ("Source: Island Times", "Island Times"),
        ("Copyright 2021 The Associated Press", "The Associated Press"),
        ("© Copyright (c) Coast News Service", "Coast News Service"),
        ("Read more about the ferry at the Island Times.", "Island Times"),
        ("Read the full story on Tide Tables", "Tide Tables"),
        ("Read more on Ferries", None),
        ("This article was reprinted on Tides.com.", None),
        ("First published on Tue 2 Mar 2021 07.46 EST", None),
        ("This article was originally published in March 2019.", None),
        ("The post Ferry returns appeared first on Harbour Post.", None),
        ("Her novel was first published by Gull Books, and sold well.", None),
    ],
)
def test_a_closing_note_credits_another_site(closing, name):
    assert source(closing=closing) == name


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("By Mara Quill, Postmedia News March 3, 2021 10:13 AM", "Postmedia News"),
        ("By Mara Quill, Coast News Service", "Coast News Service"),
        ("By MARA QUILL AP Science Writer", "AP"),
        ("PTI Mar 3, 2021, 04.21AM IST", "PTI"),
        ("Place: Ostend | Agency: ANI", "ANI"),
        ("Photo: Tom Reed, AP, 2021", None),
        ("Tom Reed/AP", None),
        ("The ferry leaves the harbour on March 2, 2021. (AP)", None),
    ],
)
def test_an_agencys_byline_is_a_credit(line, name):
    content = f"<h1>{HEADLINE}</h1><div>{line}</div>{paragraphs(STORY)}"
    assert read_page(site_page(content), URL).credited_source == name


@pytest.mark.parametrize(
    ("opening", "name"),
    [
        ("據中央社報導，", "中央社"),
        ("据英国《海岛邮报》3月2日报道，", "海岛邮报"),
        ("【综合消息】据海岛晚报报道，", "海岛晚报"),
        ("据国外媒体报道，", None),
        ("据本报记者报道，", None),
    ],
)
def test_a_report_that_opens_by_naming_another_credits_it(opening, name):
    body = paragraphs([opening + CHINESE_STORY[0], *CHINESE_STORY[1:]])
    assert read_page(site_page(f"<h1>{CHINESE_HEADLINE}</h1>{body}"), URL).credited_source == name


def test_an_agency_does_not_credit_itself():
    assert source("OSTEND (Reuters) - ", url="https://www.reuters.com/ferry") is None
    assert source("OSTEND (Reuters Health) - ", url="https://www.reuters.com/ferry") is None
    assert "apnews.com" in agency_sites("The Associated Press")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("2021-03-03 10:15 来源：海岛晚报 作者：林宇", "海岛晚报"),
        ("2021年03月03日10:15海岛晚报林宇我要评论", "海岛晚报"),
        ("新华社青岛3月3日电（记者林宇）", "新华社"),
        ("2021-03-03 10:15 来源：港湾网", None),
        ("2021-03-03 10:15 来源：本站原创", None),
        ("2021-03-03 10:15 点击举报", None),
        ("图片来源：海岛图库", None),
    ],
)
def test_a_chinese_page_credits_its_source(line, name):
    content = f"<h1>{CHINESE_HEADLINE}</h1><div>{line}</div>{paragraphs(CHINESE_STORY)}"
    page = read_page(site_page(content, title=f"{CHINESE_HEADLINE}_港湾网"), URL)
    assert (page.credited_source, page.site_name) == (name, "港湾网")


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Coast Wire: Ferry returns", "Coast Wire"),
        ("Coast Wire | Ferry returns | Travel", "Coast Wire"),
        ("Opinion: Ferry returns", None),
    ],
)
def test_a_title_may_begin_with_the_name_that_the_address_spells(title, name):
    page = article(headline="Ferry returns", title=title)
    assert read_page(page, "https://www.coast-wire.example/1").site_name == name


def test_the_sites_name_comes_from_metadata_before_the_title():
    assert read_page(article(), URL).site_name == "Harbour Post"
    head = '<meta property="og:site_name" content="The Post">'
    assert read_page(article(head=head), URL).site_name == "The Post"
