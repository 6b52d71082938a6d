import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dateline.search.index import StoryIndex
from dateline.search.request import Search
from jobs.warehouse.snapshot import Snapshot
from tests.dateline.search.stories import article, publish, story

CHARACTERS = "北京市民神童食品安全着著发發髮"
ONE_SCRIPT = str.maketrans("著發髮", "着发发")
_WORDS = ["北京", "市民", "神童", "食品", "安全", *CHARACTERS, *"，。\n a1"]
_chance = random.Random(0)
TEXTS = [
    tuple("".join(_chance.choices(_WORDS, k=length)) for length in (5, 40)) for _ in range(150)
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    stories = [story(article(f"https://a.example/{n}", *texts)) for n, texts in enumerate(TEXTS)]
    folder = publish(tmp_path_factory.mktemp("zh"), stories, shards=[stories[:70], stories[70:]])
    return StoryIndex(Snapshot.open(str(folder)))


@st.composite
def runs(draw):
    """Mostly from the texts, with their punctuation left out."""
    text = "".join(c for c in "".join(draw(st.sampled_from(TEXTS))) if c in CHARACTERS)
    start = draw(st.integers(0, len(text) - 1))
    return text[start : start + draw(st.integers(1, 7))]


@given(runs() | st.text(CHARACTERS, min_size=1, max_size=4), st.sampled_from(["{}", '"{}"']))
def test_a_search_equals_a_substring_scan(index, run, form):
    scanned = {
        f"https://a.example/{n}"
        for n, texts in enumerate(TEXTS)
        if any(run.translate(ONE_SCRIPT) in text.translate(ONE_SCRIPT) for text in texts)
    }
    assert {s["origin_url"] for s in index.find(Search(form.format(run))).every()} == scanned
