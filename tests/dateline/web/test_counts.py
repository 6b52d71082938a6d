"""Every count is the number of stories that its link opens."""

import random
import re
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.dateline.search.stories import CHENGDU, FRUIT, TREE, article, delete, publish, story
from tests.dateline.web.site import Site

PLACES = [
    CHENGDU,
    {"name": "China", "geonames_id": 1814991, "country": "CN", "admin1": None},
    {"name": "Paris", "geonames_id": 2988507, "country": "FR", "admin1": "Île-de-France"},
]
NAMES = ["Ada Quill", "Quill", "KODAK", "Kodak", "Eastman Kodak"]
FILTERS = {
    "query": [
        "apple",
        "apples OR pear",
        "apple -plum",
        "苹果",
        "site:s0.example OR site:s2.example",
    ],
    "from": ["2020", "2021-02-10"],
    "to": ["2021-03", "2021-03-20"],
    "site": ["s0.example", "s1.example", "a.s0.example"],
    "language": ["en", "zh"],
    "name": ["Ada Quill", "quill", "Kodak"],
    "place": ["China", "Paris", "1815286"],
    "sense": [f"apple:{FRUIT}", TREE],
}


def made_up(number, chance):
    day = date(2021, 4, 1) - timedelta(int(chance.expovariate(1 / 120)))
    words = chance.sample(["apple", "pear", "plum", "苹果"], 2)
    copies = [
        article(
            f"https://{chance.choice('ab')}.s{int(chance.expovariate(0.4))}.example/{number}/{copy}",
            f"Story {number}",
            " ".join(words),
            (day + timedelta(copy * chance.choice([0, 3, 40]))).isoformat() if number % 9 else None,
            published_precision=chance.choice(["day"] * 8 + ["month", "year"]),
            language=chance.choice(["en", "zh"]),
        )
        for copy in range(chance.randint(1, 3))
    ]
    senses = [(word, chance.choice([FRUIT, TREE, None])) for word in words * 2]
    places = chance.sample(PLACES, chance.randint(0, 2))
    names = [{"name": name, "text": name} for name in NAMES[number % 5 :: 2]]
    return story(*copies, senses=senses, places=places, names=names)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    chance = random.Random(0)
    stories = [made_up(number, chance) for number in range(240)]
    stories.sort(key=lambda story: story["published_date"] or date.max)
    shards = [stories[start : start + 80] for start in (0, 80, 160)]
    warehouse = publish(tmp_path_factory.mktemp("counts"), stories, shards)
    delete(warehouse, *stories[::7])
    return Site(warehouse)


def counted_links(site):
    links = site.page.css(".timeline svg a, .facets a")
    rows = [(link, link.css_first(".count") or link) for link in links]
    rows += [(li.css_first("a"), li.css_first(".count")) for li in site.page.css(".ranking li")]
    return [
        (link.attributes["href"], int(re.findall(r"\d+", count.text())[-1]))
        for link, count in rows
        if link
    ]


def total(site, link):
    return int(site.open(link).texts(".findings .heading h2")[0].split()[0])


@settings(max_examples=40)
@given(
    st.fixed_dictionaries({}, optional={k: st.sampled_from(v) for k, v in FILTERS.items()}),
    st.randoms(use_true_random=True),
)
def test_of_a_search(site, search, chance):
    links = counted_links(site.open("/", **search))
    assert links or site.texts(".empty")
    for link, count in chance.sample(links, min(len(links), 8)):
        assert total(site, link) == count, link


def test_of_the_overview(site):
    links = counted_links(site.open("/overview"))
    assert len(links) > 15
    assert [(link, total(site, link)) for link, _ in links] == links
