from collections import defaultdict
from datetime import UTC, date, datetime

import pytest

from udfs.extract.rows import page_rows

PROSE = [
    "The ferry sailed again on Monday, after a winter in dry dock. Its crew said that the crossing "
    "was calm, and that <b>every</b> seat had been sold.",
    "A second boat may follow next year, if the council agrees to pay for a longer pier. Nobody "
    "expects a vote before the autumn, the harbour master said.",
]


def page(lines, url="https://a.example/ferry", title=None, published=None, is_whole_page=False):
    given = {"title": title, "published": published, "is_whole_page": is_whole_page}
    capture = defaultdict(lambda: None, url=url, given=given)
    [(_, [row])] = page_rows([(capture, "\r\n\r\n".join(lines).encode())])
    return row


def test_a_text_is_kept_whole_with_its_title_and_time():
    row = page(["Menu", *PROSE], title="Ferry | Post", published="2024-05-07T23:30:00-05:00")
    assert (row["title"], row["text"]) == ("Ferry | Post", "\n".join(["Menu", *PROSE]))
    assert (row["is_article"], row["language"]) == (True, "en")
    assert (row["published_date"], row["published_offset"]) == (date(2024, 5, 7), -300)
    assert row["published_at"] == datetime(2024, 5, 8, 4, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        (["Ferry returns", *PROSE], "Ferry returns"),
        (PROSE, None),
        (["渡轮复航", "今天。"], "渡轮复航"),
    ],
)
def test_a_first_line_that_is_no_sentence_is_the_title(lines, title):
    row = page(lines)
    assert (row["title"], row["text"].split("\n")) == (title, lines)


def test_a_text_with_no_date_is_dated_as_a_page_is():
    assert page(PROSE)["published_date"] is None
    assert page(PROSE, "https://a.example/2024/05/07/ferry")["published_date"] == date(2024, 5, 7)


def test_the_text_of_a_whole_page_loses_its_menus_and_may_be_no_article():
    row = page(
        ["Ferry returns | Post", "Home", "Ferry returns", *PROSE, "Contact us."], is_whole_page=True
    )
    assert (row["title"], row["text"], row["is_article"]) == (
        "Ferry returns",
        "\n".join(PROSE),
        True,
    )
    assert not page(["Post", "Home", "News", PROSE[0], "Contact"], is_whole_page=True)["is_article"]
