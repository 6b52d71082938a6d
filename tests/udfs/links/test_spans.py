from datetime import date

import pytest
from hypothesis import given

from tests.udfs.links.crawls import (
    address,
    crawls,
    day,
    expected_spans,
    fetch,
    link,
    sightings,
    spans,
)
from udfs.links.spans import link_spans


def times(*fetches):
    return [span[2:] for span in spans(link_spans(sightings(fetches)))]


def test_a_link_that_goes_and_comes_back_has_two_spans():
    history = [fetch("a", 0, "b"), fetch("a", 1, "b"), fetch("a", 2), fetch("a", 3, "b")]
    assert times(*history) == [(day(0), day(1), day(2)), (day(3), day(3), None)]


@pytest.mark.parametrize(
    ("status", "location", "ends"),
    [
        (404, None, True),
        (410, None, True),
        (301, "/elsewhere", True),
        (302, "http://[broken", True),
        (301, "http://www.a.example/a/", False),
        (500, None, False),
        (429, None, False),
    ],
)
def test_only_a_page_that_is_gone_ends_its_links(status, location, ends):
    later = fetch("a", 1, status=status, location=location)
    assert times(fetch("a", 0, "b"), later) == [(day(0), day(0), day(1) if ends else None)]


def test_a_not_modified_revisit_extends_a_span():
    assert times(fetch("a", 0, "b"), fetch("a", 1, "b", status=304)) == [(day(0), day(1), None)]


def test_a_fetch_with_no_time_adds_links_and_ends_none():
    history = [fetch("a", 0, "bc"), fetch("a", None, "cd")]
    assert times(*history) == [(day(0), day(0), None)] * 2 + [(None, None, None)]


def test_spellings_of_a_url_share_one_history():
    history = [fetch("a", 0, "b", url="http://www.a.example/a"), fetch("a", 1, ["b/"])]
    assert spans(link_spans(sightings(history))) == [
        ("http://www.a.example/a", address("b"), day(0), day(1), None)
    ]


def test_a_span_is_described_by_its_first_sighting_and_filled_in_by_later_ones():
    first = [link("b", anchor="menu"), link("b/", anchor="the report", in_body=True)]
    later = [link("b", anchor="older", rel="prev", shown_date=date(2019, 5, 1))]
    [row] = link_spans(sightings([fetch("a", 0, first), fetch("a", 1, later)])).to_pylist()
    described = (row["anchor"], row["in_body"], row["rel"], row["shown_date"])
    assert described == ("the report", True, "prev", date(2019, 5, 1))


@given(crawls)
def test_spans_are_those_of_a_walk_through_the_fetches(fetches):
    links = link_spans(sightings(fetches))
    assert spans(links) == expected_spans(fetches)
    assert links == link_spans(sightings(fetches[::-1]))
