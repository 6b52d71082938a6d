from datetime import date

import pytest

from tests.udfs.date.cases import day
from tests.udfs.date.copies import copy, rows_of_story, story_of
from tests.udfs.group import prose
from udfs.date.stories import MAX_CANDIDATES

WAVE = [copy("b", "2021-03-01"), copy("c", "2021-03-02")]


@pytest.mark.parametrize(
    ("copies", "origin"),
    [
        (WAVE, "b"),
        ([copy("a", "2021-02-10"), *WAVE], "a"),
        ([copy("a", "2018-01-01"), *WAVE], "b"),
        ([copy("a", "2018-01-01"), copy("a", "2018-01-02"), *WAVE], "b"),
        ([copy("z", "2001-01-01"), copy("a", "2018-01-01"), *WAVE], "b"),
        ([copy("a", "2018-01-01", fetched="2018-02-01"), *WAVE], "a"),
        ([copy("a", "2018-01-01"), WAVE[0]], "a"),
        ([copy("a", "2000-01-01"), WAVE[0]], "b"),
        ([copy("a", "2018-01-01"), copy("z", "2019-01-01"), *WAVE], "a"),
    ],
    ids=[
        *("earliest", "a little ahead", "lone early date", "one site's clock", "two bad dates"),
        *("proved by its fetch", "one against one", "absurd gap", "reprinted over years"),
    ],
)
def test_the_origin_is_the_earliest_credible_copy(copies, origin):
    story = story_of(*copies)
    assert story["origin_id"] == origin
    first = next(each for each in copies if each["article_id"] == origin)
    assert story["published_date"] == first["published_date"]


def test_a_copy_fetched_before_any_date_is_the_origin():
    story = story_of(copy("a", None, fetched="2019-01-01"), *WAVE)
    assert (story["origin_id"], story["published_date"]) == ("a", day("2021-03-01"))
    assert (story["origin_certainty"], story["origin_reason"]) == ("certain", "fetched_first")


def test_an_undated_story_has_an_origin_and_year_zero():
    story = story_of(copy("a"), copy("b"))
    assert (story["origin_id"], story["published_date"], story["published_year"]) == ("a", None, 0)


def test_all_copies_are_counted_and_an_origin_among_too_many_is_not_certain():
    many = (copy(f"site{n % 70}", "2021-03-09") for n in range(MAX_CANDIDATES))
    rows = rows_of_story(copy("a", "2021-03-01"), *many)
    story = rows[-1]["story"]
    assert {row["origin_certainty"] for row in rows} == {"likely"}
    assert (story["copies"], story["sites"]) == (MAX_CANDIDATES + 1, 71)
    assert (story["origin_id"], story["origin_certainty"]) == ("a", "likely")


def test_each_copy_is_compared_with_the_origin():
    lines = prose.paragraphs("whole", count=8)
    whole, half = "\n".join(lines), "\n".join(lines[:4])
    rows = rows_of_story(
        copy("a", "2021-03-01", text=whole),
        copy("b", "2021-03-02", text=half),
        copy("c", "2021-03-03", text=whole),
    )
    found = {row["article_id"]: (row.get("copy_kind"), row.get("similarity")) for row in rows}
    assert found == {"a": (None, None), "b": ("cut", pytest.approx(0.5)), "c": ("same", 1)}


def test_a_site_reprints_a_story_once_and_only_from_a_known_origin():
    def reprints(*copies):
        columns = ("site", "origin_site", "origin_month", "lag_hours")
        rows = (row for row in rows_of_story(*copies) if "origin_site" in row)
        return [tuple(row[name] for name in columns) for row in rows]

    origin = copy("a", "2021-03-01 09:00+08:00")
    others = copy("b", "2021-03-01 04:30Z"), copy("b", "2021-03-05"), copy("a", "2021-03-05")
    assert reprints(origin, *others) == [("b.example", "a.example", date(2021, 3, 1), 3.5)]
    assert reprints(origin, copy("c", "2021-03-04"))[0][-1] == 72
    assert reprints(origin, copy("c", "2021-03-01")) == []


def moved(article, to):
    return article | {"move": {"url": article["url"], "location": to["url"]}}


def test_a_page_that_moved_is_one_article_at_its_last_address_with_its_first_date():
    first = copy("a", "2019-03-01", fetched="2019-03-02")
    second, last = copy("b", fetched="2021-01-01"), copy("c", "2023-05-05")
    [row] = rows_of_story(moved(first, second), moved(second, last), last)
    assert (row["url"], row["aliases"]) == (last["url"], [first["url"], second["url"]])
    assert (row["published_date"], row["fetched"]) == (day("2019-03-01"), day("2019-03-02"))
    assert (row["story"]["copies"], row["story"]["origin_reason"]) == (1, "only_copy")


def test_a_move_in_a_circle_or_out_of_the_story_joins_nothing():
    a, b = WAVE
    assert story_of(moved(a, b), moved(b, a))["copies"] == 2
    assert story_of(moved(a, copy("z")), moved(b, b))["copies"] == 2


def test_a_failure_names_its_row():
    broken = copy("b", "2021-03-02", zone="No/Where")
    with pytest.raises(KeyError) as failure:
        story_of(WAVE[0], broken)
    assert broken["url"] in failure.value.__notes__[0]
