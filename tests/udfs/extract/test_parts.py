import pytest

from tests.udfs.extract.pages import STORY, article, paragraphs
from udfs.extract.parts import find_part
from udfs.extract.read import read_page
from udfs.urls import url_key

HOST = "https://harbour.example"


def part(path, *links):
    return find_part(url_key(HOST + path), [(url_key(HOST + to), text) for to, text in links])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("/ferry", "/ferry?page=2"),
        ("/ferry/", "/ferry/2/"),
        ("/ferry-is-back/", "/ferry-is-back/page/2/"),
        ("/2021/0303/581.html", "/2021/0303/581_2.html"),
        ("/route-66.html", "/route-66-2.html"),
        ("/ferry/", "/ferry/index_1.html"),
        ("/show.php?id=7&view=a", "/show.php?id=7&pn=2&view=a"),
        ("/ferry?page=1", "/ferry?page=2"),
        ("/ferry_1.html", "/ferry_2.html"),
    ],
)
@pytest.mark.parametrize(
    "labels", [("2", "1"), ("下一页", "上一页"), ("Next page »", "Previous page")]
)
def test_numbered_pages_share_a_key_and_have_an_order(first, second, labels):
    one, two = part(first, (second, labels[0])), part(second, (first, labels[1]))
    assert one.parts_key and one.parts_key == two.parts_key
    assert one.part < two.part


@pytest.mark.parametrize(
    ("path", "link"),
    [
        ("/posts/41", ("/posts/42", "Next")),
        ("/ferry", ("/ferry-2", "A second ferry is ordered")),
        ("/ferry", ("/news?page=2", "2")),
        ("/news/58213.html", ("/news/58214.html", "下一页")),
    ],
)
def test_a_link_to_another_post_or_a_list_makes_no_part(path, link):
    assert part(path, link) == (None, None)


@pytest.mark.parametrize("pager", ["Page 2 of 3", "Pages: 1 2 3", "上一页 1 2 3 下一页"])
def test_a_later_page_is_an_article_without_its_pager(pager):
    page = read_page(article(paragraphs([*STORY, pager])), f"{HOST}/ferry-is-back/page/2/")
    assert (page.is_article, page.text.split("\n")) == (True, STORY)
