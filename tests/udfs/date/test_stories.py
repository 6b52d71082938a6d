import pytest

from tests.udfs.date.cases import day
from udfs.date.stories import story_of


def copy(site, published, fetched="2024-06-01", method="page"):
    return {
        "story_id": "story",
        "article_id": site,
        "url": f"https://{site}.example/{published}",
        "site": site,
        "title": f"Title on {site}",
        "language": "en",
        "fetched": day(fetched),
        "published_date": published and day(published),
        "published_at": None,
        "published_precision": "day",
        "published_method": method if published else "unknown",
    }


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
    story = story_of(copies)
    assert story["origin_id"] == origin
    assert (
        story["published_date"] == next(c for c in copies if c["site"] == origin)["published_date"]
    )


def test_a_copy_fetched_before_any_date_is_the_origin():
    story = story_of([copy("a", None, fetched="2019-01-01"), *WAVE])
    assert (story["origin_id"], story["published_date"]) == ("a", day("2021-03-01"))


def test_an_undated_story_has_an_origin_and_year_zero():
    story = story_of([copy("a", None), copy("b", None)])
    assert (story["origin_id"], story["published_date"], story["published_year"]) == ("a", None, 0)


def test_all_copies_are_counted():
    story = story_of(copy(f"site{n % 70}", "2021-03-01") for n in range(1000))
    assert (story["copies"], story["sites"]) == (1000, 70)
