from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.udfs.date.cases import day
from tests.udfs.date.copies import copy, story_of
from udfs.date.origins import REASONS

BEIJING, NEW_YORK = {"zone": "Asia/Shanghai"}, {"zone": "America/New_York"}
DAY = "2021-03-01"


def found(*copies):
    story = story_of(*copies)
    return " ".join(story[f"origin_{part}"] for part in ("id", "certainty", "reason"))


@pytest.mark.parametrize(
    ("first", "other", "expected"),
    [
        (f"{DAY} 09:00+08:00", f"{DAY} 03:00Z", "certain earlier_time"),
        ("2021-03-02 01:00+08:00", f"{DAY} 15:00-05:00", "certain earlier_time"),
        (f"{DAY} 09:00Z", f"{DAY} 09:30Z", "likely earlier_time"),
        (f"{DAY} 09:00Z", f"{DAY} 09:01Z", "tied same_time"),
        (f"{DAY} 23:35", "2021-03-03 01:24", "certain any_zone"),
        (f"{DAY} 01:00+08:00", f"{DAY} 20:00", "certain any_zone"),
        (DAY, "2021-03-03", "certain earlier_day"),
        (DAY, "2021-03-02", "likely earlier_day"),
        (DAY, "2021-09-02", "likely earlier_day"),
        (f"{DAY} 09:00", DAY, "tied same_day"),
        (f"{DAY} 09:00", f"{DAY} 15:00", "tied no_zone"),
        (f"{DAY} 22:00", "2021-03-02 03:00", "tied no_zone"),
        (f"{DAY} 15:00Z", f"{DAY} 00:00Z", "tied same_day"),
        (DAY, "2021-03-02 03:00+01:00", "tied same_day"),
        (DAY, None, "tied undated_copy"),
    ],
)
def test_two_copies(first, other, expected):
    assert found(copy("a", other), copy("z", first)) == f"z {expected}"


def test_an_inferred_zone_orders_copies_but_not_with_certainty():
    early, late = copy("z", f"{DAY} 20:00", **BEIJING), copy("a", f"{DAY} 10:00", **NEW_YORK)
    assert found(early, late) == "z likely inferred_zone"
    assert story_of(early, late)["inferred_offset"] == 480


def test_the_stated_zone_of_a_site_whose_clock_is_wrong_is_not_taken():
    mislabelled = copy("z", f"{DAY} 09:00Z", is_clock_wrong=True, **BEIJING)
    assert found(mislabelled, copy("a", f"{DAY} 12:00+08:00")) == "z likely inferred_zone"


def test_a_fetch_before_the_others_time_is_proof_unless_it_is_a_bare_day():
    other = copy("a", f"{DAY} 15:00Z")
    assert found(copy("z", DAY, fetched=f"{DAY} 08:00"), other) == "z certain fetched_first"
    assert found(copy("z", DAY, fetched=DAY), other).endswith("tied same_day")


def test_a_sitemaps_time_shows_that_a_copy_was_out_by_then():
    sitemap = {"at": datetime(2021, 3, 1, 8, tzinfo=UTC)}
    copies = copy("z", DAY, sitemap=sitemap), copy("a", f"{DAY} 15:00Z")
    assert found(*copies) == "z likely sitemap_first"


def test_a_tie_names_those_that_are_tied():
    tied, later = copy("b", DAY), copy("c", "2021-03-09")
    assert story_of(copy("a", DAY), tied, later)["tied_urls"] == [tied["url"]]
    many = story_of(*(copy(f"site{n}", DAY) for n in range(28)))
    assert (len(many["tied_urls"]), many["tied_copies"]) == (20, 27)


def test_an_estimate_ties_with_any_day_within_its_bounds():
    bounds = {"published_earliest": day("2021-02-01"), "published_latest": day("2021-04-01")}
    estimate = copy("a", "2021-03-20", published_method="links", **bounds)
    assert found(copy("z", DAY), estimate) == "z tied rough_date"
    assert found(copy("z", "2021-01-20"), estimate) == "z likely earlier_day"
    # These bounds would come from the very copies that it is compared with.
    borrowed = estimate | {"published_method": "copies"}
    assert found(copy("z", "2021-01-20"), borrowed) == "z tied undated_copy"


def test_stories_with_no_rival_or_no_date():
    assert found(copy("a", DAY)) == "a likely only_copy"
    assert found(copy("a", DAY), copy("a", "2021-03-05")) == "a likely one_site"
    assert found(copy("a")) == "a unknown undated"
    assert found(copy("a", fetched="2020-01-01"), copy("b")) == "a unknown undated"


def test_a_few_undated_or_doubted_copies_leave_the_origin_likely():
    dated = [copy("b", DAY), copy("c", "2021-03-05"), copy("d", "2021-03-06")]
    assert found(*dated, copy("a")) == "b likely earliest_dated"
    assert found(*dated, copy("a", "2018-01-01")) == "b likely earliest_credible"


@pytest.mark.parametrize(
    ("source", "credit"),
    [
        ({"site_name": "The Harbour Herald"}, {"credited_source": "Harbour Herald"}),
        ({"site": "harbour-herald.example"}, {"credited_source": "Harbour Herald"}),
        ({"site": "herald.example"}, {"credited_source": "www.herald.example"}),
        ({"site_name": "蜀川日报网"}, {"credited_source": "蜀川日報"}),
        ({"site_name": "蜀川日报"}, {"credited_source": "川网-蜀川日报"}),
        ({"site": "apnews.com"}, {"credited_source": "AP"}),
        ({"site": "reuters.com"}, {"credited_source": "Reuters Health"}),
        ({"site": "xinhuanet.com"}, {"credited_source": "新华社"}),
        ({"site_name": "Harbour Post"}, {"authors": ["Mara Quill", "The Harbour Post"]}),
        ({}, {"canonical_url": "https://www.z.example/any/story"}),
    ],
)
def test_a_page_that_credits_another_site_of_its_story_is_not_the_origin(source, credit):
    assert found(copy("a", DAY, **credit), copy("z", "2021-03-02", **source)) == "z likely credited"


