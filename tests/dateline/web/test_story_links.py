"""A link stays with its story when the address that it names is reused."""

import pytest

from dateline.web.story_links import story_path
from jobs.warehouse.publisher import writing
from schemas.grouping import VERSIONS
from tests.dateline.search.stories import article, publish, story
from tests.dateline.web.site import Site
from tests.udfs.group.prose import reworded
from tests.udfs.group.prose import story as prose

OLD, NEW = prose("old"), prose("new")
CHINESE = "".join(chr(0x4E00 + n * 37 % 5000) + "。" * (n % 20 == 19) for n in range(200))
REUSED = article("https://a.example/today", "New", NEW, "2021-05-01")


def site_with(warehouse, earlier, *stories):
    with writing(str(publish(warehouse, list(stories)))) as publisher:
        version = {"article_id": REUSED["article_id"], "url": REUSED["url"], "capture_id": "0" * 32}
        publisher.write(VERSIONS, [version | {"title": "Old", "text": earlier}])
        publisher.publish()
    return Site(warehouse)


@pytest.mark.parametrize("text", [OLD, CHINESE], ids=["en", "zh"])
def test_a_saved_comparison_follows_the_text_to_its_other_copies(tmp_path, text):
    copies = [article(f"https://{name}.example/", "Old", text, "2021-03-02") for name in "bc"]
    site = site_with(tmp_path, text, story(REUSED), story(*copies))
    ids = {"a": REUSED["article_id"], "b": copies[0]["article_id"]}
    site.open(story_path(REUSED["article_id"], text), **ids)
    assert site.texts("h1") == ["Old"] and "no longer part" in site.texts("#lost")[0]
    assert site.texts(".key del, .key ins") == ["Only in c.example", "Only in b.example"]


def test_a_text_with_no_other_copy_is_shown_as_it_stood(tmp_path):
    site = site_with(tmp_path, OLD, story(REUSED)).open(story_path(REUSED["article_id"], OLD))
    assert (site.texts("h1"), site.texts("#text p")) == (["Old"], OLD.split("\n"))
    assert site.follow("#replaced a").texts("h1") == ["New"]


def test_an_edit_or_an_unknown_mark_leaves_the_link_with_the_article(tmp_path):
    edited = reworded(NEW, 0.1)
    site = site_with(tmp_path, edited, story(REUSED))
    assert story_path("", edited) != story_path("", NEW)
    for text in (edited, OLD):
        assert site.open(story_path(REUSED["article_id"], text)).texts("h1") == ["New"]
