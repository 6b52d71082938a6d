from datetime import UTC, datetime

import pytest

from udfs.group.parts import with_parts_joined


def page(number, text, title="Ferry returns", key="example,a)/ferry", day=1):
    url = f"https://a.example/ferry/{number}"
    return {
        **{"article_id": f"{key}{number}", "url": url, "urls": [url], "digest": text},
        **{"parts_key": key, "part": number, "title": title, "text": text},
        "last_seen": datetime(2021, 3, day, tzinfo=UTC),
    }


def texts(*pages):
    return [row["text"] for row in with_parts_joined(pages)]


def test_parts_are_joined_in_order_under_the_first():
    [row] = with_parts_joined([page(10, "Ten."), page(0, "One."), page(2, "Two.")])
    assert (row["text"], row["url"][-2:], len(row["urls"])) == ("One.\nTwo.\nTen.", "/0", 3)


@pytest.mark.parametrize(
    "title", ["Ferry returns (2)", "Ferry returns - Page 2 of 3", "Ferry returns（第二页）", None]
)
def test_a_page_number_in_the_title_is_ignored(title):
    assert texts(page(0, "One."), page(2, "Two.", title)) == ["One.\nTwo."]


def test_numbered_posts_with_titles_of_their_own_stay_apart():
    assert texts(page(1, "One."), page(2, "Two.", "New lamp")) == ["One.", "Two."]


def test_pages_with_no_key_stay_apart():
    pages = [page(n, f"{n}.") | {"parts_key": None, "part": None} for n in (1, 2)]
    assert with_parts_joined(pages) == pages


def test_what_opens_and_closes_every_part_is_given_once():
    parts = (page(n, f"Summary.\nPart {n}.\nThanks.") for n in (1, 2, 3))
    assert texts(*parts) == ["Summary.\nPart 1.\nPart 2.\nPart 3.\nThanks."]


def test_a_page_that_repeats_the_story_adds_nothing():
    assert texts(page(0, "One."), page(2, "One.")) == ["One."]


def test_each_version_of_the_first_part_gets_the_latest_of_the_rest():
    pages = [page(0, "Old."), page(0, "New.", day=2), page(2, "Late.", day=3), page(2, "Soon.")]
    assert texts(*pages) == ["Old.\nLate.", "New.\nLate."]