def test_a_credit_that_the_clocks_confirm_is_certain():
    reprint = copy("a", f"{DAY} 10:00", credited_source="z.example", **BEIJING)
    assert found(copy("z", f"{DAY} 09:40", **BEIJING), reprint) == "z certain credited"


def test_credits_are_followed_to_the_first_source():
    a, b = copy("a", DAY, credited_source="b.example"), copy("b", DAY, credited_source="c.example")
    assert found(a, b, copy("c", DAY)) == "c likely credited"


def test_it_takes_two_credits_to_outrank_a_third_party_and_none_outranks_its_clock():
    b, c = (copy(site, "2021-03-05", credited_source="z.example") for site in "bc")
    assert found(copy("a", DAY), copy("z", DAY), b) == "z tied same_day"
    assert found(copy("a", DAY), copy("z", DAY), b, c) == "z likely credited"
    at_once = (copy(site, f"{DAY} 09:00Z") for site in "az")
    assert found(*at_once, b, c) == "z tied same_time"


def test_credits_that_contradict_each_other_or_the_dates_settle_nothing():
    a, b = copy("a", DAY, credited_source="b.example"), copy("b", DAY, credited_source="a.example")
    assert found(a, b) == "a tied conflict"
    assert found(a, copy("b", DAY), copy("c", "2021-02-20")).endswith("tied conflict")


@pytest.mark.parametrize(
    ("first", "second", "source"),
    [
        ({"credited_source": "AP"}, {"credited_source": "Associated Press"}, "AP"),
        ({"credited_source": "新华网"}, {}, "新华网"),
        ({}, {"credited_source": "Reuters"}, "Reuters"),
        ({"site_name": "Herald"}, {"credited_source": "Coast Wire"}, "Coast Wire"),
        ({"canonical_url": "https://wire.example/item/1"}, {}, "wire.example"),
    ],
)
def test_a_story_says_when_its_source_is_none_of_its_copies(first, second, source):
    story = story_of(copy("a", DAY, **first), copy("b", "2021-03-05", **second))
    assert (story["origin_certainty"], story["origin_reason"]) == ("unknown", "uncrawled_source")
    assert (story["origin_id"], story["credited_source"]) == ("a", source)


@pytest.mark.parametrize(
    ("author", "expected"),
    [("Coastland News", "a unknown uncrawled_source"), ("Mara Quill", "a certain earlier_day")],
)
def test_an_outlet_in_the_byline_on_two_sites_is_its_source(author, expected):
    first = copy("a", DAY, authors=[author], site_name="Herald")
    assert found(first, copy("b", "2021-03-05", authors=[author], site_name="Star")) == expected
    assert found(first, copy("b", "2021-03-05")) == "a certain earlier_day"


def test_what_a_later_rewrite_credits_says_nothing_of_the_first_copy():
    rewrite = copy("b", "2021-03-05", credited_source="AFP", text="A report of another kind.")
    assert found(copy("a", DAY), rewrite) == "a likely earlier_day"


def test_an_instant_that_misses_the_pages_day_in_its_zone_orders_nothing():
    odd = {"published_at": datetime(2021, 3, 2, 5, tzinfo=UTC), "zone": "Europe/London"}
    assert found(copy("a", DAY, **odd), copy("z", f"{DAY} 15:00Z")).endswith("tied same_day")


def test_a_first_copy_with_no_name_may_be_the_source_that_others_credit():
    later = copy("b", "2021-03-05", credited_source="蜀川日报")
    assert found(copy("a", DAY), later) == "a likely earlier_day"


@pytest.mark.parametrize(
    "canonical",
    [
        "https://other.example/",
        "http://localhost:4000/post",
        "http://example.com/post",
        f"https://new-home.example/a/{DAY}",
        "https://a.test/post",
        "no address",
    ],
)
def test_a_mistaken_canonical_link_or_a_mirror_credits_nobody(canonical):
    assert found(copy("a", DAY, canonical_url=canonical)) == "a likely only_copy"


COPIES = st.builds(
    copy,
    st.sampled_from("abcd"),
    st.sampled_from([None, DAY, "2021-03-02", f"{DAY} 09:00", f"{DAY} 11:00Z", "2015-01-01"]),
    st.sampled_from(["2021-03-02 10:00", "2024-01-01"]),
    zone=st.sampled_from([None, "Asia/Shanghai"]),
    credited_source=st.sampled_from([None, None, "a.example", "b.example", "AP"]),
)


@given(st.lists(COPIES, min_size=1, max_size=6, unique_by=lambda row: row["site"]), st.randoms())
def test_any_copies_in_any_order_give_one_story(copies, random):
    story = story_of(*copies)
    random.shuffle(copies)
    assert story_of(*copies) == story
    assert story["origin_reason"] in REASONS
    assert bool(story["tied_urls"]) == (story["origin_certainty"] == "tied")
    origin = next(each for each in copies if each["url"] == story["origin_url"])
    if story["published_local"]:
        assert story["published_local"].date() == story["published_date"]
    if story["origin_reason"] == "earlier_time":
        assert origin["published_offset"] is not None
    if story["origin_certainty"] in ("certain", "likely"):
        assert origin["credited_source"] in (None, origin["site"])
