from tests.dateline.search.stories import article, publish, story
from tests.dateline.web.site import Site
from udfs.urls import article_id, url_key


def test_a_link_to_a_page_that_has_since_moved_opens_its_story(tmp_path):
    old = "https://a.example/old"
    moved = article("https://a.example/new", "Ferry", "A ferry sails.", "2021-03-02", aliases=[old])
    site = Site(publish(tmp_path, [story(moved)]))
    assert site.open(f"/story/{article_id(url_key(old))}").texts("h1") == ["Ferry"]
