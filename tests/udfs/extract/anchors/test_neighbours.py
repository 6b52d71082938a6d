import pytest

from tests.udfs.extract.anchors.pages import HOST, links_of


def rels(body, **page):
    return {link.url.removeprefix(HOST): link.rel for link in links_of(body, **page) if link.rel}


@pytest.mark.parametrize(
    "body",
    [
        '<a rel="prev" href="/a">Tides</a> <a rel="next" href="/b">Buoys</a>',
        '<a class="prev" href="/a"><p>Tides</p></a><a class="next" href="/b"><p>Buoys</p></a>',
        '<div class="nav-previous"><a href="/a">Tides</a></div>'
        '<span class="nextPost"><a href="/b">Buoys</a></span>',
        '<a id="article-nav-older" href="/a"><strong>Older</strong><div>Tides</div></a>'
        '<a id="article-nav-newer" href="/b"><strong>Newer</strong><div>Buoys</div></a>',
        '<p><a href="/b">Newer Post</a> <a href="/">Home</a> <a href="/a">Older Post</a></p>',
        '<p>Previous: <a href="/a">Tides</a> | Next: <a href="/b">Buoys</a></p>',
        '<h4>Previous article</h4><a href="/a">Tides</a><h4>Next post</h4><a href="/b">Buoys</a>',
        '<p>上一篇：<a href="/a">潮汐</a></p><p>下一篇：<a href="/b">浮标</a></p>',
        '<p><a href="/a">« Tides</a></p><p><a href="/b">Buoys »</a></p>',
    ],
)
def test_neighbouring_posts_are_found(body):
    assert rels(body) == {"/a": "prev", "/b": "next"}


def test_the_head_can_name_a_neighbour():
    assert rels("<p>Text</p>", head='<link rel="prev" href="/a">') == {"/a": "prev"}


@pytest.mark.parametrize(
    "body",
    [
        '<a rel="next" href="/page/2/">Older</a>',
        '<a class="next" href="/more">下一页</a>',
        '<a href="/a">Next steps for the harbour</a>',
        '<a href="/a">Read more »</a>',
        '<a class="preview" href="/a">Tides</a>',
        '<a class="carousel-next" href="/a">Tides</a>',
        '<a rel="next" href="https://ring.example/a">Tides</a>',
        '<a class="next" href="/a">Tides</a> <a class="next" href="/b">Buoys</a>',
    ],
)
def test_other_links_are_no_neighbours(body):
    assert rels(body) == {}
