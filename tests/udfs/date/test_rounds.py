import pytest

from tests.udfs.date.cases import case, clue, day, link
from udfs.date.rounds import run_rounds

CITED = clue("linked_from", "2021-05-01")


def test_a_run_of_undated_posts_is_spread_between_its_dated_ends():
    results = run_rounds(
        [
            case(clue("older_post", "2021-03-01"), link("newer_post", "b"), key="a"),
            case(link("older_post", "a"), link("newer_post", "c"), key="b"),
            case(link("older_post", "b"), clue("newer_post", "2021-03-21"), key="c"),
        ]
    )
    assert [results[key].day.day for key in "abc"] == [6, 11, 16]
    assert {(each.earliest.day, each.latest.day) for each in results.values()} == {(1, 21)}


def test_a_bound_travels_along_body_links_and_is_stored_as_a_chain():
    source = clue("links_to", "2021-03-01")
    chain = [case(link("links_to", str(n - 1)), CITED, key=str(n)) for n in range(1, 5)]
    last = run_rounds([case(source, CITED, key="0"), *chain])["4"]
    assert last.earliest == source.day
    assert last.evidence[0][:3] == ("links_to", "https://a.example/3", source.day)
    between = [("links_to", f"https://a.example/{n}", None, None) for n in (3, 2, 1, 0)]
    assert list(last.evidence[0].chain) == [*between, source.step]


@pytest.mark.parametrize("kind", ["linked_from", "links_to"])
def test_a_page_that_may_have_been_edited_for_years_bounds_nothing(kind):
    results = run_rounds([case(clue(kind, "2015-02-09"), key="about"), case(link(kind, "about"))])
    assert results["post"][:3] == (None, None, day("2024-06-01"))


def test_each_step_of_a_chain_keeps_the_kind_of_its_own_link():
    bounds = clue("links_to", "2021-01-01"), clue("linked_from", "2021-03-01")
    results = run_rounds([case(*bounds, key="newer"), case(link("newer_post", "newer"))])
    piece = results["post"].evidence[0]
    assert (piece.kind, piece.url) == ("newer_post", "https://a.example/newer")
    assert [step.kind for step in piece.chain] == ["newer_post", "linked_from"]


def test_a_listed_post_dates_its_neighbours_and_copies():
    results = run_rounds(
        [
            case(clue("listed", "2021-03-04"), key="listed"),
            case(link("older_post", "listed"), key="next"),
            case(link("copy", "listed"), key="copy"),
            case(link("links_to", "copy"), CITED, key="reply"),
        ]
    )
    assert results["next"].earliest == results["copy"].day == day("2021-03-04")
    assert results["reply"].earliest == results["copy"].earliest


def test_an_outvoted_link_does_not_spread():
    neighbours = clue("older_post", "2021-03-01"), clue("newer_post", "2021-03-05")
    results = run_rounds(
        [
            case(*neighbours, clue("links_to", "2023-01-01"), key="edited"),
            case(link("links_to", "edited"), CITED, key="reply"),
        ]
    )
    assert results["reply"].earliest == day("2021-03-01")


def test_undated_pages_that_link_to_each_other_stay_undated():
    a = case(link("links_to", "b"), link("linked_from", "b"), link("copy", "b"), key="a")
    b = case(link("links_to", "a"), link("linked_from", "a"), link("copy", "a"), key="b")
    assert [each.day for each in run_rounds([a, b]).values()] == [None, None]


def test_a_month_stays_a_month_in_the_evidence_of_the_article_and_of_its_neighbours():
    march = {"own_day": day("2021-03-01"), "own_precision": "month", "own_method": "url"}
    following = case(link("older_post", "march"), clue("newer_post", "2021-04-09"), key="next")
    results = run_rounds([case(key="march", **march), following])
    printed = ("url", "https://a.example/march", day("2021-03-01"), "month")
    assert results["march"].evidence[0].step == printed
    assert results["next"].evidence[0].chain[-1] == printed
