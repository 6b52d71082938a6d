"""The URL history of the replay tests' archive."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dateline.replay.addresses import pasted_url, readable
from tests.dateline.web.site import Site
from udfs.urls import url_key


@pytest.fixture(scope="module")
def site(archive):
    return Site(archive)


@pytest.mark.parametrize(
    "typed",
    [
        "a.example/y/Tide:Table_%28May%29",
        "a.example/y/Tide:Table_(May)",
        "(http://a.example/y/Tide:Table_(May)).",
        "「a.example/y/Tide:Table_%28May%29」。",
        "<a.example/y/Tide%3ATable_%28May%29>,",
    ],
)
def test_a_pasted_address_has_its_history_in_which_only_a_new_body_is_a_change(site, typed):
    changes = site.open("/url", url=typed).texts(".captures .tag")
    assert changes == ["First seen", "Error page", "Redirect", "Unchanged", "Changed"]


def test_a_crawled_page_of_another_archive_has_its_own_history(site):
    for year, captures in ((2019, 1), (2018, 4)):
        site.open("/url", url=f"a.example/web/{year}/http://a.example/")
        assert len(site.texts(".captures .tag")) == captures


ESCAPES = ["%3A", "%28", "%2F", "%3F", "%23", "%25", "%20", "%3E", "%E6%9E%9C", "%B9", "%E2%80%9D"]


@given(st.lists(st.sampled_from([*"a/?.:()=&", *ESCAPES])).map("".join))
def test_an_address_as_it_is_printed_finds_the_same_page(path):
    url = f"https://a.example/{path}"
    assert url_key(pasted_url(readable(url), "localhost")) == url_key(url)
