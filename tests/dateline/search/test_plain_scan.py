"""A search finds the stories that reading through all of them finds."""

import random
import re
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dateline.search.index import StoryIndex
from dateline.search.request import Search
from jobs.warehouse.snapshot import Snapshot
from tests.dateline.search.stories import article, publish, story

NAMES = [
    "9/11",
    "AT&T",
    "F-35",
    "S&P",
    "5·12",
    "1.50",
    "401(k)",
    "C++",
    "苹果",
    "苹果公司",
    "5·12地震",
]
# What the names are made of, and so what a search for their pieces would find.
PIECES = ["9", "11", "at", "T", "F", "35", "S", "P", "5", "12", "1", "50", "k", "C", "公司", "地震"]
SAME_STEM = ["ferry", "ferries", "Ferris"]
HOSTS = ["go.com", "espn.go.com", "nba.espn.go.com", "abcnews.go.com", "lego.com", "bbc.co.uk"]
PERIODS = [
    "2020",
    "2021",
    "2020-12",
    "2021-01",
    "2021-02",
    "2020-12-31",
    "2021-01-15",
    "2021-02-01",
]
LENGTHS = {"year": 4, "month": 7, "day": 10}


def made_up(number, chance):
    def words(count):
        return " ".join(chance.choices(NAMES + SAME_STEM + PIECES * 2, k=count))

    text, day = words(12), date(2020, 12, 1) + timedelta(chance.randrange(70))
    copies = [
        article(
            f"https://{chance.choice(['', 'www.'])}{chance.choice(HOSTS)}/{number}/{copy}",
            words(2),
            text,
            str(day + timedelta(copy * chance.randrange(30))) if chance.random() < 0.9 else None,
            language=chance.choice(["en", "en", "zh"]),
            published_precision=chance.choice(["day"] * 6 + ["month", "year"]),
        )
        for copy in range(chance.randint(1, 3))
    ]
    return story(*copies)


_chance = random.Random(0)
STORIES = [made_up(number, _chance) for number in range(300)]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    by_day = sorted(STORIES, key=lambda story: story["published_date"] or date.max)
    shards = [by_day[start : start + 100] for start in (0, 100, 200)]
    return StoryIndex(Snapshot.open(str(publish(tmp_path_factory.mktemp("scan"), by_day, shards))))


def pieces(text):
    """Between spaces. A tilde joins Chinese characters that touch, and the parts of a number."""
    text = re.sub(r"(?<=[一-鿿])(?=[一-鿿])|(?<=[0-9])[/.·](?=[0-9])", "~", text.lower())
    return f" {' '.join(re.findall(r'c[+][+]|[a-z0-9]+|[一-鿿&~]', text))} "


def has_word(story, word, is_exact):
    forms = SAME_STEM if word in SAME_STEM and not is_exact else [word]
    texts = [story["text"], *(copy["title"] for copy in story["members"])]
    return any(pieces(form) in pieces(text) for form in forms for text in texts)


def is_on(copy, host):
    return f".{copy['url'].split('/')[2]}".endswith(f".{host}")


def is_within(copy, since, until):
    if not (since or until):
        return True
    if not copy["published_date"]:
        return False
    name = copy["published_date"].isoformat()[: LENGTHS[copy["published_precision"]]]
    return first_of(since or "0001") <= first_of(name) and last_of(name) <= last_of(until or "9999")


def first_of(name):
    return f"{name}-01-01"[:10]


def last_of(name):
    return name + "-12-31"[len(name) - 4 :]


def passes(story, host, language, since, until):
    copies = story["members"]
    if not host:  # the origin stands for the copies in its language
        others = [copy for copy in copies if copy["language"] != story["language"]]
        copies = [story, *others] if language else [story]
    return any(
        (not host or is_on(copy, host))
        and language in (None, copy["language"])
        and is_within(copy, since, until)
        for copy in copies
    )


def found(index, **given):
    return {story["story_id"] for story in index.find(Search.parse(given)).every()}


terms = st.tuples(st.sampled_from(NAMES + SAME_STEM + PIECES), st.booleans())
periods = st.none() | st.sampled_from(PERIODS)


@settings(max_examples=400)
@given(
    either=st.lists(terms, max_size=2),
    barred=st.lists(terms, max_size=1),
    host=st.none() | st.sampled_from(HOSTS),
    is_typed=st.booleans(),
    language=st.sampled_from([None, "en", "zh"]),
    days=st.tuples(periods, periods).filter(
        lambda d: not all(d) or first_of(d[0]) <= last_of(d[1])
    ),
)
def test_words_hosts_and_days(index, either, barred, host, is_typed, language, days):
    def typed(word, is_exact):
        return f'"{word}"' if is_exact else word

    query = [" OR ".join(typed(*term) for term in either), *(f"-{typed(*t)}" for t in barred)]
    query += [f"site:{host}"] if host and is_typed else []
    filters = {"site": None if is_typed else host, "from": days[0], "to": days[1]}
    assert found(index, query=" ".join(query), language=language, **filters) == {
        story["story_id"]
        for story in STORIES
        if (not either or any(has_word(story, *term) for term in either))
        and not any(has_word(story, *term) for term in barred)
        and passes(story, host, language, *days)
    }


def test_an_address_finds_its_story_alone(index):
    for one in STORIES[:20]:
        url = one["members"][-1]["url"]
        for pasted in (url, f"{url}/?utm_source=x.", url.removeprefix("https://")):
            assert found(index, query=pasted) == {one["story_id"]}


def test_quoted_chinese_may_lack_its_spaces_and_a_star_ends_a_word(index):
    assert found(index, query='"苹果 公司"') > found(index, query="苹果公司")
    assert found(index, query='"苹果 公司"') < found(index, query="苹果 公司")
    assert found(index, query="ferri*") == found(index, query='"ferries" OR "ferris"')
