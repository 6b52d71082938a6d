from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from tests.udfs.date.cases import case, clue, day
from udfs.date.inference import MAX_EVIDENCE, infer_date
from udfs.date.model import Kind


def inferred(*clues, **more):
    return infer_date(case(*clues, **more), clues)


def dates(*clues, **more):
    found = inferred(*clues, **more)
    return tuple(each and str(each) for each in (found.earliest, found.day, found.latest))


def own(when, precision="day", method="page"):
    return {"own_day": day(when), "own_precision": precision, "own_method": method}


def test_a_crawl_time_is_a_bound_and_not_a_date():
    assert dates() == (None, None, "2024-06-01")
    assert inferred().method == "unknown"
    assert [each.kind for each in inferred().evidence] == ["fetched"]
    assert dates(clue("link_seen", "2023-01-05")) == (None, None, "2023-01-05")
    assert dates(fetched=None) == (None, None, None)


def test_last_modified_alone_is_a_bound_unless_the_page_was_dated_by_it():
    header = clue("header", "2020-02-02")
    assert dates(header) == (None, None, "2020-02-02")
    assert inferred(header, **own("2020-02-02", "second", "header"))[3:5] == ("year", "header")
    listed = clue("listed", "2019-05-05")
    assert dates(header, listed, **own("2020-02-02", method="header"))[1] == "2019-05-05"


def test_a_list_gives_the_day_and_the_evidence():
    listed = clue("listed", "2021-03-04")
    found = inferred(clue("links_to", "2020-01-01"), listed)
    assert (found.day, found.precision, found.method) == (day("2021-03-04"), "day", "links")
    assert found.is_firm
    assert found.evidence[0] == listed


def test_a_list_may_be_a_zone_ahead_of_the_crawler_but_no_more():
    late = {"last_possible": day("2024-06-02")}
    assert dates(clue("listed", "2024-06-02"), **late)[1] == "2024-06-02"
    assert dates(clue("listed", "2024-06-03"), **late) == (None, None, "2024-06-01")


def test_neighbours_choose_between_two_listed_dates():
    lists = clue("listed", "2020-01-01"), clue("listed", "2021-03-04")
    assert dates(*lists) == ("2020-01-01", "2020-01-01", "2021-03-04")
    assert dates(*lists, clue("older_post", "2021-03-01")) == ("2021-03-04",) * 3


def test_a_sidebar_without_years_does_not_outvote_the_archive():
    lists = clue("listed", "2024-03-04", pages=50), clue("listed", "2021-03-04")
    assert dates(*lists) == ("2021-03-04",) * 3


def test_body_links_bound_both_sides():
    links = clue("links_to", "2021-03-01"), clue("linked_from", "2021-03-11")
    assert dates(*links) == ("2021-03-01", "2021-03-06", "2021-03-11")


def test_one_bound_alone_gives_no_date():
    assert dates(clue("linked_from", "2015-02-09")) == (None, None, "2015-02-09")
    assert dates(clue("links_to", "2024-05-31")) == (None, None, "2024-06-01")
    far_apart = clue("links_to", "2015-01-01"), clue("linked_from", "2023-01-01")
    assert dates(*far_apart) == (None, None, "2023-01-01")
    assert [each.kind for each in inferred(*far_apart).evidence] == ["linked_from"]


def test_a_page_that_was_cited_before_the_pages_that_it_cites_has_no_bound():
    news = clue("links_to", "2023-01-01"), clue("links_to", "2024-01-01")
    assert dates(clue("linked_from", "2015-02-09"), *news) == (None, None, "2024-06-01")


def test_a_link_added_later_is_outvoted():
    citing = clue("linked_from", "2021-03-11"), clue("linked_from", "2021-04-01")
    links = clue("links_to", "2021-03-01"), clue("links_to", "2023-01-01")
    assert dates(*citing, *links) == ("2021-03-01", "2021-03-06", "2021-03-11")


def test_bounds_cover_both_sides_of_a_tie_and_are_not_passed_on():
    found = inferred(clue("links_to", "2023-01-01"), clue("linked_from", "2021-03-11"))
    assert (found.earliest, found.latest) == (None, day("2024-06-01"))
    assert (found.lower_bound, found.upper_bound) == (None, None)


def test_a_link_to_something_newer_than_the_fetch_counts_for_nothing():
    assert dates(clue("links_to", "2025-01-01")) == (None, None, "2024-06-01")


def test_an_estimate_stays_near_a_neighbour():
    assert dates(clue("older_post", "2020-01-01"))[1] == "2020-01-08"
    assert (
        dates(clue("links_to", "2015-01-01"), clue("newer_post", "2020-01-08"))[1] == "2020-01-01"
    )


def test_clues_narrow_a_pages_month_but_stay_within_it():
    march = own("2021-03-01", "month", "url")
    assert dates(**march) == ("2021-03-01", "2021-03-01", "2021-03-31")
    assert inferred(**march)[3:5] == ("month", "url")
    assert dates(clue("listed", "2021-03-17"), **march) == ("2021-03-17",) * 3
    assert inferred(clue("listed", "2021-05-17"), **march).method == "url"


def test_a_pages_day_is_outvoted_only_by_several_lists():
    page = own("2023-05-09")
    assert dates(clue("listed", "2021-03-04"), **page) == ("2023-05-09",) * 3
    assert dates(clue("listed", "2021-03-04", pages=3), **page)[1] == "2021-03-04"


def test_the_day_of_an_edit_is_outvoted_by_one_list():
    edit = own("2023-05-09") | {"own_is_edit": True}
    assert dates(clue("listed", "2021-03-04"), **edit) == ("2021-03-04",) * 3


def test_later_copies_do_not_outvote_an_articles_sitemap():
    found = dates(clue("sitemap", "2019-02-11"), clue("copy", "2024-03-04", site="b"))
    assert found == (None, "2019-02-11", "2019-02-11")


def test_copies_date_an_article_unless_it_was_fetched_long_before_them():
    copies = [clue("copy", f"2021-03-0{n}", site=str(n)) for n in (1, 3, 9)]
    assert dates(*copies)[1] == "2021-03-03"
    assert inferred(*copies).method == "copies"
    assert dates(*copies, fetched="2019-01-01") == (None, None, "2019-01-01")


KINDS = [kind for kind in Kind if kind not in (Kind.PAGE, Kind.URL, Kind.FETCHED)]
DAYS = st.dates(date(2020, 12, 1), date(2021, 4, 1)).map(str)
CLUES = st.builds(
    clue,
    st.sampled_from(KINDS),
    DAYS,
    pages=st.integers(1, 4),
    hops=st.integers(1, 3),
    site=st.sampled_from("abc"),
)
OWN = st.sampled_from([{}, own("2020-12-01", "month"), own("2020-12-01", method="header")])


@given(st.lists(CLUES, max_size=20), st.none() | DAYS, OWN, st.randoms())
def test_any_clues_in_any_order_give_one_consistent_date(clues, fetched, stated, random):
    found = inferred(*clues, fetched=fetched, **stated)
    random.shuffle(clues)
    assert inferred(*clues, fetched=fetched, **stated) == found
    days = [
        each for each in (found.earliest, found.day, found.latest, fetched and day(fetched)) if each
    ]
    assert days == sorted(days)
    assert (found.day is None) == (found.method == "unknown")
    assert len(found.evidence) <= MAX_EVIDENCE
    assert found.evidence or found.day is None
