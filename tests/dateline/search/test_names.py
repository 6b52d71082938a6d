import json

import pytest

from dateline.cli import main
from tests.dateline.search.stories import article, publish, span, story
from tests.dateline.web.site import Site, page_of


def naming(title, text, *names, language="en", confidence=0.9):
    mentions = [span(text, written, name=name, confidence=confidence) for written, name in names]
    url = f"https://news.example/{title}"
    return story(article(url, title, text, "2012-01-19", language=language), names=mentions)


STORIES = [
    naming("film", "Eastman Kodak is bankrupt.", ("Eastman Kodak", "Eastman Kodak")),
    naming("胶卷", "百年老店柯達申请破产。", ("柯達", "Kodak"), language="zh"),
    naming("doubt", "柯达也许是它。", ("柯达", "Kodak"), language="zh", confidence=0.2),
    naming("word", "It was a kodak moment."),
    naming("visit", "希拉里到访。", ("希拉里", "Hillary Clinton"), language="zh"),
    naming(
        "canal",
        "DeWitt Clinton met Hillary Stone.",
        *((name, name) for name in ("DeWitt Clinton", "Hillary Stone")),
    ),
    naming("卫生", "世卫组织开会。", ("世卫组织", "World Health Organization"), language="zh"),
    naming("speech", "Obama spoke.", ("Obama", "Obama")),
    naming("vote", "Barack Obama won.", ("Barack Obama", "Barack Obama")),
    naming("flu", "The CDC warns.", ("CDC", "Centers for Disease Control and Prevention")),
]


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("names"), STORIES)


@pytest.mark.parametrize(
    ("words", "titles"),
    [
        (["kodak"], {"film", "胶卷", "word"}),
        (["柯达"], {"film", "胶卷", "doubt"}),
        (["--name", "柯達"], {"film", "胶卷"}),
        (["--name", "Eastman Kodak Co."], {"film"}),
        (["kodak", "破产"], {"胶卷"}),
        (["破产", "-kodak"], set()),
        (["奥巴马"], {"speech", "vote"}),
        (["--name", "奧巴馬"], {"speech", "vote"}),
        (["WHO"], {"卫生"}),
        (["who"], set()),
        (["title:kodak"], set()),
        (['"Hillary Clinton"'], {"visit"}),
        (["--name", "KODAK"], {"film", "胶卷"}),
        (["--name", "Clinton"], {"visit", "canal"}),
        (["--name", "Hillary Clinton"], {"visit"}),
        (["--name", "希拉里"], {"visit", "canal"}),
        (["--name", "CDC"], {"flu"}),
        (["--name", "Centers for Disease Control and Prevention"], {"flu"}),
    ],
)
def test_a_name_is_found_in_either_language(warehouse, capsys, words, titles):
    assert main(["trace", "--warehouse", str(warehouse), "--json", *words]) == 0
    assert {row["title"] for row in json.loads(capsys.readouterr().out)} == titles


def test_a_name_needs_a_letter(warehouse, capsys):
    assert main(["trace", "--warehouse", str(warehouse), "--name", "?"]) == 2
    assert "a person or an organisation" in capsys.readouterr().err


def test_a_result_marks_the_name_as_its_text_writes_it(warehouse):
    marks = Site(warehouse).open("/", query="kodak").texts(".results mark")
    assert sorted(marks) == ["Kodak", "kodak", "柯達"]


def test_a_chinese_query_marks_the_english_name(warehouse):
    assert "Kodak" in Site(warehouse).open("/", query="柯达").texts(".results mark")


def test_a_storys_page_links_each_name_to_its_stories(warehouse):
    site = Site(warehouse).open(page_of(STORIES[1]))
    assert sorted(site.follow("a.name", "柯達").titles) == ["film", "胶卷"]


def test_the_facet_narrows_to_a_name(warehouse):
    site = Site(warehouse).open("/", query="kodak")
    assert site.texts(".facets section:first-of-type a") == ["Kodak 2", "Eastman Kodak 1"]
    assert site.follow(".facets a", "Eastman").titles == ["film"]
    assert "Eastman Kodak" in site.texts(".chips a")[0]
