import pytest

from tests.udfs.extract.pages import STORY, URL, article, paragraphs
from udfs.extract.read import read_page

DEED = "https://creativecommons.org/licenses/by-nc-sa/4.0/"


@pytest.mark.parametrize(
    ("line", "licence"),
    [
        ("This post is licensed under CC BY 4.0 by its author.", "CC-BY-4.0"),
        (f"This work is available under <a href='{DEED}'>these terms</a>.", "CC-BY-NC-SA-4.0"),
        (f"<a rel=license href='{DEED}'><img src=badge.png></a>", "CC-BY-NC-SA-4.0"),
        ("Text is available under a Creative Commons Attribution-ShareAlike licence.", "CC-BY-SA"),
        ("本文采用CC BY-NC-ND 3.0许可协议。", "CC-BY-NC-ND-3.0"),
        ("本站文章均采用知识共享署名-非商业性使用 4.0 国际许可协议。", "CC-BY-NC-4.0"),
        ("本文为博主原创文章，遵循 CC 4.0 BY-SA 版权协议。", "CC-BY-SA-4.0"),
        ("This article is released under CC0.", "CC0-1.0"),
        (f"Photo: Ann Marsh, licensed under <a rel=license href='{DEED}'>CC BY-NC-SA</a>", None),
        (f"The board will put its charts under <a href='{DEED}'>CC BY-NC-SA 4.0</a>.", None),
    ],
)
def test_a_licence_counts_where_it_is_the_texts(line, licence):
    assert read_page(article(paragraphs([*STORY, line])), URL).licence == licence


@pytest.mark.parametrize(
    "head",
    [
        f"<link rel=license href='{DEED}'>",
        f"<meta name=DC.rights content='{DEED}'>",
        f'<script type=application/ld+json>{{"@type": "Article", "license": "{DEED}"}}</script>',
    ],
)
def test_metadata_may_give_the_licence(head):
    assert read_page(article(head=head), URL).licence == "CC-BY-NC-SA-4.0"


@pytest.mark.parametrize(
    ("head", "headers", "opt_outs"),
    [
        ("<meta name=robots content='index, max-image-preview: none'>", {}, []),
        (
            "<meta name=ROBOTS content='NONE'><meta name=robots content=noai>",
            {},
            ["noindex", "noai"],
        ),
        ("<meta name=tdm-reservation content=1>", {}, ["tdm-reservation"]),
        ("<meta name=tdm-reservation content=0>", {}, []),
        ("", {"X-Robots-Tag": "max-snippet: 9, noarchive"}, ["noarchive"]),
        ("", {"X-Robots-Tag": "otherbot: noindex, noarchive"}, []),
        ("", {"TDM-Reservation": "1"}, ["tdm-reservation"]),
    ],
)
def test_opt_outs_are_what_is_asked_of_every_robot(head, headers, opt_outs):
    assert read_page(article(head=head), URL, headers=headers).opt_outs == opt_outs
